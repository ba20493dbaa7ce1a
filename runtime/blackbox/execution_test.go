package blackbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"stepback/history"
	"stepback/history/payload"
	. "stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/drive"
	"stepback/runtime/fault"
	"stepback/runtime/service"
	"stepback/tui/wording"
)

const aDay = 24 * time.Hour

func TestExecutionNames(t *testing.T) {
	c := configOf(t, "States: {P: {Type: Pass}}", "")
	c.Input = payload.Raw(`{"a":1}`)
	x := must(Start(c))(t)
	var names service.Names
	names.Add(x.Run())
	claim := func(input string, workflow history.Workflow, after time.Duration, want string) {
		t.Helper()
		got := "free"
		if run, err := names.Claim(c.Name, workflow, payload.Raw(input), x.Now().Add(after)); err != nil {
			got = err.Error()
		} else if run == x.Run() {
			got = "the same"
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s, %s, %s later: got %s, want %s", input, workflow, after, got, want)
		}
	}
	claim(`{"a":1}`, history.Standard, 0, "the same")
	claim(`{"a": 1}`, history.Standard, 0, "ExecutionAlreadyExists")
	claim(`{"a":1}`, history.Express, 0, "free")
	finished(t, x)
	claim(`{"a":1}`, history.Standard, 90*aDay-time.Second, "ExecutionAlreadyExists")
	claim(`{"a":1}`, history.Standard, 90*aDay, "free")

	for _, c.Name = range []string{"a b", "a/b", "a:b", strings.Repeat("n", 81)} {
		if _, err := Start(c); err == nil || !strings.HasPrefix(err.Error(), "InvalidName") {
			t.Errorf("%q: got %v", c.Name, err)
		}
	}
}

func TestAnInputHas256KiB(t *testing.T) {
	c := configOf(t, "States: {P: {Type: Pass}}", "")
	for size, fits := range map[int]bool{262_144: true, 262_145: false} {
		c.Input = payload.Raw(`"` + strings.Repeat("x", size-2) + `"`)
		if _, err := Start(c); (err == nil) != fits {
			t.Errorf("%d bytes: got %v", size, err)
		}
	}
}

func TestVariablesHave10MiBInAll(t *testing.T) {
	header := "QueryLanguage: JSONata\nStates:\n"
	for i := 1; i <= 45; i++ {
		header += fmt.Sprintf("  P%d: {Type: Pass, Assign: {v%[1]d: '{%% $states.input %%}'}}\n", i)
	}
	c := configOf(t, header, "")
	c.Input = payload.Of(payload.String(strings.Repeat("x", 250_000)))
	if got := ending(ran(t, c)); !fits("FAILED States.DataLimitExceeded: The state/task 'P42' …variables…", got) {
		t.Error(got)
	}
}

func TestJitterStaysUnderTheCap(t *testing.T) {
	c := configOf(t, "States: {T: {Type: Task, Retry: [{ErrorEquals: [States.ALL], IntervalSeconds: 100, MaxAttempts: 50, MaxDelaySeconds: 10, JitterStrategy: FULL}]}}", "")
	c.Faults = []fault.Fault{{State: "T"}}
	run, halves := ran(t, c), map[time.Duration]int{}
	for _, e := range run.Events[3:] {
		if e.Type.CallStep() == "Scheduled" {
			halves[e.Time.Sub(run.Events[e.Previous-1].Time)/(5*time.Second)]++
		}
	}
	if len(halves) != 2 || halves[0] < 10 || halves[1] < 10 {
		t.Errorf("delays by five seconds: %v", halves)
	}
}

func TestEachRedriveOfAFileDrawsAfresh(t *testing.T) {
	c := configOf(t, `States: {F: {Type: Fail, CausePath: "States.Format('{}', States.MathRandom(1, 6))"}}`, "")
	run, drawn := ran(t, c), map[string]bool{}
	for range 40 {
		run = redriven(t, reopened(t, run), Config{})
		drawn[run.Last().Failure.Cause] = true
	}
	if len(drawn) != 5 || drawn["0"] || drawn["6"] {
		t.Errorf("drew %v, want 1 to 5", drawn)
	}
}

