// Package live runs executions by the real clock, many at once. One that waits has no goroutine, only a timer.
package live

import (
	"errors"
	"fmt"
	goruntime "runtime"
	"sync"
	"time"

	"stepback/history"
	"stepback/runtime"
)

// Host is what an execution lives in. Its methods are called with the execution locked, so they may not call back into it.
type Host interface {
	// Dispatch parks or answers a call that x asks for. release, which may be nil, is called once the call is no longer parked.
	// An error fails the execution.
	Dispatch(x *runtime.Execution, call *runtime.Call) (release func(), err error)
	// Stepped is called after each step. It may ask to hold the execution there.
	Stepped(x *runtime.Execution) (hold bool)
	// Changed is called when the run's status has changed, and when nothing is left to do.
	Changed(x *runtime.Execution)
	// Fail ends the run for an error that keeps it from going on.
	Fail(x *runtime.Execution, err error)
}

// Execution is safe for concurrent use. It does nothing until the first Do.
type Execution struct {
	host Host

	mu       sync.Mutex
	x        *runtime.Execution
	pace     pace
	releases map[string]func() // by token
	timer    *time.Timer
	queued   bool           // a goroutine waits for a turn to go on
	reported history.Status // what the host was last told
	done     bool
	withheld bool          // it was held by the step that ended it, and the host is told of the end after Release
	weighed  time.Duration // when its memory was last measured
}

// New has waits take scale times their length.
func New(x *runtime.Execution, scale float64, host Host) *Execution {
	return &Execution{host: host, x: x, pace: newPace(x, scale), reported: history.Running}
}

// View lends the execution to a function that changes nothing and keeps nothing but a snapshot.Take.
func (e *Execution) View(look func(x *runtime.Execution)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	look(e.x)
}

// Do brings the simulated clock up to date, makes a change, which may be nil, and lets the execution go on.
// A short execution has ended when it returns.
func (e *Execution) Do(change func(x *runtime.Execution) error) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if change != nil {
		e.pace.catchUp(e.x)
		err = change(e.x)
	}
	e.advance()
	return err
}

// CompleteAt answers a parked call at a simulated time, which may lie ahead. The pause until then
// is not waited for: it has passed in the execution that gives the answer.
func (e *Execution) CompleteAt(token string, answer runtime.Answer, at time.Time) error {
	return e.Do(func(x *runtime.Execution) error {
		ahead := max(at.Sub(x.Now()), 0)
		x.Stamp(e.pace.now() - e.pace.scaled(ahead))
		return x.CompleteAfter(token, answer, ahead, 0)
	})
}

// Continue replaces an execution that has ended with the one that carries it on, as a redrive does.
func (e *Execution) Continue(next func(x *runtime.Execution) (*runtime.Execution, error)) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	x, err := next(e.x)
	if err != nil || x == e.x {
		return err
	}
	e.x, e.pace, e.done = x, newPace(x, e.pace.scale), false
	e.report()
	e.advance()
	return nil
}

// Hold stops the execution and its clock. Answers that come meanwhile take effect after Release.
func (e *Execution) Hold() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.pace.stop()
}

// Release lets a held execution go on.
func (e *Execution) Release() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.pace.resume()
	e.withheld = false
	e.advance()
}

// An execution steps for one slice of time, and then waits for a place in turns. That has one place fewer
// than there are processors, to leave one for requests.
const slice = 2 * time.Millisecond

var turns = make(chan struct{}, max(goruntime.GOMAXPROCS(0)-1, 1))

// advance steps for a slice at most, and arranges for what comes next.
func (e *Execution) advance() {
	if e.timer != nil {
		e.timer.Stop()
	}
	if !e.queued {
		switch sleep, more := e.steps(); {
		case more && sleep > 0:
			e.timer = time.AfterFunc(sleep, func() { _ = e.Do(nil) }) // only a change can fail
		case more:
			e.queued = true
			go e.takeTurn()
		}
	}
	e.report()
}

func (e *Execution) takeTurn() {
	turns <- struct{}{}
	yield := sync.OnceFunc(func() { <-turns })
	defer yield()
	defer time.AfterFunc(5*slice, yield).Stop() // one step can take seconds, and the others must not wait for it
	e.mu.Lock()
	defer e.mu.Unlock()
	e.queued = false
	e.weigh()
	e.advance()
}

// steps reports whether a step is ahead, and how long it is until then.
func (e *Execution) steps() (sleep time.Duration, more bool) {
	defer func() {
		if bug := recover(); bug != nil { // the other executions must go on
			e.host.Fail(e.x, fmt.Errorf("a fault in stepback: %v", bug))
			sleep, more = 0, false
		}
	}()
	x := e.x
	defer e.pace.mark(x)
	for now, began := e.pace.now(), e.pace.now(); !x.Done() && !e.pace.stopped; now = e.pace.now() {
		next, ahead := x.Upcoming()
		if !ahead && x.HasParked() {
			break
		}
		if sleep = e.pace.left(x, next, now); sleep > 0 || now-began > slice {
			return sleep, true
		}
		x.Stamp(now)
		err := x.Step()
		if call, ok := errors.AsType[*runtime.Call](err); ok {
			err = e.dispatch(call)
		}
		if err != nil {
			e.host.Fail(e.x, err)
		} else if e.host.Stepped(x) {
			e.pace.stop()
			e.withheld = x.Run().Status() != history.Running
		}
	}
	return 0, false
}

func (e *Execution) dispatch(call *runtime.Call) error {
	token := call.Token
	release, err := e.host.Dispatch(e.x, call)
	if release != nil {
		if e.releases == nil {
			e.releases = map[string]func(){}
		}
		e.releases[token] = release
	}
	return err
}

// report releases the calls that are over, and tells the host what has become of the run.
func (e *Execution) report() {
	x := e.x
	// It looks only when a good part is over, so that many parked calls cost no more each than a few.
	if over := len(e.releases) - x.CountParked(); over > len(e.releases)/64 {
		for token, release := range e.releases {
			if !x.IsParked(token) {
				delete(e.releases, token)
				release()
			}
		}
	}
	if status, done := x.Run().Status(), x.Done(); !e.withheld && (status != e.reported || done != e.done) {
		e.reported, e.done = status, done
		e.host.Changed(x)
	}
}
