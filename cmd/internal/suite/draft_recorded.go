package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"stepback/cmd/internal/fake"
	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/errname"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/recording"
	"stepback/tui/wording"
)

// call is a recorded call of a Task.
type call struct {
	state  string
	items  history.ItemPath
	answer payload.Value // a mock's entry; nil if the recording has no outcome
	// invented is set if the recording has no answer for the call, so that one was made up.
	invented bool
	borrowed bool // from another run
}

func (c call) place() string { return placeOf(c.state, c.items) }

func placeOf(state string, items history.ItemPath) string { return items.String() + " " + state }

// callsOf lists a run's calls in the order in which they were made, which is how mocks are numbered.
func callsOf(run *history.Run, machine *asl.Machine) []call {
	type timed struct {
		call
		event *history.Event
		hops  []history.Hop
	}
	var all []timed
	probe.Top(run).Walk(func(s probe.Scope, visit *timeline.Node) {
		if visit.Type != string(asl.Task) {
			return
		}
		for _, attempt := range visit.Children {
			c := timed{call{state: visit.Name, items: s.Items(visit)}, &s.Run().Events[attempt.First()], s.Hops}
			source, started := s.Source(attempt, s.End())
			switch status := attempt.StatusAt(s.End()); status {
			case timeline.Succeeded:
				result := s.Output(attempt, s.End()).Value()
				c.invented = result == nil
				c.answer = returns(cmp.Or[payload.Value](result, payload.NewObject()))
			case timeline.Failed, timeline.TimedOut:
				failure := s.FailureOf(attempt)
				if status == timeline.TimedOut {
					failure.Error = timeoutOf(machine, visit, failure.Error)
				}
				c.answer = throws(failure)
			}
			c.borrowed = source == history.FromLender
			c.invented = c.invented || c.answer == nil || source == history.FromStub
			if started || c.answer != nil {
				all = append(all, c)
			}
		}
	})
	slices.SortStableFunc(all, func(a, b timed) int {
		return cmp.Or(a.event.Time.Compare(b.event.Time),
			slices.CompareFunc(a.hops, b.hops, func(a, b history.Hop) int {
				return cmp.Or(cmp.Compare(b.Kind, a.Kind), a.MapRun-b.MapRun, a.Index-b.Index)
			}), a.event.ID-b.event.ID)
	})
	return lists.Map(all, func(c timed) call { return c.call })
}

// timeoutOf tells a missed heartbeat, which is on record as a timeout, by the Task's limits.
func timeoutOf(machine *asl.Machine, visit *timeline.Node, recorded string) string {
	if machine != nil {
		if state := machine.State(visit.Name); state != nil && state.Heartbeat != nil && state.Timeout == nil {
			return errname.HeartbeatTimeout
		}
	}
	return cmp.Or(recorded, errname.Timeout)
}

// FirstTry is a run up to its first redrive. A test case is one execution from its start.
func FirstTry(run *history.Run) *history.Run {
	at := slices.IndexFunc(run.Events, func(e history.Event) bool { return e.Type == history.ExecutionRedriven })
	if at < 1 {
		return run
	}
	cut := *run
	cut.Events = run.Events[:at]
	cut.MapRuns = slices.DeleteFunc(slices.Clone(run.MapRuns), func(m *history.MapRun) bool { return m.Event > cut.Last().ID })
	return &cut
}

// Recorded drafts a case that gives a run's answers. With a machine in c, it checks that the case ends as the run did.
func Recorded(ctx context.Context, run *history.Run, name string, c runtime.Config) (*Draft, error) {
	d := newDraft(cmp.Or(c.MachineName, run.Machine))
	if run.Redrives() > 0 {
		d.warn("the run was redriven: the case is its first try, up to the failure")
	}
	run = FirstTry(run)
	calls := callsOf(run, c.Machine)
	tried := &caseRun{input: c.Input.Value(), mocks: mocksOf(calls, c.Machine)}
	if tried.input == nil && run.Events[0].Type == history.ExecutionStarted {
		tried.input = run.Events[0].Payload.Value()
	}
	if tried.input == nil {
		d.warn("the history lacks the execution's input: give it with --input or --input-file")
		tried.input = payload.NewObject()
	}
	if c.Machine != nil {
		calls = tried.reorder(ctx, probe.ReadOnly(c), calls)
		if difference := tried.differenceFrom(run); difference != "" {
			d.warn("the case does not end as the recording does: %s", difference)
		}
	}
	if slices.ContainsFunc(calls, func(c call) bool { return c.borrowed }) {
		d.warn("some answers are borrowed from other runs: their responses have Borrowed in their names")
	}
	d.Unrecorded = inventedIn(calls)
	d.add(name, tried.input, tried.mocks)
	return d, ctx.Err()
}

