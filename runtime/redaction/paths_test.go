package redaction

import (
	"slices"
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
)

func TestRedactionMasksMatchesAndTellsSlips(t *testing.T) {
	input := payload.Raw(`{"pin":1,"cards":[{"number":2,"kind":3}],"first name":"A"}`)
	run := &history.Run{Events: []history.Event{{ID: 1, Type: history.ExecutionStarted, Payload: input}}}
	paths := []string{"pin", "$.cards[*].number", "absent", "PIN", "$.cards[*].knid", "$.cards.kind", "$..numbr", "firstname"}
	mask, err := Parse(paths)
	if err != nil {
		t.Fatal(err)
	}
	redacted, misses := mask.Redact(run)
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
	if _, err := Parse([]string{"$"}); err == nil {
		t.Error("$ names no field")
	}
}

func TestRedactionRefusesAPathThatWouldHideTooLittle(t *testing.T) {
	if _, err := Parse([]string{"cards[0,-1]"}); err == nil || !strings.Contains(err.Error(), "write $.cards[(@.length-1)]") {
		t.Errorf("got %v", err)
	}
}
