package runtime

import (
	"time"

	"stepback/history"
	"stepback/runtime/clock"
)

// Stamp marks the steps that are scheduled from now on with a reading of the caller's real clock. Pause gives it back.
func (x *Execution) Stamp(reading time.Duration) { x.stamp = reading }

// Pause is the simulated time before a step, for a caller that makes some of it take real time.
type Pause struct {
	Kind  PauseKind
	Stamp time.Duration // as it was when the pause began
	Span  time.Duration
	End   time.Time
}

// PauseKind says what a pause is for.
type PauseKind uint8

// The kinds of pause.
const (
	ForWork      PauseKind = iota // a transition, or a Task whose answer is known
	ForDelay                      // a Wait, a retry's backoff, or a Task that was made slow
	ForTimestamp                  // a Wait until a time
	ForAnswer                     // the time that a parked call has left
)

// Pause is the one before the next step, if there is a next step.
func (x *Execution) Pause() (Pause, bool) {
	next := x.queue.Next()
	if next == nil {
		return Pause{}, false
	}
	const longest = 100 * 365 * clock.Day // a Duration holds no more than 292 years
	t := next.Thread
	span := min(next.At-t.since, longest)
	// A Wait counts from its state's entry, one transition before it is scheduled.
	pause := Pause{Kind: ForDelay, Stamp: t.stamp, Span: time.Duration(span+clock.TransitionTime) * time.Millisecond, End: next.At.Time()}
	switch {
	case t.expires && len(x.parked) > 0:
		pause.Kind = ForAnswer
	case span <= clock.TaskTime:
		pause.Kind = ForWork
	case t.visit != nil && t.visit.state.Timestamp != nil:
		pause.Kind = ForTimestamp
	}
	return pause, true
}

// Elapse moves the clock on towards a time, and stops short of the next step.
func (x *Execution) Elapse(to time.Time) {
	end := clock.At(to)
	if next := x.queue.Next(); next != nil {
		end = min(end, next.At-clock.TransitionTime)
	}
	x.now = max(x.now, end)
}

// Stop is Abort with the error and the cause that StopExecution was given, for the run or the child that hops lead to.
// It does nothing if that has ended.
func (x *Execution) Stop(why *history.Failure, hops ...history.Hop) {
	if x.processAt(hops) != nil {
		x.act(action{kind: interrupts, do: func(y *Execution) {
			if p := y.processAt(hops); p != nil {
				y.stuck = nil
				p.abort(why)
			}
		}})
	}
}

// processAt is the running process that hops lead to, through Map Runs only. It is nil if there is none.
func (x *Execution) processAt(hops []history.Hop) *process {
	p := x.root
	for _, hop := range hops {
		m := p.main.findMapRun(p.run.MapRuns[hop.MapRun].ARN)
		if m == nil || m.running[hop.Index] == nil {
			return nil
		}
		p = m.running[hop.Index]
	}
	if p.done {
		return nil
	}
	return p
}

// Fail ends the execution where it stands, as the service does for a reason of its own. No Catch sees the error.
// Express children that outlive it are given up.
func (x *Execution) Fail(why *history.Failure) {
	x.act(action{kind: interrupts, do: func(y *Execution) {
		y.root.end(history.Event{Type: history.ExecutionFailed, Failure: why})
		y.abort()
	}})
}
