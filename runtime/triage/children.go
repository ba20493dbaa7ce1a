package triage

import (
	"iter"

	"stepback/history"
	"stepback/runtime/analysis"
)

// MostChildren is as many as a command groups, which takes it a second or two.
const MostChildren = 20_000

// Children groups the children of a Map Run that failed or timed out, tolerated or not. A Run's Index is its child's.
type Children struct {
	Report

	record   *history.MapRun
	causeOf  func(child int) *analysis.RootCause
	seen     map[int]bool
	grouped  int
	redrives int
}

// NewChildren is for one of the Map Runs of the run to which hops lead. Update does the work.
func NewChildren(root *history.Run, hops []history.Hop, mapRun int) *Children {
	return &Children{record: root.At(hops...).MapRuns[mapRun], causeOf: analysis.ChildCauses(root, hops, mapRun), seen: map[int]bool{}}
}

// NewOutcomes is for a Map Run that has no parent, such as one read from its results.
func NewOutcomes(m *history.MapRun) *Children {
	return &Children{record: m, causeOf: func(child int) *analysis.RootCause { return analysis.RootCauseOf(m.Load(child), nil) }, seen: map[int]bool{}}
}

// Ungrouped is how many of the failures are in no group: the history lacks their events, or there were too many.
func (c *Children) Ungrouped() int {
	return c.record.Failures() - c.grouped
}

// Update takes in the children that have failed since the last call, until it has grouped so many. It reports whether the groups changed.
func (c *Children) Update(most int) (changed bool) {
	const comparedSuccesses = 200
	m := c.record
	if m.RedriveCount != c.redrives || c.Ungrouped() < 0 {
		c.Report, c.seen, c.grouped, c.redrives = Report{}, map[int]bool{}, 0, m.RedriveCount
		changed = true
	}
	if c.Ungrouped() == 0 || c.grouped >= most {
		return changed
	}
	for i, run := range c.unseen(history.Succeeded) {
		if c.Compared() >= comparedSuccesses {
			break
		}
		c.seen[i] = true
		c.Compare(Examine(run, nil))
	}
	for i, run := range c.unseen(history.Failed, history.TimedOut) {
		if c.grouped >= most {
			break
		}
		c.seen[i] = true
		if cause := c.causeOf(i); cause != nil {
			f := Examine(run, cause)
			f.Index = i
			g := c.Add(f)
			for at := len(g.Runs) - 1; at > 0 && g.Runs[at-1].Index > i; at-- { // in a live run, children fail in any order
				g.Runs[at-1], g.Runs[at] = g.Runs[at], g.Runs[at-1]
			}
			c.grouped, changed = c.grouped+1, true
		}
	}
	return changed
}

// unseen yields the children with these statuses that have events, and have not been taken in.
func (c *Children) unseen(statuses ...history.Status) iter.Seq2[int, *history.Run] {
	return func(yield func(int, *history.Run) bool) {
		for i := range c.record.With(statuses...) {
			if c.seen[i] {
				continue
			}
			if run := c.record.Load(i); run != nil && len(run.Events) > 0 && !yield(i, run) {
				return
			}
		}
	}
}
