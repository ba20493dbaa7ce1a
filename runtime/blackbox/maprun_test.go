package blackbox

import (
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	. "stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
	"stepback/runtime/fault"
	"stepback/tui/wording"
)

// failedMapRun is a run in which the Task of every child that started has failed.
func failedMapRun(t *testing.T, fields string) *history.Run {
	t.Helper()
	c := configOf(t, "{QueryLanguage: JSONata, States: {M: {Type: Map, "+fields+", ItemProcessor: {Children: STANDARD, States: {T: {Type: Task}}}}}}", "")
	c.Faults, c.Stub = []fault.Fault{{State: "T"}}, true
	return ran(t, c)
}

func TestChildrenBeyondTheLimitWaitAsPendingRedrive(t *testing.T) {
	t.Parallel()
	run := reopened(t, failedMapRun(t, "Items: '{% [1..6000] %}', MaxConcurrency: 3000, ToleratedFailureCount: 5999"))
	if plan := wording.Plan(must(analysis.PlanRedrive(run, Config{}))(t)); !strings.Contains(plan, "6000 children") || !strings.Contains(plan, "3000 of the redriven children wait as PENDING_REDRIVE") {
		t.Error(plan)
	}
	x := must(Redrive(run, Config{}))(t)
	must(0, x.Step())(t)
	if got := countsOf(x.Run().MapRuns[0].Executions); !strings.HasPrefix(got, "Running:3000 Total:6000") || !strings.HasSuffix(got, "PendingRedrive:3000") {
		t.Errorf("at first: %s", got)
	}
	if got := countsOf(finished(t, x).MapRuns[0].Executions); got != "Succeeded:6000 Total:6000 ResultsWritten:6000" {
		t.Errorf("at the end: %s", got)
	}
}

func TestAnEditedDefinitionSetsTheLimitsOfARedrivenMapRun(t *testing.T) {
	t.Parallel()
	failing := Config{Faults: []fault.Fault{{State: "T"}}}
	edited := failing
	edited.Machine = must(asl.FromValue(failedMapRun(t, "Items: [0, 1, 2], MaxConcurrency: 2, ToleratedFailureCount: 2").Definition, history.Standard))(t)
	run := failedMapRun(t, "Items: [0, 1, 2], MaxConcurrency: 1")
	for _, c := range []Config{edited, failing} { // the second redrive has the edited definition from the file
		run = redriven(t, reopened(t, run), c)
		if m := run.MapRuns[0]; m.MaxConcurrency != 2 || m.ToleratedCount != 2 || m.Executions.Failed != 3 {
			t.Errorf("%d at once, %d tolerated: %s", m.MaxConcurrency, m.ToleratedCount, countsOf(m.Executions))
		}
	}
}

func TestAMapRunCanBeRedriven1000Times(t *testing.T) {
	t.Parallel()
	run := failedMapRun(t, "Items: [0]")
	run.MapRuns[0].RedriveCount = 999
	run = redriven(t, run, Config{Faults: []fault.Fault{{State: "T"}}})
	if count := run.MapRuns[0].RedriveCount; count != 1000 || run.Last().Failure.Error != errname.ToleratedFailureThreshold {
		t.Fatalf("after %d: %s", count, ending(run))
	}
	run = reopened(t, run)
	if plan := wording.Plan(must(analysis.PlanRedrive(run, Config{}))(t)); !fits("…\n  refuse      States.Runtime: …(1000).", plan) {
		t.Error(plan)
	}
	if got := ending(redriven(t, run, Config{})); !fits("FAILED States.Runtime: …maximum number of redrives (1000).", got) {
		t.Error(got)
	}
}

// asFetched gives a failed Map Run of three items the children that AWS lists, with no outputs.
func asFetched(t *testing.T, statuses ...history.Status) *history.Run {
	t.Helper()
	run := failedMapRun(t, "Items: [0, 1, 2]")
	old := run.MapRuns[0]
	record := &history.MapRun{ARN: old.ARN, State: old.State, Event: old.Event, Workflow: old.Workflow, Status: old.Status, Start: old.Start, Stop: old.Stop}
	for i, status := range statuses {
		record.AddRemote(old.ChildARN(i), history.Child{Status: status, Items: 1, Input: payload.Of(payload.Int(i))})
	}
	record.Executions.Pending, record.Executions.Total = 3-len(statuses), 3
	run.MapRuns[0] = record
	return run
}

func TestAMapRunThatLacksChildrenOrOutputsIsNotHalfRedriven(t *testing.T) {
	partial := asFetched(t, history.Failed)
	if _, err := Redrive(partial, Config{}); err == nil || !strings.Contains(err.Error(), "1 of the 3 children") {
		t.Errorf("got %v", err)
	}
	if plan := wording.Plan(must(analysis.PlanRedrive(partial, Config{}))(t)); !strings.Contains(plan, "leaves out 2 children") {
		t.Error(plan)
	}
	x := must(Redrive(asFetched(t, history.Failed, history.Succeeded, history.Failed), Config{}))(t)
	if err := drive.Finish(t.Context(), x, nil); err == nil || !strings.Contains(err.Error(), "needs the output of child 1") {
		t.Errorf("got %v", err)
	}
}

func TestAChildWithAGapInItsEventsIsNotRedriven(t *testing.T) {
	run := failedMapRun(t, "Items: [0]")
	child := run.MapRuns[0].Open(0)
	child.Last().ID = 30_000
	run.MapRuns[0].Attach(0, child)
	if err := drive.Finish(t.Context(), must(Redrive(run, Config{}))(t), nil); err == nil || !strings.Contains(err.Error(), "lacks some of its events") {
		t.Errorf("got %v", err)
	}
}
