package cloud

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"stepback/cmd/internal/cloud/cloudtest"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
	"stepback/runtime/fault"
)

const executionARN = "arn:aws:states:eu-west-1:123456789012:execution:orders:one"

// failedRun is a Distributed Map over five items, of which the fourth fails.
func failedRun(t *testing.T, childType string) *history.Run {
	t.Helper()
	return failedRunOn(t, childType, `["<a>",1.0,2,3,4]`)
}

func failedRunOn(t *testing.T, childType, items string) *history.Run {
	t.Helper()
	machine, err := asl.Parse(asl.Source{JSON: `{"StartAt": "Each", "States": {"Each": {
		"Type": "Map", "End": true, "MaxConcurrency": 1, "ToleratedFailurePercentage": 0.1,
		"ItemProcessor": {"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "` + childType + `"}, "StartAt": "Work",
			"States": {"Work": {"Type": "Task", "Resource": "arn:aws:lambda:eu-west-1:123456789012:function:work", "End": true}}}}}}`})
	if err != nil {
		t.Fatal(err)
	}
	injected, err := fault.ParseFail("state=Work,item=3,error=Boom")
	if err != nil {
		t.Fatal(err)
	}
	return finish(t)(runtime.Start(runtime.Config{
		Machine: machine, MachineName: "orders", Name: "one", Input: payload.Raw(items),
		StartTime: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Stub: true, Faults: []fault.Fault{injected},
	}))
}

