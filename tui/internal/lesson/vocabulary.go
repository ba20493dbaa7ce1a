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

// argumentWords are by fact. A fact that is not here takes any argument.
func argumentWords() map[string]vocabulary {
	return map[string]vocabulary{
		"events":    eventTypes(),
		"count":     eventTypes(),
		"notes":     {"kind of note", []string{"abandoned", "crash", "error", "injected"}},
		"invalidAs": {"type", []string{string(history.Standard), string(history.Express)}},
		"cost":      {"way to bill", []string{"standard", "express"}},
	}
}

// valueWords are by fact. A fact that is not here may have any value.
func valueWords() map[string]vocabulary {
	return map[string]vocabulary{
		"events":  eventTypes(),
		"cursor":  eventTypes(),
		"status":  {"status", strings.Fields("RUNNING SUCCEEDED FAILED TIMED_OUT ABORTED")},
		"outcome": {"outcome", []string{"running", "succeeded", "caught", "failed", "timed out", "aborted"}},
		"view":    {"view", []string{"Graph", "Table", "Events", "Calls", "Map Run"}},
		"tab":     {"tab", strings.Fields("Data Why Variables Definition Run")},
	}
}

func (r *reader) checkArgument(n *yaml.Node, fact, argument string) {
	if fact == "events" {
		var ok bool
		if argument, ok = strings.CutPrefix(argument, "after "); !r.require(ok, n, `write this fact as "events" or "events after TYPE"`) {
			return
		}
	}
	if v, limited := argumentWords()[fact]; limited {
		r.oneOf(n, v.what, argument, v.words)
	}
}

// checkValue refuses words that the fact never has, and tests that everything passes.
func (r *reader) checkValue(n *yaml.Node, fact string, want payload.Value) {
	v, wholeWords := valueWords()[fact], 0 // in tests nested deeper than this, part of a word is allowed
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
