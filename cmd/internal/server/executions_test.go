package server

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stepback/cmd/internal/app"
	"stepback/history/payload"
)

const (
	lambdaTask = `"Type":"Task","Resource":"arn:aws:states:::lambda:invoke","Parameters":{"FunctionName":"f"},"End":true`
	callbackA  = `"A":{"Type":"Task","Resource":"arn:aws:states:::sqs:sendMessage.waitForTaskToken","Parameters":{"QueueUrl":"q","MessageBody.$":"$$.Task.Token"},"End":true}`
)

var tokenPattern = regexp.MustCompile(`AQCE[A-Za-z0-9+/]+`)

func (c client) contains(got, want string) {
	c.Helper()
	if !strings.Contains(got, want) {
		c.Errorf("want %s in %s", want, got)
	}
}

func TestATaskWithNoAnswerNamesTheCure(t *testing.T) {
	c := newClient(t, app.Spec{}, Options{})
	e := c.start(c.create("m", `"A":{"Catch":[{"ErrorEquals":["States.ALL"],"Next":"B"}],`+lambdaTask+`},"B":{"Type":"Succeed"}`), "{}")
	c.contains(text(c.expect(e, "FAILED"), "cause"), "--mocks FILE")
	c.call("RedriveExecution", object{"executionArn": e})
	c.contains(text(c.expect(e, "FAILED"), "redriveCount"), "1")

	e = c.start(c.create("n", activityState("A", "")), "{}")
	c.contains(text(c.expect(e, "FAILED"), "cause"), "CreateActivity")

	e = c.start(c.create("o", `"A":{"Type":"Task","Resource":"arn:aws:states:::states:startExecution","Parameters":{"StateMachineArn":"`+prefix+`stateMachine:absent"},"End":true}`), "{}")
	c.contains(text(c.expect(e, "FAILED"), "cause"), "stateMachine:absent does not exist: make it with CreateStateMachine")
}

