package history

import (
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// BenchmarkRead100MB reports Read's time in bare scans of the same text, and its memory, the text included, in sizes of the text.
func BenchmarkRead100MB(b *testing.B) {
	run, round := &Run{}, succeed(called(noon, item(0)), item(1)).Events[1:6]
	for i := range round {
		round[i].Previous = 0
	}
	for range 87_000 {
		extend(run, noon, round...)
	}
	text := written(b, run)
	run.Events = nil
	b.SetBytes(int64(len(text)))
	var scanning, reading time.Duration
	var before, after runtime.MemStats
	for b.Loop() {
		b.StopTimer()
		runtime.GC()
		start := time.Now()
		if err := jsontext.NewDecoder(strings.NewReader(text)).SkipValue(); err != nil {
			b.Fatal(err)
		}
		scanning += time.Since(start)
		runtime.ReadMemStats(&before)
		b.StartTimer()
		start = time.Now()
		readOne(b, text)
		reading += time.Since(start)
		runtime.ReadMemStats(&after)
	}
	b.ReportMetric(float64(len(text))/1e6, "file-MB")
	b.ReportMetric(float64(reading)/float64(scanning), "scans")
	b.ReportMetric(1+float64(after.TotalAlloc-before.TotalAlloc)/float64(len(text)), "sizes")
}

func heapMB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

func BenchmarkMillionChildren(b *testing.B) {
	const children = 1_000_000
	m, base := newMapRun(Standard), heapMB()
	runs := make([]*Run, 100)
	for i := range runs {
		runs[i] = succeed(called(noon.Add(time.Duration(i)*time.Minute), item(i)), item(i+1))
	}
	for i := range children {
		addChild(m, runs[i%len(runs)])
	}
	run, heap := parentOf(m), heapMB()-base
	text := written(b, run)
	for _, c := range []struct {
		name string
		do   func(i int)
	}{
		{"Child", func(i int) { m.Child(i % children) }},
		{"Open", func(i int) { m.Open(i % children) }},
		{"Nth", func(int) { m.Nth(Succeeded, children-1) }},
		{"Tally", func(int) { run.Tally() }},
		{"Clone", func(int) { m.Clone() }},
		{"Write", func(int) { _ = run.Write(io.Discard) }},
		{"Read", func(int) { readOne(b, text) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				c.do(i)
			}
		})
	}
	b.Run("Pack", func(b *testing.B) {
		fresh := newMapRun(Standard)
		for i := 0; b.Loop(); i++ {
			addChild(fresh, runs[i%len(runs)])
		}
		b.ReportMetric(heap, "heap-MB")
		b.ReportMetric(float64(len(text))/1e6, "file-MB")
	})
}
