package analysis

import (
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/outline"
)

// forecast adds up the plans of those children of a Map Run that run again.
type forecast struct {
	*runtime.ResumedMapRun
	starters []*asl.State // the Tasks of its processor that start executions
	steady   bool         // its processor draws on neither chance, the clock nor the context
	dooms    []doom       // in the order in which they were found
	doomed   map[doom]int // how many children have each
	inner    []Plan       // of the children that have Map Runs of their own
	unread   int          // children whose events are not at hand
}

// A doom is where and how a run can only fail again.
type doom struct {
	state, errorName string
	inFailState      bool // it has stopped in a Fail state, whatever that raises
}

func newForecast(r *runtime.ResumePoint) *forecast {
	processor := r.Frame.State.Branches[0]
	changes := slices.ContainsFunc(processor.States, func(s *asl.State) bool { return outline.DrawsOnChange(payload.JSON(s.Source)) })
	return &forecast{ResumedMapRun: r.MapRun, starters: startersIn(processor), steady: !changes, doomed: map[doom]int{}}
}

// forecastChild plans a child that runs again, and reports whether it can only fail as it did.
func (p *planner) forecastChild(f *forecast, i, depth int) (isDoomed bool) {
	child, express := f.Open(i), f.Workflow.IsExpress()
	if child == nil || !prefix.IsWhole(child) || express && len(child.Events) <= 2 { // AWS gives only the ends of an Express child
		f.unread++
		return false
	}
	// An Express child starts over, so any answer, or any random value, may lead it elsewhere.
	settled := !express || f.steady && len(child.Tally().Calls) == 0
	last := lastStateEvent(child)
	if last.Type == "FailStateEntered" && child.Status() == history.Failed {
		return settled && f.count(doom{inFailState: true})
	}
	// A call may well go otherwise next time.
	step := last.Type.CallStep()
	endsInCall := step == "Failed" || step == "TimedOut" || step == "Succeeded"
	if f.starters == nil && len(child.MapRuns) == 0 && (!settled || endsInCall) {
		return false
	}
	if settled && f.failedLikeADoomedChild(child, last.Name) {
		return f.count(doom{state: last.Name, errorName: child.Last().Failure.Error})
	}
	own := &planner{redacted: p.redacted}
	own.add(runtime.Resume, OneChild, Step{Depth: depth, Indexes: []int{i}})
	own.scope(f.ResumeChild(i, child), Step{Depth: depth + 1})
	for _, warning := range own.oncePerState {
		p.warnOnce(warning)
	}
	if !express && len(child.MapRuns) > 0 && len(f.inner) < maxPlanBranches {
		f.inner = append(f.inner, own.Plan)
		return own.Futile
	}
	return own.Futile && settled && f.count(doom{state: own.futileStep.State, errorName: own.futileStep.Error})
}

// failedLikeADoomedChild reports whether a child failed in the same state, and with the same error, as
// one that is known to fail on its input alone. It spares rebuilding each of many children.
func (f *forecast) failedLikeADoomedChild(child *history.Run, state string) bool {
	failure := child.Last().Failure
	injected := slices.ContainsFunc(child.Notes, func(n history.Note) bool { return n.Kind == history.NoteInjected })
	return f.steady && f.starters == nil && !injected && failure != nil && len(child.MapRuns) == 0 && f.doomed[doom{state: state, errorName: failure.Error}] > 0
}

// count counts one more child that can only fail again. It returns true.
func (f *forecast) count(d doom) bool {
	if f.doomed[d]++; f.doomed[d] == 1 {
		f.dooms = append(f.dooms, d)
	}
	return true
}

// addForecast adds to the plan what the children's own plans have shown.
func (p *planner) addForecast(f *forecast, depth int) {
	onInput, inFailState := DoomedStandard, StandardInFailState
	if f.Workflow.IsExpress() {
		onInput, inFailState = DoomedExpress, ExpressInFailState
	}
	for _, d := range f.dooms {
		if !d.inFailState {
			p.add(runtime.FailAgain, onInput, Step{Depth: depth, Count: f.doomed[d], State: d.state, Error: d.errorName})
		}
	}
	if stopped := f.doomed[doom{inFailState: true}]; stopped > 0 {
		p.add(runtime.FailAgain, inFailState, Step{Depth: depth, Count: stopped})
	}
	if f.unread > 0 {
		p.warnOnce(Warning{Kind: ChildrenUnread, State: f.State, Count: f.unread})
		for _, task := range f.starters {
			p.warnOnce(Warning{Kind: NestedAgainIfStopped, State: task.Name})
		}
	}
}

// lastStateEvent is a run's latest event other than its failures and redrives.
func lastStateEvent(run *history.Run) *history.Event {
	for i, e := range slices.Backward(run.Events) {
		if e.Type != history.ExecutionFailed && e.Type != history.ExecutionRedriven {
			return &run.Events[i]
		}
	}
	return run.Last()
}
