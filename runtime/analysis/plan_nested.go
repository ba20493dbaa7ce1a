package analysis

import (
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
	"stepback/runtime/recording"
)

// warnOfNested is for a visit that runs again. If it had started an execution, it now starts a new one.
func (p *planner) warnOfNested(r *runtime.ResumePoint, n *timeline.Node) {
	f := r.Frame
	if state := r.Machine.State(n.Name); state == nil || !integration.StartsExecution(state.Resource) {
		return
	}
	for _, try := range n.Begun(f.Cursor) {
		reached := hasEvent(f, try, timeline.IsStep("Submitted")) || hasEvent(f, try, timeline.IsStep("Succeeded"))
		if status := try.StatusAt(f.Cursor - 1); !reached && status != timeline.TimedOut && status != timeline.Aborted {
			continue
		}
		arn := payload.StringOf(payload.Field(f.Timeline.Input(try).Value(), "StateMachineArn"))
		w := Warning{Kind: NestedAgain, State: n.Name, Name: history.ResourceName(arn)}
		for _, nested := range f.Timeline.Run().Nested {
			if ownerOf(f.Timeline, nested.Event) != try {
				continue
			}
			w.Name, w.Calls = nested.Run.Machine, succeededCalls(timeline.New(nested.Run).Root(), len(nested.Run.Events)-1)
			if w.Calls != nil {
				w.Kind = NestedAgainRepeats
			} else if len(nested.Run.MapRuns)+len(nested.Run.Nested) == 0 {
				w.Kind = NestedAgainNoRepeats
			}
		}
		p.warnOnce(w)
	}
}

// warnOfTakenName is for a Task that gives the execution it starts the same name on every attempt.
func (p *planner) warnOfTakenName(f *runtime.Frame) {
	if resource := f.State.Resource; !integration.StartsExecution(resource) || integration.StartsExpress(resource) || !hasEvent(f, f.Attempt, timeline.IsStep("Submitted")) {
		return
	}
	arguments, _, _ := f.Guessing().Request()
	name := payload.StringOf(payload.Field(arguments, "Name"))
	if name != "" && !strings.Contains(name, recording.AnyValue) && name == payload.StringOf(payload.Field(f.Timeline.Input(f.Attempt).Value(), "Name")) {
		p.warnOnce(Warning{Kind: NestedNameTaken, State: f.State.Name, Name: name})
	}
}

// startersIn lists the Tasks of a scope, at any depth, that start executions.
func startersIn(scope *asl.Scope) (tasks []*asl.State) {
	for _, state := range scope.States {
		if integration.StartsExecution(state.Resource) {
			tasks = append(tasks, state)
		}
		for _, branch := range state.Branches {
			tasks = append(tasks, startersIn(branch)...)
		}
	}
	return tasks
}
