package timeline

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"stepback/history"
	"stepback/history/payload"
)

const twoBranches = `
	1 0 ExecutionStarted ={"order":"7c9e6679-7425-40de-944b-e07fc1f90ae7"}
	2 0 ParallelStateEntered Both ={}
	3 2 ParallelStateStarted
	4 3 TaskStateEntered Pay ={}
	5 3 PassStateEntered Note ={}
	6 4 TaskScheduled =PARAMETERS
	7 6 TaskSucceeded =RESULT
	8 7 TaskStateExited Pay =RESULT
	9 5 PassStateExited Note ={}
	10 9 ParallelStateSucceeded
	11 9 ParallelStateExited Both ={}
	12 11 ExecutionSucceeded ={}`

// paying is a run of twoBranches that starts on a day of January 2026.
func paying(day int, parameters, result string) *history.Run {
	run := script(strings.NewReplacer("PARAMETERS", parameters, "RESULT", result).Replace(twoBranches))
	for i := range run.Events {
		run.Events[i].Time = run.Events[i].Time.Add(time.Duration(day-1) * 24 * time.Hour)
	}
	run.Events[5].Details = &history.Details{ResourceType: "sqs", Resource: "sendMessage.waitForTaskToken"}
	run.Name, run.Setup = fmt.Sprint("run-of-day-", day), &history.Setup{}
	return run
}

func TestWhatARunMakesUpIsNoDifference(t *testing.T) {
	const uuidA, uuidB = `"11111111-1111-4111-8111-111111111111"`, `"22222222-2222-4222-8222-222222222222"`
	for _, c := range []struct {
		name, a, b, definition string
		same                   bool
	}{
		{name: "key order and spelling", a: `{"a":1,"b":2}`, b: `{"b":2.0,"a":1}`, same: true},
		{name: "the run's time", a: `"at 2026-01-01T00:00:00.004Z"`, b: `"at 2026-01-02T00:00:00.004Z"`, same: true},
		{name: "the run's time in milliseconds", a: `1767225600004`, b: `1767312000004`, same: true},
		{name: "another time", a: `"2026-03-01T00:00:00Z"`, b: `"2026-03-02T00:00:00Z"`},
		{name: "a number", a: `1000000001`, b: `1000000002`},
		{name: "the run's name", a: `"by run-of-day-1"`, b: `"by run-of-day-2"`, same: true},
		{name: "an execution's ARN", a: `"arn:aws:states:us-east-1:1:execution:m:x"`, b: `"arn:aws:states:us-east-1:1:execution:m:y"`, same: true},
		{name: "a queue's ARN", a: `"arn:aws:sqs:us-east-1:1:x"`, b: `"arn:aws:sqs:us-east-1:1:y"`},
		{name: "an event's id", a: `"(entered at the event id #4)"`, b: `"(entered at the event id #5)"`, same: true},
		{name: "a UUID that the machine made", a: uuidA, b: uuidB, definition: "States.UUID()", same: true},
		{name: "a UUID from elsewhere", a: uuidA, b: uuidB},
		{name: "a UUID from the input", a: `"7c9e6679-7425-40de-944b-e07fc1f90ae7"`, b: uuidB, definition: "States.UUID()"},
		{name: "a hash", a: `"` + strings.Repeat("ab", 32) + `"`, b: `"` + strings.Repeat("cd", 32) + `"`},
		{name: "a type", a: `1`, b: `"1"`},
	} {
		a, b := paying(1, "{}", c.a), paying(2, "{}", c.b)
		a.Definition, b.Definition = payload.String(c.definition), payload.String(c.definition)
		if d := Diff(a, b); d.Same() != c.same {
			t.Errorf("%s:\n%s", c.name, d)
		}
	}
	tokenA, tokenB := `"AQC`+strings.Repeat("x+/", 20)+`"`, `"AQC`+strings.Repeat("y9Z", 20)+`"`
	if d := Diff(paying(1, tokenA, tokenA), paying(2, tokenB, tokenB)); !d.Same() {
		t.Errorf("task tokens:\n%s", d)
	}
}