// inventedIn names the calls whose answers are not the recording's, by the numbers that they have in the mock file.
func inventedIn(calls []call) []string {
	const mostListed = 5
	var order []string
	counts, invented := map[string]int{}, map[string][]string{}
	for _, c := range calls {
		if c.invented {
			if invented[c.state] == nil {
				order = append(order, c.state)
			}
			which := fmt.Sprintf("invocation %d", counts[c.state])
			if len(c.items) > 0 {
				which += " for item " + c.items.String()
			}
			invented[c.state] = append(invented[c.state], which)
		}
		counts[c.state]++
	}
	return lists.Map(order, func(state string) string {
		return fmt.Sprintf(`"%s" (%s)`, state, phrase.FirstFew(invented[state], mostListed))
	})
}

// reorder numbers the answers as a mocked run asks for them. Every mocked call takes
// the same time, so concurrent items may call in another order than the recorded ones did.
// It gives the calls in their new order.
func (tried *caseRun) reorder(ctx context.Context, c runtime.Config, recorded []call) []call {
	w := &replayer{answers: map[string][]call{}, machine: c.Machine, lender: c.Lender}
	for _, call := range recorded {
		w.answers[call.place()] = append(w.answers[call.place()], call)
	}
	live := c
	live.Worker, live.Input = w, payload.Of(tried.input)
	if _, err := probe.Run(ctx, live, math.MaxInt); err == nil || errors.Is(err, errUnrecorded) {
		// Keep the answers that this run did not ask for: a changed definition may ask for them.
		for _, call := range recorded {
			if left := w.answers[call.place()]; len(left) > 0 {
				w.asked, w.answers[call.place()] = append(w.asked, left[0]), left[1:]
			}
		}
		recorded, tried.mocks = w.asked, mocksOf(w.asked, c.Machine)
	}
	tried.run, tried.err = tried.start(ctx, c, math.MaxInt)
	return recorded
}

var errUnrecorded = errors.New("the recording has no such call")

// replayer answers each call with the next that was recorded for its state and items.
type replayer struct {
	machine    *asl.Machine
	lender     *recording.Lender
	answers    map[string][]call
	asked      []call
	unrecorded int
}

func (w *replayer) Takes(c *runtime.Call) bool { return w.machine.State(c.State.Name) == c.State }

func (w *replayer) Do(_ context.Context, c *runtime.Call) (runtime.Answer, error) {
	const mostUnrecorded = 1000
	next := call{state: c.State.Name, items: c.Items, invented: true}
	if left := w.answers[next.place()]; len(left) > 0 {
		w.answers[next.place()], next = left[1:], left[0]
	} else if w.unrecorded++; w.unrecorded > mostUnrecorded {
		return runtime.Answer{}, errUnrecorded
	}
	if result, source := w.lender.Lend(c.State.Name, c.Items, c.Input); next.answer == nil && result != nil {
		next.answer, next.invented, next.borrowed = returns(result), source == history.FromStub, source != history.FromStub
	} else if next.answer == nil {
		next.answer = returns(c.Stub().Result) // it was still running, or had not begun, when the run ended
	}
	w.asked = append(w.asked, next)
	if thrown := payload.Field(next.answer, "Throw"); thrown != nil {
		return runtime.Answer{Failure: &history.Failure{Error: payload.StringOf(payload.Field(thrown, "Error")), Cause: payload.StringOf(payload.Field(thrown, "Cause"))}}, nil
	}
	return runtime.Answer{Result: payload.Field(next.answer, "Return")}, nil
}

// mocksOf numbers each state's answers. The same answer in a row is one range.
func mocksOf(calls []call, machine *asl.Machine) []stateMock {
	var order []string
	answers, origins := map[string][]payload.Value{}, map[string]string{}
	for _, c := range calls {
		if answers[c.state] == nil {
			order = append(order, c.state)
		}
		if c.answer == nil {
			c.answer = returns(payload.NewObject())
			if machine != nil && machine.State(c.state) != nil {
				c.answer = returns(fake.UsualResult(machine.State(c.state)))
			}
		}
		answers[c.state] = append(answers[c.state], c.answer)
		origin := "Recorded"
		if c.invented {
			origin = "MadeUp"
		} else if c.borrowed {
			origin = "Borrowed"
		}
		if cmp.Or(origins[c.state], origin) != origin {
			origin = "PartlyMadeUp"
			if !c.invented && !strings.HasSuffix(origins[c.state], "MadeUp") {
				origin = "PartlyBorrowed"
			}
		}
		origins[c.state] = origin
	}
	var mocks []stateMock
	for _, state := range order {
		var entries []payload.Member
		for all, first, last := answers[state], 0, 0; first < len(all); first = last + 1 {
			for last = first; last+1 < len(all) && payload.Equal(all[last+1], all[first]); {
				last++
			}
			entries = append(entries, entry(first, last, all[first]))
		}
		mocks = append(mocks, stateMock{state, identifier(state, origins[state]), payload.NewObject(entries...)})
	}
	return mocks
}

func (tried *caseRun) differenceFrom(recorded *history.Run) string {
	if tried.err != nil {
		return wording.Error(tried.err)
	}
	want := Observe(recorded, nil)
	want.Path, want.Calls, want.Sent, want.Resources = nil, nil, nil, nil // how far the branches beside a failure got depends on timing
	differences := want.Compare(Observe(tried.run, nil))
	return strings.Join(differences[:min(len(differences), 3)], "; ")
}
