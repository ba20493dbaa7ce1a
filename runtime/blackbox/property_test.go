package blackbox

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	. "stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/fault"
	"stepback/runtime/internal/generate"
	"stepback/runtime/mock"
)

func drawConfig(t *rapid.T) Config {
	drawn := generate.Draw(t)
	c := Config{Machine: drawn.Machine, Machines: drawn.Nested, Mocks: must(mock.Parse(drawn.Mocks, "", ""))(t), Stub: true, Seed: drawn.Seed, StartTime: testStart}
	for _, spec := range drawn.Fail {
		c.Faults = append(c.Faults, must(fault.ParseFail(spec))(t))
	}
	for _, spec := range drawn.Slow {
		c.Faults = append(c.Faults, must(fault.ParseSlow(spec))(t))
	}
	return c
}

func sameText(t *rapid.T, what, want, got string) {
	t.Helper()
	wantLines, gotLines := strings.Split(want+"\n(end)", "\n"), strings.Split(got+"\n(end)", "\n")
	for i := range min(len(wantLines), len(gotLines)) {
		if wantLines[i] != gotLines[i] {
			t.Fatalf("%s, line %d:\nwant %s\ngot  %s", what, i+1, wantLines[i], gotLines[i])
		}
	}
}

// eachRun visits a run and its children at any depth.
func eachRun(run *history.Run, hops []history.Hop, f func(*history.Run, []history.Hop)) {
	f(run, hops)
	for i, record := range run.MapRuns {
		for child := range record.Len() {
			if run := record.Open(child); run != nil {
				eachRun(run, append(slices.Clip(hops), history.ChildHop(i, child)), f)
			}
		}
	}
}

// unpacked is all that a file holds, with each child spelled out. How a file packs its children is no difference.
func unpacked(t *rapid.T, root *history.Run) string {
	var text strings.Builder
	eachRun(root, nil, func(run *history.Run, _ []history.Hop) {
		alone := *run
		alone.MapRuns = nil
		text.WriteString(saved(t, &alone))
		for _, record := range run.MapRuns {
			text.WriteString(payload.JSON(record.Describe("")))
		}
	})
	return text.String()
}

// drawUnsuccessful is a run that failed, or that was aborted after some steps.
func drawUnsuccessful(t *rapid.T) (Config, *history.Run) {
	c := drawConfig(t)
	x := must(Start(c))(t)
	for steps := 0; !x.Done(); steps++ {
		must(0, x.Step())(t)
		if x.Done() && x.Run().Status() == history.Succeeded {
			x = must(Start(c))(t)
			for range rapid.IntRange(0, steps).Draw(t, "steps") {
				must(0, x.Step())(t)
			}
			x.Abort()
			break
		}
	}
	if x.Run().Status() == history.Succeeded {
		t.Skip("it succeeded before the abort")
	}
	return c, x.Run()
}

func TestLookingAtARunDoesNotChangeIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawConfig(t)
		x := must(Start(c))(t)
		for !x.Done() {
			must(0, x.Step())(t)
			if hops, run := x.Stepped(); rapid.IntRange(0, 3).Draw(t, "look") == 0 {
				line := timeline.New(run)
				analysis.Explain(VisitRef{Machine: c.Machine, Root: x.Run(), Hops: hops, Timeline: line, Visit: line.VisitAt(line.Len() - 1), Cursor: line.Len() - 1})
				must(Fork(x.Run(), Position{Cursor: len(x.Run().Events) - 1}, Edit{}, Config{}))(t)
				must(Fork(x.Run(), Position{Cursor: len(x.Run().Events) - 1}, Edit{}, Config{From: x}))(t)
			}
		}
		sameText(t, "the file", saved(t, ran(t, c)), saved(t, x.Run()))
	})
}

func TestEveryEventLinksBackAndTimeGoesOn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, run := drawUnsuccessful(t)
		eachRun(redriven(t, run, Config{}), nil, func(run *history.Run, _ []history.Hop) {
			for i, e := range run.Events {
				if e.ID != i+1 || e.Previous >= e.ID || e.Previous < 0 || i > 0 && e.Time.Before(run.Events[i-1].Time) {
					t.Fatalf("event %d:\n%s", e.ID, listing(run))
				}
			}
		})
	})
}

func TestASavedRunRedrivesLikeOneInMemory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, run := drawUnsuccessful(t)
		before := saved(t, run)
		again := Config{Faults: c.Faults[:rapid.IntRange(0, len(c.Faults)).Draw(t, "faults")]}
		inMemory, fromFile := redriven(t, run, again), redriven(t, reopened(t, run), again)
		sameText(t, "the first redrive", unpacked(t, inMemory), unpacked(t, fromFile))
		sameText(t, "the run that was redriven", before, saved(t, run))
		if inMemory.Status() != history.Succeeded {
			must(analysis.PlanRedrive(inMemory, Config{}))(t)
			sameText(t, "the second redrive", unpacked(t, redriven(t, inMemory, Config{})), unpacked(t, redriven(t, reopened(t, fromFile), Config{})))
		}
	})
}

func TestARedriveResumesOnlyWhatWasUnfinished(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, run := drawUnsuccessful(t)
		end, after := len(run.Events)-1, redriven(t, run, Config{})
		line := timeline.New(after)
		for n := range line.Root().AllVisits() {
			if status := n.StatusAt(end); status == timeline.Succeeded || status == timeline.Caught {
				if last := n.Events[len(n.Events)-1]; last > end || len(n.Begun(end)) != len(n.Children) {
					t.Fatalf("%s had exited, and ran again:\n%s", n.Name, listing(after))
				}
			}
			if n.Index > 0 { // the machines have no loops
				t.Fatalf("%s was entered twice:\n%s", n.Name, listing(after))
			}
		}
		for _, call := range line.Calls() {
			if call.Node.First() > end && call.Repeat == timeline.Redriven {
				t.Fatalf("%s had succeeded, and was called again:\n%s", call.Node.Name, listing(after))
			}
		}
	})
}

func TestARerunFollowsItsRecording(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawConfig(t)
		c.Faults = slices.DeleteFunc(c.Faults, func(f fault.Fault) bool {
			state := c.Machine.State(f.State)
			return state == nil || state.Type != "Task"
		})
		run := ran(t, c)
		again := ran(t, Config{Machine: c.Machine, Recording: reopened(t, run), Seed: c.Seed, StartTime: c.StartTime})
		sameText(t, "the events", listing(run), listing(again))
		eachRun(again, nil, func(run *history.Run, _ []history.Hop) {
			if at := slices.IndexFunc(run.Notes, func(n history.Note) bool { return n.Kind == history.NoteDeparture }); at >= 0 {
				t.Fatalf("%s", run.Notes[at].Text)
			}
		})
	})
}

func TestExplainArrivesAtTheRecordedOutput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawConfig(t)
		root := ran(t, c)
		if root.Status() != history.Succeeded {
			root = redriven(t, root, Config{})
		}
		eachRun(root, nil, func(run *history.Run, hops []history.Hop) {
			line := timeline.New(run)
			for n := range line.Root().AllVisits() {
				why := analysis.Explain(VisitRef{Machine: c.Machine, Root: root, Hops: hops, Timeline: line, Visit: n, Cursor: line.Len() - 1})
				if len(why.Lacks) > 0 || len(why.Stages) == 0 {
					t.Fatalf("%s: %+v\n%s", n.Name, why, listing(run))
				}
			}
		})
	})
}
