package live

import (
	"time"

	"stepback/runtime"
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

// left is how much longer a pause has to last.
func (p *pace) left(pause runtime.Pause, now time.Duration) time.Duration {
	const longest = float64(1 << 62)
	switch {
	case pause.Kind == runtime.ForWork:
		return 0
	case pause.Kind == runtime.ForAnswer:
		return pause.Stamp + pause.Span - now
	case pause.Kind == runtime.ForTimestamp && p.scale == 1:
		return time.Until(pause.End)
	}
	return pause.Stamp + time.Duration(min(float64(pause.Span)*p.scale, longest)) - now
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
