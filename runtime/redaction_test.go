package runtime

import (
	"slices"
	"testing"

	"stepback/history"
	"stepback/history/payload"
)

func TestRedactionMasksMatchesAndTellsSlips(t *testing.T) {
	input := fromYAML(t, "{pin: 1, cards: [{number: 2, kind: 3}], 'first name': A}")
	run := &history.Run{Events: []history.Event{{ID: 1, Type: history.ExecutionStarted, Payload: payload.Of(input)}}}
	paths := []string{"pin", "$.cards[*].number", "absent", "PIN", "$.cards[*].knid", "$.cards.kind", "$..numbr", "firstname"}
	redacted, misses := must(ParseRedaction(paths))(t).Redact(run)
	if got := redacted.Events[0].Payload.String(); got != `{"pin":"[redacted]","cards":[{"number":"[redacted]","kind":3}],"first name":"A"}` {
		t.Error(got)
	}
	want := []Miss{
		{"absent", ""}, {"PIN", "$.pin"}, {"$.cards[*].knid", "$.cards[*].kind"},
		{"$.cards.kind", "$.cards..kind"}, {"$..numbr", "$..number"}, {"firstname", "$['first name']"},
	}
	if !slices.Equal(misses, want) {
		t.Errorf("got %q", misses)
	}
	if _, err := ParseRedaction([]string{"$"}); err == nil {
		t.Error("$ names no field")
	}
}
