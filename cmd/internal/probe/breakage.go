package probe

import (
	"cmp"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/service"
)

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
	if last := s.Failure(n, s.End()); last != nil && service.ReadCause(last.Cause).State == n.Name {
		failure = last
	}
	return failure, at
}

// Breakage returns an error in the run that is the definition's own fault, or nil: a field that can't be evaluated,
// data over a quota, or an endless loop. It finds one that a Catch of every error has hidden, too.
// An error that a Retry or Catch names was expected, so it counts only if the run ends with it. Telling that takes c, which may be nil.
func Breakage(run *history.Run, c *runtime.Config) *history.Failure {
	last := run.Last().Failure
	if Endless(run) || service.IsDataLimit(last) {
		return last
	}
	var broken *history.Failure
	Top(run).WalkNested(func(s Scope, visit *timeline.Node) {
		failure, _ := s.OwnFailure(visit)
		if failure != nil && (c == nil || last != nil && last.Error == failure.Error || !s.expects(c, visit, failure.Error)) {
			broken = failure
		}
	})
	return broken
}

func (s Scope) expects(c *runtime.Config, visit *timeline.Node, name string) bool {
	machine := cmp.Or(c.Machines[s.nested], c.Machine)
	return name != errname.Runtime && slices.Contains(machine.State(visit.Name).NamedErrors(), name)
}
