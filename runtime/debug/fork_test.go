package debug_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/runtime/drive"
	"stepback/runtime/fault"
	"stepback/runtime/internal/generate"
	"stepback/runtime/mock"
)

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func drawConfig(t *rapid.T) runtime.Config {
	drawn := generate.Draw(t)
	mocks, err := mock.Parse(drawn.Mocks, "", "")
	check(t, err)
	c := runtime.Config{Machine: drawn.Machine, Machines: drawn.Nested, Mocks: mocks, Stub: true, Seed: drawn.Seed, StartTime: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)}
	for i, spec := range slices.Concat(drawn.Fail, drawn.Slow) {
		parse := fault.ParseFail
		if i >= len(drawn.Fail) {
			parse = fault.ParseSlow
		}
		fault, err := parse(spec)
		check(t, err)
		c.Faults = append(c.Faults, fault)
	}
	return c
}

// eachRun visits a run, and its children and nested runs at any depth.
func eachRun(run *history.Run, hops []history.Hop, f func(*history.Run, []history.Hop)) {
	f(run, hops)
	var inner []history.Hop
	for i, record := range run.MapRuns {
		for child := range record.Len() {
			inner = append(inner, history.ChildHop(i, child))
		}
	}
	for i := range run.Nested {
		inner = append(inner, history.NestedHop(i))
	}
	for _, hop := range inner {
		if child := run.At(hop); child != nil {
			eachRun(child, append(slices.Clip(hops), hop), f)
		}
	}
}

// whole is all that a file would hold of a run, with each child spelled out.
func whole(t rapid.TB, root *history.Run) []string {
	var text strings.Builder
	eachRun(root, nil, func(run *history.Run, _ []history.Hop) {
		alone := *run
		alone.MapRuns, alone.Nested = nil, nil
		check(t, alone.Write(&text))
		for _, record := range run.MapRuns {
			text.WriteString(payload.JSON(record.Describe("")) + "\n")
		}
	})
	return strings.Split(text.String()+"(end)", "\n")
}

func sameLines(t rapid.TB, want, got []string) {
	t.Helper()
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			t.Fatalf("line %d:\nparent %s\nfork   %s", i+1, want[i], got[i])
		}
	}
}

// goTo opens the execution that the hops lead to.
func goTo(t rapid.TB, s *debug.Session, hops []history.Hop) {
	for left := true; left; {
		_, left = s.Children().Leave()
	}
	for _, hop := range hops {
		check(t, s.Children().Enter(hop))
	}
}

// runOut continues the run, and then each execution that outlives it.
func runOut(t rapid.TB, s *debug.Session) {
	for running := true; running; {
		var first []history.Hop
		running = false
		eachRun(s.Root(), nil, func(run *history.Run, hops []history.Hop) {
			if !running && run.Status() == history.Running {
				running, first = true, hops
			}
		})
		goTo(t, s, first)
		s.Seek(len(s.Run().Events) - 1)
		if events := len(s.Run().Events); running {
			if check(t, finish(s, debug.Continue)); s.Root().At(first...).Status() == history.Running && len(s.Root().At(first...).Events) == events {
				t.Fatalf("the execution at %v runs for good", first)
			}
		}
	}
}

// forkAnywhere forks at any event in one of the ways that change nothing.
func forkAnywhere(t *rapid.T, s *debug.Session, c runtime.Config) {
	var positions []runtime.Position
	eachRun(s.Root(), nil, func(run *history.Run, hops []history.Hop) {
		for i := range run.Events {
			positions = append(positions, runtime.Position{Hops: hops, Cursor: i})
		}
	})
	at := rapid.SampledFrom(positions).Draw(t, "at")
	goTo(t, s, at.Hops)
	s.Seek(at.Cursor)
	tasks := slices.DeleteFunc(s.States(), func(name string) bool {
		state := s.Definition().State(name)
		return state == nil || state.Type != "Task" || slices.ContainsFunc(c.Faults, func(f fault.Fault) bool { return f.State == name && f.Slow > 0 })
	})
	if len(tasks) == 0 || rapid.Bool().Draw(t, "reload") {
		check(t, s.Editor().Reload(debug.Files{Machine: c.Machine}))
	} else {
		check(t, s.Inject(fault.Fault{State: rapid.SampledFrom(tasks).Draw(t, "task"), Slow: 100 * time.Millisecond}))
	}
}

