package probe

import (
	"strings"
	"time"

	"stepback/history"
	"stepback/history/timeline"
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

// Breakage is why a run failed, if a state's own fields or an endless loop had a part in it, or else nil.
// The run's last error may be another: a Map Run's, or that of a Fail state behind a catcher.
func Breakage(run *history.Run) *history.Failure {
	if Endless(run) {
		return run.Last().Failure
	}
	var broken *history.Failure
	if run.Status() == history.Failed {
		Top(run).Walk(func(s Scope, visit, _ *timeline.Node) {
			if failure, _ := s.OwnFailure(visit); failure != nil {
				broken = failure
			}
		})
	}
	return broken
}
