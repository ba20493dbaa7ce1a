package lesson

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
)

// vocabulary is all the words that may stand somewhere. Others are refused: a claim that a misspelt word is absent would always hold.
type vocabulary struct {
	what  string
	words []string
}

func eventTypes() vocabulary {
	return vocabulary{"event type", lists.Map(history.Types(), func(t history.Type) string { return string(t) })}
}

func (r *reader) checkArgument(n *yaml.Node, fact, argument string) {
	var v vocabulary
	switch fact {
	case "events":
		var ok bool
		if argument, ok = strings.CutPrefix(argument, "after "); !r.require(ok, n, `write this fact as "events" or "events after TYPE"`) {
			return
		}
		v = eventTypes()
	case "count":
		v = eventTypes()
	case "notes":
		v = vocabulary{"kind of note", []string{"abandoned", "crash", "error", "injected"}}
	case "invalidAs":
		v = vocabulary{"type", []string{string(history.Standard), string(history.Express)}}
	case "cost":
		v = vocabulary{"way to bill", []string{"standard", "express"}}
	default:
		return
	}
	r.oneOf(n, v.what, argument, v.words)
}

// valuesOf has no words for a fact that may have any value.
func valuesOf(fact string) vocabulary {
	switch fact {
	case "events", "cursor":
		return eventTypes()
	case "status":
		return vocabulary{"status", strings.Fields("RUNNING SUCCEEDED FAILED TIMED_OUT ABORTED")}
	case "outcome":
		return vocabulary{"outcome", []string{"running", "succeeded", "caught", "failed", "timed out", "aborted"}}
	case "view":
		return vocabulary{"view", []string{"Graph", "Table", "Events", "Calls", "Map Run"}}
	case "tab":
		return vocabulary{"tab", strings.Fields("Data Why Variables Definition Run")}
	}
	return vocabulary{}
}

// checkValue refuses words that the fact never has, and tests that everything passes.
func (r *reader) checkValue(n *yaml.Node, fact string, want payload.Value) {
	v, wholeWords := valuesOf(fact), 0 // in tests nested deeper than this, part of a word is allowed
	if fact == "events" {
		wholeWords = 1
	}
	var visit func(want payload.Value, depth int)
	visit = func(want payload.Value, depth int) {
		for _, test := range testsOf(want) {
			r.checkTest(n, test)
			visit(test.Value, depth+1)
		}
		switch want := want.(type) {
		case *payload.Array:
			for _, item := range want.Items() {
				visit(item, depth)
			}
		case payload.String:
			isPiece := depth > wholeWords && slices.ContainsFunc(v.words, func(word string) bool { return strings.Contains(word, string(want)) })
			if v.words != nil && !isPiece {
				r.oneOf(n, v.what, string(want), v.words)
			}
		}
	}
	visit(want, 0)
}

func (r *reader) checkTest(n *yaml.Node, test payload.Member) {
	_, isNumber := test.Value.(payload.Number)
	switch written := payload.JSON(test.Value); {
	case test.Key == "above" || test.Key == "below":
		r.require(isNumber, n, test.Key+" takes a number")
	case written == "[]", test.Key == "has" && (written == `""` || written == "{}"):
		r.fail(n, "%s: %s is true of anything; say what to look for, or give the value itself", test.Key, written)
	}
}
