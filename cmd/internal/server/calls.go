package server

import (
	"context"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/callback"
	"stepback/runtime/integration"
	"stepback/runtime/mock"
	"stepback/runtime/service"
)

// answerer is an execution's Worker. The Spec's real code comes first. What the server itself
// can answer, such as an activity or a start of one of its machines, comes after the mocks.
type answerer struct {
	server *Server
	first  runtime.Worker // may be nil
	mocks  *mock.Case
}

// code is the real code that takes a call, or nil.
func (a *answerer) code(call *runtime.Call) runtime.Worker {
	if a.first != nil && a.first.Takes(call) {
		return a.first
	}
	if last := a.server.options.Unmocked; last != nil && !a.isMocked(call) && last.Takes(call) {
		return last
	}
	return nil
}

func (a *answerer) isMocked(call *runtime.Call) bool {
	_, mocked := a.mocks.Of(call.State.Name)
	return mocked
}

func (a *answerer) Takes(call *runtime.Call) bool {
	s := a.server
	return a.code(call) != nil || !a.isMocked(call) && (s.activityOf(call) != nil || s.nestedARN(call) != "" || answersToken(call))
}

// Do is only for a fork. The server itself dispatches calls.
func (a *answerer) Do(ctx context.Context, call *runtime.Call) (runtime.Answer, error) {
	if code := a.code(call); code != nil {
		return code.Do(ctx, call)
	}
	return runtime.Answer{}, call
}

// forkAnswerer is the Worker of a person's fork, which no client may notice. So only real code
// answers, and none gets a task token: it would send that to the server, where it is the client's.
type forkAnswerer struct{ *answerer }

func (a forkAnswerer) Takes(call *runtime.Call) bool {
	return a.code(call) != nil && !call.State.Resource.Callback && !strings.Contains(payload.JSON(call.Input), service.TokenPrefix)
}

// forFork is an execution's Config without its ties to the server. The S3 folder is left for
// the fork to inherit, since a ResultWriter then replaces no file in it.
func forFork(c runtime.Config) runtime.Config {
	c.ARN, c.Name, c.S3, c.Faults, c.Callbacks = "", "", "", nil, runtime.Callbacks{}
	if a, ok := c.Worker.(*answerer); ok {
		c.Worker = forkAnswerer{a}
	}
	return c
}

func (s *Server) activityOf(call *runtime.Call) *activity {
	if call.State.Resource.Kind != asl.Activity {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.catalog.activities[history.ResourceName(call.State.Resource.ARN)]
}

// Dispatch parks every call, so that the other branches go on while it is out.
func (h host) Dispatch(x *runtime.Execution, asked *runtime.Call) (release func(), err error) {
	e, s, call := h.Execution, h.server, new(*asked) // the interpreter goes on using its own
	resource := call.State.Resource
	var work func(over context.Context)
	var queue *activity
	if code := e.Config.Worker.(*answerer).code(call); code != nil {
		work = func(over context.Context) { e.callCode(over, code, call) }
	} else if arn := s.nestedARN(call); arn != "" {
		work = func(over context.Context) { e.startNested(over, arn, call) }
	} else if answersToken(call) {
		work = func(context.Context) { e.sendToken(call) }
	} else if queue = s.activityOf(call); queue == nil && resource.Kind == asl.Activity {
		return nil, fmt.Errorf("the activity %s does not exist: make it with CreateActivity, or mock the Task %q", resource.ARN, call.State.Name)
	} else if integration.StartsExecution(resource) && !resource.Callback {
		return nil, fmt.Errorf("the state machine %s does not exist: make it with CreateStateMachine, or mock the Task %q", payload.StringOf(payload.Field(call.Input, "StateMachineArn")), call.State.Name)
	} else if queue == nil && !resource.Callback {
		return nil, call
	}
	if work == nil && queue == nil {
		err = x.Park(asked) // a client finds the token in the history
	} else {
		err = x.Offer(asked)
	}
	withdraw := s.publish(offer{e, call.Token, call.Input}, resource.Callback || resource.Sync || queue != nil, queue)
	if work == nil {
		return withdraw, err
	}
	over, end := context.WithCancel(s.ctx)
	go work(over)
	return func() { withdraw(); end() }, err
}

// publish lets clients answer a token, if they may, and offers its task to the workers of an activity, which may be nil.
func (s *Server) publish(task offer, answerable bool, to *activity) (withdraw func()) {
	if !answerable {
		return func() {}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tokens[task.token] = task.execution
	dequeue := func() {}
	if to != nil {
		element := to.queue.PushBack(task)
		dequeue = func() { to.queue.Remove(element) }
		to.wake()
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.tokens, task.token)
		dequeue()
	}
}

// send is SendTaskSuccess, SendTaskFailure and SendTaskHeartbeat.
func (s *Server) send(m callback.Message) error {
	s.mu.Lock()
	e := s.tokens[m.Token]
	s.mu.Unlock()
	if e == nil {
		return callback.ErrClosed
	}
	return e.Do(func(x *runtime.Execution) error {
		if m.IsHeartbeat() {
			return x.Heartbeat(m.Token, 0)
		}
		return x.Complete(m.Token, runtime.Answer{Result: m.Output, Failure: m.Failure})
	})
}

// inTurn does some work once fewer than maxRealCalls are under way, unless its call is over by then.
func (s *Server) inTurn(over context.Context, work func()) {
	select {
	case s.realCalls <- struct{}{}:
		defer func() { <-s.realCalls }()
		work()
	case <-over.Done():
	}
}

// callCode lets the code run to its end even if its Task is stopped, as AWS does.
func (e *Execution) callCode(over context.Context, code runtime.Worker, call *runtime.Call) {
	resource := call.State.Resource
	e.server.inTurn(over, func() {
		// A callback Task starts when the code returns, since TaskSubmitted has what it returned.
		if !resource.Callback && e.Do(func(x *runtime.Execution) error { return x.PickUp(call.Token, runtime.Pickup{}) }) != nil {
			return
		}
		answer, err := code.Do(e.server.ctx, call)
		awaited := integration.Invocation(integration.Called(resource), call.Input) == integration.InvokeRequestResponse
		if resource.Callback && err == nil && (answer.Failure == nil || !awaited) {
			e.submit(call, runtime.Pickup{Receipt: integration.Receipt(resource, answer.Result), Log: answer.Log})
		} else {
			e.settle(call, answer, err)
		}
	})
}

// submit starts a call that then waits for its token or its job.
func (e *Execution) submit(call *runtime.Call, with runtime.Pickup) {
	_ = e.Do(func(x *runtime.Execution) error { return x.PickUp(call.Token, with) }) // it may have been answered or stopped
}

// settle answers a call, or fails the execution if the call could not be made. It does nothing if the call has ended meanwhile.
func (e *Execution) settle(call *runtime.Call, answer runtime.Answer, err error) {
	_ = e.Do(func(x *runtime.Execution) error {
		if err == nil {
			return x.Complete(call.Token, answer)
		}
		if x.IsParked(call.Token) && e.server.ctx.Err() == nil {
			host{e}.Fail(x, err)
		}
		return nil
	})
}
