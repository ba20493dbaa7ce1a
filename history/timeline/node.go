// Package timeline folds events into a tree of visits, attempts and iterations.
//
// A position, or cursor, is an index into the run's events. At a cursor, the
// events up to and including that index have happened.
package timeline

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
}
