package debug_test

import (
	"strings"
	"testing"

	"stepback/history/payload"
	"stepback/runtime/debug"
)

// BenchmarkContinue runs a Map Run of 10,000 children to its end, past breakpoints that never hit.
func BenchmarkContinue(b *testing.B) {
	for _, spec := range []string{"After #1", "error", "Ship if $.n == 2"} {
		b.Run(spec, func(b *testing.B) {
			c := config(b, mapRun)
			c.Input, c.NoLimits = payload.Raw(`{"items":[`+strings.Repeat(`{"n":1},`, 9999)+`{"n":1}]}`), true
			for b.Loop() {
				s, err := debug.Start(c)
				if err == nil {
					_, err = s.Breakpoints().Set(spec)
				}
				if err == nil {
					err = finish(s, debug.Continue)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
