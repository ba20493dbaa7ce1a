// Package drive takes an execution forward: it does the errands that the interpreter can't, such as calling real code and waiting for its callback.
package drive

import (
	"context"
	"errors"
	"slices"

	"stepback/runtime"
	"stepback/runtime/callback"
	"stepback/runtime/clock"
)

// Driver takes one execution forward.
type Driver struct {
	x         *runtime.Execution
	worker    runtime.Worker
	callbacks runtime.Callbacks
	listening listening
}

// New is a driver for x, which must have no other.
func New(x *runtime.Execution) *Driver {
	c := x.Config()
	return &Driver{x: x, worker: c.Worker, callbacks: c.Callbacks}
}

func (d *Driver) now() clock.Millis { return clock.At(d.x.Now()) }

// Job is work that blocks, such as a call of real code. It touches no execution, so it may
// run on any goroutine. If it succeeds, apply hands its result over.
type Job func(ctx context.Context) (apply func(), err error)

// Errand is what has to be done outside before a run can go on.
type Errand struct {
	Call    *runtime.Call
	Listens bool // it waits for the call's callback, and calls nothing
	Do      Job
}

// Next takes one step, or returns the errand that must come first. It never blocks, and every front end's loop is made of it.
// Its errors are Step's, and *Waiting.
func (d *Driver) Next() (*Errand, error) {
	if d.x.HasParked() && d.x.Stuck() == nil {
		if errand := d.listen(); errand != nil {
			return errand, nil
		}
		if d.x.Idle() {
			return nil, &Waiting{Calls: d.x.Parked(), Until: d.x.Timeout()}
		}
	}
	err := d.x.Step()
	if call, ok := errors.AsType[*runtime.Call](err); ok && call.Real {
		return &Errand{Call: call, Do: d.invoke(call)}, nil
	}
	return nil, err
}

// invoke has the Worker make a call.
func (d *Driver) invoke(call *runtime.Call) Job {
	worker, mailbox := d.worker, d.callbacks.Mailbox
	tokens := call.Callers
	if mailbox != nil && call.State.Resource.Callback {
		return d.handOver(call)
	}
	return func(ctx context.Context) (func(), error) {
		var sent []callback.Message
		for _, token := range tokens {
			mailbox.Open(token)
			defer mailbox.Close(token)
		}
		answer, err := worker.Do(ctx, call)
		if len(tokens) > 0 {
			sent = mailbox.Take(func(token string) bool { return slices.Contains(tokens, token) })
		}
		return func() {
			d.x.Answer(call, answer)
			call.Relay(sent)
		}, err
	}
}

// Finish goes to the end with nobody to ask: it does each errand at once, and lets a Task that waits in vain time out.
// When ctx ends, it aborts the run and returns nil.
// watch, if not nil, is called after each step. An error from it leaves the run where it is.
func Finish(ctx context.Context, x *runtime.Execution, watch func() error) error {
	const stepsPerCheck = 1024
	d := New(x)
	for steps := 1; !x.Done(); steps++ {
		errand, err := d.Next()
		if errand != nil {
			var apply func()
			if apply, err = errand.Do(ctx); err == nil {
				apply()
			}
		} else if waiting, ok := errors.AsType[*Waiting](err); ok && !waiting.Until.IsZero() {
			err = x.Step()
		}
		if (errand != nil || err != nil || steps%stepsPerCheck == 0) && ctx.Err() != nil {
			x.Abort()
			return nil
		}
		if err == nil && watch != nil {
			err = watch()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
