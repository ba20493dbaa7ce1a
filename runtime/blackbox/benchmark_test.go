package blackbox

import (
	"strconv"
	"strings"
	"testing"

	"stepback/history/payload"
	"stepback/history/timeline"
	. "stepback/runtime"
)

// BenchmarkAgainstRun times what is done with a large Map Run, beside the run itself. The target is twice that.
func BenchmarkAgainstRun(b *testing.B) {
	for _, children := range []int{30_000, 300_000} {
		b.Run(strconv.Itoa(children), func(b *testing.B) { againstRun(b, children) })
	}
}

func againstRun(b *testing.B, children int) {
	c := Config{
		Machine: machineOf(b, `{"StartAt":"M","States":{"M":{"Type":"Map","End":true,"ResultSelector":{},"ItemProcessor":{"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":"STANDARD"},
			"StartAt":"W","States":{"W":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f","End":true}}}}}}`),
		Input: payload.Raw("[" + strings.Repeat("1,", children-1) + "1]"), Stub: true, NoLimits: true, StartTime: testStart,
	}
	x := must(Start(c))(b)
	run := finished(b, x)
	rerun := c
	rerun.Stub, rerun.Recording = false, run
	other := ran(b, rerun)
	measure := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
	measure("run", func() { ran(b, c) })
	measure("rerun", func() { ran(b, rerun) })
	measure("fork-live", func() { finished(b, must(Fork(run, Position{Cursor: 1}, Edit{}, Config{From: x}))(b)) })
	measure("fork-saved", func() { finished(b, must(Fork(run, Position{Cursor: 1}, Edit{}, Config{}))(b)) })
	measure("diff", func() { timeline.Diff(run, other) })
}