func TestATestCaseIsNamedInTheARN(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mocks.json")
	write := func(result string) {
		if err := os.WriteFile(path, []byte(`{"StateMachines":{"m":{"TestCases":{"Good":{"A":"g"},"Bad":{"A":"b"}}}},
			"MockedResponses":{"g":{"0":{"Return":`+result+`}},"b":{"0":{"Throw":{"Error":"No"}}}}}`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("1")
	c := newClient(t, app.Spec{Mocks: path}, Options{})
	m := c.create("m", `"A":{`+lambdaTask+`}`)
	write("27")
	c.contains(text(c.expect(c.start(m+"#Good", "{}"), "SUCCEEDED"), "output"), "27")
	c.contains(text(c.expect(c.start(m+"#Bad", "{}"), "FAILED"), "error"), "No")
	c.contains(text(c.expect(c.start(m, "{}"), "FAILED"), "cause"), "The cases are Good, Bad")
	c.refused("ValidationException", "StartExecution", object{"stateMachineArn": m + "#Other"})

	write("{")
	c.refused("ValidationException", "StartExecution", object{"stateMachineArn": m + "#Good"})
	c.refused("ValidationException", "CreateStateMachine", object{"name": "n", "roleArn": role, "definition": `{"StartAt":"A","States":{"A":{"Type":"Succeed"}}}`})
}

func TestMocksFromAPipeServeEveryMachine(t *testing.T) {
	from, to, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_, _ = to.WriteString(`{"StateMachines":{"m":{"TestCases":{"Good":{"A":"g"}}}},"MockedResponses":{"g":{"0":{"Return":27}}}}`)
	to.Close()
	stdin := os.Stdin
	os.Stdin = from
	defer func() { os.Stdin = stdin; from.Close() }()
	c := newClient(t, app.Spec{Mocks: "-"}, Options{})
	c.contains(text(c.expect(c.start(c.create("m", `"A":{`+lambdaTask+`}`)+"#Good", "{}"), "SUCCEEDED"), "output"), "27")
}

func TestTokensDifferUnderOneSeedAndAnswerOnce(t *testing.T) {
	var tokens []string
	for range 2 {
		c := newClient(t, app.Spec{Seed: 7}, Options{})
		e := c.start(c.create("m", callbackA), "{}")
		var token string
		for token == "" || !strings.Contains(c.history(e), "TaskSubmitted") {
			token = tokenPattern.FindString(c.history(e))
		}
		c.call("SendTaskSuccess", object{"taskToken": token, "output": `{"ok":1}`})
		c.contains(text(c.expect(e, "SUCCEEDED"), "output"), `{"ok":1}`)
		c.refused("TaskTimedOut", "SendTaskHeartbeat", object{"taskToken": token})
		if tokens = append(tokens, token); len(c.server.tokens) > 0 {
			t.Error("the token is still registered")
		}
	}
	if tokens[0] == tokens[1] {
		t.Error("a token follows from the seed")
	}
}

func TestStopAndRedrive(t *testing.T) {
	onFakeClock(t, app.Spec{}, Options{}, func(c client) {
		m := c.create("m", activityState("A", ""))
		e := c.start(m, "{}")
		old := c.take()
		c.contains(c.history(e), `"activityStartedEventDetails":{"workerName":"w1"}`)
		c.refused("ExecutionNotRedrivable", "RedriveExecution", object{"executionArn": e})
		c.call("StopExecution", object{"executionArn": e, "error": "E", "cause": "why"})
		c.contains(payload.JSON(c.expect(e, "ABORTED")), `"error":"E","cause":"why","redriveStatus":"REDRIVABLE"`)
		for range 2 { // the second is the same request again
			c.call("RedriveExecution", object{"executionArn": e, "clientToken": "once"})
		}
		c.contains(payload.JSON(c.call("ListExecutions", object{"stateMachineArn": m, "statusFilter": "RUNNING"})), `"redriveCount":1,"redriveDate"`)
		c.refused("TaskTimedOut", "SendTaskSuccess", object{"taskToken": old, "output": "1"})
		c.call("SendTaskSuccess", object{"taskToken": c.take(), "output": "2"})
		c.contains(text(c.expect(e, "SUCCEEDED"), "output"), "2")
	})
}

func (c client) mapRunOf(execution string) string {
	return text(items(c.call("ListMapRuns", object{"executionArn": execution}), "mapRuns")[0], "mapRunArn")
}

func TestAFaultOnAnItemStrikesInAMadeUpList(t *testing.T) {
	for _, spec := range []string{"B #5", "state=B,item=5"} {
		c := newClient(t, app.Spec{Fake: true, Fail: []string{spec}}, Options{})
		m := c.create("m", `"A":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:list","Next":"Each"},
			"Each":{"Type":"Map","ItemsPath":"$.items","End":true,"ItemProcessor":{"StartAt":"B","States":{"B":{`+lambdaTask+`}}}}`)
		c.expect(c.start(m, "{}"), "FAILED")
	}
}

func TestAMapRunIsRedrivenAfterAFaultIsSpent(t *testing.T) {
	c := newClient(t, app.Spec{Stub: true, Fail: []string{"state=B,item=1,times=1"}}, Options{})
	m := c.create("m", distributed(`"MaxConcurrency":1,`, `"B":{`+lambdaTask+`}`))
	e := c.start(m, "[1,2,3]")
	c.expect(e, "FAILED")
	mapRun := c.mapRunOf(e)
	child := text(items(c.call("ListExecutions", object{"mapRunArn": mapRun, "statusFilter": "FAILED"}), "executions")[0], "executionArn")
	c.contains(payload.JSON(c.expect(child, "FAILED")), "REDRIVABLE_BY_MAP_RUN")
	c.contains(payload.JSON(c.call("DescribeStateMachineForExecution", object{"executionArn": child})), `"definition":"{\"StartAt\":\"B\"`)
	c.contains(payload.JSON(c.call("DescribeStateMachine", object{"stateMachineArn": m + "/each"})), `"label":"each"`)
	c.refused("ValidationException", "RedriveExecution", object{"executionArn": child})
	c.refused("ExecutionDoesNotExist", "DescribeExecution", object{"executionArn": child + "0"})

	c.call("RedriveExecution", object{"executionArn": e})
	c.expect(e, "SUCCEEDED")
	c.contains(c.history(child), "ExecutionRedriven")
	if redriven := items(c.call("ListExecutions", object{"mapRunArn": mapRun, "redriveFilter": "REDRIVEN"}), "executions"); len(redriven) != 1 {
		t.Errorf("%d children were redriven", len(redriven))
	}
	described := c.call("DescribeMapRun", object{"mapRunArn": mapRun})
	for _, date := range []string{"startDate", "stopDate", "redriveDate"} {
		if payload.Kind(payload.Field(described, date)) != "number" {
			t.Errorf("an SDK can't read the %s of %s", date, payload.JSON(described))
		}
	}
}

func TestUpdateMapRun(t *testing.T) {
	onFakeClock(t, app.Spec{}, Options{}, func(c client) {
		e := c.start(c.create("m", distributed(`"MaxConcurrency":1,`, activityState("B", ""))), "[1,2,3,4,5]")
		mapRun := c.mapRunOf(e)
		counts := func() string { return text(c.call("DescribeMapRun", object{"mapRunArn": mapRun}), "executionCounts") }
		c.call("UpdateMapRun", object{"mapRunArn": mapRun, "maxConcurrency": 3, "toleratedFailurePercentage": 50})
		c.contains(counts(), `"pending":2,"running":3`)
		c.call("SendTaskFailure", object{"taskToken": c.take()})
		running := items(c.call("ListExecutions", object{"mapRunArn": mapRun, "statusFilter": "RUNNING"}), "executions")
		c.call("StopExecution", object{"executionArn": text(running[0], "executionArn")})
		c.contains(counts(), `"running":3,"succeeded":0,"failed":1,"timedOut":0,"aborted":1`)
		c.expect(e, "RUNNING")
		c.call("UpdateMapRun", object{"mapRunArn": mapRun, "toleratedFailureCount": 1})
		c.contains(text(c.expect(e, "FAILED"), "error"), "States.ExceedToleratedFailureThreshold")
		c.refused("ValidationException", "UpdateMapRun", object{"mapRunArn": mapRun, "maxConcurrency": 1})
	})
}

func TestARedriveKeepsWhatUpdateMapRunSet(t *testing.T) {
	onFakeClock(t, app.Spec{}, Options{}, func(c client) {
		e := c.start(c.create("m", distributed(`"MaxConcurrency":1,`, activityState("B", ""))), "[1,2,3,4,5]")
		mapRun := c.mapRunOf(e)
		c.call("UpdateMapRun", object{"mapRunArn": mapRun, "maxConcurrency": 3, "toleratedFailureCount": 1})
		for range 2 {
			c.call("StopExecution", object{"executionArn": e})
			c.call("RedriveExecution", object{"executionArn": e})
			c.call("SendTaskFailure", object{"taskToken": c.take()})
			c.expect(e, "RUNNING")
			c.contains(text(c.call("DescribeMapRun", object{"mapRunArn": mapRun}), "executionCounts"), `"running":3,"succeeded":0,"failed":1`)
		}
	})
}

func TestUpdateMapRunLeavesAThresholdThatItIsNotGiven(t *testing.T) {
	onFakeClock(t, app.Spec{}, Options{}, func(c client) {
		e := c.start(c.create("m", distributed(`"ToleratedFailureCount":0,"ToleratedFailurePercentage":50,`, activityState("B", ""))), "[1,2,3,4,5]")
		c.call("UpdateMapRun", object{"mapRunArn": c.mapRunOf(e), "maxConcurrency": 3})
		c.call("SendTaskFailure", object{"taskToken": c.take()})
		c.expect(e, "FAILED")
	})
}

func TestANestedExecutionIsOneOfItsOwn(t *testing.T) {
	onFakeClock(t, app.Spec{}, Options{}, func(c client) {
		starts := func(pattern, machine, input string) string {
			return `"A":{"Type":"Task","Resource":"arn:aws:states:::states:startExecution` + pattern + `","Parameters":{"StateMachineArn":"` + machine + `","Input":` + input + `},"End":true}`
		}
		inner := c.create("inner", activityState("A", ""))
		outer := c.create("outer", starts(".sync:2", inner, "{}"))
		e := c.start(outer, "{}")
		c.call("SendTaskSuccess", object{"taskToken": c.take(), "output": "[5]"})
		pass(0)
		c.contains(text(c.expect(e, "SUCCEEDED"), "output"), `"Output":[5]`)

		e = c.start(outer, "{}")
		pass(0)
		c.call("StopExecution", object{"executionArn": e})
		pass(0)
		c.contains(text(items(c.call("ListExecutions", object{"stateMachineArn": inner}), "executions")[0], "status"), "ABORTED")

		answers := c.create("answers", `"A":{"Type":"Task","Resource":"arn:aws:states:::aws-sdk:sfn:sendTaskSuccess","Parameters":{"TaskToken.$":"$.t","Output":"41"},"End":true}`)
		e = c.start(c.create("asks", starts(".waitForTaskToken", answers, `{"t.$":"$$.Task.Token"}`)), "{}")
		pass(0)
		c.contains(text(c.expect(e, "SUCCEEDED"), "output"), "41")

		e = c.start(c.create("self", starts(".sync", prefix+"stateMachine:self", "{}")), "{}")
		pass(0)
		c.expect(e, "FAILED")
	})
}

func TestADeletedMachineEndsItsExecutionsAtTheirNextState(t *testing.T) {
	onFakeClock(t, app.Spec{}, Options{}, func(c client) {
		m := c.create("m", `"A":{"Type":"Task","Resource":"`+prefix+`activity:work","Next":"B"},`+activityState("B", ""))
		c.start(m, "{}")
		stopped := c.start(m, "{}")
		c.call("StopExecution", object{"executionArn": stopped})
		c.call("DeleteStateMachine", object{"stateMachineArn": m})
		c.contains(text(c.describe(stopped), "redriveStatusReason"), "State machine is in DELETING status")
		c.refused("ExecutionNotRedrivable", "RedriveExecution", object{"executionArn": stopped})
		c.contains(text(c.call("DescribeStateMachine", object{"stateMachineArn": m}), "status"), "DELETING")
		c.refused("StateMachineDeleting", "StartExecution", object{"stateMachineArn": m})
		c.call("SendTaskSuccess", object{"taskToken": c.take(), "output": "1"})
		c.refused("StateMachineDoesNotExist", "DescribeStateMachine", object{"stateMachineArn": m})
	})
}

func TestAReaderStaysInItsFolder(t *testing.T) {
	top := t.TempDir()
	folder := filepath.Join(top, "s3")
	if os.MkdirAll(filepath.Join(folder, "b"), 0o700) != nil || os.WriteFile(filepath.Join(top, "outside.json"), []byte("[1]"), 0o600) != nil {
		t.Fatal("no files")
	}
	for _, spec := range []app.Spec{{}, {S3: folder}} {
		c := newClient(t, spec, Options{})
		m := c.create("m", distributed(`"ItemReader":{"Resource":"arn:aws:states:::s3:getObject","ReaderConfig":{"InputType":"JSON"},"Parameters":{"Bucket.$":"$[0]","Key.$":"$[1]"}},`, `"B":{"Type":"Succeed"}`))
		for _, place := range [][2]string{{"..", "outside.json"}, {"b", "../../outside.json"}, {top, "outside.json"}, {"b", filepath.Join(top, "outside.json")}} {
			e := c.start(m, payload.JSON(payload.NewArray(payload.String(place[0]), payload.String(place[1]))))
			c.expect(e, "FAILED")
		}
	}
}

func TestOnlyTheLatestEndedExecutionsAreKept(t *testing.T) {
	c := newClient(t, app.Spec{}, Options{})
	m, waiting := c.create("m", `"A":{"Type":"Succeed"}`), c.start(c.create("waits", callbackA), "{}")
	first := c.start(m, "{}")
	c.await(first)
	for range maxEnded {
		c.await(c.start(m, "{}"))
	}
	c.refused("ExecutionDoesNotExist", "DescribeExecution", object{"executionArn": first})
	c.expect(waiting, "RUNNING")
	if n := len(c.server.Executions()); n != maxEnded+1 {
		t.Errorf("it has %d executions", n)
	}
}
