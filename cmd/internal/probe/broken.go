package probe

import (
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// Opening is how the cause starts of an error that a state's own fields raised.
func Opening(state string) string {
	return "An error occurred while executing the state '" + state + "'"
}

// OwnFailure is the last error that a visit's fields raised, or nil, and the time of the first.
func (s Scope) OwnFailure(n *timeline.Node) (*history.Failure, time.Time) {
	events := s.Run().Events
	var failure *history.Failure
	at := events[max(n.EndAt(s.End()), n.First())].Time
	for _, position := range n.Events {
		if e := &events[position]; e.Type == history.EvaluationFailed {
			if failure == nil {
				at = e.Time
			}
			failure = e.Failure
		}
	}
	if last := s.Failure(n, s.End()); last != nil && strings.HasPrefix(last.Cause, Opening(n.Name)) {
		failure = last
	}
	return failure, at
}

// Breakage is the error with which the machine itself breaks in a run, or nil: one that a state's own fields
// raise, data past a quota, or an endless loop.
// The run may end with another error, or succeed behind a Catch of every error.
// An error that a Retry or Catch names does not count, unless the run ends with it. The machine may be nil.
func Breakage(run *history.Run, machine *asl.Machine) *history.Failure {
	last := run.Last().Failure
	// A mock may throw the error of data past a quota too, but not with AWS's cause.
	if Endless(run) || last != nil && last.Error == errname.DataLimitExceeded && strings.HasPrefix(last.Cause, "The state/task '") {
		return last
	}
	var broken *history.Failure
	Top(run).WalkNested(func(s Scope, visit, _ *timeline.Node) {
		failure, _ := s.OwnFailure(visit)
		if failure != nil && (machine == nil || last != nil && last.Error == failure.Error || !foreseen(machine.State(visit.Name), failure.Error)) {
			broken = failure
		}
	})
	return broken
}

func foreseen(state *asl.State, name string) bool {
	return name != errname.Runtime && slices.Contains(NamedAround(state), name)
}

// NamedAround lists the errors in the Retry and Catch of a state and of those that enclose it.
func NamedAround(state *asl.State) []string {
	var names []string
	for ; state != nil; state = state.Scope.Parent {
		for _, retrier := range state.Retry {
			names = append(names, retrier.Errors...)
		}
		for _, catcher := range state.Catch {
			names = append(names, catcher.Errors...)
		}
	}
	return names
}
