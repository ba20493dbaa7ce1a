package analysis

import (
	"slices"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Plan is what a redrive would do. Package wording puts it into words.
type Plan struct {
	Steps    []Step
	Warnings []Warning // above all, of calls that had succeeded and would be made again
	Futile   bool      // it would only fail in the same way
	Blocked  bool      // the history lacks what it takes to redrive here; a warning says what

	onWayToFail string // the state at which the run resumes, if every way on from there ends in a Fail state
	futileStep  Step   // the one whose error nothing handles
}

// Step is one line of a plan. Its Kind says which of the later fields it uses.
type Step struct {
	Depth  int
	Action runtime.Action
	Kind   StepKind

	Container *asl.State // the Parallel or Map whose branches or items Indexes counts
	Indexes   []int      // of branches, items or children; for a step about a State, of the one that it is in
	State     string
	States    []StateCount
	Count     int    // of children
	Error     string // an error's name
	Reason    string // AWS's, for a refusal
}

// StepKind says what a step is about, and why.
type StepKind int

// The kinds of step.
const (
	FinishedStates     StepKind = iota // States
	AtState                            // State
	InSameMapRun                       // State
	MapRunNeverStarted                 // State
	NewMapRun                          // State, because of Error
	WholeState                         // State, because of Error
	WholeStateByRetry                  // State

	// Error is sure to come from State, because:
	SameInput
	FailState
	SameResults
	TooManyDoomed

	// Indexes of Container:
	FinishedBranches
	UnfinishedBranches
	UnstartedBranches

	// The whole of a Map Run:
	RedrivenTooOften // Reason
	UnknownChildren
	ItemsReadAgain

	// Count of a Map Run's children, with their Indexes if they are few:
	UncancelledChildren
	SucceededChildren
	StandardChildren
	ExpressChildren
	UnstartedChildren
	RefusedChildren // Reason
	OneChild        // whose own steps follow

	// Count of the children that run again, and can only fail again in State with Error, or in a Fail state:
	DoomedStandard
	DoomedExpress
	StandardInFailState
	ExpressInFailState
)

// Warning is something that bears on whether to redrive. Its Kind says which of the other fields it uses.
type Warning struct {
	Kind    WarningKind
	State   string
	Name    string       // of the machine or the execution that State starts
	Calls   []StateCount // that had succeeded
	Count   int          // of children
	Other   int
	Missing error
}

// WarningKind tells warnings apart.
type WarningKind int

// The kinds of warning.
const (
	CallHadSucceeded     WarningKind = iota // before its state failed
	CallNotAwaited                          // so its work may have been done
	CallsRepeat                             // Calls
	CallsRepeatOnRetry                      // Calls, if State fails again
	ChildrenRepeat                          // Count, in a new Map Run
	ExpressChildRepeats                     // since it starts over
	ChildrenUnknown                         // the history lacks them
	ChildrenUnlisted                        // Count are left out; Other never started
	ChildrenWait                            // Count wait, since Other run at once
	ChildrenUnread                          // the events of Count are not at hand
	NestedAgain                             // State starts Name again; what the last execution did is not known
	NestedAgainRepeats                      // the same, and Calls had succeeded there
	NestedAgainNoRepeats                    // the same, and no call is known to have succeeded
	NestedAgainIfStopped                    // the same, in unread children that stopped at State
	NestedNameTaken                         // State asks for the execution name Name again
	DefinitionMisfits                       // first at State
	NotPossibleHere                         // Missing
	TooOld                                  // it started before AWS had redrives
	IsFutile
)

// StateCount is how many times a state was visited.
type StateCount struct {
	Name  string
	Times int
}

// countStates counts visits by state, in order of first appearance.
func countStates(visits []*timeline.Node) (counts []StateCount) {
	places := map[string]int{}
	for _, n := range visits {
		if _, seen := places[n.Name]; !seen {
			places[n.Name], counts = len(counts), append(counts, StateCount{Name: n.Name})
		}
		counts[places[n.Name]].Times++
	}
	return counts
}

// succeededCalls counts the Tasks inside a node whose calls had succeeded by a position.
func succeededCalls(outer *timeline.Node, at int) []StateCount {
	return countStates(slices.DeleteFunc(slices.Collect(outer.AllVisits()), func(n *timeline.Node) bool {
		call := n.ChildAt(at)
		return n.Type != string(asl.Task) || call == nil || call.StatusAt(at) != timeline.Succeeded
	}))
}

// ownerOf is the node that the event with an id belongs to.
func ownerOf(line *timeline.Timeline, id int) *timeline.Node {
	at, _ := line.Run().Index(id)
	return line.Owner(at)
}

// hasEvent reports whether a node has an event of its own that fits, as of a frame's cursor.
func hasEvent(f *runtime.Frame, n *timeline.Node, fits func(history.Type) bool) bool {
	return f.Timeline.Find(n, f.Cursor, fits) >= 0
}
