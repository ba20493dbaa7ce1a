package drive

import (
	"context"
	"fmt"
	"slices"
	"time"

	"stepback/runtime"
	"stepback/runtime/callback"
	"stepback/runtime/clock"
	"stepback/runtime/integration"
)

// Real code calls back by the real clock, so the simulated clock must not jump ahead of it. While a
// token is with real code, a second of the run takes a second, until nothing has come for Callbacks.Patience.

// listening is the latest span in which the two clocks ran together.
type listening struct {
	began       time.Time    // by the real clock
	from, until clock.Millis // the same span by the simulated clock
	givesUp     clock.Millis // when Patience runs out
}

// Waiting is Next's error when the run has nothing to do but wait for the answers to task tokens.
type Waiting struct {
	Calls []*runtime.Call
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

// handOver gives a token to real code. What the code returns is only a receipt, and the call stays parked.
func (d *Driver) handOver(call *runtime.Call) Job {
	worker, c := d.worker, d.callbacks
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
			return func() { d.x.Answer(call, answer) }, nil // it failed before it called back
		}
		took := time.Since(began)
		if c.Untimed {
			took = 0
		}
		return func() {
			d.x.Hold(call)
			call.Receive(runtime.Pickup{Receipt: integration.Receipt(call.State.Resource, answer.Result), Log: answer.Log})
			l := &d.listening
			l.began, l.from, l.until = began, d.now(), d.now()+clock.Span(took)
			l.givesUp = max(l.givesUp, l.until+clock.Span(c.Patience))
		}, nil
	}
}

// listen gives parked calls what has come for them. If the next step would get ahead of the real clock, it returns an errand that waits.
func (d *Driver) listen() *Errand {
	mailbox, l := d.callbacks.Mailbox, &d.listening
	if mailbox == nil {
		return nil
	}
	for _, m := range mailbox.Take(d.x.IsParked) {
		d.receive(m, max(d.now(), min(l.from+clock.Span(m.Sent.Sub(l.began)), l.until)))
	}
	from, until := max(d.now(), l.until), l.givesUp
	if next, ok := d.x.Upcoming(); ok {
		until = min(until, next.Due)
	}
	if until-from <= clock.TaskTime { // the short steps of other branches are not held up
		return nil
	}
	var tokens []string
	calls := slices.DeleteFunc(d.x.Parked(), func(c *runtime.Call) bool { return !c.Real })
	for _, call := range calls {
		tokens = append(tokens, call.Token)
	}
	if len(calls) == 0 {
		return nil
	}
	return &Errand{Call: calls[0], Listens: true, Do: func(ctx context.Context) (func(), error) {
		began := time.Now()
		patient, stop := context.WithTimeout(ctx, (until - from).Duration())
		defer stop()
		mailbox.Await(patient, tokens)
		heard := min(from+clock.Span(time.Since(began)), until)
		return func() { l.began, l.from, l.until = began, from, heard }, ctx.Err()
	}}
}

// receive takes a message that came at a simulated time. One that came after its Task's timeout changes nothing.
func (d *Driver) receive(m callback.Message, at clock.Millis) {
	delay := (at - d.now()).Duration()
	if m.IsHeartbeat() {
		d.listening.givesUp = max(d.listening.givesUp, at+clock.Span(d.callbacks.Patience))
		_ = d.x.Heartbeat(m.Token, delay)
		return
	}
	_ = d.x.CompleteAfter(m.Token, runtime.Answer{Result: m.Output, Failure: m.Failure}, delay, 0)
}

// ListenAgain gives real code its Patience anew.
func (d *Driver) ListenAgain() {
	l := &d.listening
	l.givesUp = max(d.now(), l.until) + clock.Span(d.callbacks.Patience)
}
