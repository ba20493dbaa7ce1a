package analysis

import (
	"cmp"
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/outline"
	"stepback/runtime/service"
)

// PlanRedrive says what runtime.Redrive would do, or refuses as it would. It needs no answers.
func PlanRedrive(run *history.Run, c runtime.Config) (*Plan, error) { return planRedrive(run, c, true) }

func planRedrive(run *history.Run, c runtime.Config, checksFit bool) (*Plan, error) {
	top, err := runtime.ResumePoints(run, c)
	if err != nil {
		return nil, err
	}
	if top.Frame == nil && top.Missing != nil {
		return nil, top.Missing
	}
	p := &planner{redacted: run.IsRedacted()}
	if checksFit {
		if misfits := Misfits(top.Machine, run); len(misfits) > 0 {
			p.warnOnce(Warning{Kind: DefinitionMisfits, State: misfits[0].State})
		}
	}
	p.scope(top, Step{})
	if top.Frame != nil && top.Frame.State != nil && leadsOnlyToFail(top.Frame.State) {
		p.onWayToFail = top.Frame.State.Name
	}
	p.Warnings = append(p.Warnings, p.oncePerState...)
	if p.Blocked = top.Missing != nil; p.Blocked {
		p.warn(Warning{Kind: NotPossibleHere, Missing: top.Missing})
	}
	if began := clock.At(run.Events[0].Time); began > 0 && began < service.RedriveLaunch {
		p.warn(Warning{Kind: TooOld})
	}
	if p.Futile {
		p.warn(Warning{Kind: IsFutile})
	}
	return &p.Plan, nil
}

// planner plans one execution. Its frames' cursors are at the new ExecutionRedriven, so the run's end is one before.
type planner struct {
	Plan
	oncePerState []Warning // they go after the others
	redacted     bool      // so a state that is evaluated again would see masks, and only its events can be trusted
}

func (p *planner) add(action runtime.Action, kind StepKind, step Step) {
	step.Action, step.Kind = action, kind
	p.Steps = append(p.Steps, step)
}

func (p *planner) warn(w Warning) {
	if !slices.ContainsFunc(p.Warnings, func(old Warning) bool {
		return old.Kind == w.Kind && old.State == w.State && old.Count == w.Count && old.Other == w.Other && slices.Equal(old.Calls, w.Calls)
	}) {
		p.Warnings = append(p.Warnings, w)
	}
}

// warnOnce adds a warning, unless the state has one of that kind.
func (p *planner) warnOnce(w Warning) {
	if !slices.ContainsFunc(p.oncePerState, func(old Warning) bool { return old.Kind == w.Kind && old.State == w.State }) {
		p.oncePerState = append(p.oncePerState, w)
	}
}

// scope plans an execution, a branch or an iteration. at holds the depth and the branch of its steps.
func (p *planner) scope(r *runtime.ResumePoint, at Step) {
	f, finished := r.Frame, r.Scope.Children
	if f != nil {
		finished = finished[:len(finished)-1]
	}
	if r.Outer == nil && len(finished) > 0 {
		p.add(runtime.Keep, FinishedStates, Step{Depth: at.Depth, States: countStates(finished)})
	}
	if f == nil {
		if r.Next != nil {
			at.State = r.Next.Name
			p.add(runtime.Resume, AtState, at)
		}
		return
	}
	switch at.State = f.State.Name; {
	case r.Branches != nil:
		p.add(runtime.Resume, AtState, at)
		p.branches(r, at.Depth+1)
		if r.Missing == nil && !slices.Contains(r.Results, nil) {
			trouble := f.Finish(payload.NewArray(r.Results...)).Problem
			if p.redacted {
				trouble = recordedFailure(f)
			}
			if trouble != nil && trouble.Stuck == nil {
				p.failAgain(r, trouble, SameResults, Step{Depth: at.Depth + 1})
			}
		}
	case r.MapRun != nil:
		p.add(runtime.Resume, InSameMapRun, at)
		p.mapRun(r, at.Depth+1)
	case f.Attempt != nil && f.State.Type != asl.Task:
		p.wholeAgain(r, at)
	default:
		p.state(r, at)
	}
}

