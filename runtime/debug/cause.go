package debug

import (
	"slices"

	"stepback/history/timeline"
	"stepback/runtime/analysis"
)

// RootCause is why the execution in view did not succeed. It is nil if it did, or if it has not ended at the cursor.
func (sel *Selector) RootCause() *analysis.RootCause {
	l := sel.session.level()
	if l.cursor < l.last() || !l.ended() {
		return nil
	}
	if version := sel.session.Version(); l.causeAt != version {
		l.cause, l.causeAt = analysis.RootCauseOf(sel.session.Root(), sel.session.fork.top().machine, l.hops...), version
	}
	return l.cause
}

// NodeAt is the node of Timeline that has a place's event. It is nil if the place is in another execution.
func (sel *Selector) NodeAt(place analysis.Place) *timeline.Node {
	l := sel.session.level()
	if at, ok := l.run.Index(place.Event); ok && slices.Equal(place.Hops, l.hops) {
		return l.timeline.Owner(at)
	}
	return nil
}

// CauseInView is the visit in Run that is the root cause or, if that is in a child or the input, the nearest to it. It may be nil.
func (sel *Selector) CauseInView(cause *analysis.RootCause) *timeline.Node {
	if cause != nil {
		for _, link := range slices.Backward(cause.Chain) {
			if n := sel.NodeAt(link.Place); n.Visit() != nil {
				return n.Visit()
			}
		}
	}
	return nil
}

// goToRootCause selects the root cause, or goes into the child that has it. It reports false if there is none, or if it is selected.
func (sel *Selector) goToRootCause() bool {
	cause, l := sel.RootCause(), sel.session.level()
	n := sel.CauseInView(cause)
	if n == nil {
		return false
	}
	if n != l.selection.Visit {
		sel.Select(n)
		return true
	}
	if hops := cause.Hops; len(hops) > len(l.hops) && sel.session.Children().Enter(hops[len(l.hops)]) == nil {
		sel.SelectRootCause()
		return true
	}
	return false
}

// SelectRootCause selects CauseInView, if there is one.
func (sel *Selector) SelectRootCause() { sel.Select(sel.CauseInView(sel.RootCause())) }

// GoTo selects the state at a place, in whichever execution it is. The cursor moves only if the place is still to come.
func (sel *Selector) GoTo(place analysis.Place) error {
	sel.session.Pause()
	for !isPrefix(sel.session.level().hops, place.Hops) {
		sel.session.Children().Leave()
	}
	for _, hop := range place.Hops[len(sel.session.level().hops):] {
		if err := sel.session.Children().Enter(hop); err != nil {
			return err
		}
	}
	l := sel.session.level()
	at, _ := l.run.Index(place.Event)
	l.cursor = min(max(l.cursor, at), l.last())
	sel.Select(sel.NodeAt(place))
	return nil
}
