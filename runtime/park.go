package runtime

import (
	"errors"
	"maps"
	"slices"

	"stepback/runtime/clock"
)

// A parked call has started and has no answer yet, while the rest of the run goes on.
//
// What then happens to it (a pick-up, a heartbeat, its answer) is kept in its reply, with the time, and takes effect
// one millisecond later, before any step of that instant. A fork that gets the final reply at once takes the same steps.

var (
	// ErrParked is Step's error when only the answer to a parked call can move the run on.
	ErrParked = errors.New("the run waits for the answer to a task token")
	// ErrTokenClosed refuses a token whose call has been answered, has timed out or was stopped, or that was never parked.
	ErrTokenClosed = errors.New("no Task waits under this token")
)

// Park starts a call that Step asked for, and leaves it open under call.Token. It takes one step, and its error is Step's.
func (x *Execution) Park(call *Call) error { return x.parkFor(call, 0) }

// Offer is Park for an activity. The call stays scheduled, and its limits don't run, until a worker picks it up.
func (x *Execution) Offer(call *Call) error { return x.parkFor(call, clock.Never) }

func (x *Execution) parkFor(call *Call, queued clock.Millis) error {
	call.given = &reply{source: call.answerer(), takes: clock.Never, parked: true, queued: queued}
	return x.Step()
}

// Parked lists the calls that wait for Complete, oldest first. They may be in children and nested executions.
func (x *Execution) Parked() (calls []*Call) {
	for _, v := range slices.SortedFunc(maps.Values(x.parked), func(a, b *visit) int { return a.call.parkStep - b.call.parkStep }) {
		calls = append(calls, &v.call.Call)
	}
	return calls
}

// Idle reports whether the run can only wait for its parked calls: the next step, if there is one, is a timeout.
func (x *Execution) Idle() bool {
	next := x.queue.Next()
	return len(x.parked) > 0 && (next == nil || next.Thread.expires)
}

// PickUp starts a call that was offered, as GetActivityTask does.
func (x *Execution) PickUp(token string) error {
	return x.update(token, func(*attempt, *reply, clock.Millis) {})
}

// Heartbeat gives a parked call its HeartbeatSeconds anew, as SendTaskHeartbeat does.
func (x *Execution) Heartbeat(token string) error {
	return x.update(token, func(_ *attempt, r *reply, elapsed clock.Millis) { r.beat = max(r.beat, elapsed) })
}

// Complete answers a parked call, as SendTaskSuccess and SendTaskFailure do.
func (x *Execution) Complete(token string, answer Answer) error {
	return x.update(token, func(c *attempt, r *reply, elapsed clock.Millis) {
		r.Answer, r.takes = c.received(answer), max(elapsed, 0)+clock.TransitionTime
		delete(x.parked, token)
	})
}

// update changes a copy of a parked call's reply, since forks share the old one. It picks the call up, if nobody has.
func (x *Execution) update(token string, change func(c *attempt, r *reply, elapsed clock.Millis)) error {
	v := x.parked[token]
	if v == nil {
		return ErrTokenClosed
	}
	c := v.call
	if at, _ := v.callEnd(); c.started != 0 && at <= x.now {
		return ErrTokenClosed // its timeout is due
	}
	next := *c.reply
	if next.queued == clock.Never {
		c.startedAt = x.now + clock.TransitionTime
		next.queued = c.startedAt - c.parkedAt
	}
	change(c, &next, x.now-c.startedAt)
	x.answers.Replace(v.callKey(), c.reply, &next)
	c.reply, x.replies[c.parkStep] = &next, &next
	v.awaitParked()
	return nil
}

// park is the step that Park takes, or that a fork takes again with all that has become known since.
func (v *visit) park(answer *reply) {
	c, x := v.call, v.thread.process.x
	c.reply, c.parkedAt, c.parkStep = answer, x.now, x.steps
	if answer.takes == clock.Never {
		v.describeCall()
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
