package lesson

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"stepback/history/payload"
)

// vocabulary is all the words that may stand somewhere. With any other, a claim of absence would always hold.
type vocabulary struct {
	what  string
	words []string
}

func eventTypes() vocabulary {
	var types []string
	for _, family := range [][2]string{
		{"Execution", "Started Succeeded Failed TimedOut Aborted Redriven"},
		{"Evaluation", "Failed"},
		{"Task", "Scheduled Started StartFailed Submitted SubmitFailed Succeeded Failed TimedOut"},
		{"LambdaFunction Activity", "Scheduled ScheduleFailed Started Succeeded Failed TimedOut"},
		{"LambdaFunction", "StartFailed"},
		{"PassState ChoiceState SucceedState", "Entered Exited"},
		{"FailState", "Entered"},
		{"TaskState WaitState", "Entered Exited Aborted"},
		{"ParallelState MapState", "Entered Started Succeeded Failed Aborted Exited"},
		{"MapIteration MapRun", "Started Succeeded Failed Aborted"},
		{"MapRun", "Redriven"},
	} {
		for subject := range strings.FieldsSeq(family[0]) {
			for verb := range strings.FieldsSeq(family[1]) {
				types = append(types, subject+verb)
			}
		}
	}
	return vocabulary{"event type", types}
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
	v, wholeWords := valuesOf(fact), 0 // how many tests deep; below that, a piece of a word will do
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

// nearest is the word that was probably meant, or "". It allows a slip for every three letters, and three at most.
func nearest(typed string, words []string) (meant string) {
	allowed := min(len(typed)/3, 3)
	for _, word := range words {
		if len(typed) > len(word)+allowed {
			continue
		}
		if n := slips(strings.ToLower(typed), strings.ToLower(word)); n <= allowed {
			meant, allowed = word, n-1
		}
	}
	return meant
}

// slips counts the insertions, deletions and replacements that turn a into b.
func slips(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
