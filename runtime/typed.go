package runtime

import (
	"maps"
	"slices"

	"stepback/history"
	"stepback/runtime/clock"
	"stepback/runtime/internal/random"
)

// Typed are answers that the user gave by hand. A call that asks the same as one did then gets its answer again.
type Typed struct{ replies map[random.Place][]*reply } // by request, in order

// Count is how many answers there are.
func (t Typed) Count() (n int) {
	for _, replies := range t.replies {
		n += len(replies)
	}
	return n
}

// Typed are the answers that this execution was given by hand, over those of its Config.
func (x *Execution) Typed() Typed {
	all := map[random.Place][]*reply{}
	maps.Copy(all, x.config.Typed.replies)
	for request, steps := range x.typed {
		var replies []*reply
		for _, step := range steps {
			if r := x.replies[step]; r != nil && r.takes != clock.Never { // a call that was left waiting has no answer
				replies = append(replies, r)
			}
		}
		all[request] = slices.Concat(replies, all[request][min(len(replies), len(all[request])):])
	}
	return Typed{all}
}

// noteTyped records that the answer of this step was given by hand, if it was.
func (v *visit) noteTyped(answer *reply) {
	if x := v.thread.process.x; answer.source != history.FromWorker {
		request := v.callKey().Request()
		x.typed[request] = append(x.typed[request], x.steps)
	}
}

// typedAnswer is the one that the visit's call was given by hand before a restart, or nil. A stub yields to made-up data that fits.
func (v *visit) typedAnswer() *reply {
	x := v.thread.process.x
	if len(x.config.Typed.replies) == 0 {
		return nil
	}
	request := v.callKey().Request()
	replies, n := x.config.Typed.replies[request], len(x.typed[request])
	if n >= len(replies) || replies[n].source == history.FromStub && x.faked(v.state) != nil {
		return nil
	}
	return replies[n]
}
