// Package recording lets a run take its answers from an earlier one, and finds where the two differ.
//
// A rerun takes every answer and lists its departures. A fork takes only the answers
// that can't be had again, and only for the same input.
package recording

import (
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
)

// Recording is one execution of an earlier run. A nil one has no answers.
type Recording struct {
	line   *timeline.Timeline
	latest *history.Run // its last attempt, if Express started it again
	rerun  *Rerun       // nil in a fork

	*index
	visits   []Visit // as in the index
	seen     []int   // by key: how many visits the new run has made
	children *children
	// strayed is set once the new run has taken another path, after which it is bound to leave things out.
	strayed bool
}

// index lists the visits of a tree. Children that share a tree share its index.
type index struct {
	all   []entry          // in the order of the tree
	keys  map[visitKey]int // into byKey
	byKey [][]int          // into all, in order of entry
}

type entry struct {
	node, successor *timeline.Node // the successor is the next visit of its scope, or nil
	key, nth        int
}

// children is what the recordings of one execution's children share.
type children struct {
	trees timeline.Shared
	root  *timeline.Node // of the latest child
	index *index
}

// visitKey is a state and its iterations within one execution.
type visitKey struct{ state, items string }

// Visit is a recorded entry into a state. A nil one has no attempts.
type Visit struct {
	of *Recording
	*entry
	calls int // how many of its attempts the new run has made

	sent   payload.Value // the input of the attempt sentBy, parsed once
	sentBy *timeline.Node
}

// New is nil for a run with no events. A fork gives no Rerun.
func New(run *history.Run, rerun *Rerun) *Recording {
	if run == nil || len(run.Events) == 0 {
		return nil
	}
	line := timeline.New(run)
	return newRecording(line, indexOf(line.Root()), rerun)
}

func newRecording(line *timeline.Timeline, ix *index, rerun *Rerun) *Recording {
	r := &Recording{latest: line.Run(), rerun: rerun}
	r.use(line, ix)
	return r
}

func (r *Recording) use(line *timeline.Timeline, ix *index) {
	r.line, r.index, r.visits, r.seen = line, ix, make([]Visit, len(ix.all)), make([]int, len(ix.byKey))
	for i := range r.visits {
		r.visits[i] = Visit{of: r, entry: &ix.all[i]}
	}
}

func indexOf(root *timeline.Node) *index {
	ix := &index{keys: map[visitKey]int{}}
	latest := map[*timeline.Node]int{} // by scope
	for n := range root.AllVisits() {
		name := visitKey{n.Name, n.Items().String()}
		key, known := ix.keys[name]
		if !known {
			key, ix.byKey = len(ix.byKey), append(ix.byKey, nil)
			ix.keys[name] = key
		}
		if before, ok := latest[n.Parent]; ok {
			ix.all[before].successor = n
		}
		latest[n.Parent] = len(ix.all)
		ix.byKey[key] = append(ix.byKey[key], len(ix.all))
		ix.all = append(ix.all, entry{node: n, key: key, nth: len(ix.byKey[key]) - 1})
	}
	return ix
}

// count adds a visit that the new run has made.
func (r *Recording) count(state string, items history.ItemPath) {
	if key, ok := r.keys[visitKey{state, items.String()}]; ok {
		r.seen[key]++
	}
}

// Run is the recorded execution.
func (r *Recording) Run() *history.Run { return r.line.Run() }

// IsRerun reports whether there is a recording, and it is not a fork's.
func (r *Recording) IsRerun() bool { return r != nil && r.rerun != nil }

// Child is the recording of a child of a recorded Map Run, or nil.
func (r *Recording) Child(recorded *history.MapRun, i int) *Recording {
	if recorded == nil || i >= recorded.Len() {
		return nil
	}
	run := recorded.Load(i)
	if run == nil || len(run.Events) == 0 {
		return nil
	}
	if r.children == nil {
		r.children = &children{}
	}
	c := r.children
	line := c.trees.New(run)
	if line.Root() != c.root {
		c.root, c.index = line.Root(), indexOf(line.Root())
	}
	return newRecording(line, c.index, r.rerun)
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
		r.turnTo(len(line.Run().Earlier))
		for n := range line.Root().AllVisits() {
			r.count(n.Name, n.Items())
		}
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
	r.turnTo(restarts)
	r.count(state, items)
	return r.Latest(state, items)
}

// turnTo has a fork follow the attempt that an Express execution is in.
func (r *Recording) turnTo(restarts int) {
	attempt := r.latest
	if restarts < len(attempt.Earlier) && len(attempt.Earlier[restarts].Events) > 0 {
		attempt = attempt.Earlier[restarts]
	}
	if r.rerun == nil && attempt != r.Run() {
		line := timeline.New(attempt)
		r.use(line, indexOf(line.Root()))
	}
}

// Latest is the recording of the state's latest visit, or nil.
func (r *Recording) Latest(state string, items history.ItemPath) *Visit {
	if r == nil {
		return nil
	}
	if key, ok := r.keys[visitKey{state, items.String()}]; ok && r.seen[key] > 0 && r.seen[key] <= len(r.byKey[key]) {
		return &r.visits[r.byKey[key][r.seen[key]-1]]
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
	if try := v.attempt(attempt); try != nil {
		return v.of.line.MapRunOf(try)
	}
	return nil
}
