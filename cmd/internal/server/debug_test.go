package server

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"stepback/cmd/internal/app"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
)

func (c client) find(execution string) *Execution {
	c.Helper()
	e, _, err := c.server.findExecution(&execution)
	c.must(err)
	return e
}

func (c client) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// debugging runs a test on a fake clock, against a server that has these breakpoints.
func debugging(t *testing.T, spec app.Spec, breakpoints []string, test func(client)) {
	traps := &debug.Traps{}
	for _, b := range breakpoints {
		if err := traps.Break(b); err != nil {
			t.Fatal(err)
		}
	}
	onFakeClock(t, spec, Options{TimeScale: 1, Traps: traps}, test)
}

func (c client) attach(execution string) *debug.Session {
	return debug.Attach(c.find(execution).Target)
}

// move makes a move, lets two seconds pass, and checks where the execution is held.
func (c client) move(s *debug.Session, kind debug.Move, want string) {
	c.Helper()
	c.must(s.Move(c.Context(), kind).Err)
	pass(2 * time.Second)
	s.Follow()
	c.heldAt(s, want)
}

func (c client) heldAt(s *debug.Session, want string) {
	c.Helper()
	got := ""
	if s.Halt() != nil {
		got = strings.Join(append(s.Children().Trail(), s.Selection().State), " > ")
	}
	if got != want {
		c.Fatalf("held at %q, want %q", got, want)
	}
}

const threePasses = `"A":{"Type":"Pass","Next":"B"},"B":{"Type":"Pass","Next":"C"},"C":{"Type":"Pass","End":true}`

func TestMovesAtTheEndDriveTheClientsExecution(t *testing.T) {
	debugging(t, app.Spec{}, []string{"A"}, func(c client) {
		inner := `"ItemProcessor":{"StartAt":"In","States":{"In":{"Type":"Pass","End":true}}}`
		run := c.start(c.create("m", `"A":{"Type":"Map","MaxConcurrency":1,"Next":"B",`+inner+`},"B":{"Type":"Map","Next":"W",`+strings.ReplaceAll(inner, "In", "On")+`},
			"W":{"Type":"Wait","Seconds":60,"Next":"Z"},"Z":{"Type":"Succeed"}`), "[1,2,3]")
		s := c.attach(run)
		c.heldAt(s, "A")
		c.move(s, debug.Step, "In")
		c.move(s, debug.Out, "B")
		c.move(s, debug.Over, "W")
		c.move(s, debug.Step, "") // the Wait takes its real time
		pass(time.Hour)
		s.Follow()
		c.heldAt(s, "Z")
		c.expect(run, "RUNNING")
		c.move(s, debug.Continue, "")
		c.expect(run, "SUCCEEDED")
	})
}

func TestThePastAndForksAreNotTheClients(t *testing.T) {
	debugging(t, app.Spec{}, []string{"C"}, func(c client) {
		run := c.start(c.create("m", threePasses), `"theirs"`)
		s, before := c.attach(run), c.history(run)
		c.move(s, debug.Back, "B")
		c.must(s.Editor().EditInput(payload.String("mine")))
		for s.Root().Status() == history.Running {
			c.move(s, debug.Continue, "")
		}
		if got := s.Root().Last().Payload.String(); got != `"mine"` {
			c.Errorf("the fork gave %s", got)
		}
		for _, fork := range []func() error{
			func() error { return s.Inject(fault.Fault{State: "C"}) }, s.Abort, func() error { return s.Restart("", debug.Files{}) },
		} {
			c.must(s.Switch(0))
			c.must(fork())
			if s.Move(c.Context(), debug.Continue); s.IsServed() {
				c.Error("there is no fork")
			}
		}
		if after := c.history(run); after != before || len(c.server.options.Traps.Faults()) > 0 {
			c.Errorf("the client's history or the faults changed: %s", after)
		}
		c.must(s.Switch(0))
		c.move(s, debug.Continue, "C")
		c.move(s, debug.Continue, "")
		if got := text(c.expect(run, "SUCCEEDED"), "output"); got != `"theirs"` {
			c.Errorf("the client got %s", got)
		}
	})
}

func TestFaultsAndRedrives(t *testing.T) {
	debugging(t, app.Spec{Stub: true}, []string{"A if $ = 1", "error"}, func(c client) {
		m := c.create("m", `"A":{"Type":"Task","Resource":"arn:aws:states:::lambda:invoke","Parameters":{"FunctionName":"f"},"Next":"B",
			"Retry":[{"ErrorEquals":["States.ALL"],"MaxAttempts":1}]},"B":{"Type":"Succeed"}`)
		run := c.start(m, "1")
		s := c.attach(run)
		c.must(s.Inject(fault.Fault{State: "A", Times: 2}))
		c.move(s, debug.Continue, "A")
		c.expect(run, "RUNNING")
		c.move(s, debug.Continue, "A") // this error ends it, which clients do not see yet
		c.expect(run, "RUNNING")
		c.refused("ExecutionNotRedrivable", "RedriveExecution", object{"executionArn": run})
		if seen := c.history(run) + payload.JSON(c.call("ListExecutions", object{"stateMachineArn": m})); strings.Contains(seen, "ExecutionFailed") || strings.Contains(seen, "FAILED") {
			c.Errorf("a client saw the end: %s", seen)
		}
		c.move(s, debug.Continue, "")
		c.expect(run, "FAILED")

		c.must(s.Redrive())
		c.move(s, debug.Continue, "")
		c.expect(run, "FAILED")

		c.must(s.Switch(0))
		s.Breakpoints().Toggle("B")
		s.ShareBreakpoints()
		c.call("RedriveExecution", object{"executionArn": run})
		s.Follow()
		c.heldAt(s, "B")
		c.call("StopExecution", object{"executionArn": run})
		c.expect(run, "ABORTED")
		s.Follow()
		c.heldAt(s, "")

		c.heldAt(c.attach(c.start(m, "2")), "A") // at the error: the fault is for those to come too
	})
}

