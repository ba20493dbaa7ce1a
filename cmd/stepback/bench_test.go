//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These benchmarks time whole processes. docs/speed.md says how to run them.

// workshop is a folder with the built program in it.
type workshop struct {
	b   *testing.B
	dir string
}

func newWorkshop(b *testing.B) workshop {
	w := workshop{b, b.TempDir()}
	if out, err := exec.Command("go", "build", "-o", w.dir, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return w
}

func (w workshop) write(name, text string) string {
	path := filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		w.b.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		w.b.Fatal(err)
	}
	return path
}

// run runs a command that must exit with a code.
func (w workshop) run(b *testing.B, code int, stdin string, command ...string) (took time.Duration, peakKiB int64) {
	cmd := exec.Command(command[0], command[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stderr = w.dir, strings.NewReader(stdin), &stderr
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != code {
		b.Fatalf("%v\n%s", err, stderr.String())
	}
	return time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
}

// stepback times a command, and reports its peak memory.
func (w workshop) stepback(name string, code int, args ...string) {
	w.b.Run(name, func(b *testing.B) {
		var peak int64
		for b.Loop() {
			_, kibibytes := w.run(b, code, "", append([]string{"./stepback"}, args...)...)
			peak = max(peak, kibibytes)
		}
		b.ReportMetric(float64(peak)/1024, "peak-MiB")
	})
}

func workload(b *testing.B, name string) (path, text string) {
	path, _ = filepath.Abs("../../../shared/workloads/" + name)
	content, err := os.ReadFile(path)
	if err != nil {
		b.Skip("it needs ../shared/workloads")
	}
	return path, string(content)
}

// BenchmarkWorkloads has the two programs take turns, so that a slow spell of the machine hits both.
func BenchmarkWorkloads(b *testing.B) {
	peer, err := exec.LookPath("local-sfn")
	if err != nil {
		b.Skip("it needs local-sfn, of aws-local-stepfunctions")
	}
	w := newWorkshop(b)
	for _, name := range []string{"start", "loop", "map"} {
		machine, _ := workload(b, name+".asl.json")
		inputFile, input := workload(b, name+".input.json")
		b.Run(name, func(b *testing.B) {
			var ours, theirs []time.Duration
			for b.Loop() {
				took, _ := w.run(b, 0, input, peer, "-f", machine)
				theirs = append(theirs, took)
				for range 10 {
					took, _ = w.run(b, 0, "", "./stepback", "run", machine, "--input-file", inputFile, "--type", "express")
					ours = append(ours, took)
				}
			}
			b.ReportMetric(median(ours), "ns/op")
			b.ReportMetric(median(theirs)/1e6, "peer-ms")
			b.ReportMetric(median(theirs)/median(ours), "times-as-fast")
		})
	}
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

func joined(n int, separator string, item func(i int) string) string {
	var text strings.Builder
	for i := range n {
		if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(item(i))
	}
	return text.String()
}

func BenchmarkTenTimes(b *testing.B) {
	w := newWorkshop(b)
	loop, _ := workload(b, "loop.asl.json")
	inline, _ := workload(b, "map.asl.json")
	for _, n := range []int{10_000, 100_000} {
		rounds := []string{"run", loop, "--input", fmt.Sprintf(`{"i":0,"n":%d}`, n), "--no-limits"}
		w.stepback(fmt.Sprintf("rounds/%d", n), 0, rounds...)
		items := w.write("items.json", `{"items":[`+joined(n, ",", func(i int) string { return fmt.Sprintf(`{"v":%d}`, i) })+"]}")
		w.stepback(fmt.Sprintf("items/%d", n), 0, "run", inline, "--input-file", items, "--no-limits")
		w.stepback(fmt.Sprintf("events-saved/%d", 4*n), 0, append(rounds, "--history", "loop.json")...)
		w.stepback(fmt.Sprintf("events-shown/%d", 4*n), 0, "show", "loop.json")
		chain := joined(n/10, ",", func(i int) string { return fmt.Sprintf(`"S%d":{"Type":"Pass","Next":"S%d"}`, i, i+1) })
		states := w.write("chain.json", fmt.Sprintf(`{"StartAt":"S0","States":{%s,"S%d":{"Type":"Succeed"}}}`, chain, n/10))
		w.stepback(fmt.Sprintf("states/%d", n/10), 0, "run", states)
		chain = joined(n/20, ",", func(i int) string {
			return fmt.Sprintf(`"S%d":{"Type":"Pass","Assign":{"v%[1]d":%[1]d},"Next":"S%d"}`, i, i+1)
		})
		variables := w.write("variables.json", fmt.Sprintf(`{"StartAt":"S0","States":{%s,"S%d":{"Type":"Succeed"}}}`, chain, n/20))
		w.stepback(fmt.Sprintf("variables/%d", n/20), 0, "run", variables)
	}
}

const mapRunMachine = `{"StartAt": "Each", "States": {"Each": {"Type": "Map", "ToleratedFailureCount": %d,
	"ItemReader": {"Resource": "arn:aws:states:::s3:getObject", "ReaderConfig": {"InputType": "JSONL"}, "Parameters": {"Bucket": "b", "Key": "items.jsonl"}},
	"ItemProcessor": {"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "STANDARD"}, "StartAt": "Which", "States": {
		"Which": {"Type": "Choice", "Choices": [{"Variable": "$.flaky", "BooleanEquals": true, "Next": "Flaky"}], "Default": "Work"},
		"Work": {"Type": "Task", "Resource": "arn:aws:lambda:us-east-1:123456789012:function:work", "End": true},
		"Flaky": {"Type": "Task", "Resource": "arn:aws:lambda:us-east-1:123456789012:function:work", "End": true}}},
	"ResultWriter": {"Resource": "arn:aws:states:::s3:putObject", "Parameters": {"Bucket": "b", "Prefix": "out"}, "WriterConfig": {"Transformation": "COMPACT", "OutputType": "JSON"}},
	"End": true}}}`

// BenchmarkMapRun has one child in a thousand fail. The last failure is one too many, so the run needs a redrive.
func BenchmarkMapRun(b *testing.B) {
	w := newWorkshop(b)
	for _, n := range []int{100_000, 1_000_000} {
		w.write("s3/b/items.jsonl", joined(n, "\n", func(i int) string { return fmt.Sprintf(`{"id":%d,"flaky":%t}`, i, i%1000 == 999) }))
		run := []string{"run", w.write("machine.json", fmt.Sprintf(mapRunMachine, n/1000-1)), "--s3", "s3", "--stub", "--fail", "Flaky"}
		w.stepback(fmt.Sprintf("%d/run", n), 1, run...)
		w.stepback(fmt.Sprintf("%d/run-and-save", n), 1, append(run, "--history", "run.json")...)
		w.stepback(fmt.Sprintf("%d/open", n), 0, "show", "run.json")
		w.stepback(fmt.Sprintf("%d/redrive-and-save", n), 0, "redrive", "run.json", "--history", "redriven.json")
	}
}