func finish(t *testing.T) func(*runtime.Execution, error) *history.Run {
	return func(x *runtime.Execution, err error) *history.Run {
		t.Helper()
		if err == nil {
			err = drive.Finish(t.Context(), x, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		return x.Run()
	}
}

func serve(t *testing.T, run *history.Run) *cloudtest.Server {
	t.Helper()
	server := cloudtest.New()
	t.Cleanup(server.Close)
	server.Setenv(t.Setenv)
	if err := server.Add(executionARN, run); err != nil {
		t.Fatal(err)
	}
	usual := firstBackoff
	firstBackoff = time.Microsecond
	t.Cleanup(func() { firstBackoff = usual })
	return server
}

func fetch(t *testing.T) *history.Run {
	t.Helper()
	run, err := Fetch(t.Context(), executionARN, nil)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func eventsOf(t *testing.T, run *history.Run) string {
	t.Helper()
	var text bytes.Buffer
	if err := (&history.Run{Events: run.Events}).Write(&text); err != nil {
		t.Fatal(err)
	}
	file, _ := payload.Parse(text.String())
	return payload.JSON(payload.Field(file, "events"))
}

func TestFetchThroughPagesAndThrottling(t *testing.T) {
	original := failedRun(t, "STANDARD")
	server := serve(t, original)
	server.SetPageSize(2)
	server.Fail("GetExecutionHistory", cloudtest.Throttled, 8)
	server.Fail("ListExecutions", cloudtest.Unavailable, 2)
	t.Setenv("AWS_REGION", "us-west-2")

	var progress []string
	run, err := Fetch(t.Context(), executionARN, func(status string) { progress = append(progress, status) })
	if err != nil {
		t.Fatal(err)
	}
	if got, want := eventsOf(t, run), eventsOf(t, original); got != want {
		t.Errorf("got events\n%s\nwant\n%s", got, want)
	}
	if run.Name != "one" || run.Machine != "orders" || run.Workflow != history.Standard || !payload.Equal(run.Definition, original.Definition) {
		t.Errorf("got %s of %s, %s, with the definition %s", run.Name, run.Machine, run.Workflow, payload.JSON(run.Definition))
	}
	if !slices.Contains(progress, "4 events") || !slices.Contains(progress, "AWS is throttling requests: waiting") {
		t.Errorf("the progress was %q", progress)
	}
	for _, request := range server.Requests("") {
		if request.Region != "eu-west-1" || request.Action == "RedriveExecution" {
			t.Errorf("unexpected request %+v", request)
		}
	}

	m, want := run.MapRuns[0], original.MapRuns[0]
	if got, want := payload.JSON(m.Describe(executionARN)), payload.JSON(want.Describe(executionARN)); got != want || m.State != "Each" {
		t.Errorf("got the Map Run of %q\n%s\nwant\n%s", m.State, got, want)
	}
	if m.Len() != 4 || m.StatusOf(3) != history.Failed || m.Open(3) != nil || len(run.Missing) > 0 {
		t.Fatalf("got %d children, missing %q", m.Len(), run.Missing)
	}
	child, err := LoadChild(t.Context(), m.ChildARN(3))
	if err != nil || eventsOf(t, child) != eventsOf(t, want.Open(3)) {
		t.Errorf("the failed child differs: %v", err)
	}
}

func TestFetchedRunRedrivesLocally(t *testing.T) {
	for _, childType := range []string{"STANDARD", "EXPRESS"} {
		t.Run(childType, func(t *testing.T) {
			serve(t, failedRun(t, childType))
			run := fetch(t)
			if err := LoadChildren(t.Context(), run, nil); err != nil {
				t.Fatal(err)
			}
			var file bytes.Buffer
			if err := run.Write(&file); err != nil {
				t.Fatal(err)
			}
			reopened, err := history.Read(file.String())
			if err != nil {
				t.Fatal(err)
			}
			redriven := finish(t)(runtime.Redrive(reopened[0], runtime.Config{Stub: true}))
			if got := redriven.Last().Payload.String(); got != `["<a>",1.0,2,3,4]` {
				t.Errorf("the redrive ended %s with %s", redriven.Status(), got)
			}
		})
	}
}

func TestChildrenAreMatchedToTheirItems(t *testing.T) {
	original := failedRunOn(t, "STANDARD", `[9007199254740992,9007199254740993,"<a>",1.0,4]`) // the first two are one float
	m := original.MapRuns[0]
	late := *m.Open(0)
	late.Events = slices.Clone(late.Events)
	for i := range late.Events {
		late.Events[i].Time = late.Events[i].Time.Add(250 * time.Millisecond)
	}
	m.Attach(0, &late)
	server := serve(t, original)

	run := fetch(t)
	if run.MapRuns[0].ChildARN(0) == m.ChildARN(0) {
		t.Fatal("the first item's child is listed first, though it started late")
	}
	if err := LoadChildren(t.Context(), run, nil); err != nil || run.MapRuns[0].ChildARN(0) != m.ChildARN(0) {
		t.Errorf("the first item's child is not first: %v", err)
	}

	server.Fail("DescribeStateMachineForExecution", cloudtest.Denied, 1)
	run = fetch(t)
	if err := LoadChildren(t.Context(), run, nil); err != nil || !strings.Contains(strings.Join(run.Missing.Texts(), ""), "can only be redriven on AWS") {
		t.Errorf("with no definition, got %v, and missing %q", err, run.Missing)
	}
}

func TestLargeMapRunKeepsItsFailures(t *testing.T) {
	run := failedRun(t, "STANDARD")
	m := run.MapRuns[0]
	for range MaxListed {
		m.Add(payload.Raw("0"), 1)
		m.SetStatus(m.Len()-1, history.Succeeded)
	}
	serve(t, run)
	fetched := fetch(t)
	got := fetched.MapRuns[0]
	if got.Len() != MaxListed || got.Executions != m.Executions {
		t.Errorf("got %d children and the counts %+v", got.Len(), got.Executions)
	}
	if first := remoteChildren([]*history.Run{fetched})[0]; got.StatusOf(first.index) != history.Failed {
		t.Error("the failed child is not the first to be loaded")
	}
}

func TestGoesOnWithoutWhatIsDenied(t *testing.T) {
	for _, action := range []string{"DescribeStateMachineForExecution", "DescribeMapRun", "ListExecutions"} {
		t.Run(action, func(t *testing.T) {
			serve(t, failedRun(t, "STANDARD")).Fail(action, cloudtest.Denied, cloudtest.Always)
			if missing := strings.Join(fetch(t).Missing.Texts(), "\n"); !strings.Contains(missing, "you need the permission states:"+action) {
				t.Errorf("missing: %s", missing)
			}
		})
	}
}

func TestChildrenThatWereNotListedAreNotTakenForUnstarted(t *testing.T) {
	serve(t, failedRun(t, "STANDARD")).Fail("ListExecutions", cloudtest.Denied, cloudtest.Always)
	run := fetch(t)
	if err := LoadChildren(t.Context(), run, nil); err != nil {
		t.Fatal(err)
	}
	if _, err := runtime.Redrive(run, runtime.Config{Stub: true}); !strings.Contains(fmt.Sprint(err), "only AWS can redrive it") {
		t.Errorf("got %v", err)
	}
}

func TestFailuresSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		failure  cloudtest.Error
		want     string
		requests int
	}{
		{cloudtest.Denied, "you need the permission states:GetExecutionHistory", 1},
		{cloudtest.ExpiredToken, "your AWS login has expired", 1},
		{cloudtest.Throttled, "AWS kept throttling", throttledAttempts},
		{cloudtest.Unavailable, "GetExecutionHistory failed", otherAttempts},
		{cloudtest.Error{Status: 400, Code: "KmsAccessDeniedException"}, "kms:Decrypt", 1},
		{cloudtest.Error{Status: 400, Code: "ExecutionDoesNotExist", Message: "\x1b[2J"}, "no such execution in account 123456789012, region eu-west-1", 1},
	} {
		t.Run(c.failure.Code, func(t *testing.T) {
			server := serve(t, failedRun(t, "STANDARD"))
			server.Fail("GetExecutionHistory", c.failure, cloudtest.Always)
			_, err := Fetch(t.Context(), executionARN, nil)
			if text := fmt.Sprint(err); !strings.Contains(text, c.want) || strings.Contains(text, "\x1b") || len(server.Requests("")) != c.requests {
				t.Errorf("after %d requests, got %q", len(server.Requests("")), text)
			}
		})
	}
}

func TestCredentials(t *testing.T) {
	serve(t, failedRun(t, "STANDARD"))
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	if _, err := Fetch(t.Context(), executionARN, nil); !strings.Contains(fmt.Sprint(err), "no AWS credentials were found") {
		t.Errorf("with none, got %v", err)
	}
	file := filepath.Join(t.TempDir(), "credentials")
	if err := os.WriteFile(file, []byte("[work]\naws_access_key_id = dummy\naws_secret_access_key = dummy\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file)
	t.Setenv("AWS_PROFILE", "work")
	fetch(t)
	t.Setenv("AWS_PROFILE", "absent")
	if _, err := Fetch(t.Context(), executionARN, nil); !strings.Contains(fmt.Sprint(err), "absent") {
		t.Errorf("with an unknown profile, got %v", err)
	}
}

func TestCancel(t *testing.T) {
	serve(t, failedRun(t, "STANDARD")).SetPageSize(1)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Fetch(ctx, executionARN, func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOtherARNs(t *testing.T) {
	const prefix = "arn:aws:states:eu-west-1:123456789012:"
	for arn, want := range map[string]string{
		prefix + "stateMachine:orders":    "list-executions --region eu-west-1 --state-machine-arn " + prefix + "stateMachine:orders ",
		prefix + "stateMachine:a';b":      `stateMachine:a'\'';b'`,
		prefix + "mapRun:orders/label:1f": "describe-map-run",
		prefix + "execution:orders":       "is not an execution's ARN",
		"arn:aws:s3:::bucket":             "is not an execution's ARN",
		"arn:":                            "is not an execution's ARN",
	} {
		if _, err := parseExecution(arn); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", arn, err)
		}
	}
}

func TestRedriveKeepsItsToken(t *testing.T) {
	run := failedRun(t, "STANDARD")
	server := serve(t, run)
	if state, err := Redrivable(t.Context(), executionARN); state.Status != "REDRIVABLE" {
		t.Errorf("got %v, %v", state, err)
	}
	server.Fail("RedriveExecution", cloudtest.Unavailable, 1)
	server.Fail("RedriveExecution", cloudtest.Throttled, 1)
	if at, err := Redrive(t.Context(), executionARN, 0); err != nil || at.IsZero() {
		t.Fatal(at, err)
	}
	requests := server.Requests("RedriveExecution")
	if len(requests) != 3 || requests[0].ClientToken == "" || len(slices.Compact(requests)) != 1 || server.Redrives() != 1 {
		t.Errorf("got %+v", server.Requests("RedriveExecution"))
	}
	if _, err := Redrive(t.Context(), run.MapRuns[0].ChildARN(0), 0); !strings.Contains(fmt.Sprint(err), "SUCCEEDED and cannot be redriven") {
		t.Errorf("for a child that succeeded, got %v", err)
	}
	server.Fail("RedriveExecution", cloudtest.Unavailable, cloudtest.Always)
	if _, err := Redrive(t.Context(), executionARN, 1); !strings.Contains(fmt.Sprint(err), "may have redriven it") {
		t.Errorf("with no answer, got %v", err)
	}
}
