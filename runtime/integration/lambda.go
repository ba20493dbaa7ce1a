// Package integration knows the requests and responses of the services that a Task calls:
// Lambda, and Step Functions itself.
package integration

import (
	"cmp"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// InvokesLambda reports whether a resource is lambda:invoke, whose result has an envelope.
func InvokesLambda(resource asl.Resource) bool {
	return resource.Service == "lambda" && resource.Action == "invoke"
}

// Envelope wraps what a Task's code returns as its integration does.
func Envelope(state *asl.State, result payload.Value) payload.Value {
	if !InvokesLambda(state.Resource) {
		return result
	}
	return invokeResult(result)
}

// Receipt is the output of a callback Task's TaskSubmitted, given what its code returned.
func Receipt(resource asl.Resource, result payload.Value) payload.Value {
	switch {
	case InvokesLambda(Called(resource)):
		return invokeResult(cmp.Or[payload.Value](result, payload.Null{}))
	case payload.Kind(result) != "object":
		return payload.NewObject()
	}
	return result
}

// Called is the resource without .waitForTaskToken: the request that hands the token over.
func Called(resource asl.Resource) asl.Resource {
	resource.Action, resource.Callback = strings.TrimSuffix(resource.Action, ".waitForTaskToken"), false
	return resource
}

func invokeResult(result payload.Value) payload.Value {
	return payload.ObjectOf("ExecutedVersion", payload.String("$LATEST")).With("Payload", result).With("StatusCode", payload.Int(200))
}

// InvocationType is how a Task invokes a Lambda function.
type InvocationType string

// The ways to invoke. Only RequestResponse waits for the function.
const (
	InvokeRequestResponse InvocationType = "RequestResponse"
	InvokeEvent           InvocationType = "Event"  // Lambda queues the event
	InvokeDryRun          InvocationType = "DryRun" // Lambda checks the request, and runs nothing
)

// Invocation is RequestResponse for every call whose result comes from its worker. A callback is one,
// however its function is invoked.
func Invocation(resource asl.Resource, input payload.Value) InvocationType {
	if InvokesLambda(resource) || resource.Service == "aws-sdk:lambda" && resource.Action == "invoke" {
		if kind := InvocationType(payload.StringOf(payload.Field(input, "InvocationType"))); kind == InvokeEvent || kind == InvokeDryRun {
			return kind
		}
	}
	return InvokeRequestResponse
}

// Accepted is Lambda's own answer to an invocation that does not wait for the function, or else nil.
func Accepted(resource asl.Resource, input payload.Value) payload.Value {
	status := 202
	switch Invocation(resource, input) {
	case InvokeRequestResponse:
		return nil
	case InvokeDryRun:
		status = 204
	}
	return payload.ObjectOf("Payload", payload.Null{}).With("StatusCode", payload.Int(status))
}
