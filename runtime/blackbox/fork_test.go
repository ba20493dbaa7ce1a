package blackbox

import (
	"strings"
	"testing"

	"stepback/history/payload"
	. "stepback/runtime"
)

// BenchmarkFork compares a run of 300,000 children with a fork of it that goes on to the end.
func BenchmarkFork(b *testing.B) {
	c := Config{
		Machine: machineOf(b, `{"StartAt":"M","States":{"M":{"Type":"Map","End":true,"ResultSelector":{},"ItemProcessor":{"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":"STANDARD"},
			"StartAt":"W","States":{"W":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f","End":true}}}}}}`),
		Input: payload.Raw("[" + strings.Repeat("1,", 299_999) + "1]"), Stub: true, NoLimits: true, StartTime: testStart,
	}
	x := must(Start(c))(b)
	run := finished(b, x)
	b.Run("run", func(b *testing.B) {
		for b.Loop() {
			ran(b, c)
		}
	})
	for name, from := range map[string]*Execution{"live": x, "saved": nil} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				finished(b, must(Fork(run, Position{Cursor: 1}, Edit{}, Config{From: from}))(b))
			}
		})
	}
}
