package suite

import (
	"maps"
	"slices"

	"stepback/history/payload"
)

// cutTo leaves in the output and in what was sent only what a partial expectation mentions.
func (e Expectation) cutTo(want Expectation) Expectation {
	if e.Partial = want.Partial; !want.Partial {
		return e
	}
	e.Output, e.Sent = mentioned(e.Output, want.Output), maps.Clone(e.Sent)
	for task, sent := range e.Sent {
		e.Sent[task] = mentionedOfEach(sent, want.Sent[task])
	}
	return e
}

// mentioned is a value without the members, at any depth, that want lacks. An array keeps its length.
func mentioned(got, want payload.Value) payload.Value {
	switch got := got.(type) {
	case *payload.Object:
		if want, ok := want.(*payload.Object); ok {
			var kept []payload.Member
			for _, m := range want.Members() {
				if value := got.Get(m.Key); value != nil {
					kept = append(kept, payload.Member{Key: m.Key, Value: mentioned(value, m.Value)})
				}
			}
			return payload.NewObject(kept...)
		}
	case *payload.Array:
		if want, ok := want.(*payload.Array); ok {
			return payload.NewArray(mentionedOfEach(got.Items(), want.Items())...)
		}
	}
	return got
}

func mentionedOfEach(got, want []payload.Value) []payload.Value {
	got = slices.Clone(got)
	for i := range min(len(got), len(want)) {
		got[i] = mentioned(got[i], want[i])
	}
	return got
}
