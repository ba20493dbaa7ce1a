package debug

import (
	"slices"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
)

// RootCause is why the execution in view did not succeed. It is nil if it did, or if it has not ended at the cursor.
func (s *Session) RootCause() *analysis.RootCause {
	l := s.level()
	if l.cursor < l.last() || !l.ended() {
		return nil
	}
	return analysis.RootCauseOf(s.Root(), s.fork.top().machine, l.hops...)
}

// NodeAt is the node of Timeline that has a place's event. It is nil if the place is in another execution.
func (s *Session) NodeAt(place analysis.Place) *timeline.Node {
	l := s.level()
	if at, ok := l.run.Index(place.Event); ok && slices.Equal(place.Hops, l.hops) {
		return l.timeline.Owner(at)
	}
	return nil
}

// CauseInView is the visit in Run that is the root cause or, if that is in a child or the input, the nearest to it. It may be nil.
func (s *Session) CauseInView(cause *analysis.RootCause) *timeline.Node {
	if cause != nil {
		for _, link := range slices.Backward(cause.Chain) {
			if n := s.NodeAt(link.Place); n.Visit() != nil {
				return n.Visit()
			}
		}
	}
	return nil
}

// goToRootCause selects the root cause, or goes into the child that has it. It reports false if there is none, or if it is selected.
func (s *Session) goToRootCause() bool {
	cause, l := s.RootCause(), s.level()
	n := s.CauseInView(cause)
	if n == nil {
		return false
	}
	if n != l.selection.Visit {
		s.Select(n)
		return true
	}
	if hops := cause.Hops; len(hops) > len(l.hops) && s.Enter(hops[len(l.hops)]) == nil {
		s.SelectRootCause()
		return true
	}
	return false
}

// SelectRootCause selects CauseInView, if there is one.
func (s *Session) SelectRootCause() { s.Select(s.CauseInView(s.RootCause())) }

// GoTo selects the state at a place, in whichever execution it is. The cursor moves only if the place is still to come.
func (s *Session) GoTo(place analysis.Place) error {
	s.Pause()
	for !isPrefix(s.level().hops, place.Hops) {
		s.Leave()
	}
	for _, hop := range place.Hops[len(s.level().hops):] {
		if err := s.Enter(hop); err != nil {
			return err
		}
	}
	l := s.level()
	at, _ := l.run.Index(place.Event)
	l.cursor = min(max(l.cursor, at), l.last())
	s.Select(s.NodeAt(place))
	return nil
}

func isPrefix(prefix, hops []history.Hop) bool {
	return len(prefix) <= len(hops) && slices.Equal(prefix, hops[:len(prefix)])
}
