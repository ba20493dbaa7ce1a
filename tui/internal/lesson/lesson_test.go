package lesson

import (
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/debug"
	"stepback/tui/internal/lesson/lessontest"
)

func read(text string) (*Lesson, error) {
	return Read(Source{Name: "x.yaml", Resolve: lessontest.Resolve, Folder: fstest.MapFS{
		"x.yaml":   {Data: []byte(text)},
		"bad.json": {Data: []byte(`{"StartAt": "A", "States": {}}`)},
	}})
}

const opening = "title: T\nsteps:\n  - start: {sample: orders}\n    say: Hello\n"

func TestMistakes(t *testing.T) {
	start := func(text string) string { return strings.Replace(opening, "sample: orders", text, 1) }
	for _, c := range []struct{ text, want string }{
		{"", "x.yaml:1:1: the file is empty"},
		{"title: [", "x.yaml:2:1: "},
		{opening + "\tthen: a", "indent with spaces"},
		{"title:\u00a0T\nsteps: []", "no-break space"},
		{opening + "    then: Note: it's so", "x.yaml:5:15: invalid YAML: mapping values are not allowed in this context; put a text that has a colon in quotes"},
		{opening + "    then: `c` continues", "put a text that begins with ` in quotes"},
		{"- a", "x.yaml:1:1: expected a lesson"},
		{"title: T", "x.yaml:1:1: a lesson needs steps"},
		{"title: T\nsteps: [{say: a}]", "x.yaml:2:9: the first step needs a start"},
		{opening + "    sya: a", `x.yaml:5:5: "sya" is no field of a step`},
		{opening + "    say: b", `x.yaml:5:5: "say" is given twice`},
		{opening + "    do: [c]", "x.yaml:3:5: a step with do needs a check"},
		{opening + "    do: [':save out.json']", `x.yaml:5:10: "save" is no command that a lesson may give`},
		{opening + "    do: [':export out.json']", "is no command"},
		{opening + "    do: [':w out.json']", "is no command"},
		{opening + "    do: [':']", "is no command"},
		{opening + "    prepare: [e]", `x.yaml:5:15: "e" is no key that a lesson may press`},
		{opening + `    do: [":print 1\n:save x"]`, "is one line"},
		{opening + "    check: {colour: red}", `x.yaml:5:13: "colour" is no fact`},
		{opening + "    check: {calls: 1}", `write this fact as "calls STATE"`},
		{opening + "    check: {status: &a [1], error: *a}", "can't use YAML aliases"},
		{opening + "    ask: Q\n    choices: [a, b]\n    answer: c", `x.yaml:7:13: "c" is no choice`},
		{opening + "    ask: Q\n    choices: [a, b]\n    answer: a", "a question needs a check"},
		{opening + "    ask: Q", "a question needs ask, 2 to 9 choices"},
		{opening + "    do: [!, 2]", `x.yaml:5:10: a key is missing here; if it is !, write "!" in quotes`},
		{opening + "    check: {count MapRunFaild: 0}", `x.yaml:5:13: "MapRunFaild" is no event type; did you mean "MapRunFailed"?`},
		{opening + "    check: {notes abandonedd: []}", `did you mean "abandoned"?`},
		{opening + "    check: {notes log: []}", "use one of: abandoned, crash"},
		{opening + "    check: {events TaskFailed: []}", `"events after TYPE"`},
		{opening + "    check: {events after TaskFaild: []}", `did you mean "TaskFailed"?`},
		{opening + "    check: {events: {lacks: [Failed]}}", `"Failed" is no event type`},
		{opening + "    check: {status: {lacks: RUNNNG}}", `did you mean "RUNNING"?`},
		{opening + "    check: {cost cheap: 1}", "use one of: standard, express"},
		{opening + "    check: {repeats: {has: []}}", "has: [] is true of anything"},
		{opening + "    check: {seconds: {above: soon}}", "above takes a number"},
		{start("sample: order"), `x.yaml:3:21: "order" is no sample`},
		{start("sample: orders, exec: ls"), `"exec" is no field of a start`},
		{start("sample: orders, fail: Nope"), `x.yaml:3:12: Nope: `},
		{start("sample: orders, case: Nope"), "Happy"},
		{start("stub: true"), "a start needs a sample or a machine"},
		{start("machine: ../m.json"), "outside the lesson's folder"},
		{start("machine: none.json"), "x.yaml:3:22: none.json: "},
		{start("machine: bad.json"), "bad.json:1:"},
	} {
		if _, err := read(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q\ngot  %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestAPieceOfAWordMayBeLookedFor(t *testing.T) {
	if _, err := read(opening + "    check: {cursor: {has: Failed}, events: {lacks: {has: Aborted}}}"); err != nil {
		t.Error(err)
	}
}

func TestEncodings(t *testing.T) {
	windows := strings.ReplaceAll(opening, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	asJSON := "{\n\t\"title\": \"T\",\n\t\"steps\": [{\"start\": {\"sample\": \"orders\"}, \"say\": \"Hello\"}]\n}"
	for _, text := range []string{"\ufeff" + windows, wide, asJSON} {
		if l, err := read(text); err != nil || l.Steps[0].Say != "Hello" {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		got, want string
		holds     bool
	}{
		{`1.0`, `1`, true},
		{`"1"`, `1`, false},
		{`{"a":1,"b":2}`, `{"a":1}`, false},
		{`{"a":1,"b":2}`, `{"has":{"a":{"below":2}}}`, true},
		{`{"a":1}`, `{"has":{"b":1}}`, false},
		{`{"a":1}`, `{"has":"a","lacks":"b"}`, true},
		{`"one two"`, `{"has":["one","two"]}`, true},
		{`"one two"`, `{"has":["two","one"]}`, false},
		{`"one two"`, `{"lacks":["three","two"]}`, false},
		{`[1,2,3]`, `{"has":[1,3]}`, true},
		{`[1,2,3]`, `{"has":[3,1]}`, false},
		{`2`, `{"above":1,"below":3}`, true},
		{`2`, `{"above":2}`, false},
		{`null`, `{"below":2}`, false},
		{`{"a":1}`, `{"has":{"a":{"lacks":1}}}`, false},
	} {
		got, _ := payload.Parse(c.got)
		want, _ := payload.Parse(c.want)
		if matches(got, want) != c.holds {
			t.Errorf("%s against %s is not %v", c.got, c.want, c.holds)
		}
	}
}

func TestClaimsOnWhatIsNotThereFail(t *testing.T) {
	for claim, want := range map[string]string{
		"calls Shipp: 0":                       "Shipp",
		"outcome Release stock: succeeded":     "has not been entered",
		"mapRun status: FAILED":                "there is no Map Run",
		"events after ExecutionRedriven: []":   "there is no ExecutionRedriven event",
		"plan: {lacks: futile}":                "SUCCEEDED and cannot be redriven",
		"calls Reserve stock[7]: {above: 0}":   "Each line has no item 7: it has 3",
		"calls Ship[0]: 0":                     "Ship is in no Map",
		"calls Fulfil: 0":                      "only a Task makes calls",
		"redrives: {lacks: 0}":                 "lacks can't look for that",
		"cause: {lacks: 404}":                  "put text in quotes",
		"stage Nothing: null":                  "the stages of Fulfil are",
		"workerEnds Charge card: {below: 100}": "it is null",
	} {
		l, err := read(opening + "    check:\n      " + claim)
		if err != nil {
			t.Fatal(err)
		}
		stage, _ := l.Steps[0].Start.Begin()
		if err := stage.Session.Move(t.Context(), debug.Continue).Err; err != nil {
			t.Fatal(err)
		}
		if err := l.Steps[0].Claims[0].Check(Scene{Session: stage.Session}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", claim, err, want)
		}
	}
}

func TestClaimsOnAnotherExecutionFail(t *testing.T) {
	for _, c := range []struct {
		claim   string
		inChild bool
		want    string
	}{
		{"calls Bill[4]: 0", false, "Each account has no item 4"},
		{"visits Bill: 0", false, "Bill runs in the children of Each account"},
		{"requests Bill: []", false, "Bill runs in the children of Each account"},
		{"calls Bill[1]: 0", true, "write Bill without [1]"},
		{"visits Each account: 0", true, "outside the child in view"},
	} {
		l, err := read(strings.Replace(opening, "orders", "standard-children", 1) + "    check:\n      " + c.claim)
		if err != nil {
			t.Fatal(err)
		}
		stage, _ := l.Steps[0].Start.Begin()
		err = stage.Session.Move(t.Context(), debug.Continue).Err
		if err == nil && c.inChild {
			err = stage.Session.Children().Enter(history.Hop{})
		}
		if err != nil {
			t.Fatal(err)
		}
		if err := l.Steps[0].Claims[0].Check(Scene{Session: stage.Session}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.claim, err, c.want)
		}
	}
}
