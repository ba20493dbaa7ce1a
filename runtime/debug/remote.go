package debug

import (
	"slices"

	"stepback/history"
)

// Untouched reports whether the session is still just the recording that was opened.
func (s *Session) Untouched() bool { return len(s.forks) == 1 && s.fork.execution == nil }

// Copy is Root, for another goroutine to attach children to while the session is in use.
func (s *Session) Copy() *history.Run {
	run := *s.Root()
	run.Missing, run.MapRuns = slices.Clone(run.Missing), slices.Clone(run.MapRuns)
	for i, m := range run.MapRuns {
		m = m.Clone()
		run.MapRuns[i] = m
		for child := range m.Len() {
			// A child's own Map Runs are not copied, so it is loaded again with them.
			if opened := m.Open(child); opened != nil && len(opened.MapRuns) > 0 {
				m.Attach(child, nil)
			}
		}
	}
	return &run
}

// Complete gives an Untouched session the Map Runs of a Copy. The same children stay in view, though their numbers may change.
func (s *Session) Complete(whole *history.Run) {
	f, root, old := s.fork, s.Root(), s.fork.levels
	before := *root
	root.MapRuns, root.Missing = whole.MapRuns, whole.Missing
	f.steps++
	f.show(root, nil)
	f.top().takePlace(old[0])
	parent := &before
	for _, l := range old[1:] {
		hop := l.hops[len(l.hops)-1]
		if hop.MapRun >= 0 {
			hop.Index = childNamed(f.level().run, hop.MapRun, parent.MapRuns[hop.MapRun].ChildARN(hop.Index))
		}
		run, err := childOf(f.level().run, hop)
		if err != nil {
			return
		}
		f.enter(hop, run)
		f.level().takePlace(l)
		parent = l.run
	}
}

// childNamed is the index of the child with an ARN in one of a run's Map Runs, or -1.
func childNamed(run *history.Run, mapRun int, arn string) int {
	for i := 0; mapRun < len(run.MapRuns) && i < run.MapRuns[mapRun].Len(); i++ {
		if run.MapRuns[mapRun].ChildARN(i) == arn {
			return i
		}
	}
	return -1
}

// takePlace has the cursor and the selection of another level on the same events.
func (l *level) takePlace(other *level) {
	l.cursor, l.pinned = min(other.cursor, l.last()), other.pinned
	l.selection = Selection{State: other.selection.State}
	if visit := other.selection.Visit; visit != nil && visit.First() <= l.last() {
		l.selection = selectionOf(l.timeline.Owner(visit.First()))
	}
}
