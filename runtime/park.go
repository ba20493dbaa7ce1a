package runtime

import (
	"errors"
	"maps"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/callback"
	"stepback/runtime/clock"
	"stepback/runtime/service"
)

// A parked call has started and has no answer yet, while the rest of the run goes on.
//
// What then happens to it (a pick-up, a heartbeat, its answer) is kept in its reply, with the time, and takes effect
// one millisecond later, before any step of that instant. A fork that gets the final reply at once takes the same steps.

// ErrParked is Step's error when only the answer to a parked call can move the run on.
var ErrParked = errors.New("the run waits for the answer to a task token")

// Hold marks a call that Step asked for, so that the next Step parks it.
func (x *Execution) Hold(call *Call) {
	call.given = &reply{source: call.answerer(), takes: clock.Never, parked: true}
}

// Park starts a call that Step asked for, and leaves it open under call.Token. It takes one step, and its error is Step's.
func (x *Execution) Park(call *Call) error { return x.parkFor(call, 0) }

// Offer is Park for an activity. The call stays scheduled, and its limits don't run, until a worker picks it up.
func (x *Execution) Offer(call *Call) error { return x.parkFor(call, clock.Never) }

func (x *Execution) parkFor(call *Call, queued clock.Millis) error {
	x.Hold(call)
	call.given.queued = queued
	return x.Step()
}

// Parked lists the calls that wait for Complete, oldest first. They may be in children and nested executions.
func (x *Execution) Parked() (calls []*Call) {
	for _, v := range slices.SortedFunc(maps.Values(x.parked), func(a, b *visit) int { return a.call.parkStep - b.call.parkStep }) {
		calls = append(calls, &v.call.Call)
	}
	return calls
}

// HasParked reports whether any call waits for Complete.
func (x *Execution) HasParked() bool { return len(x.parked) > 0 }

// Idle reports whether the run can only wait for its parked calls: the next step, if there is one, is a timeout.
func (x *Execution) Idle() bool {
	next := x.queue.Next()
	return len(x.parked) > 0 && (next == nil || next.Thread.expires)
}

// Pickup is what the events that start an offered call say. All of it may be left out.
type Pickup struct {
	Worker  string        // the name of an activity's worker
	Receipt payload.Value // the output of TaskSubmitted
	Log     string
}

// PickUp starts a call that was offered, as GetActivityTask does.
func (x *Execution) PickUp(token string, with Pickup) error {
	return x.update(token, x.now, func(_ *attempt, r *reply, _ clock.Millis) {
		r.worker, r.receipt, r.firstLog = with.Worker, payload.Of(with.Receipt), with.Log
	})
}

// IsParked reports whether a call waits for Complete under a token.
func (x *Execution) IsParked(token string) bool { return x.parked[token] != nil }

// CountParked is the number of calls that wait for Complete.
func (x *Execution) CountParked() int { return len(x.parked) }

// Heartbeat gives a parked call its HeartbeatSeconds anew, as SendTaskHeartbeat does. It comes after a simulated delay.
func (x *Execution) Heartbeat(token string, delay time.Duration) error {
	return x.update(token, x.now+clock.Span(delay), func(_ *attempt, r *reply, elapsed clock.Millis) { r.beat = max(r.beat, elapsed) })
}

// Complete answers a parked call, as SendTaskSuccess and SendTaskFailure do.
func (x *Execution) Complete(token string, answer Answer) error {
	return x.CompleteAfter(token, answer, 0, 0)
}

// CompleteAfter has the answer come after a simulated delay, which may be too late.
// If heartbeats is not 0, the worker sends one that often until then.
func (x *Execution) CompleteAfter(token string, answer Answer, delay, heartbeats time.Duration) error {
	return x.update(token, x.now, func(c *attempt, r *reply, elapsed clock.Millis) {
		r.Answer, r.takes = c.received(answer), max(elapsed, 0)+clock.Span(delay)+clock.TransitionTime
		r.beatsEvery, c.Completion = clock.Span(heartbeats), &answer
		delete(x.parked, token)
	})
}

// update changes a parked call's reply as of a time. It changes a copy, since forks share the old one. It picks the call up, if nobody has.
func (x *Execution) update(token string, at clock.Millis, change func(c *attempt, r *reply, elapsed clock.Millis)) error {
	v := x.parked[token]
	if v == nil {
		return callback.ErrClosed
	}
	c := v.call
	if end, _ := v.callEnd(); c.started != 0 && end <= at {
		return callback.ErrClosed // its timeout is due
	}
	next := *c.reply
	if next.queued == clock.Never {
		c.startedAt = x.now + clock.TransitionTime
		next.queued = c.startedAt - c.parkedAt
	}
	change(c, &next, at-c.startedAt)
	x.answers.Replace(v.callKey(), c.reply, &next)
	c.reply, x.replies[c.parkStep] = &next, &next
	v.awaitParked()
	return nil
}

// park is the step that Park takes. When a fork takes it again, the reply already has the pick-up and the answer that came later.
func (v *visit) park(answer *reply) {
	c, x := v.call, v.thread.process.x
	c.reply, c.parkedAt, c.parkStep = answer, x.now, x.steps
	if answer.takes == clock.Never {
		v.describeCall()
		c.Real = answer.source == history.FromWorker
		x.parked[c.Token] = v
	}
	if c.started != 0 || answer.queued == 0 {
		v.startWith(answer)
		return
	}
	c.startedAt = x.now.Add(answer.queued)
	v.awaitParked()
}

// awaitParked schedules what comes next for a parked call: its start or its end.
func (v *visit) awaitParked() {
	c := v.call
	if c.started == 0 {
		v.thread.schedule(c.startedAt, func(*thread) { v.startWith(c.reply) })
		return
	}
	c.ends = c.startedAt.Add(max(c.reply.takes, c.slow))
	v.awaitReply()
}

func (c *attempt) awaitsRealCode() bool {
	return c.reply.parked && c.reply.takes == clock.Never && c.reply.source == history.FromWorker
}

// Unanswered names the states whose real code never called back, so that they timed out.
func (x *Execution) Unanswered() []string { return x.unanswered }

// Timeout is when the first timeout of an Idle run is due. It is zero if only AWS's limit of a year would end the wait.
func (x *Execution) Timeout() time.Time {
	if next := x.queue.Next(); next != nil && next.At-next.Thread.process.began < service.StandardLifetime {
		return next.At.Time()
	}
	return time.Time{}
}

// Receive hands over what the call's real code returned when it was given the token. It comes after Hold.
func (c *Call) Receive(receipt Pickup) {
	c.given.receipt, c.given.firstLog = payload.Of(receipt.Receipt), receipt.Log
}

// Relay hands over the messages that the call's real code sent to the tokens in Callers. It comes after Answer.
func (c *Call) Relay(sent []callback.Message) { c.given.sent = sent }
