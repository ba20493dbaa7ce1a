package mock

import (
	"cmp"
	"maps"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// MadeUp finds the responses that were made up for the states of a run's machines.
type MadeUp struct {
	Fake   *history.Fake // may be nil
	Root   *asl.Machine
	Nested map[string]*asl.Machine
}

func (m MadeUp) response(state *asl.State) payload.Value {
	if m.Fake == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(m.Nested)) {
		if machine := m.Nested[name]; machine != m.Root && machine.State(state.Name) == state {
			return payload.Field(m.Fake.Answers, name, state.Name)
		}
	}
	return payload.Field(m.Fake.Answers, "", state.Name)
}

// Has reports whether a state has one.
func (m MadeUp) Has(state *asl.State) bool { return m.response(state) != nil }

// Answer is what a Task returns or throws.
func (m MadeUp) Answer(state *asl.State) Answer { return answerOf(m.response(state)) }

// Items are those of a Map's ItemReader, at most so many unless that is 0.
func (m MadeUp) Items(state *asl.State, most int) []payload.Value {
	items := payload.ItemsOf(m.Answer(state).Result)
	return items[:min(cmp.Or(most, len(items)), len(items))]
}