func TestABreakpointInAMapRunsChild(t *testing.T) {
	debugging(t, app.Spec{}, []string{"B #2"}, func(c client) {
		run := c.start(c.create("m", distributed(`"MaxConcurrency":1,`, `"B":{"Type":"Pass","Next":"C"},"C":{"Type":"Succeed"}`)), "[1,2,3,4]")
		s := c.attach(run)
		c.heldAt(s, "A #2 > B")
		c.move(s, debug.Step, "A #2 > C")
		c.call("StopExecution", object{"executionArn": run})
		c.expect(run, "ABORTED")
	})
}

func TestAnAnswerWaitsWhileItsExecutionIsHeld(t *testing.T) {
	debugging(t, app.Spec{}, nil, func(c client) {
		c.call("CreateActivity", object{"name": "work"})
		run := c.start(c.create("m", activityState("A", `"TimeoutSeconds":5,`)), "{}")
		token, s := c.take(), c.attach(run)
		s.HoldServed()
		pass(time.Hour)
		c.call("SendTaskSuccess", object{"taskToken": token, "output": "7"})
		c.expect(run, "RUNNING")
		c.move(s, debug.Continue, "")
		c.expect(run, "SUCCEEDED")
	})
}

func TestAForksCodeGetsNoToken(t *testing.T) {
	debugging(t, app.Spec{Exec: []string{"A=false"}}, []string{"A"}, func(c client) {
		s := c.attach(c.start(c.create("m", `"A":{"Type":"Task","Resource":"arn:aws:states:::sqs:sendMessage.waitForTaskToken",
			"Parameters":{"QueueUrl":"q","MessageBody.$":"$$.Task.Token"},"End":true}`), "{}"))
		c.must(s.Editor().EditInput(payload.NewObject()))
		if stop := s.Move(c.Context(), debug.Continue); stop.Reason != debug.Asking {
			c.Errorf("the person was not asked: %+v", stop)
		}
	})
}

func TestAnEndThatIsHeldBackComesWithAStopOrAShutdown(t *testing.T) {
	debugging(t, app.Spec{}, []string{"error"}, func(c client) {
		m := c.create("m", `"A":{"Type":"Pass","InputPath":"$.none","End":true}`)
		stopped, left := c.start(m, "{}"), c.start(m, "{}")
		c.call("StopExecution", object{"executionArn": stopped})
		c.expect(stopped, "FAILED")
		c.expect(left, "RUNNING")
		c.server.Close()
		c.expect(left, "FAILED")
	})
}

// Sessions step, hold, fork and change the breakpoints, while a worker answers the executions and their children.
func TestConcurrentSessions(t *testing.T) {
	traps := &debug.Traps{}
	c := newClient(t, app.Spec{}, Options{Traps: traps})
	c.must(traps.Break("B if $ = 2"))
	c.call("CreateActivity", object{"name": "work"})
	m := c.create("m", distributed("", activityState("B", "")))
	const sessions, items = 4, 6
	var all sync.WaitGroup
	all.Go(func() {
		for range sessions * items {
			task := c.call("GetActivityTask", object{"activityArn": prefix + "activity:work"})
			c.call("SendTaskSuccess", object{"taskToken": text(task, "taskToken"), "output": text(task, "input")})
		}
	})
	for i := range sessions {
		all.Go(func() {
			input := fmt.Sprintf("[%d,1,2,3,4,5]", i)
			run := c.start(m, input)
			s := c.attach(run)
			for round := 0; s.Root().Status() == history.Running; round++ {
				s.Move(c.Context(), []debug.Move{debug.Step, debug.Back, debug.Over, debug.Continue, debug.Continue}[round%5])
				s.Breakpoints().Toggle("A")
				s.ShareBreakpoints()
				if s.Follow(); round%7 == 0 && s.RunsFree() {
					s.HoldServed()
				}
				if round%4 == 0 && s.Editor().EditAnswer(runtime.Answer{Result: payload.Null{}}) == nil {
					s.Move(c.Context(), debug.Continue)
					c.must(s.Switch(0))
				}
				time.Sleep(time.Millisecond)
			}
			if got := text(c.expect(run, "SUCCEEDED"), "output"); got != input {
				c.Errorf("%s gave %s", input, got)
			}
		})
	}
	all.Wait()
}
