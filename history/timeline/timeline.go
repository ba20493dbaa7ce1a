package timeline

import (
	"slices"
	"sort"

	"stepback/history"
)

// Unnamed is the name of a state that the events speak of and never name,
// because the history lacks its …StateEntered.
const Unnamed = "(unnamed)"

// maxDepth bounds the tree at 1,000 nested containers. Deeper visits go to the top level.
const maxDepth = 3000

// Timeline is a run's events as a tree. It is not safe for concurrent use.
type Timeline struct {
	run    *history.Run
	root   *Node
	owners []*Node // by position
	states map[string]*state

	notes    map[int][]int // by event id, indexes into the run's notes
	noted    int           // how many notes have been read
	failures []mark        // each time that a visit failed
	attempts []*Node       // of Tasks
	mapRuns  []*Node       // the attempts that started one
	redrives []int         // the positions of ExecutionRedriven

	variables    variables
	callIndex    callIndex
	previousRuns previousRuns

	folder folder
}

type state struct{ visits []*Node }

type stateIn struct {
	state *state
	scope *Node
}

// New folds a run's events. It makes what it can of any events, and never fails.
func New(run *history.Run) *Timeline {
	t := &Timeline{run: run, states: map[string]*state{}}
	t.root = &Node{Kind: Execution, mark: mark{status: Running}}
	t.folder.Timeline = t
	t.Update()
	return t
}

// Update folds what was appended to the run since the last call.
func (t *Timeline) Update() {
	for ; t.noted < len(t.run.Notes); t.noted++ {
		if t.notes == nil {
			t.notes = map[int][]int{}
		}
		id := t.run.Notes[t.noted].Event
		t.notes[id] = append(t.notes[id], t.noted)
	}
	t.owners = slices.Grow(t.owners, max(len(t.run.Events)-len(t.owners), 0))
	for at := len(t.owners); at < len(t.run.Events); at++ {
		owner := t.folder.fold(at, &t.run.Events[at])
		room := 2
		if owner.Kind == Attempt {
			room = 3
		}
		owner.Events = t.folder.positions.push(owner.Events, at, room)
		t.owners = append(t.owners, owner)
	}
}

// Run is the run that the timeline is of.
func (t *Timeline) Run() *history.Run { return t.run }

// Len is the number of events that have been folded.
func (t *Timeline) Len() int { return len(t.owners) }

// Root is the execution.
func (t *Timeline) Root() *Node { return t.root }

// Owner is the node that has the event at a position. It is the root if there is no such event.
func (t *Timeline) Owner(position int) *Node {
	if position < 0 || position >= len(t.owners) {
		return t.root
	}
	return t.owners[position]
}

// VisitAt is the visit that a cursor is at: the event's own or, on an event of the
// execution, the one that failed it or else the latest. It is nil if there is none yet.
func (t *Timeline) VisitAt(position int) *Node {
	if visit := t.Owner(position).Visit(); visit != nil {
		return visit
	}
	m := t.root.markAt(position)
	if m.status == Running && int(m.at) == position {
		m = t.root.markAt(position - 1)
	}
	if m.by != nil {
		return m.by
	}
	return t.root.ChildAt(position)
}

// Visits are the visits of a state, in order of entry.
func (t *Timeline) Visits(state string) []*Node {
	if s := t.states[state]; s != nil {
		return s.visits
	}
	return nil
}

// FailedVisit is the innermost visit whose failure ended the run, or else the
// latest that failed as of the cursor. It is nil if none did.
func (t *Timeline) FailedVisit(cursor int) *Node {
	if by := t.root.markAt(cursor).by; by != nil {
		return by
	}
	return last(t.failures[:sort.Search(len(t.failures), func(i int) bool { return int(t.failures[i].at) > cursor })]).by
}

// Notes are the run's notes on the node's own events.
func (t *Timeline) Notes(n *Node) []history.Note {
	var notes []history.Note
	for _, at := range n.Events {
		for _, i := range t.notes[t.event(at).ID] {
			notes = append(notes, t.run.Notes[i])
		}
	}
	return notes
}

func (t *Timeline) event(position int) *history.Event { return &t.run.Events[position] }

// position finds the event with an id among the first `before` events.
// If the id is missing, it returns the last event before the gap, or -1.
func (t *Timeline) position(id, before int) (at int, exact bool) {
	if at, exact = t.run.Index(id); exact && at < before {
		return at, true
	}
	return min(at, before) - 1, false
}
