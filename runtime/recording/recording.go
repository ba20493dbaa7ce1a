// Package recording lets a run take its answers from an earlier one, and finds where the two differ.
//
// A rerun takes every answer and lists its departures. A fork takes only the answers
// that can't be had again, and only for the same input.
package recording

import (
	"stepback/history"
	"stepback/history/timeline"
)

// Recording is one execution of an earlier run. A nil one has no answers.
type Recording struct {
	line   *timeline.Timeline
	latest *history.Run // its last attempt, if Express started it again
	rerun  *Rerun       // nil in a fork

	visits map[visitKey][]*Visit // in order of entry
	seen   map[visitKey]int      // how many of them the new run has made
	// strayed is set once the new run has taken another path, after which it is bound to leave things out.
	strayed bool
}

// visitKey is a state and its iterations within one execution.
type visitKey struct{ state, items string }

// Visit is a recorded entry into a state. A nil one has no attempts.
type Visit struct {
	of        *Recording
	node      *timeline.Node
	successor *timeline.Node // the next visit of its scope, or nil
	calls     int            // how many of its attempts the new run has made
}

// New is nil for a run with no events. A fork gives no Rerun.
func New(run *history.Run, rerun *Rerun) *Recording {
	if run == nil || len(run.Events) == 0 {
		return nil
	}
	r := &Recording{line: timeline.New(run), latest: run, rerun: rerun, visits: map[visitKey][]*Visit{}, seen: map[visitKey]int{}}
	eachVisit(r.line.Root(), func(key visitKey, n, successor *timeline.Node) {
		r.visits[key] = append(r.visits[key], &Visit{of: r, node: n, successor: successor})
	})
	return r
}

func eachVisit(parent *timeline.Node, f func(key visitKey, n, successor *timeline.Node)) {
	for i, n := range parent.Children {
		if n.Kind == timeline.Visit {
			var successor *timeline.Node
			if i+1 < len(parent.Children) {
				successor = parent.Children[i+1]
			}
			f(visitKey{n.Name, n.Items().String()}, n, successor)
		}
		eachVisit(n, f)
	}
}

// Run is the recorded execution.
func (r *Recording) Run() *history.Run { return r.line.Run() }

// IsRerun reports whether there is a recording, and it is not a fork's.
func (r *Recording) IsRerun() bool { return r != nil && r.rerun != nil }

// Child is the recording of a child of a recorded Map Run, whose place a child of the new one takes.
func (r *Recording) Child(recorded, now *history.MapRun, i int) *Recording {
	if recorded == nil || i >= recorded.Len() {
		return nil
	}
	if r.rerun != nil {
		r.rerun.Rename(now.ChildARN(i), recorded.ChildARN(i))
	}
	return New(recorded.Open(i), r.rerun)
}

// Nested is the recording of the nth execution that a fork starts. In a rerun, a nested machine runs afresh.
func (r *Recording) Nested(n int) *Recording {
	if r == nil || r.rerun != nil {
		return nil
	}
	return New(r.Run().At(history.NestedHop(n)), nil)
}

// Skip counts the visits that a rebuilt run has made already.
func (r *Recording) Skip(line *timeline.Timeline) {
	if r != nil {
		eachVisit(line.Root(), func(key visitKey, _, _ *timeline.Node) { r.seen[key]++ })
	}
}

// Restart forgets the visits made so far, for an Express execution that starts again.
func (r *Recording) Restart() {
	if r != nil {
		clear(r.seen)
	}
}

// Enter counts a new visit, in an execution that Express has started again so many times, and returns its recording.
func (r *Recording) Enter(state string, items history.ItemPath, restarts int) *Visit {
	attempt := r.latest
	if restarts < len(attempt.Earlier) && len(attempt.Earlier[restarts].Events) > 0 {
		attempt = attempt.Earlier[restarts]
	}
	if r.rerun == nil && attempt != r.Run() { // a fork follows the attempt that it is in
		other := New(attempt, nil)
		r.line, r.visits = other.line, other.visits
	}
	r.seen[visitKey{state, items.String()}]++
	return r.Latest(state, items)
}

// Latest is the recording of the state's latest visit, or nil.
func (r *Recording) Latest(state string, items history.ItemPath) *Visit {
	if r == nil {
		return nil
	}
	key := visitKey{state, items.String()}
	if n := r.seen[key]; n > 0 && n <= len(r.visits[key]) {
		return r.visits[key][n-1]
	}
	return nil
}

func (v *Visit) attempt(index int) *timeline.Node {
	if v == nil || index < 0 || index >= len(v.node.Children) {
		return nil
	}
	return v.node.Children[index]
}

// MapRun is the Map Run of one of the visit's attempts, or nil.
func (v *Visit) MapRun(attempt int) *history.MapRun {
	try := v.attempt(attempt)
	if try == nil {
		return nil
	}
	run := v.of.Run()
	for _, record := range run.MapRuns {
		if at, ok := run.Index(record.Event); ok && v.of.line.Owner(at) == try {
			return record
		}
	}
	return nil
}
