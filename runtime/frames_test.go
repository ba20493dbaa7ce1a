package runtime

import (
	"flag"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/fault"
	"stepback/runtime/internal/generate"
	"stepback/runtime/internal/scope"
	"stepback/runtime/mock"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // the command line can still override it
	_ = flag.Set("rapid.nofailfile", "true")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err) // rapid reports it, with the machine that was drawn
	}
	return value
}

func TestTheTimelineMatchesTheInterpreter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawn := generate.Draw(t)
		c := Config{Machine: drawn.Machine, Machines: drawn.Nested, Mocks: must(mock.Parse(drawn.Mocks, "", "")), Stub: true, Seed: drawn.Seed, StartTime: time.Unix(1_800_000_000, 0)}
		for _, spec := range drawn.Fail {
			c.Faults = append(c.Faults, must(fault.ParseFail(spec)))
		}
		for _, spec := range drawn.Slow {
			c.Faults = append(c.Faults, must(fault.ParseSlow(spec)))
		}
		x := must(Start(c))
		for range 2 {
			line := timeline.New(x.Run())
			for !x.Done() {
				must(0, x.Step())
				line.Update()
				b := &eventReader{process: x.root, line: line}
				x.root.main.eachVisit(func(v *visit) {
					if x.root.done || v.state.Type == "Fail" { // a Fail shows as failed from its entry
						return
					}
					n := line.Owner(v.entered - 1)
					if n.Name != v.state.Name || !slices.Equal(n.Items(), v.thread.items()) || n.StatusAt(line.Len()-1) != timeline.Running ||
						len(n.Children) != v.attempts || b.placeOf(n) != v.place || !sameVariables(b.variables(n, n.First()), v.thread.variables) {
						t.Fatalf("the timeline has %+v (%s) for the frame of event %d", n, n.StatusAt(line.Len()-1), v.entered)
					}
				})
			}
			if x.Run().Status() == history.Succeeded {
				return
			}
			x = must(Redrive(x.Run(), Config{Faults: c.Faults}))
		}
	})
}

// sameVariables holds those that a timeline gives, all in one scope, against a thread's. Equal sizes leave no room for others.
func sameVariables(read, live scope.Variables) bool {
	for name, value := range read.Own {
		if !payload.Equal(value, live.Get(name)) {
			return false
		}
	}
	return read.Bytes == live.Bytes
}

// eachVisit visits the frames of the thread and of its branches.
func (t *thread) eachVisit(f func(*visit)) {
	if t.visit == nil {
		return
	}
	if f(t.visit); t.visit.fan != nil {
		for _, branch := range t.visit.fan.oldestFirst() {
			branch.eachVisit(f)
		}
	}
}
