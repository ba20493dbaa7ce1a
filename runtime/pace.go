package runtime

import (
	"time"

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
