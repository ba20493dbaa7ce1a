package blackbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"stepback/history"
	"stepback/history/payload"
	. "stepback/runtime"
	"stepback/runtime/asl"
	tokens "stepback/runtime/callback"
)

const callback = `{"Type":"Task","Resource":"arn:aws:states:::sqs:sendMessage.waitForTaskToken","Parameters":{"Token.$":"$$.Task.Token"},"TimeoutSeconds":60,"HeartbeatSeconds":20,"End":true}`

// parkAll runs to some time after the start, and parks every call on the way.
func parkAll(t failer, x *Execution, after time.Duration) {
	t.Helper()
	for err := runUntil(x, testStart.Add(after)); err != nil; err = runUntil(x, testStart.Add(after)) {
		call, ok := errors.AsType[*Call](err)
		if !ok {
			t.Fatalf("%v", err)
		} else if call.State.Resource.Kind == asl.Activity {
			must(0, x.Offer(call))(t)
		} else {
			must(0, x.Park(call))(t)
		}
	}
}

func startOne(t *testing.T, task string, noLimits bool) (*Execution, string) {
	x := must(Start(Config{Machine: machineOf(t, `{"StartAt":"T","States":{"T":`+task+`}}`), StartTime: testStart, NoLimits: noLimits}))(t)
	parkAll(t, x, time.Second)
	return x, x.Parked()[0].Token
}

func TestAParkedCallEndsByItsAnswerOrItsLimits(t *testing.T) {
	const activity = `{"Type":"Task","Resource":"arn:aws:states:us-east-1:123456789012:activity:a","TimeoutSeconds":60,"End":true}`
	for _, c := range []struct{ task, script, want string }{
		{callback, "5 succeed", "SUCCEEDED 7 at 5s"},
		{callback, "5 fail", "FAILED SQS.Oops at 5s"},
		{callback, "5 succeed 6 refused", "SUCCEEDED 7 at 5s"},
		{callback, "21 refused", "FAILED States.Timeout at 20s"},
		{callback, "15 beat 30 beat 45 succeed", "SUCCEEDED 7 at 45s"},
		{callback, "15 beat 36 refused", "FAILED States.Timeout at 35s"},
		{callback, "15 beat 30 beat 45 beat 61 refused", "FAILED States.Timeout at 1m0s"},
		{callback, "5 abort 6 refused", "ABORTED at 5s"},
		{activity, "500 pick 550 succeed", "SUCCEEDED 7 at 9m10s"},
		{activity, "500 pick 500 succeed", "SUCCEEDED 7 at 8m20s"},
		{activity, "500 pick 561 refused", "FAILED States.Timeout at 9m20s"},
	} {
		x, token := startOne(t, c.task, false)
		if !x.Idle() {
			t.Errorf("%s: it is not idle while it waits", c.script)
		}
		for step := range slices.Chunk(strings.Fields(c.script), 2) {
			parkAll(t, x, must(time.ParseDuration(step[0]+"s"))(t))
			switch step[1] {
			case "succeed":
				must(0, x.Complete(token, Answer{Result: payload.Int(7)}))(t)
			case "fail":
				must(0, x.Complete(token, Answer{Failure: &history.Failure{Error: "SQS.Oops"}}))(t)
			case "beat":
				must(0, x.Heartbeat(token, 0))(t)
			case "pick":
				must(0, x.PickUp(token, Pickup{}))(t)
			case "abort":
				x.Abort()
			case "refused":
				if err := x.Complete(token, Answer{}); !errors.Is(err, tokens.ErrClosed) {
					t.Errorf("%s: got %v", c.script, err)
				}
			}
		}
		run := finished(t, x)
		last := run.Last()
		outcome := strings.TrimSpace(fmt.Sprint(run.Status(), " ", last.Payload.String(), cmp.Or(last.Failure, &history.Failure{}).Error))
		if got := fmt.Sprint(outcome, " at ", last.Time.Sub(testStart).Round(time.Second)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.script, got, c.want)
		}
	}
}

