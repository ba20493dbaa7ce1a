package live

import (
	"time"

	"stepback/runtime"
	"stepback/runtime/clock"
)

// pace ties an execution's simulated clock to a stopwatch.
//
// Steps keep their simulated order, and each is taken once its own pause has lasted long enough by the stopwatch.
// So what is skipped in one branch shortens neither a Wait nor a worker's time in another.
type pace struct {
	scale   float64
	began   time.Time // moved on by the time that the stopwatch was stopped
	stopped bool
	reading time.Duration // while it is stopped

	// The two clocks were last seen together at these readings.
	simulated time.Time
	real      time.Duration
}

func newPace(x *runtime.Execution, scale float64) pace {
	return pace{scale: scale, began: time.Now(), simulated: x.Now()}
}

func (p *pace) now() time.Duration {
	if p.stopped {
		return p.reading
	}
	return time.Since(p.began)
}

func (p *pace) stop() { p.reading, p.stopped = p.now(), true }

func (p *pace) resume() { p.began, p.stopped = time.Now().Add(-p.now()), false }

// left is how much longer the pause before x's next step has to last.
func (p *pace) left(x *runtime.Execution, next runtime.Upcoming, now time.Duration) time.Duration {
	pause := next.Due - next.Scheduled
	span := (pause + clock.TransitionTime).Duration() // a Wait counts from its state's entry, one transition before it is scheduled
	switch {
	case next.TimesOut && x.HasParked(): // a worker has all its time, whatever the scale
		return next.Stamp + span - now
	case pause <= clock.TaskTime: // a transition, or a Task whose answer is known
		return 0
	case p.scale == 1 && next.State != nil && next.State.Timestamp != nil:
		return time.Until(next.Due.Time())
	}
	return next.Stamp + p.scaled(span) - now
}

func (p *pace) scaled(span time.Duration) time.Duration {
	return time.Duration(min(float64(span)*p.scale, 1<<62))
}

// mark notes where the simulated clock is, if steps have moved it.
func (p *pace) mark(x *runtime.Execution) {
	if now := p.now(); x.Now().After(p.simulated.Add(now - p.real)) {
		p.simulated, p.real = x.Now(), now
	}
}

// catchUp adds the real time that has passed to the simulated clock.
func (p *pace) catchUp(x *runtime.Execution) {
	now := p.now()
	x.Stamp(now)
	x.Elapse(p.simulated.Add(now - p.real))
}