func (p *planner) state(r *runtime.ResumePoint, at Step) {
	switch trouble := p.certainFailure(r); {
	case trouble == nil || trouble.Stuck != nil:
		p.add(runtime.Resume, AtState, at)
		if r.Frame.Attempt != nil {
			p.warnOfCall(r)
		}
	case r.Frame.State.Type == asl.Fail:
		p.failAgain(r, trouble, FailState, at)
	default:
		p.failAgain(r, trouble, SameInput, at)
		if hasResult(r.Frame) {
			p.warnOfCall(r)
		}
	}
}

// certainFailure is the error that the state raises from its input alone, or nil.
func (p *planner) certainFailure(r *runtime.ResumePoint) (trouble *runtime.Problem) {
	switch f := r.Frame; {
	case r.Missing != nil && f.State.Type != asl.Fail:
	case p.redacted && f.State.Type != asl.Fail:
		if own := recordedFailure(f); f.Attempt == nil || own != nil && hasResult(f) && ignoresResult(&own.Failure) {
			trouble = own
		}
	case f.State.Type == asl.Task:
		if _, _, trouble = f.Request(); trouble == nil && hasResult(f) {
			if late := f.Finish(f.Result()).Problem; late != nil && (ignoresResult(&late.Failure) || failsBesideResult(f.State, late)) {
				trouble = late
			}
		}
	case f.State.Type == asl.Wait:
		_, trouble = f.Wait()
	case isDistributed(f.State):
		trouble = f.StartMapRun()
	case f.State.Type == asl.Map || f.State.Type == asl.Parallel:
		_, trouble = f.Branches()
	default:
		trouble = f.Decide().Problem
	}
	return trouble
}

// hasResult reports whether the state is a Task whose latest call succeeded.
func hasResult(f *runtime.Frame) bool {
	return f.State.Type == asl.Task && f.Attempt != nil && f.Result() != nil
}

// failsBesideResult reports whether a Task's OutputPath failed on a part of its input that ResultPath leaves alone.
func failsBesideResult(state *asl.State, trouble *runtime.Problem) bool {
	if state.ResultPath == nil || service.ReadCause(trouble.Cause).Field != "OutputPath" || state.Output.Path == nil || state.Output.Path.Context() {
		return false
	}
	if state.ResultPath.Path == nil { // null discards the result
		return state.ResultPath.Unfilled == ""
	}
	written, _ := state.ResultPath.Path.Lead()
	read, whole := state.Output.Path.Lead()
	shared := min(len(written), len(read))
	return whole && !slices.Equal(written[:shared], read[:shared])
}

// recordedFailure is the error with which a state's own fields failed, if they would give the same next time. Otherwise it is nil.
func recordedFailure(f *runtime.Frame) *runtime.Problem {
	failure := f.Timeline.Failure(f.Visit, f.Cursor-1)
	if failure == nil || !f.Visit.HasFailed(f.Cursor-1) || outline.DrawsOnChange(payload.JSON(f.State.Source)) {
		return nil
	}
	switch failure.Error {
	case errname.Runtime, errname.QueryEvaluation, errname.ReferencePathConflict, errname.DataLimitExceeded, errname.NoChoiceMatched:
		return runtime.ProblemOf(*failure)
	}
	return nil
}

func isDistributed(state *asl.State) bool { return state.Type == asl.Map && state.Map.Distributed }

// failAgain plans an error that is sure to come, and follows it up through the handlers.
func (p *planner) failAgain(r *runtime.ResumePoint, trouble *runtime.Problem, kind StepKind, at Step) {
	at.Kind, at.State, at.Error = kind, r.Frame.State.Name, trouble.Error
	p.add(runtime.FailAgain, kind, at)
	for ; r != nil; r = r.Outer {
		state := r.Frame.State
		if i := trouble.Retrier(state); i >= 0 && state.Retry[i].MaxAttempts > 0 && (r.Branches != nil || r.MapRun != nil) {
			p.add(runtime.Restart, WholeStateByRetry, Step{Depth: at.Depth, State: state.Name})
			return
		}
		if trouble.Catcher(state) >= 0 {
			return
		}
	}
	p.Futile, p.futileStep = true, at
}