func TestARunFromBeforeRedriveExistedGetsAWarning(t *testing.T) {
	c := configOf(t, "States: {T: {Type: Task}}", "")
	c.Faults, c.StartTime = []fault.Fault{{State: "T"}}, time.Date(2023, 11, 14, 0, 0, 0, 0, time.UTC)
	if plan := wording.Plan(must(analysis.PlanRedrive(ran(t, c), Config{}))(t)); !strings.Contains(plan, "before the launch of RedriveExecution") {
		t.Error(plan)
	}
}

// countingWorker answers each call with its number.
type countingWorker struct{ calls int }

func (*countingWorker) Takes(*Call) bool { return true }

func (w *countingWorker) Do(context.Context, *Call) (Answer, error) {
	w.calls++
	return Answer{Result: payload.Int(w.calls)}, nil
}

func TestAForkRepeatsARealCallOnlyForAnotherInput(t *testing.T) {
	c := configOf(t, "States: {A: {Type: Task}, B: {Type: Task}}", "")
	c.Worker = &countingWorker{}
	run := ran(t, c)
	for _, step := range []struct {
		edit Edit
		want string
	}{{Edit{}, "SUCCEEDED 2"}, {Edit{Input: payload.Int(7)}, "SUCCEEDED 4"}} {
		if got := ending(finished(t, must(Fork(run, Position{Cursor: 1}, step.edit, Config{Worker: c.Worker}))(t))); got != step.want {
			t.Errorf("with %v: got %s, want %s", step.edit, got, step.want)
		}
	}
}

func TestACallWaitsForItsAnswer(t *testing.T) {
	x := must(Start(configOf(t, "States: {A: {Type: Task}}", "")))(t)
	call, ok := errors.AsType[*Call](drive.Finish(t.Context(), x, nil))
	before := listing(x.Run())
	if !ok || !errors.Is(x.Step(), call) || listing(x.Run()) != before {
		t.Fatalf("got %v after:\n%s", call, listing(x.Run()))
	}
	x.Answer(call, Answer{Result: payload.Int(1)})
	if got := ending(finished(t, x)); got != "SUCCEEDED 1" {
		t.Error(got)
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{"15d": 15 * aDay, "14d1s": 14*aDay + time.Second, "36h": 36 * time.Hour, "90": 90 * time.Second, "0.5d": aDay / 2} {
		if got, err := clock.ParseDuration(text); err != nil || got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "d", "-1d", "-5s", "soon", "NaNd", "40000d"} {
		if got, err := clock.ParseDuration(text); err == nil {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func definitionOf(t failer, run *history.Run) *asl.Machine {
	t.Helper()
	return must(asl.FromValue(run.Definition, run.Workflow))(t)
}

func TestAStateWithAnEmptyNameIsNoPlaceToCrash(t *testing.T) {
	run := ran(t, Config{Machine: machineOf(t, `{"StartAt":"","States":{"":{"Type":"Pass","End":true}}}`)})
	if len(run.Notes) > 0 || run.Status() != history.Succeeded {
		t.Errorf("%s, with the notes %v", ending(run), run.Notes)
	}
}

func TestAForkTakesOverMadeUpAnswersWithoutStubbing(t *testing.T) {
	c := configOf(t, "{States: {A: {Type: Task}}}", "")
	x := must(Start(c))(t)
	must(0, x.Step())(t)
	x.FakeAll(must(payload.Parse(`{"":{"A":{"Return":7}}}`))(t).(*payload.Object))
	run := finished(t, x)
	c.From = x
	fork := finished(t, must(Fork(run, Position{}, Edit{}, c))(t))
	if got := ending(fork); got != "SUCCEEDED 7" || fork.Setup.Stub {
		t.Errorf("%s; stubbed: %v", got, fork.Setup.Stub)
	}
}
