package timeline

import (
	"cmp"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/lazy"
	"stepback/history/payload"
)

// onAWS gives the first event of a call that AWS made, and the last as of the cursor. They are nil for any other node.
func (t *Timeline) onAWS(call *Node, cursor int) (first, end *history.Event) {
	if call == nil || call.Kind != Attempt || call.Type != "Task" {
		return nil, nil
	}
	if source, started := t.Source(call, cursor); !started || source != history.FromAWS {
		return nil, nil
	}
	return t.event(call.First()), t.event(t.Find(call, cursor, func(history.Type) bool { return true }))
}

// NestedARN is the ARN of the execution that a call started on AWS, or "". The run need not hold that execution.
func (t *Timeline) NestedARN(call *Node, cursor int) string {
	first, _ := t.onAWS(call, cursor)
	if first == nil || first.Details == nil {
		return ""
	}
	action, _, _ := strings.Cut(first.Details.Resource, ".")
	if service := first.Details.ResourceType; service != "states" && service != "aws-sdk:sfn" || action != "startExecution" && action != "startSyncExecution" {
		return ""
	}
	for _, at := range call.Events[1:] {
		answer := t.event(at).Payload
		if failure := t.event(at).Failure; failure != nil {
			answer = payload.Raw(failure.Cause)
		}
		if arn := payload.StringOf(payload.Field(answer.Value(), "ExecutionArn")); at <= cursor && strings.HasPrefix(arn, "arn:") {
			return arn
		}
	}
	return ""
}

// MissingNested is NestedARN, if the run does not hold that execution.
func (t *Timeline) MissingNested(call *Node, cursor int) string {
	if arn := t.NestedARN(call, cursor); arn != "" && t.Nested(call) < 0 {
		return arn
	}
	return ""
}

// Invocation is a call of a Lambda function on AWS, with what it takes to find its logs.
type Invocation struct {
	Function, Region string
	RequestID        string    // "" if the events do not tell
	Start, End       time.Time // End is zero while it runs
}

// Invocation describes a call. It is false unless that invoked a Lambda function on AWS.
func (t *Timeline) Invocation(call *Node, cursor int) (Invocation, bool) {
	first, end := t.onAWS(call, cursor)
	if first == nil || first.Details == nil {
		return Invocation{}, false
	}
	function, d := "", first.Details
	if first.Type == "LambdaFunctionScheduled" {
		function = d.Resource
	} else if strings.TrimPrefix(d.ResourceType, "aws-sdk:") == "lambda" && strings.HasPrefix(d.Resource, "invoke") {
		function = payload.StringOf(payload.Field(first.Payload.Value(), "FunctionName"))
	}
	named := functionName().FindStringSubmatch(function)
	if named == nil {
		return Invocation{}, false
	}
	arn, _ := history.ParseARN(function)
	in := Invocation{Function: named[1], Region: cmp.Or(arn.Region, d.Region), Start: first.Time}
	if call.EndAt(cursor) >= 0 {
		in.End = end.Time
	}
	for _, at := range call.Events[1:] {
		if at <= cursor {
			in.RequestID = cmp.Or(in.RequestID, requestID(t.event(at)))
		}
	}
	return in, true
}

const uuid = `(` + uuidPattern + `)`

var (
	// A function goes by its name, a part of its ARN or the whole, with or without a version.
	functionName = lazy.Regexp(`^(?:.*:function:)?([\w.-]+)(?::[\w$.-]+)?$`)
	// The ways in which Lambda names the invocation in a cause: beside an error, after a crash, after a timeout, and in its own
	// refusal. Any other id in a cause may be that of a call which the function made.
	idInCause = lazy.Regexp(`"requestId": ?"` + uuid + `"|RequestId: ` + uuid + ` (?:Error|Process exited)|Z ` + uuid + ` Task timed out|Service: (?:AWS)?Lambda[;,][^()]*Request ID: ` + uuid)
)

func requestID(e *history.Event) string {
	if e.Failure == nil {
		if e.Type == "LambdaFunctionSucceeded" { // the output is the function's own
			return ""
		}
		return payload.StringOf(payload.Field(e.Payload.Value(), "SdkResponseMetadata", "RequestId"))
	}
	if found := idInCause().FindStringSubmatch(e.Failure.Cause); found != nil {
		return cmp.Or(found[1:]...)
	}
	return ""
}
