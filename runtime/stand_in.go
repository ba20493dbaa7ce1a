package runtime

import (
	"cmp"

	"stepback/history"
	"stepback/runtime/mock"
	"stepback/runtime/recording"
)

// A stand-in answers a call that nothing real, recorded or mocked does: it was typed before a restart, borrowed or made up.

// borrowedReply is what another call of the visit's Task was answered: in the Lender's runs, or else in the Recording. It is nil if there is none.
func (v *visit) borrowedReply() *reply {
	x := v.thread.process.x
	if x.config.Lender == nil {
		return nil
	}
	result, source := x.config.Lender.Lend(v.state.Name, v.iterations(), v.call.Input)
	if result == nil && x.config.Recording != nil {
		if x.siblings == nil {
			x.siblings = &recording.Lender{}
			x.siblings.Add(x.config.Recording)
		}
		result, source = x.siblings.Lend(v.state.Name, v.iterations(), v.call.Input)
	}
	if result == nil {
		return nil
	}
	return newReply(source, v.call.received(Answer{Result: result}))
}

// typedAnswer is the one that the visit's call was given by hand before a restart, or nil. A stub yields to made-up data that fits.
func (v *visit) typedAnswer() *reply {
	x := v.thread.process.x
	if x.config.Typed.IsEmpty() {
		return nil
	}
	typed := x.config.Typed.Next(v.callKey(), x.typed)
	if typed != nil && typed.source == history.FromStub && x.madeUp().Has(v.state) {
		return nil
	}
	return typed
}

func (x *Execution) madeUp() mock.MadeUp {
	return mock.MadeUp{Fake: x.setup.Fake, Root: x.config.Machine, Nested: x.config.Machines}
}

// fakeReply is the made-up answer to the visit's call, or nil.
func (v *visit) fakeReply() *reply {
	x := v.thread.process.x
	if !v.mayStandIn(x.config.inherited.fake, history.FromRecording) || !x.madeUp().Has(v.state) {
		return nil
	}
	answer := x.madeUp().Answer(v.state)
	return newReply(history.FromStub, v.call.received(Answer{Result: answer.Result, Failure: answer.Failure}))
}

// mayStandIn reports whether a stub, a mock or the like may answer the visit's call. One that was given now always may.
// One inherited from the saved run may not, if real code (or one of alsoReal) answered this Task there:
// a redrive without that code would turn the Task's failure into a success.
func (v *visit) mayStandIn(inherited bool, alsoReal ...history.Source) bool {
	if !inherited {
		return true
	}
	x := v.thread.process.x
	if x.before == nil {
		x.before = new(cmp.Or(x.config.Recording, x.root.run).Tally())
	}
	v.call.WasReal = x.before.Answered(v.state.Name, append(alsoReal, history.FromWorker)...)
	return !v.call.WasReal
}
