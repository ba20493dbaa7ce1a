package blackbox

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	. "stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/tracing"
	"stepback/tui/wording"
)

const sharedData = "../../../shared/"

func sharedFile(t *testing.T, name string) string {
	t.Helper()
	if _, err := os.Stat(sharedData); err != nil {
		t.Skip("AWS's recordings are not in ../shared beside the project")
	}
	return string(must(os.ReadFile(sharedData + name))(t))
}

func TestARedriveWritesTheEventsThatAWSWrote(t *testing.T) {
	recorded := must(history.Read(sharedFile(t, "real/histories/redriven-task.json")))(t)[0]
	failed := *recorded
	failed.Events = recorded.Events[:13]
	// The history has no definition. This one has its first states, and reads a variable that they set.
	c := configOf(t, `{QueryLanguage: JSONata, States: {JOB: {Type: Pass}, STEP05R.PRC001: &call {Type: Task, Resource: "arn:aws:states:::lambda:invoke",
		Arguments: {FunctionName: f, Payload: "{% $gdg %}"}, Output: "{% $states.result.Payload %}"}, STEP05: *call}}`, "")
	run := redriven(t, &failed, Config{Machine: c.Machine, Stub: true})
	for i, want := range recorded.Events[:18] {
		if got := run.Events[i]; got.Type != want.Type || got.Previous != want.Previous || got.Number != want.Number {
			t.Errorf("event %d is %s←%d, and on AWS %s←%d", want.ID, got.Type, got.Previous, want.Type, want.Previous)
		}
	}
	if got := ending(run); got != `SUCCEEDED {"AWS.M2.CARDDEMO.TRANSACT.BKUP":0}` {
		t.Error(got)
	}
}

func TestAMapThatFailedFastOnAWSResumes(t *testing.T) {
	recorded := must(history.Read(sharedFile(t, "real/histories/map-fails-fast.json")))(t)[0]
	plan := wording.Plan(must(analysis.PlanRedrive(recorded, Config{}))(t))
	if !fits("…\n  keep        #0\n  resume      #1 at MapItem\n  resume      #2 at MapItem", plan) {
		t.Error(plan)
	}
	run := redriven(t, recorded, Config{Stub: true})
	if calls := run.Tally().Calls; run.Status() != history.Succeeded || calls["MapItem"] != 4 || calls["Validate"] != 1 {
		t.Errorf("%v\n%s", calls, listing(run))
	}
	if !fits("…\n…←25 … TaskStateEntered MapItem\n…←17 … LambdaFunctionScheduled\n…", listing(run)) {
		t.Errorf("each iteration links to where it stood:\n%s", listing(run))
	}
}

// eachRecording gives the conformance cases that have a whole history, each with its definition.
func eachRecording(t *testing.T, f func(t *testing.T, run *history.Run)) {
	sharedFile(t, "conformance/README.md")
	for _, file := range must(filepath.Glob(sharedData + "conformance/cases/*.jsonl"))(t) {
		for line := range strings.Lines(string(must(os.ReadFile(file))(t))) {
			var c struct {
				ID, Compare, Input string
				Definition, Events json.RawMessage
			}
			if must(0, json.Unmarshal([]byte(line), &c))(t); c.Compare != "history" {
				continue
			}
			t.Run(c.ID, func(t *testing.T) {
				run := must(history.Read(string(c.Events)))(t)[0]
				run.Definition, run.Events[0].Payload = payload.Raw(string(c.Definition)).Value(), payload.Raw(c.Input)
				if text, quoted := run.Definition.(payload.String); quoted {
					run.Definition = payload.Raw(string(text)).Value()
				}
				f(t, run)
			})
		}
	}
}

func TestEveryFailedRecordingCanBeRedriven(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, recorded *history.Run) {
		if recorded.Status() == history.Succeeded {
			return
		}
		plan := must(analysis.PlanRedrive(recorded, Config{}))(t)
		run := redriven(t, recorded, Config{Stub: true})
		added := run.Events[len(recorded.Events):]
		if len(plan.Steps) == 0 || added[0].Type != history.ExecutionRedriven || len(added) < 2 || added[1].Type.Entered() {
			t.Fatalf("%+v\n%s", plan, listing(run))
		}
		if plan.Futile && (run.Status() != history.Failed || run.Last().Failure.Error != recorded.Last().Failure.Error) {
			t.Errorf("the plan calls it futile:\n%+v\n%s", plan, listing(run))
		}
	})
}

func TestEveryRecordedVisitCanBeExplained(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, run *history.Run) {
		line, machine := timeline.New(run), definitionOf(t, run)
		for n := range line.Root().AllVisits() {
			why := analysis.Explain(VisitRef{Machine: machine, Timeline: line, Visit: n, Cursor: line.Len() - 1})
			broken := slices.ContainsFunc(why.Stages, func(s tracing.Stage) bool { return s.Problem != nil })
			masked := slices.ContainsFunc(why.Stages, func(s tracing.Stage) bool {
				return s.Problem != nil && strings.Contains(wording.Problem(s.Problem), `string "<any>"`)
			}) // by the recorder
			status, failure := n.StatusAt(line.Len()-1), line.Failure(n, line.Len()-1)
			ownError := status == timeline.Failed && failure != nil && strings.Contains(failure.Cause, "executing the state '"+n.Name+"'")
			if len(why.Stages) == 0 || broken && !masked && status == timeline.Succeeded || !broken && ownError {
				t.Errorf("%s (%s): %+v", n.Name, status, why)
			}
		}
	})
}

// AWS's events carry no error for the attempts that a Fail state ended.
func TestAForkCountsRetriesThatNoEventExplains(t *testing.T) {
	c := configOf(t, `States: {P: {Type: Parallel, Retry: [{ErrorEquals: [E], MaxAttempts: 2}], Branches: [{States: {F: {Type: Fail, Error: E}}}]}}`, "")
	run := ran(t, c)
	want := listing(run)
	run.Notes, run.Setup = nil, nil
	lastTry := len(run.Events) - 3 // its FailStateEntered
	if got := listing(finished(t, must(Fork(run, Position{Cursor: lastTry}, Edit{}, Config{}))(t))); got != want {
		t.Errorf("want\n%s\ngot\n%s", want, got)
	}
}

func TestAForkOfARecordingWritesTheSameEvents(t *testing.T) {
	t.Parallel()
	kinds := func(run *history.Run) (all []history.Type) {
		for _, e := range run.Events {
			all = append(all, e.Type)
		}
		slices.Sort(all)
		return all
	}
	eachRecording(t, func(t *testing.T, run *history.Run) {
		machine := definitionOf(t, run)
		if slices.ContainsFunc(machine.States, func(s *asl.State) bool { return s.Map != nil && s.Map.Reader != nil }) {
			t.Skip("a fork reads the object again, and the events do not hold it")
		}
		if strings.Contains(payload.JSON(run.Definition), `"Timestamp`) {
			t.Skip("the recorder masked the times")
		}
		for at := range min(len(run.Events), 60) {
			x, err := Fork(run, Position{Cursor: at}, Edit{}, Config{Machine: machine, Stub: true})
			if err != nil {
				t.Fatalf("at %d: %v", at+1, err)
			}
			fork := finished(t, x)
			stubbed := slices.ContainsFunc(fork.Events, func(e history.Event) bool { return e.Source == history.FromStub }) // the recorder masked its parameters
			if !stubbed && !slices.Equal(kinds(run), kinds(fork)) {
				t.Fatalf("at %d:\n%s\n%s", at+1, listing(run), listing(fork))
			}
		}
	})
}