// warnOfCall is for a Task whose call is made again.
func (p *planner) warnOfCall(r *runtime.ResumePoint) {
	f := r.Frame
	p.warnOfNested(r, f.Visit)
	_, started := f.Timeline.Source(f.Attempt, f.Cursor)
	switch status := f.Attempt.StatusAt(f.Cursor - 1); {
	case status == timeline.Succeeded:
		p.warn(Warning{Kind: CallHadSucceeded, State: f.State.Name})
	case started && (status == timeline.Aborted || status == timeline.TimedOut):
		p.warn(Warning{Kind: CallNotAwaited, State: f.State.Name})
	}
	p.warnOfTakenName(f)
}

// wholeAgain plans a Parallel or a Map that gets a new attempt.
func (p *planner) wholeAgain(r *runtime.ResumePoint, at Step) {
	f, run := r.Frame, r.Frame.Timeline.Run()
	at.Error = cmp.Or(run.Events[f.Cursor-1].Failure, &history.Failure{}).Error
	switch {
	case !isDistributed(f.State):
		p.add(runtime.Restart, WholeState, at)
		for n := range f.Attempt.AllVisits() {
			p.warnOfNested(r, n)
		}
		if calls := succeededCalls(f.Attempt, f.Cursor-1); calls != nil {
			p.warn(Warning{Kind: CallsRepeat, Calls: calls})
		}
	case !hasEvent(f, f.Attempt, timeline.Is(history.MapRunStarted)):
		p.add(runtime.Begin, MapRunNeverStarted, at)
	default:
		p.add(runtime.Restart, NewMapRun, at)
		for _, record := range run.MapRuns {
			if ownerOf(f.Timeline, record.Event) == f.Attempt && record.Executions.Succeeded > 0 {
				p.warn(Warning{Kind: ChildrenRepeat, State: at.State, Count: record.Executions.Succeeded})
			}
		}
	}
}

// maxPlanBranches is how many unfinished branches of one state a plan lists singly.
const maxPlanBranches = 12

// branches plans a Parallel or an inline Map that goes on with its last attempt.
func (p *planner) branches(r *runtime.ResumePoint, depth int) {
	f := r.Frame
	var finished, unfinished, unstarted []int
	for i, branch := range r.Branches {
		switch {
		case branch == nil:
			unstarted = append(unstarted, i)
		case branch.Frame == nil && branch.Next == nil:
			finished = append(finished, i)
		default:
			unfinished = append(unfinished, i)
		}
	}
	list := func(action runtime.Action, kind StepKind, indexes []int) {
		if len(indexes) > 0 {
			p.add(action, kind, Step{Depth: depth, Container: f.State, Indexes: indexes})
		}
	}
	list(runtime.Keep, FinishedBranches, finished)
	for nth, i := range unfinished {
		listed := len(p.Steps)
		p.scope(r.Branches[i], Step{Depth: depth, Container: f.State, Indexes: []int{i}})
		if nth >= maxPlanBranches {
			p.Steps = p.Steps[:listed] // only its warnings count
		}
	}
	list(runtime.Resume, UnfinishedBranches, unfinished[min(len(unfinished), maxPlanBranches):])
	list(runtime.Begin, UnstartedBranches, unstarted)
	if calls := succeededCalls(f.Attempt, f.Cursor-1); calls != nil && slices.ContainsFunc(f.State.Retry, func(r asl.Retrier) bool { return r.MaxAttempts > 0 }) {
		p.warn(Warning{Kind: CallsRepeatOnRetry, State: f.State.Name, Calls: calls})
	}
}
