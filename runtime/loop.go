package runtime

import (
	"context"
	"errors"
	"maps"
	"slices"

	"stepback/runtime/callback"
)

// Job is work that blocks, such as a call of real code. It touches no execution, so it may
// run on any goroutine. If it succeeds, apply hands its result over.
type Job func(ctx context.Context) (apply func(), err error)

// Errand is what has to be done outside before a run can go on.
type Errand struct {
	Call    *Call
	Listens bool // it waits for the call's callback, and calls nothing
	Do      Job
}

// Next takes one step, or returns the errand that must come first. It never blocks, and every front end's loop is made of it.
// Its errors are Step's, and *Waiting.
func (x *Execution) Next() (*Errand, error) {
	if len(x.parked) > 0 && x.stuck == nil {
		if errand := x.listen(); errand != nil {
			return errand, nil
		}
		if x.Idle() {
			return nil, x.waiting()
		}
	}
	err := x.Step()
	if call, ok := errors.AsType[*Call](err); ok && call.Real {
		return &Errand{Call: call, Do: x.invoke(call)}, nil
	}
	return nil, err
}

// invoke has the Worker make a call.
func (x *Execution) invoke(call *Call) Job {
	worker, mailbox := x.config.Worker, x.config.Callbacks.Mailbox
	var tokens []string // that the code may send, as part of a nested execution
	if mailbox != nil {
		if call.State.Resource.Callback {
			return x.handOver(call)
		}
		tokens = slices.Collect(maps.Keys(x.stepped.callersByToken()))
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
			x.Answer(call, answer)
			call.given.sent = sent
		}, err
	}
}

// Finish goes to the end with nobody to ask: it does each errand at once, and lets a Task that waits in vain time out.
// When ctx ends, it aborts the run and returns nil.
// watch, if not nil, is called after each step. An error from it leaves the run where it is.
func (x *Execution) Finish(ctx context.Context, watch func() error) error {
	const stepsPerCheck = 1024
	for steps := 1; !x.Done(); steps++ {
		errand, err := x.Next()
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