func TestInterleavingIsNoDifference(t *testing.T) {
	other := script(`
		1 0 ExecutionStarted ={"order":"7c9e6679-7425-40de-944b-e07fc1f90ae7"}
		2 0 ParallelStateEntered Both ={}
		3 2 ParallelStateStarted
		4 3 PassStateEntered Note ={}
		5 4 PassStateExited Note ={}
		6 3 TaskStateEntered Pay ={}
		7 6 TaskScheduled ={}
		8 7 TaskSucceeded =1
		9 8 TaskStateExited Pay =1
		10 9 ParallelStateSucceeded
		11 9 ParallelStateExited Both ={}
		12 11 ExecutionSucceeded ={}`)
	run := paying(1, "{}", "1")
	other.Events[6].Details = run.Events[5].Details
	if d := Diff(run, other); !d.Same() {
		t.Error(d)
	}
}

func TestDiffTellsWhereRunsPart(t *testing.T) {
	a := script(`
		1 0 ExecutionStarted ={}
		2 0 TaskStateEntered Price ={}
		3 2 TaskScheduled ={}
		4 3 TaskSucceeded ={"total":5}
		5 4 TaskStateExited Price ={"total":5}
		6 5 PassStateEntered Ship ={"total":5}
		7 6 PassStateExited Ship ={"total":5}
		8 7 ExecutionSucceeded ={"total":5}`)
	b := script(`
		1 0 ExecutionStarted ={}
		2 0 TaskStateEntered Price ={}
		3 2 TaskScheduled ={}
		4 3 TaskSucceeded ={"total":500,"a b":null}
		5 4 TaskStateExited Price ={"total":500}
		6 5 FailStateEntered Refuse ={"total":500}
		7 6 ExecutionFailed !TooDear`)
	want := `The runs part at Price
  result $.total  (and in 1 later place)
    - 5
    + 500
  result $['a b']
    - (none)
    + null
  next state
    - Ship
    + Refuse

After that:

the execution
  status
    - succeeded
    + failed: TooDear
`
	if got := Diff(a, b).String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestDiffLooksIntoChildren(t *testing.T) {
	parent := func(result string) *history.Run {
		run := script("1 0 ExecutionStarted\n2 0 MapStateEntered Rows\n3 2 MapStateStarted\n4 3 MapRunStarted")
		m := &history.MapRun{Event: 4, ARN: "arn:aws:states:us-east-1:1:mapRun:m/Rows:" + result}
		for i, result := range []string{"0", result} {
			m.Add(payload.Raw("{}"), 1)
			m.Attach(i, paying(1, "{}", result))
		}
		run.MapRuns = []*history.MapRun{m}
		return run
	}
	d := Diff(parent("1"), parent("2"))
	if len(d.changes) != 1 || d.changes[0].Where != "Rows child #1 › Both › Pay" {
		t.Errorf("got %+v", d.changes)
	}
}

func TestDiffKeepsTheEarliestOfManyChanges(t *testing.T) {
	list := func(from int) string {
		var items []payload.Value
		for i := range 1000 {
			items = append(items, payload.Int(from+i))
		}
		return payload.JSON(payload.NewArray(items...))
	}
	d := Diff(paying(1, list(0), "1"), paying(1, list(1), "1"))
	if len(d.changes) != maxChanges || d.omitted != 1000-maxChanges || d.changes[0].Path != "$[0]" {
		t.Errorf("%d changes from %s, and %d omitted", len(d.changes), d.changes[0].Path, d.omitted)
	}
}

func TestFields(t *testing.T) {
	got := fmt.Sprint(Fields(payload.Raw(`{"a":[1,2],"b":{"c":"x"}}`).Value(), payload.Raw(`{"it's":0,"a":[1],"b":{"c":"y"}}`).Value()))
	if want := `[$.a[1]: 2 → (none) $.b.c: "x" → "y" $['it\'s']: (none) → 0]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
