// Package reuse keeps the answers of real code and of the user, so that a fork does not ask for them again.
package reuse

import (
	"maps"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/internal/random"
)

// Answers are those of one execution. The type R is a reply.
type Answers[R any] struct {
	asked map[random.Place][]*R    // by request, in order; all forks of a run share it
	taken map[random.Place]int     // how many of those this execution has had
	edits map[random.Place]edit[R] // by call; a fork has those of its ancestors
}

type edit[R any] struct {
	input payload.Value
	reply *R
}

// Call is one attempt of a Task.
type Call struct {
	Visit    random.Place
	State    string
	Items    history.ItemPath
	Input    payload.Value
	Attempt  int
	Restarts int  // of its Express execution
	InFlight bool // it had started before its frame was rebuilt
}

// id tells the call from every other.
func (c Call) id() random.Place { return c.Visit.Then(c.Attempt).Then(c.Restarts) }

// Request is the same for calls that ask the same, whichever way the run took to them.
func (c Call) Request() random.Place {
	return random.Place(0).Named(c.State).Named(c.Items.String()).Named(payload.JSON(c.Input)).Then(c.Attempt).Then(c.Restarts)
}

// New has no answers.
func New[R any]() Answers[R] {
	return Answers[R]{map[random.Place][]*R{}, map[random.Place]int{}, map[random.Place]edit[R]{}}
}

// Empty reports whether there is nothing to reuse.
func (a *Answers[R]) Empty() bool { return len(a.asked)+len(a.edits) == 0 }

// Rewound is for a fork that takes its parent's steps again, and so has had no answer yet.
func (a *Answers[R]) Rewound() Answers[R] {
	return Answers[R]{a.asked, map[random.Place]int{}, maps.Clone(a.edits)}
}

// Clone is for a fork that goes on from where its parent stands.
func (a *Answers[R]) Clone() Answers[R] {
	return Answers[R]{a.asked, maps.Clone(a.taken), maps.Clone(a.edits)}
}

// Edit gives a call another answer, in this fork and those made from it.
func (a *Answers[R]) Edit(c Call, reply *R) { a.edits[c.id()] = edit[R]{c.Input, reply} }

// Take counts an answer that a call has been given.
func (a *Answers[R]) Take(c Call, reply *R) {
	request := c.Request()
	if a.taken[request] == len(a.asked[request]) {
		if a.edits[c.id()].reply == reply {
			return // other forks must not get it
		}
		a.asked[request] = append(a.asked[request], reply)
	}
	a.taken[request]++
}

// Earlier is the answer that a call got in another fork, or nil.
func (a *Answers[R]) Earlier(c Call) *R {
	if edit, ok := a.edits[c.id()]; ok && payload.Equal(edit.input, c.Input) {
		return edit.reply
	}
	request := c.Request()
	if c.InFlight && a.taken[request] > 0 {
		a.taken[request]-- // it had its answer, and takes the same one again
	}
	if replies := a.asked[request]; a.taken[request] < len(replies) {
		return replies[a.taken[request]]
	}
	return nil
}

// Replace puts a later state of a parked call's reply in the place of an earlier one.
func (a *Answers[R]) Replace(c Call, old, next *R) {
	replies := a.asked[c.Request()]
	if i := slices.Index(replies, old); i >= 0 {
		replies[i] = next
	}
}
