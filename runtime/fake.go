package runtime

import (
	"cmp"
	"maps"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
)

// faked is the made-up response for a state, or nil.
func (x *Execution) faked(state *asl.State) payload.Value {
	fake := x.setup.Fake
	if fake == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(x.config.Machines)) {
		if machine := x.config.Machines[name]; machine != x.config.Machine && machine.State(state.Name) == state {
			return payload.Field(fake.Answers, name, state.Name)
		}
	}
	return payload.Field(fake.Answers, "", state.Name)
}

// fakeReply is the made-up answer to the visit's call, or nil.
func (v *visit) fakeReply() *reply {
	x := v.thread.process.x
	response := x.faked(v.state)
	if response == nil || x.config.inherited.fake && !v.mayStandInFor(history.FromWorker, history.FromRecording) {
		return nil
	}
	answer := Answer{Result: payload.Field(response, "Return")}
	if thrown := payload.Field(response, "Throw"); thrown != nil {
		answer.Failure = &history.Failure{Error: payload.StringOf(payload.Field(thrown, "Error")), Cause: payload.StringOf(payload.Field(thrown, "Cause"))}
	}
	return &reply{Answer: v.call.received(answer), source: history.FromStub, takes: clock.TaskTime}
}

// fakeItems are the made-up items of a Map's ItemReader, at most so many unless that is 0.
func (x *Execution) fakeItems(state *asl.State, most int) []payload.Value {
	items := payload.ItemsOf(payload.Field(x.faked(state), "Return"))
	return items[:min(cmp.Or(most, len(items)), len(items))]
}

// FakeAll gives made-up answers, from now on, to the Tasks that have no other.
func (x *Execution) FakeAll(answers *payload.Object) {
	x.act(action{kind: stubs, do: func(y *Execution) {
		y.config.Fake, y.config.inherited.fake = withAnswers(y.setup.Fake, answers), false
		y.setup.Fake = y.config.Fake
	}})
}

// withAnswers has the input and the placeholders of saved, which may be nil.
func withAnswers(saved *history.Fake, answers *payload.Object) *history.Fake {
	fake := *cmp.Or(saved, &history.Fake{})
	fake.Answers = answers
	return &fake
}

// inheritFake takes what a saved run made up. Answers that are made up now come first.
func (c *Config) inheritFake(saved *history.Fake) {
	switch {
	case saved == nil:
	case c.Fake == nil:
		c.Fake, c.inherited.fake = saved, true
	case c.Fake.Input == nil:
		c.Fake = &history.Fake{Input: saved.Input, Placeholders: cmp.Or(c.Fake.Placeholders, saved.Placeholders), Answers: c.Fake.Answers}
	}
}

// settleInput gives a new execution its input, and keeps a made-up one only if that is it.
func (c *Config) settleInput() {
	fake := *cmp.Or(c.Fake, &history.Fake{})
	if c.Input.IsZero() {
		c.Input = payload.Of(cmp.Or[payload.Value](fake.Input, payload.NewObject()))
	}
	if fake.Input != nil && !payload.Equal(fake.Input, c.Input.Value()) {
		fake.Input = nil
		c.Fake = &fake
	}
}
