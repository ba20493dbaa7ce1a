package server

import (
	"testing"
	"testing/synctest"
	"time"

	"stepback/cmd/internal/app"
	"stepback/runtime/debug"
)

// onFakeClock runs a test in which time passes only by pass. The server has the activity "work".
func onFakeClock(t *testing.T, spec app.Spec, options Options, test func(c client)) {
	synctest.Test(t, func(t *testing.T) {
		c := newClient(t, spec, options)
		c.fakeClock = true
		c.call("CreateActivity", object{"name": "work"})
		test(c)
	})
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestHowLongAnExecutionTakes(t *testing.T) {
	const wait = `"W":{"Type":"Wait","Seconds":10,"End":true}`
	const task = `"T":{"Type":"Task","Resource":"arn:aws:states:::lambda:invoke","Parameters":{"FunctionName":"f"},"Retry":[{"ErrorEquals":["Busy"],"IntervalSeconds":3}],"End":true}`
	for name, test := range map[string]struct {
		states, fail string
		scale        float64
		takes        time.Duration
	}{
		"a Wait":                    {states: parallel(wait), scale: 1, takes: 10 * time.Second},
		"a scaled Wait":             {states: parallel(wait), scale: 0.5, takes: 5 * time.Second},
		"a skipped Wait":            {states: parallel(wait)},
		"a Wait beside a stub":      {states: parallel(wait, task), scale: 1, takes: 10 * time.Second},
		"a stub":                    {states: parallel(task), scale: 1},
		"backoff":                   {states: parallel(task), fail: "state=T,error=Busy,times=2", scale: 1, takes: 9 * time.Second},
		"a Wait until a time":       {states: `"A":{"Type":"Wait","Timestamp":"2000-01-01T00:01:00Z","End":true}`, scale: 1, takes: time.Minute},
		"a skipped Wait until then": {states: `"A":{"Type":"Wait","Timestamp":"2000-01-01T00:01:00Z","End":true}`},
	} {
		t.Run(name, func(t *testing.T) {
			spec := app.Spec{Stub: true}
			if test.fail != "" {
				spec.Fail = []string{test.fail}
			}
			onFakeClock(t, spec, Options{TimeScale: test.scale}, func(c client) {
				e := c.start(c.create("m", test.states), "{}")
				if test.takes > 0 {
					pass(test.takes - time.Millisecond)
					c.expect(e, "RUNNING")
					pass(10 * time.Millisecond)
				}
				c.expect(e, "SUCCEEDED")
			})
		})
	}
}

func TestSkippedWaitsLeaveAWorkerItsTime(t *testing.T) {
	for _, seconds := range []string{"59", "3600"} {
		onFakeClock(t, app.Spec{}, Options{}, func(c client) {
			m := c.create("m", parallel(activityState("T", `"TimeoutSeconds":60,`), `"H":{"Type":"Pass","Next":"W"},"W":{"Type":"Wait","Seconds":`+seconds+`,"End":true}`))
			e := c.start(m, "{}")
			token := c.take()
			pass(59 * time.Second)
			c.call("SendTaskSuccess", object{"taskToken": token, "output": "1"})
			c.expect(e, "SUCCEEDED")

			late := c.start(m, "{}")
			token = c.take()
			pass(61 * time.Second)
			c.expect(late, "FAILED")
			c.refused("TaskTimedOut", "SendTaskSuccess", object{"taskToken": token, "output": "1"})
		})
	}
}

func TestANestedExecutionsWaitsCountAtEveryScale(t *testing.T) {
	for _, scale := range []float64{0, 0.1, 1} {
		onFakeClock(t, app.Spec{}, Options{TimeScale: scale}, func(c client) {
			child := c.create("child", `"A":{"Type":"Wait","Seconds":100,"End":true}`)
			start := func(timeout string) string {
				return c.start(c.create("within"+timeout, `"A":{"Type":"Task","Resource":"arn:aws:states:::states:startExecution.sync:2",`+
					`"Parameters":{"StateMachineArn":"`+child+`"},"TimeoutSeconds":`+timeout+`,"End":true}`), "{}")
			}
			patient, hasty := start("101"), start("99")
			pass(time.Duration(scale*float64(100*time.Second)) + 10*time.Millisecond)
			c.contains(text(c.expect(hasty, "FAILED"), "error"), "States.Timeout")
			c.expect(patient, "SUCCEEDED")
			run := c.find(patient).Snapshot()
			if took := run.Last().Time.Sub(run.Events[0].Time); took.Truncate(time.Second) != 100*time.Second {
				c.Errorf("at scale %v its history lasts %s", scale, took)
			}
		})
	}
}

func TestAWorkerOutlivesItsActivity(t *testing.T) {
	onFakeClock(t, app.Spec{}, Options{}, func(c client) {
		token := ""
		go func() {
			for token == "" {
				token = c.take()
			}
		}()
		pass(time.Second)
		c.server.mu.Lock() // the worker must not find it missing in between
		_, _ = c.server.catalog.deleteActivity(activityRequest{ARN: new(prefix + "activity:work")})
		_, _ = c.server.catalog.createActivity(activityRequest{Name: new("work")})
		c.server.mu.Unlock()
		e := c.start(c.create("m", activityState("A", "")), "{}")
		pass(time.Second)
		c.contains(c.history(e), "ActivityStarted")
	})
}

func TestHeartbeatsKeepATaskAlive(t *testing.T) {
	onFakeClock(t, app.Spec{}, Options{}, func(c client) {
		e := c.start(c.create("m", activityState("A", `"HeartbeatSeconds":2,`)), "{}")
		pass(time.Hour) // no limit runs until a worker has the task
		token := c.take()
		for range 5 {
			pass(1500 * time.Millisecond)
			c.call("SendTaskHeartbeat", object{"taskToken": token})
		}
		c.expect(e, "RUNNING")
		pass(2100 * time.Millisecond)
		if got := text(c.expect(e, "FAILED"), "error"); got != "States.Timeout" {
			c.Error(got)
		}
		if token := c.take(); token != "" {
			c.Errorf("an empty queue gave %q", token)
		}
	})
}

func TestAHeldExecutionsClockStandsStill(t *testing.T) {
	traps := &debug.Traps{}
	if err := traps.Break("A if $.hold"); err != nil {
		t.Fatal(err)
	}
	options := Options{TimeScale: 1, Traps: traps}
	onFakeClock(t, app.Spec{}, options, func(c client) {
		m := c.create("m", `"A":{"Type":"Wait","Seconds":10,"End":true}`)
		first, second := c.start(m, `{"hold":true}`), c.start(m, `{"hold":false}`)
		held := c.find(first)
		copied := held.Snapshot()
		pass(time.Hour)
		c.expect(first, "RUNNING")
		c.expect(second, "SUCCEEDED")
		held.Target.Release()
		pass(9 * time.Second)
		c.expect(first, "RUNNING")
		pass(2 * time.Second)
		run := held.Snapshot()
		if took := run.Last().Time.Sub(run.Events[0].Time); took != 10*time.Second || len(copied.Events) != 2 {
			c.Errorf("it took %s, and the copy has %d events", took, len(copied.Events))
		}
	})
}
