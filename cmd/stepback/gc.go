package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector trades memory for time on a small heap, and time for memory on a large one.
// A short run ends before the first collection, which comes at 64 MiB.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		setHeadroom(0)
	}
}

// setHeadroom lets a heap grow by half, or by 64 MiB if that is more, and looks again after the next collection.
func setHeadroom(live int) {
	const headroom, smallestHeap = 64 << 20, 4 << 20
	debug.SetGCPercent(max(50, 100*headroom/max(live, smallestHeap)))
	runtime.AddCleanup(new(*int), func(struct{}) { setHeadroom(liveHeap()) }, struct{}{})
}

func liveHeap() int {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
