package runtime

import (
	"context"
	"fmt"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/callback"
	"stepback/runtime/clock"
	"stepback/runtime/integration"
	"stepback/runtime/service"
)

// Real code calls back by the real clock, so the simulated clock must not jump ahead of it. While a
// token is with real code, a second of the run takes a second, until nothing has come for Callbacks.Patience.

// Callbacks says how real code answers a .waitForTaskToken Task. With no Mailbox, the Worker's answer is the callback.
type Callbacks struct {
	Mailbox  *callback.Mailbox
	Patience time.Duration
	Untimed  bool // the time inside the Worker does not count, since a person may hold it in a debugger
}

// listening is the latest span in which the two clocks ran together.
type listening struct {
	began       time.Time // by the real clock
	from, until clock.Millis
	givesUp     clock.Millis
	inVain      []string // the states that timed out with no callback
}

// Waiting is Next's error when the run has nothing to do but wait for the answers to task tokens.
type Waiting struct {
	Calls []*Call
	// Until is when the first timeout is due, which Step goes on to. It is zero if only AWS's limit of a year would end the wait.
	Until time.Time
}

func (w *Waiting) Error() string {
	others := ""
	if len(w.Calls) > 1 {
		others = fmt.Sprintf(" (and %d more)", len(w.Calls)-1)
	}
	return fmt.Sprintf("the Task %q%s%s waits for SendTaskSuccess or SendTaskFailure with its token, and neither came", w.Calls[0].State.Name, w.Calls[0].Items.Label(), others)
}

func (x *Execution) waiting() *Waiting {
	w := &Waiting{Calls: x.Parked()}
	if next := x.queue.Next(); next != nil && next.At-next.Thread.process.began < service.StandardLifetime {
		w.Until = next.At.Time()
	}
	return w
}

// Unanswered names the states whose real code never called back, so that they timed out.
func (x *Execution) Unanswered() []string { return x.listening.inVain }

// handOver gives a token to real code. What the code returns is only a receipt, and the call stays parked.
func (x *Execution) handOver(call *Call) Job {
	worker, c := x.config.Worker, x.config.Callbacks
	return func(ctx context.Context) (func(), error) {
		c.Mailbox.Open(call.Token)
		began := time.Now()
		answer, err := worker.Do(ctx, call)
		if err != nil {
			c.Mailbox.Close(call.Token)
			return nil, err
		}
		awaited := integration.Invocation(integration.Called(call.State.Resource), call.Input) == integration.InvokeRequestResponse
		if answer.Failure != nil && awaited && c.Mailbox.Close(call.Token) {
			return func() { x.Answer(call, answer) }, nil // it failed before it called back
		}
		took := time.Since(began)
		if c.Untimed {
			took = 0
		}
		return func() {
			x.Hold(call)
			call.given.receipt, call.given.firstLog = payload.Of(integration.Receipt(call.State.Resource, answer.Result)), answer.Log
			l := &x.listening
			l.began, l.from, l.until = began, x.now, x.now+clock.Span(took)
			l.givesUp = max(l.givesUp, l.until+clock.Span(c.Patience))
		}, nil
	}
}

// listen gives parked calls what has come for them. If the next step would get ahead of the real clock, it returns an errand that waits.
func (x *Execution) listen() *Errand {
	mailbox, l := x.config.Callbacks.Mailbox, &x.listening
	if mailbox == nil {
		return nil
	}
	for _, m := range mailbox.Take(func(token string) bool { return x.parked[token] != nil }) {
		x.receive(m, max(x.now, min(l.from+clock.Span(m.Sent.Sub(l.began)), l.until)))
	}
	from, until := max(x.now, l.until), l.givesUp
	if next := x.queue.Next(); next != nil {
		until = min(until, next.At)
	}
	if until-from <= clock.TaskTime { // the short steps of other branches are not held up
		return nil
	}
	var tokens []string
	calls := slices.DeleteFunc(x.Parked(), func(c *Call) bool { return !x.parked[c.Token].call.awaitsRealCode() })
	for _, call := range calls {
		tokens = append(tokens, call.Token)
	}
	if len(calls) == 0 {
		return nil
	}
	return &Errand{Call: calls[0], Listens: true, Do: func(ctx context.Context) (func(), error) {
		began := time.Now()
		patient, stop := context.WithTimeout(ctx, time.Duration(until-from)*time.Millisecond)
		defer stop()
		mailbox.Await(patient, tokens)
		heard := min(from+clock.Span(time.Since(began)), until)
		return func() { l.began, l.from, l.until = began, from, heard }, ctx.Err()
	}}
}

func (c *attempt) awaitsRealCode() bool {
	return c.reply.parked && c.reply.takes == clock.Never && c.reply.source == history.FromWorker
}

// receive takes a message that came at a simulated time. One that came after its Task's timeout changes nothing.
func (x *Execution) receive(m callback.Message, at clock.Millis) {
	if m.IsHeartbeat() {
		x.listening.givesUp = max(x.listening.givesUp, at+clock.Span(x.config.Callbacks.Patience))
		_ = x.heartbeatAt(m.Token, at)
		return
	}
	_ = x.CompleteAfter(m.Token, Answer{Result: m.Output, Failure: m.Failure}, time.Duration(at-x.now)*time.Millisecond, 0)
}

// ListenAgain gives real code its Patience anew.
func (x *Execution) ListenAgain() {
	l := &x.listening
	l.givesUp = max(x.now, l.until) + clock.Span(x.config.Callbacks.Patience)
}
