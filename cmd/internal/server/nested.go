package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/cmd/internal/api"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/callback"
	"stepback/runtime/integration"
	"stepback/runtime/service"
)

// maxNesting stops a machine that starts itself without end.
const maxNesting = 100

// nestedARN is that of the server's machine which a call starts, or "". It goes by the name,
// since a definition may have been written for another account or region.
func (s *Server) nestedARN(call *runtime.Call) string {
	if !integration.StartsExecution(call.State.Resource) {
		return ""
	}
	given, testCase, hasCase := strings.Cut(payload.StringOf(payload.Field(call.Input, "StateMachineArn")), "#")
	arn, isARN := history.ParseARN(given)
	if !isARN {
		arn = s.catalog.home.With("stateMachine", integration.MachineAt(given, s.loaded))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.catalog.machines[arn.Name()] == nil:
		return ""
	case hasCase:
		return s.catalog.home.With(arn.Resource...).String() + "#" + testCase
	}
	return s.catalog.home.With(arn.Resource...).String()
}

// startNested starts an execution of its own, which clients can describe, stop and redrive.
func (e *Execution) startNested(over context.Context, arn string, call *runtime.Call) {
	resource := call.State.Resource
	if e.depth >= maxNesting {
		e.settle(call, runtime.Answer{}, fmt.Errorf("stopped at stepback's own limit: %q starts an execution nested more than %d deep", call.State.Name, maxNesting))
		return
	}
	request := startRequest{MachineARN: &arn, sync: integration.StartsExpress(resource), depth: e.depth + 1}
	if name := payload.StringOf(payload.Field(call.Input, "Name")); name != "" {
		request.Name = &name
	}
	if input := integration.JSONIn(payload.Field(call.Input, "Input")); input != nil && input != (payload.Null{}) {
		request.Input = new(payload.JSON(input))
	}
	var child *Execution
	var answer runtime.Answer
	var began time.Time // by e's simulated clock
	err := context.Canceled
	e.server.inTurn(over, func() {
		if child, err = e.server.start(request); err != nil {
			return
		}
		child.View(func(x *runtime.Execution) { answer.Result = integration.Started(x.Run(), resource) })
		if integration.WaitsForNested(resource) {
			e.submit(call, runtime.Pickup{Receipt: answer.Result})
			e.View(func(x *runtime.Execution) { began = x.Now() })
		}
		_ = child.Do(nil) // only a change can fail
	})
	switch {
	case err != nil:
		e.settleRefusal(call, err)
	case !integration.WaitsForNested(resource):
		e.settle(call, answer, nil)
	case !resource.Callback:
		select {
		case <-child.ended:
			var took time.Duration // with the waits that were skipped, which count towards e's timeouts
			child.View(func(x *runtime.Execution) {
				answer.Result, answer.Failure = integration.Ended(x.Run(), resource)
				took = x.Run().Last().Time.Sub(child.Config.StartTime)
			})
			_ = e.CompleteAt(call.Token, answer, began.Add(took)) // the Task may have ended
		case <-over.Done():
			if resource.Sync && !child.machine.express {
				child.stop(&history.Failure{Cause: fmt.Sprintf("The Task state in AWS Step Functions execution [%s] which was managing this resource was aborted", e.ARN)})
			}
		}
	}
}

// settleRefusal gives a Task the API's error.
func (e *Execution) settleRefusal(call *runtime.Call, err error) {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		e.settle(call, runtime.Answer{Failure: integration.Refused(call.State.Resource, refusal.Code, refusal.Message)}, nil)
	} else {
		e.settle(call, runtime.Answer{}, err)
	}
}

// answersToken reports whether a Task answers one of the server's own task tokens, as a nested machine does its parent's.
func answersToken(call *runtime.Call) bool {
	resource := call.State.Resource
	return resource.Service == "aws-sdk:sfn" && slices.Contains([]string{"sendTaskSuccess", "sendTaskFailure", "sendTaskHeartbeat"}, resource.Action) &&
		strings.HasPrefix(payload.StringOf(payload.Field(call.Input, "TaskToken")), service.TokenPrefix)
}

func (e *Execution) sendToken(call *runtime.Call) {
	text := func(key string) string { return payload.StringOf(payload.Field(call.Input, key)) }
	message := callback.Message{Token: text("TaskToken")}
	switch call.State.Resource.Action {
	case "sendTaskSuccess":
		message.Output = cmp.Or[payload.Value](integration.JSONIn(payload.Field(call.Input, "Output")), payload.Null{})
	case "sendTaskFailure":
		message.Failure = &history.Failure{Error: text("Error"), Cause: text("Cause")}
	}
	if e.server.send(message) != nil {
		e.settleRefusal(call, api.RefusalOf(message.Token))
	} else {
		e.settle(call, runtime.Answer{Result: payload.NewObject()}, nil)
	}
}
