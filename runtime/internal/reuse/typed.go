package reuse

import (
	"maps"
	"slices"

	"stepback/runtime/internal/random"
)

// Typed are answers that the user gave by hand. After a restart, a call that asks the same as one did then gets its answer again.
type Typed[R any] struct{ replies map[random.Place][]*R } // by request, in order

// Asked has, by request, the steps of an execution that had an answer by hand.
type Asked map[random.Place][]int

// Count is how many answers there are.
func (t Typed[R]) Count() (n int) {
	for _, replies := range t.replies {
		n += len(replies)
	}
	return n
}

// IsEmpty reports whether there are none, at no cost.
func (t Typed[R]) IsEmpty() bool { return len(t.replies) == 0 }

// Next is the answer for a call that comes after those that were asked, or nil.
func (t Typed[R]) Next(c Call, asked Asked) *R {
	request := c.Request()
	if replies, n := t.replies[request], len(asked[request]); n < len(replies) {
		return replies[n]
	}
	return nil
}

// With puts an execution's own answers over t. answerAt is nil for a step whose call was left waiting.
func (t Typed[R]) With(asked Asked, answerAt func(step int) *R) Typed[R] {
	all := map[random.Place][]*R{}
	maps.Copy(all, t.replies)
	for request, steps := range asked {
		var replies []*R
		for _, step := range steps {
			if r := answerAt(step); r != nil {
				replies = append(replies, r)
			}
		}
		all[request] = slices.Concat(replies, all[request][min(len(replies), len(all[request])):])
	}
	return Typed[R]{all}
}