func TestACallWithNoLimitWaitsUnderItsOwnToken(t *testing.T) {
	x, token := startOne(t, strings.Replace(callback, `"TimeoutSeconds":60,"HeartbeatSeconds":20,`, "", 1), true)
	if sent := payload.StringOf(payload.Field(x.Parked()[0].Input, "Token")); sent != token {
		t.Errorf("it sent %s, and waits under %s", sent, token)
	}
	if _, due := x.Upcoming(); due || x.Done() || !errors.Is(x.Step(), ErrParked) {
		t.Error("it does not say that it waits")
	}
	must(0, x.Complete(token, Answer{}))(t)
	if status := finished(t, x).Status(); status != history.Succeeded {
		t.Error(status)
	}
}

// The calls are in a branch, in iterations, in a Map Run's children and in a nested execution.
func parkingEverywhere(t failer) Config {
	scope := func(name, state string) string { return fmt.Sprintf(`{"StartAt":%q,"States":{%[1]q:%s}}`, name, state) }
	each := func(name, config string) string {
		return scope(name, `{"Type":"Map","End":true,"ItemProcessor":{"ProcessorConfig":`+config+`,`+scope(name+" item", callback)[1:]+`}`)
	}
	branches := []string{
		scope("Retried", `{"Retry":[{"ErrorEquals":["States.ALL"]}],`+callback[1:]),
		scope("Activity", `{"Type":"Task","Resource":"arn:aws:states:us-east-1:123456789012:activity:a","TimeoutSeconds":30,"End":true}`),
		scope("Wait", `{"Type":"Wait","Seconds":3,"End":true}`),
		each("Inline", `{"Mode":"INLINE"}`),
		each("Children", `{"Mode":"DISTRIBUTED","ExecutionType":"STANDARD"}`),
		scope("Nest", `{"Type":"Task","Resource":"arn:aws:states:::states:startExecution.sync","Parameters":{"StateMachineArn":"Inner"},"End":true}`),
	}
	return Config{
		Machine:  machineOf(t, scope("All", `{"Type":"Parallel","End":true,"Branches":[`+strings.Join(branches, ",")+`]}`)),
		Machines: map[string]*asl.Machine{"Inner": machineOf(t, scope("Inner", callback))},
		Input:    payload.Raw("[1,2]"), StartTime: testStart,
	}
}

func TestOtherBranchesGoOnWhileCallsAreParked(t *testing.T) {
	x := must(Start(parkingEverywhere(t)))(t)
	parkAll(t, x, 5*time.Second)
	if calls := x.Parked(); len(calls) != 7 || !x.Idle() || x.Run().Last().Type != "WaitStateExited" {
		t.Fatalf("%d calls are parked after\n%s", len(calls), listing(x.Run()))
	}
	for _, call := range slices.Backward(x.Parked()) {
		must(0, x.Complete(call.Token, Answer{}))(t)
	}
	if run := finished(t, x); run.Status() != history.Succeeded {
		t.Error(listing(run))
	}
}

func TestAForkOfARunWithParkedCallsIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := must(Start(parkingEverywhere(t)))(t)
		for now := time.Duration(0); !x.Done(); {
			now += rapid.SampledFrom([]time.Duration{0, time.Millisecond, 999 * time.Millisecond, time.Second, 4 * time.Second}).Draw(t, "pause")
			if parkAll(t, x, now); len(x.Parked()) == 0 {
				now += time.Millisecond
				continue
			}
			switch calls, n := x.Parked(), rapid.IntRange(0, 9).Draw(t, "what"); {
			case n < 6:
				_ = x.Complete(calls[n%len(calls)].Token, Answer{Result: payload.Int(n), Log: "done"})
			case n < 9:
				_ = x.Heartbeat(calls[n%len(calls)].Token, 0)
			default:
				_ = x.Complete(calls[0].Token, Answer{Failure: &history.Failure{Error: "SQS.Oops"}})
			}
		}
		at := Position{Cursor: rapid.IntRange(0, len(x.Run().Events)-1).Draw(t, "cursor")}
		fork := must(Fork(x.Run(), at, Edit{}, Config{From: x}))(t)
		sameText(t, "the fork", unpacked(t, x.Run()), unpacked(t, finished(t, fork)))
	})
}
