package history

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func forms(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/forms/*")
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(path)] = string(text)
	}
	return texts
}

func TestEveryFormGivesTheSameEvents(t *testing.T) {
	const want = `{"events":[
{"timestamp":"2026-03-04T12:00:00.000Z","type":"ExecutionStarted","id":1,"previousEventId":0,"executionStartedEventDetails":{"input":"{\"a\": 1}","inputDetails":{"truncated":false},"roleArn":"role"}},
{"timestamp":"2026-03-04T12:00:00.057Z","type":"FailStateEntered","id":2,"previousEventId":0,"stateEnteredEventDetails":{"name":"Stop","input":"{\"a\": 1}","inputDetails":{"truncated":false}}},
{"timestamp":"2026-03-04T12:00:01.945Z","type":"ExecutionFailed","id":3,"previousEventId":2,"executionFailedEventDetails":{"error":"Boom","cause":"why"}}],
`
	for name, text := range forms(t) {
		t.Run(name, func(t *testing.T) {
			run := readOne(t, text)
			if got := written(t, run); !strings.HasPrefix(got, want) || run.Missing != nil || run.Workflow != Standard || !Recognise(text) {
				t.Errorf("got\n%s", got)
			}
			wrapped := strings.HasPrefix(name, "named-")
			if named := wrapped || strings.HasPrefix(name, "log-"); named != (run.Name == "one" && run.Machine == "orders") || wrapped != (run.Definition != nil) {
				t.Errorf("it is %q of %q, with the definition %v", run.Name, run.Machine, run.Definition)
			}
		})
	}
}

// pass is a Pass state's entry, with more members for its details.
func pass(id, previous int, more string) string {
	return fmt.Sprintf(`{"id":%d,"previousEventId":%d,"type":"PassStateEntered","stateEnteredEventDetails":{"name":"P"%s}}`, id, previous, more)
}

func listOf(ids ...int) string {
	events := make([]string, len(ids))
	for i, id := range ids {
		events[i] = pass(id, id-1, `,"input":"1"`)
	}
	return "[" + strings.Join(events, ",") + "]"
}

func record(arn string, id int, typ string) string {
	return fmt.Sprintf(`{"id":"%d","type":%q,"details":{},"previous_event_id":"0","execution_arn":"arn:aws:states:r:1:%s"}`+"\n", id, typ, arn)
}

func TestSeveralRuns(t *testing.T) {
	for text, want := range map[string]string{
		record("express:m:b:9", 1, "ExecutionStarted") + record("execution:m:a", 1, "ExecutionStarted") + record("express:m:b:9", 2, "ExecutionFailed"): "b express 2, a standard 1, ",
		`{"runs":[{"name":"a","events":` + listOf(1) + `},{"events":` + listOf(1, 2) + `,"execution":{"executionArn":"x","name":"b"}}]}`:                "a standard 1, b standard 2, ",
		`{"executionArn":"x","name":"a"}{"events":` + listOf(1) + `}{"executionArn":"y","name":"b"}{"events":` + listOf(1, 2) + `}`:                     "a standard 1, b standard 2, ",
	} {
		runs, err := Read(text)
		got := ""
		for _, run := range runs {
			got += fmt.Sprintf("%s %s %d, ", run.Name, run.Workflow, len(run.Events))
		}
		if got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestWhatIsMissingIsSaid(t *testing.T) {
	own := written(t, kinds()["maprun"])
	for _, c := range []struct {
		text   string
		events int
		want   string
	}{
		{`{"events":` + listOf(1, 2) + `,"NextToken":"t"}`, 2, "one page"},
		{`{"nextToken":"t","events":` + listOf(1) + `}`, 1, "one page"},
		{listOf(9, 8), 2, "begin at id 8"},
		{listOf(1, 3, 7), 3, "4 events are missing (2, 4-6)"},
		{strings.TrimSuffix(listOf(1, 2), `"}}]`) + "\r\n", 1, "cut off midway"},
		{own[:len(own)-300], 7, "cut off after its events"},
		{pass(1, 0, ""), 1, "without execution data"},
		{pass(1, 0, `,"input":"{\"a","inputDetails":{"truncated":true}`), 1, "truncated the data of 1 event"},
		{record("execution:m:a", 1, "MapStateFailed"), 1, "The end is missing"},
		{strings.Replace(listOf(1, 2), `"id":2,`, "", 1), 1, "1 entry in the file could not be read"},
		{strings.Replace(listOf(1), `"id"`, `"timestamp":"Tuesday","id"`, 1), 1, `"Tuesday" is in no known form`},
		{strings.Replace(listOf(1, 2), `"id"`, `"timestamp":1772625600,"id"`, 1), 2, "1 event has no timestamp"},
		{forms(t)["log-console.csv"] + `1,"{""id`, 3, "cut off midway"},
		{`{"definition":"StartAt: P","events":` + listOf(1) + `}`, 1, "definition in the file is not"},
	} {
		run := readOne(t, c.text)
		if len(run.Events) != c.events || len(run.Missing) != 1 || !strings.Contains(run.Missing[0].Text, c.want) {
			t.Errorf("got %d events and %q, want %d and %q", len(run.Events), run.Missing, c.events, c.want)
		}
		if back := readOne(t, written(t, run)); !slices.Equal(back.Missing, run.Missing) {
			t.Errorf("%q came back as %q", run.Missing, back.Missing)
		}
	}
}

func TestAnEventWithNoTimeTakesItsNeighbours(t *testing.T) {
	run := readOne(t, strings.Replace(listOf(1, 2, 3), `"id":2`, `"timestamp":1772625600,"id":2`, 1))
	for _, ev := range run.Events {
		if ev.Time.Unix() != 1772625600 {
			t.Errorf("event %d is at %v", ev.ID, ev.Time)
		}
	}
}

// Tools that hold every number as a float write whole ones back with a point.
func TestWholeNumbersWithAPoint(t *testing.T) {
	want := kinds()["maprun"]
	want.Setup = &Setup{Seed: 7}
	text := regexp.MustCompile(`(?m)("(?:seed|origin|id|version)":\d+|^\[\d+),`).ReplaceAllString(written(t, want), "$1.0,")
	got := readOne(t, text)
	if got.Setup.Seed != want.Setup.Seed || !got.MapRuns[0].Child(0).Start.Equal(want.MapRuns[0].Child(0).Start) {
		t.Errorf("got\n%s", dump(got))
	}
}

func TestAFileCutAnywhereOpensOrSaysSo(t *testing.T) {
	texts := []string{forms(t)["cli-v2.json"], forms(t)["go-sdk.json"], written(t, kinds()["plain"]), written(t, kinds()["maprun"])}
	for _, text := range texts {
		opened := false
		for end := 1; end < len(text)-2; end += 1 + len(text)/2000 {
			runs, err := Read(text[:end])
			if err != nil && (opened || !strings.Contains(err.Error(), "cut off")) {
				t.Fatalf("cut at %d: %v", end, err)
			}
			if opened = err == nil; opened && !strings.Contains(dump(runs[0]), "cut off") {
				t.Fatalf("cut at %d: it lacks %q", end, runs[0].Missing)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	own := written(t, kinds()["maprun"])
	for _, c := range []struct {
		text, want string
		recognised bool
	}{
		{" \n", "the file is empty", false},
		{`{"events":[]}`, "list of events is empty", true},
		{`{"StartAt":"A","States":{"A":{"Type":"Succeed"}}}`, "a state machine's definition", false},
		{`{"name":"m","definition":"{}"}`, "a state machine's definition", false},
		{`{"executionArn":"x","status":"FAILED"}`, "describe-execution", false},
		{`{"StateMachines":{},"MockedResponses":{}}`, "a mock file", false},
		{`{"Resources":{}}`, "a template", false},
		{`{"events":[{"id":1,"type":"click","timestamp":3}]}`, "no events with an id and a type", false},
		{`{"events":[{"message":"START"}]}`, "no message of this log", false},
		{`[{"type":"TaskFailed","timestamp":3}]`, "each needs an id", true},
		{`{'events': [{'timestamp': datetime.datetime(2026, 3, 4), 'previousEventId': 0}]}`, "Python dict", true},
		{"StartAt: A", "line 1, column 1: this is not a history, since it is not JSON", false},
		{"[\n" + pass(1, 0, "") + "\n  " + pass(2, 1, "") + "]", "line 3, column 3: found '{' in place of ',' or ']'", true},
		{strings.Repeat("[", 2_000_000), "nested more than 10,000 deep", false},
		{"[\n" + pass(2, 2, "") + "]", "line 2, column 1: event 2 links to itself", true},
		{pass(1, 2, "") + pass(2, 1, ""), "event 1 links to the later event 2", true},
		{pass(1, 0, "") + pass(1, 0, `,"input":"1"`), "the id 1 is repeated", true},
		{strings.Replace(listOf(1), `"id":1`, `"id":1.5`, 1), "id is 1.5", true},
		{`{"events":` + listOf(1) + `,"stepback":{"notes":3,"version":2}}`, "version 2 of stepback's file format", true},
		{`{"events":` + listOf(1) + `,"stepback":{"notes":3}}`, `"notes" has 3 in place of an array`, true},
		{strings.Replace(own, "\n[0,", "\n[99,", 1), "does not fit any of its shapes", true},
		{`{"events":` + listOf(1) + strings.Repeat(`,"stepback":{"earlier":[{"events":[]`, 300), "more than 200 deep", true},
	} {
		if _, err := Read(c.text); err == nil || !strings.Contains(err.Error(), c.want) || Recognise(c.text) != c.recognised {
			t.Errorf("got %v and recognised %t, want %q", err, Recognise(c.text), c.want)
		}
	}
}

func TestRecogniseNeedsNoWholeEvent(t *testing.T) {
	for _, head := range []string{`{"events":[{"executionStartedEventDetails":{"input":"{`, `[{"id":"1","type":"ExecutionStarted","details":{"in`} {
		if !Recognise(head) {
			t.Errorf("%s is not recognised", head)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range forms(f) {
		f.Add(text)
	}
	for _, run := range kinds() {
		f.Add(written(f, run))
	}
	f.Fuzz(func(t *testing.T, text string) {
		runs, err := Read(text)
		if (err == nil) == (len(runs) == 0) || err == nil && !Recognise(text) {
			t.Fatalf("got %d runs and %v", len(runs), err)
		}
		for _, run := range runs {
			dump(run)
			run.Tally()
			saved := written(t, readOne(t, written(t, run)))
			if again := written(t, readOne(t, saved)); again != saved {
				t.Fatalf("it was\n%s\nand became\n%s", saved, again)
			}
		}
	})
}