func TestAForkThatChangesNothingEqualsItsParent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawConfig(t)
		// Some faults are there from the start. The others are injected on the way, and again after each redrive.
		early := rapid.IntRange(0, len(c.Faults)).Draw(t, "early")
		first := c
		first.Faults = c.Faults[:early]
		s, err := debug.Start(first)
		check(t, err)
		inject := func() {
			for _, fault := range c.Faults[early:] {
				if s.Run().Status() == history.Running && s.Cursor() == len(s.Run().Events)-1 && slices.Contains(s.States(), fault.State) {
					check(t, s.Inject(fault))
				}
			}
		}
		for range rapid.IntRange(0, 4).Draw(t, "steps") {
			if s.Root().Status() == history.Running {
				check(t, finish(s, debug.Play))
			}
		}
		inject()
		for _, interrupt := range []func() error{s.Crash, s.Abort} {
			if s.Root().Status() == history.Running && rapid.IntRange(0, 3).Draw(t, "interrupt") == 3 {
				s.Seek(rapid.IntRange(0, len(s.Run().Events)-1).Draw(t, "interrupt at")) // it may be inside a step
				if err := interrupt(); !errors.Is(err, debug.ErrEndsInStep) {
					check(t, err)
				}
			}
		}
		runOut(t, s)
		ends := []*history.Run{s.Root()} // by the number of redrives
		for range rapid.IntRange(0, 2).Draw(t, "redrives") {
			if s.Root().Status() != history.Succeeded {
				check(t, s.Redrive())
				inject()
				runOut(t, s)
				ends = append(ends, s.Root())
			}
		}
		for range 3 { // each forks the one before
			forkAnywhere(t, s, c)
			parent := ends[s.Root().Redrives()]
			runOut(t, s)
			sameLines(t, whole(t, parent), whole(t, s.Root()))
		}
	})
}

// echo is real code for some Tasks.
type echo []string

func (e echo) Takes(call *runtime.Call) bool { return slices.Contains(e, call.State.Name) }

func (echo) Do(_ context.Context, call *runtime.Call) (runtime.Answer, error) {
	return runtime.Answer{Result: call.Input, Log: "called"}, nil
}

// addOutside gives some Tasks real code, and fails some Map Runs at a stage.
func addOutside(t *rapid.T, c *runtime.Config) {
	var real echo
	for _, state := range c.Machine.States {
		staged := fault.Fault{State: state.Name, Stage: rapid.SampledFrom([]string{fault.StageStart, fault.StageWriter, fault.StageWriterCheck}).Draw(t, "stage")}
		if !rapid.Bool().Draw(t, "outside") {
			continue
		}
		if state.Type == "Task" && strings.Contains(state.Resource.ARN, ":function:") {
			real = append(real, state.Name)
		} else if staged.Check(c.Machine) == nil {
			c.Faults = append(c.Faults, staged)
		}
	}
	c.Worker = real
}

// finishInterrupted runs to the end, and may crash or abort the run after any step. It aborts one that stops at a state, as the command line does.
func finishInterrupted(t *rapid.T, x *runtime.Execution) {
	steps, crash, abort := 0, rapid.IntRange(-60, 30).Draw(t, "crash step"), rapid.IntRange(-30, 30).Draw(t, "abort step")
	err := drive.Finish(t.Context(), x, func() error {
		if steps++; steps == crash && x.Run().Status() == history.Running {
			x.Crash()
		}
		if steps == abort && x.Run().Status() == history.Running {
			x.Abort()
		}
		return nil
	})
	if _, stopped := errors.AsType[*runtime.Stopped](err); stopped {
		x.Abort()
		err = drive.Finish(t.Context(), x, nil)
	}
	check(t, err)
}

func TestAForkOfASavedRunEqualsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawConfig(t)
		addOutside(t, &c)
		var ends []*history.Run // by the number of redrives
		afterState := func(label string) string {
			if rapid.IntRange(0, 3).Draw(t, label) < 3 {
				return ""
			}
			return c.Machine.States[rapid.IntRange(0, len(c.Machine.States)-1).Draw(t, label+" after")].Name
		}
		c.StopAt, c.CrashAt = afterState("stop"), afterState("crash")
		x, err := runtime.Start(c)
		for redrives := rapid.IntRange(0, 2).Draw(t, "redrives"); ; redrives-- {
			check(t, err)
			finishInterrupted(t, x)
			if ends = append(ends, x.Run()); redrives == 0 || x.Run().Status() == history.Succeeded {
				break
			}
			x, err = runtime.Redrive(x.Run(), runtime.Config{Stub: true, Worker: c.Worker, Faults: c.Faults[:rapid.IntRange(0, len(c.Faults)).Draw(t, "faults")]})
		}
		var file strings.Builder
		check(t, x.Run().Write(&file))
		runs, err := history.Read(file.String())
		check(t, err)
		s := debug.Open(runs[0], runtime.Config{})
		for range 2 {
			forkAnywhere(t, s, c)
			runOut(t, s)
			sameLines(t, whole(t, ends[s.Root().Redrives()]), whole(t, s.Root()))
		}
	})
}
