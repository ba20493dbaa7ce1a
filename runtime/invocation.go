package runtime

import "stepback/history/payload"

// InvocationType is how a Task invokes a Lambda function.
type InvocationType string

// The ways to invoke. Only RequestResponse waits for the function.
const (
	InvokeRequestResponse InvocationType = "RequestResponse"
	InvokeEvent           InvocationType = "Event"  // Lambda queues the event
	InvokeDryRun          InvocationType = "DryRun" // Lambda checks the request, and runs nothing
)

// InvocationType is RequestResponse for every call whose result comes from its worker. A callback is one,
// however its function is invoked.
func (c *Call) InvocationType() InvocationType {
	resource := c.State.Resource
	if invokesLambda(resource) || resource.Service == "aws-sdk:lambda" && resource.Action == "invoke" {
		if kind := InvocationType(payload.StringOf(payload.Field(c.Input, "InvocationType"))); kind == InvokeEvent || kind == InvokeDryRun {
			return kind
		}
	}
	return InvokeRequestResponse
}

// Accepted is Lambda's own answer to an invocation that does not wait for the function, or else nil.
func (c *Call) Accepted() payload.Value {
	status := 202
	switch c.InvocationType() {
	case InvokeRequestResponse:
		return nil
	case InvokeDryRun:
		status = 204
	}
	return payload.ObjectOf("Payload", payload.Null{}).With("StatusCode", payload.Int(status))
}

// received is what the Task gets of an answer: nothing of the function's, if Lambda does not wait for that.
// A result that has Lambda's status already, as one copied from AWS does, stays whole.
func (c *Call) received(answer Answer) Answer {
	accepted := c.Accepted()
	if accepted != nil && answer.Failure == nil && !payload.Equal(payload.Field(answer.Result, "StatusCode"), payload.Field(accepted, "StatusCode")) {
		answer.Result = accepted
	}
	return answer
}
