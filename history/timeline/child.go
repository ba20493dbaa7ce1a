package timeline

import (
	"slices"

	"stepback/history"
)

// maxPreviousRuns limits how many earlier executions a child is compared with. A run may be redriven a thousand times.
const maxPreviousRuns = 8

// previousRuns are the executions that the parent's state started for the same item or call, before a retry or a redrive started this one.
type previousRuns struct {
	runs      []*history.Run // the latest first
	repeat    Repeat
	container *Node
}

// Child is the timeline of a run that this one started. If a retry or a redrive started that run again,
// the calls that had already succeeded in the earlier runs are marked as repeats.
func (t *Timeline) Child(hop history.Hop, run *history.Run) *Timeline {
	child := New(run)
	if len(run.Events) == 0 {
		return child
	}
	t.Calls()
	t.MapRuns()
	attempt := t.starter(hop)
	for before := t.callIndex.before[attempt]; before != nil && len(child.previousRuns.runs) < maxPreviousRuns; before = t.callIndex.before[before] {
		repeat, container := t.reason(attempt, before)
		if repeat == ExpressRestart {
			break
		}
		if earlier := t.startedFor(before, hop); earlier != nil {
			if child.previousRuns.runs == nil {
				child.previousRuns.repeat, child.previousRuns.container = repeat, container
			}
			child.previousRuns.runs = append(child.previousRuns.runs, earlier)
		}
	}
	return child
}

// starter is the attempt that started a child.
func (t *Timeline) starter(hop history.Hop) *Node {
	if at, ok := t.run.Index(t.run.StartedBy(hop)); ok {
		return t.Owner(at)
	}
	return nil
}

// startedFor is the execution that another attempt started for the same work as a child, or nil.
func (t *Timeline) startedFor(attempt *Node, child history.Hop) *history.Run {
	if i := t.Nested(attempt); i >= 0 {
		return t.run.Nested[i].Run
	}
	i := t.MapRun(attempt)
	if i < 0 || child.Kind == history.ToNested || child.Index >= t.run.MapRuns[i].Len() {
		return nil
	}
	// A new Map Run reads its items afresh, and they may have changed.
	if then, now := t.run.MapRuns[i], t.run.MapRuns[child.MapRun]; then.Child(child.Index).Input.String() == now.Child(child.Index).Input.String() {
		return then.Open(child.Index)
	}
	return nil
}

// Nested is the index in the run's Nested of the execution that a call started, or -1.
func (t *Timeline) Nested(call *Node) int {
	for _, at := range call.Events {
		i, ok := slices.BinarySearchFunc(t.run.Nested, t.event(at).ID, func(n history.Nested, id int) int { return n.Event - id })
		if ok && t.run.Nested[i].Run != nil {
			return i
		}
	}
	return -1
}
