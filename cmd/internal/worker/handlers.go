package worker

import (
	"context"
	"encoding/base64"
	"fmt"
	"sync"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/sandbox"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

// processes outlive a Config, so that handlers stay warm from one test case or restart to the next.
var processes sandbox.Pool

// StopHandlers ends the processes of every Handlers, the endpoint for task tokens, and what commands left running to call it.
func StopHandlers() {
	stopCallbacks()
	processes.Close()
}

// Handlers answers Lambda Tasks by running a template's functions. It leaves alone those that can't be run.
type Handlers struct {
	// Functions gives what the template declares now.
	Functions func() []load.Function
	Options   sandbox.Options
	// Debugged is the ID of the function that waits for a debugger at DebugPort, if any.
	Debugged  string
	DebugPort int

	runnable sync.Map // of *load.Function. One that is not is checked again, since the user may have built it
}

// CallsLambda reports whether a Task invokes a Lambda function, in any of the three ways.
func CallsLambda(resource asl.Resource) bool {
	resource = integration.Called(resource)
	return resource.Kind == asl.Function || resource.Action == "invoke" && (resource.Service == "lambda" || resource.Service == "aws-sdk:lambda")
}

// CalledFunction is what a Task that CallsLambda names, given its parameters.
func CalledFunction(resource asl.Resource, parameters payload.Value) string {
	if resource.Kind == asl.Function {
		return resource.ARN
	}
	return payload.StringOf(payload.Field(parameters, "FunctionName"))
}

func (h *Handlers) function(call *runtime.Call) *load.Function {
	if !CallsLambda(call.State.Resource) {
		return nil
	}
	return load.FunctionCalled(h.Functions(), CalledFunction(call.State.Resource, call.Input))
}

// Takes reports whether the call is to a function of the template that can be run.
func (h *Handlers) Takes(call *runtime.Call) bool {
	f := h.function(call)
	if _, known := h.runnable.Load(f); known {
		return true
	}
	if f == nil || sandbox.Check(f) != nil {
		return false
	}
	h.runnable.Store(f, true)
	return true
}

// Do invokes the function.
func (h *Handlers) Do(ctx context.Context, call *runtime.Call) (runtime.Answer, error) {
	f, resource := h.function(call), call.State.Resource
	kind := integration.Invocation(resource, call.Input)
	switch {
	case f == nil:
		return runtime.Answer{}, call
	case kind == integration.InvokeDryRun:
		return unawaited(call, nil, "the function was not run, since the InvocationType is DryRun"), nil
	}
	sent := event(call)
	if resource.Service == "aws-sdk:lambda" {
		sent = sentPayload(call)
	}
	invocation, options := sandbox.Invocation{Event: payload.Append(nil, sent), ClientContext: clientContext(call)}, h.Options
	if f.ID == h.Debugged {
		options.Debug, options.DebugPort = true, h.DebugPort
	} else if kind == integration.InvokeRequestResponse {
		invocation.Patience = call.Timeout
	}
	outcome, err := processes.Invoke(ctx, f, options, invocation)
	if ctx.Err() != nil {
		return runtime.Answer{}, ctx.Err()
	} else if err != nil {
		return runtime.Answer{}, fmt.Errorf("the function %s can't be run for %q: %w", payload.Printable(f.ID), call.State.Name, err)
	}

	answer := runtime.Answer{Log: outcome.Log}
	if outcome.Failed {
		answer.Failure = functionError(outcome.Body)
	}
	switch {
	case kind == integration.InvokeEvent:
		return unawaited(call, answer.Failure, answer.Log), nil
	case outcome.GivenUp:
		return timedOut(call, call.Timeout, "the function", answer.Log)
	case resource.Service == "aws-sdk:lambda":
		answer.Result, answer.Failure = invokeResponse(outcome), nil
	case !outcome.Failed:
		answer, err = returned(call, "the response of the function", outcome.Body)
		answer.Log = outcome.Log
	}
	return answer, err
}

// functionError is the failure of a function that answered with an error document.
func functionError(document string) *history.Failure {
	if failure := thrown(document); failure != nil {
		return failure
	}
	return &history.Failure{Error: "Lambda.Unknown", Cause: "The cause could not be determined because Lambda did not return an error type. Returned payload: " + document}
}

// invokeResponse is what aws-sdk:lambda:invoke gives. There the payload is text, and a function's error fails nothing.
func invokeResponse(outcome sandbox.Outcome) payload.Value {
	response := payload.ObjectOf("ExecutedVersion", payload.String("$LATEST"))
	if outcome.Failed {
		response = response.With("FunctionError", payload.String("Unhandled"))
	}
	return response.With("Payload", payload.String(outcome.Body)).With("StatusCode", payload.Int(200))
}

func clientContext(call *runtime.Call) string {
	text, _ := base64.StdEncoding.DecodeString(payload.StringOf(payload.Field(call.Input, "ClientContext")))
	value, err := payload.Parse(string(text))
	if _, isObject := value.(*payload.Object); err != nil || !isObject || call.State.Resource.Kind == asl.Function {
		return ""
	}
	return payload.JSON(value)
}
