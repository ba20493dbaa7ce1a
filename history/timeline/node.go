// Package timeline folds events into a tree of visits, attempts and iterations.
//
// A position, or cursor, is an index into the run's events. At a cursor, the
// events up to and including that index have happened.
package timeline

import (
	"slices"
	"sort"

	"stepback/history"
)

// Kind says what a node stands for.
type Kind uint8

// The tree is: Execution > Visit > Attempt > Branch or Iteration > Visit, and so on.
const (
	Execution Kind = iota
	Visit          // one entry into a state
	Attempt        // one call of a Task, or one start of a Map or Parallel
	Branch
	Iteration
)

// Status is the state of a node at a cursor.
type Status uint8

// The statuses.
const (
	NotReached Status = iota
	Running
	Succeeded
	Caught // a visit that failed and left through a catcher
	Failed
	TimedOut
	Aborted
)

// Node is a part of a run. Callers only read it.
type Node struct {
	Kind Kind
	// Name and Type ("Task", "Map", …) are those of the state, also on its attempts, branches and iterations.
	Name, Type string
	// Index counts from 0: an iteration's item, a branch in order of appearance, an
	// attempt within its visit, and a visit among those of the same state in its parent.
	Index int
	// Redrive is how often the run had been redriven when the node began.
	Redrive  int
	Parent   *Node
	Children []*Node // in order of appearance
	// Events are the positions of the node's own events, not those of its children.
	// A visit has …StateEntered, EvaluationFailed, …StateAborted, …StateFailed and
	// …StateExited. An attempt has a call's events, or …StateStarted, MapRun… and
	// …StateSucceeded. An iteration has MapIteration…, the execution Execution….
	Events []int

	mark        // the latest change of status
	first int32 // the position at which it begins
	depth int32
	rare  *rare
}

// A mark is a change of status.
type mark struct {
	at     int32
	status Status
	by     *Node // the innermost visit whose failure this is
}

// rare holds what few nodes need.
type rare struct {
	marks      []mark        // before the latest one, leaving out the node's beginning
	iterations map[int]*Node // those that are not at their index among the children
	settled    int           // how many leading children have nothing open in them
}

func (n *Node) more() *rare {
	if n.rare == nil {
		n.rare = &rare{}
	}
	return n.rare
}

// set changes the status at a position, or at the latest change if that is later.
func (n *Node) set(at int, status Status, by *Node) {
	if n.status == status && n.by == by {
		return
	}
	if n.status != Running || n.at != n.first {
		n.more().marks = append(n.more().marks, n.mark)
	}
	n.mark = mark{max(int32(at), n.at), status, by}
}

func (n *Node) markAt(cursor int) mark {
	switch {
	case cursor >= int(n.at):
		return n.mark
	case cursor < int(n.first):
		return mark{}
	case n.rare != nil:
		marks := n.rare.marks
		if i := sort.Search(len(marks), func(i int) bool { return int(marks[i].at) > cursor }); i > 0 {
			return marks[i-1]
		}
	}
	return mark{at: n.first, status: Running}
}

// First is the position at which the node begins.
func (n *Node) First() int { return int(n.first) }

// StatusAt is the node's status at a cursor. A redrive makes a node Running again.
func (n *Node) StatusAt(cursor int) Status { return n.markAt(cursor).status }

// EndAt is the position at which the node ended as of the cursor, or -1.
func (n *Node) EndAt(cursor int) int {
	if m := n.markAt(cursor); m.status > Running {
		return int(m.at)
	}
	return -1
}

// Begun is the children that have begun at the cursor.
func (n *Node) Begun(cursor int) []*Node {
	return n.Children[:sort.Search(len(n.Children), func(i int) bool { return n.Children[i].First() > cursor })]
}

// ChildAt is the latest child that has begun, or nil.
func (n *Node) ChildAt(cursor int) *Node { return last(n.Begun(cursor)) }

// Iteration is the iteration of a Map's attempt that has an item's index, or nil.
func (n *Node) Iteration(index int) *Node {
	if index >= 0 && index < len(n.Children) {
		if child := n.Children[index]; child.Kind == Iteration && child.Index == index {
			return child
		}
	}
	if n.rare == nil {
		return nil
	}
	return n.rare.iterations[index]
}

// Items are the indexes of the iterations that the node is or is in, outermost first.
func (n *Node) Items() history.ItemPath {
	var items history.ItemPath
	for ; n != nil; n = n.Parent {
		if n.Kind == Iteration {
			items = append(items, n.Index)
		}
	}
	slices.Reverse(items)
	return items
}

// Visit is the node itself or the nearest visit above it. It is nil for the execution.
func (n *Node) Visit() *Node { return n.Nearest(Visit) }

// Nearest is the node itself or the nearest above it that is of a kind, or nil.
func (n *Node) Nearest(kind Kind) *Node {
	for n != nil && n.Kind != kind {
		n = n.Parent
	}
	return n
}

func (n *Node) open() bool { return n != nil && n.status == Running }

// left reports whether the run has gone on past the node, so that not even a redrive comes back to it.
func (n *Node) left() bool { return n.status == Succeeded || n.status == Caught }

// scope reports whether the node's children are visits.
func (n *Node) scope() bool { return n.Kind != Visit && n.Kind != Attempt }

func (n *Node) container() bool { return n.Type == "Map" || n.Type == "Parallel" }

func (n *Node) latest() *Node { return last(n.Children) }

// Within reports whether the node, which may be nil, is ancestor or is inside it.
func (n *Node) Within(ancestor *Node) bool {
	for n != nil && n.depth > ancestor.depth {
		n = n.Parent
	}
	return n == ancestor
}

func (s Status) failed() bool { return s == Failed || s == TimedOut }

var statusWords = [...]string{"not reached", "running", "succeeded", "caught", "failed", "timed out", "aborted"}

func (s Status) String() string { return statusWords[s] }

// last is the last element, or the zero value.
func last[T any](list []T) (element T) {
	if len(list) > 0 {
		element = list[len(list)-1]
	}
	return element
}
