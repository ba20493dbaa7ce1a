package runtime

import (
	"cmp"

	"stepback/history"
	"stepback/runtime/clock"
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
	result, madeUp := x.config.Lender.Lend(v.state.Name, v.iterations(), v.call.Input)
	if result == nil && x.config.Recording != nil {
		if x.siblings == nil {
			x.siblings = &recording.Lender{}
			x.siblings.Add(x.config.Recording)
		}
		result, madeUp = x.siblings.Lend(v.state.Name, v.iterations(), v.call.Input)
	}
	if result == nil {
		return nil
	}
	borrowed := &reply{Answer: v.call.received(Answer{Result: result}), source: history.FromLender, takes: clock.TaskTime}
	if madeUp {
		borrowed.source = history.FromStub
	}
	return borrowed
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
	if !x.madeUp().Has(v.state) || x.config.inherited.fake && !v.mayStandInFor(history.FromWorker, history.FromRecording) {
		return nil
	}
	result, failure := x.madeUp().Answer(v.state)
	return &reply{Answer: v.call.received(Answer{Result: result, Failure: failure}), source: history.FromStub, takes: clock.TaskTime}
}

// mayStandIn reports whether a source of answers may take the visit's call. One that is only inherited may not
// where real code answered the saved run, or a redrive without that code would turn its failure into a success.
func (v *visit) mayStandIn(source history.Source) bool {
	x := v.thread.process.x
	from, real := x.config.inherited, []history.Source{history.FromWorker}
	switch {
	case source == history.FromStub && from.stub && !x.config.Stub:
		real = append(real, history.FromRecording)
	case source == history.FromMock && from.mocks, source == history.FromNested && from.machines:
	default:
		return true
	}
	return v.mayStandInFor(real...)
}

// mayStandInFor reports whether none of the sources answered the visit's Task in the saved run.
func (v *visit) mayStandInFor(real ...history.Source) bool {
	x := v.thread.process.x
	if x.before == nil {
		x.before = new(cmp.Or(x.config.Recording, x.root.run).Tally())
	}
	v.call.WasReal = x.before.Answered(v.state.Name, real...)
	return !v.call.WasReal
}
