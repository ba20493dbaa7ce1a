package cloud

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"stepback/cmd/internal/cloud/cloudtest"
	"stepback/history"
	"stepback/history/payload"
)

const account = "arn:aws:states:eu-west-1:123456789012:"

// brief is a run of two events, the second a minute after the first.
func brief(start time.Time, end history.Type) *history.Run {
	return &history.Run{Definition: payload.Raw(`{"StartAt":"A","States":{"A":{"Type":"Succeed"}}}`).Value(), Events: []history.Event{
		{ID: 1, Type: history.ExecutionStarted, Time: start, Payload: payload.Raw(`{}`)}, {ID: 2, Previous: 1, Type: end, Time: start.Add(time.Minute)},
	}}
}

func serveAll(t *testing.T, runs map[string]*history.Run) *cloudtest.Server {
	server := cloudtest.New()
	t.Cleanup(server.Close)
	server.Setenv(t.Setenv)
	for arn, run := range runs {
		if err := server.Add(arn, run); err != nil {
			t.Fatal(err)
		}
	}
	return server
}

func TestExpressIsFoundAtAnyAge(t *testing.T) {
	for age, searches := range map[time.Duration]int{5 * time.Minute: 1, time.Hour + 30*time.Second: 2, 3 * 24 * time.Hour: 3, 400 * 24 * time.Hour: 5} {
		arn := account + "express:fast:one:1f"
		server := serveAll(t, map[string]*history.Run{arn: brief(time.Now().Add(-age), history.ExecutionFailed), arn + "f": brief(time.Now(), history.ExecutionSucceeded)})
		run, err := Fetch(t.Context(), arn, nil)
		if err != nil || len(run.Events) != 2 || run.Status() != history.Failed || run.Workflow != history.Express || run.Definition == nil {
			t.Fatalf("%s old: got %+v, %v", age, run, err)
		}
		if got := server.Requests("FilterLogEvents"); len(got) != searches || got[0].Region != "eu-west-1" {
			t.Errorf("%s old: searched %+v, want %d searches", age, got, searches)
		}
	}
}

func TestExpressMachineIsListedFromItsLog(t *testing.T) {
	now, failed := time.Now(), account+"express:listed:a:1"
	server := serveAll(t, map[string]*history.Run{
		failed:                              brief(now.Add(-5*time.Hour), history.ExecutionFailed),
		account + "express:listed:old:2":    brief(now.Add(-48*time.Hour), history.ExecutionFailed),
		account + "express:listed:good:3":   brief(now.Add(-time.Hour), history.ExecutionSucceeded),
		account + "express:listed-also:b:4": brief(now.Add(-time.Hour), history.ExecutionFailed),
	})
	arns, err := Executions(t.Context(), account+"stateMachine:listed", history.Failed, now.Add(-24*time.Hour), 0)
	if !slices.Equal(arns, []string{failed}) {
		t.Fatalf("got %v, %v", arns, err)
	}
	if run, err := Fetch(t.Context(), failed, nil); err != nil || len(run.Events) != 2 || len(server.Requests("FilterLogEvents")) != 2 {
		t.Errorf("got %v, after %+v", err, server.Requests(""))
	}
}

func TestExpressSaysWhyItIsNotThere(t *testing.T) {
	arn := account + "express:fast:one:1f"
	server := serveAll(t, map[string]*history.Run{arn: brief(time.Now(), history.ExecutionFailed)})
	fails := func(arn, want string) {
		t.Helper()
		if _, err := Fetch(t.Context(), arn, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	fails(arn+"0", cloudtest.LogGroup+" has no record")
	server.Fail("FilterLogEvents", cloudtest.Denied, 1)
	fails(arn, "logs:FilterLogEvents")
	server.SetLogLevel("OFF")
	fails(arn, "has logging off")
}

// starting is a run whose Task starts an execution.
func starting(arn string) *history.Run {
	run, d := brief(time.Now(), history.ExecutionSucceeded), &history.Details{ResourceType: "states", Resource: "startExecution"}
	run.Events = []history.Event{run.Events[0], {Type: "TaskStateEntered", Name: "A"}, {Type: "TaskScheduled", Details: d}, {Type: "TaskStarted", Details: d},
		{Type: "TaskSucceeded", Details: d, Payload: payload.Raw(`{"ExecutionArn":"` + arn + `"}`)}, {Type: "TaskStateExited", Name: "A"}, run.Events[1]}
	for i := range run.Events {
		run.Events[i].ID, run.Events[i].Previous, run.Events[i].Time = i+1, i, run.Events[0].Time
	}
	return run
}

func TestNestedExecutions(t *testing.T) {
	parent, abroad, express := account+"execution:outer:1", "arn:aws:states:us-west-2:123456789012:execution:inner:2", account+"express:fast:3:1f"
	server := serveAll(t, map[string]*history.Run{parent: starting(abroad), abroad: starting(express), express: starting(account + "execution:gone:4")})
	run, err := Fetch(t.Context(), parent, nil)
	if err != nil {
		t.Fatal(err)
	}
	innermost := run.At(history.NestedHop(0), history.NestedHop(0))
	if innermost == nil || run.Nested[0].Event != 4 || run.Nested[0].Run.Definition == nil || server.Requests("GetExecutionHistory")[1].Region != "us-west-2" {
		t.Fatalf("got %+v", run)
	}
	if said := fmt.Sprint(innermost.Missing); !strings.Contains(said, "1 nested execution is missing: AWS has no such execution") {
		t.Errorf("got %s", said)
	}
}

func TestNestingEnds(t *testing.T) {
	arn := account + "execution:again:1"
	serveAll(t, map[string]*history.Run{arn: starting(arn)})
	run, err := Fetch(t.Context(), arn, nil)
	if all := withNested(run); err != nil || len(all) != maxNesting+1 || !strings.Contains(fmt.Sprint(all[maxNesting].Missing), "left on AWS") {
		t.Errorf("got %d runs, %v", len(all), err)
	}
}
