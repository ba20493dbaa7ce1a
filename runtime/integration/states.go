package integration

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/service"
)

// StartsExecution reports whether a resource starts a state machine.
func StartsExecution(resource asl.Resource) bool {
	action, _, _ := strings.Cut(resource.Action, ".")
	return (resource.Service == "states" || resource.Service == "aws-sdk:sfn") && action == "startExecution" || StartsExpress(resource)
}

// StartsExpress reports whether a resource runs a synchronous Express execution.
func StartsExpress(resource asl.Resource) bool {
	return resource.Service == "aws-sdk:sfn" && resource.Action == "startSyncExecution"
}

// AlreadyExists is the error for an execution whose name is taken.
func AlreadyExists(run *history.Run, resource asl.Resource) *history.Failure {
	return Refused(resource, "ExecutionAlreadyExists", fmt.Sprintf("Execution Already Exists: '%s'", run.ARN))
}

// Refused is how a Task sees an error of the Step Functions API.
func Refused(resource asl.Resource, code, message string) *history.Failure {
	service := "StepFunctions"
	if resource.Service != "states" {
		service = "Sfn"
	}
	return &history.Failure{Error: service + "." + strings.TrimSuffix(code, "Exception") + "Exception", Cause: message}
}

// WaitsForNested reports whether the Task lasts until the execution that it starts has ended.
func WaitsForNested(resource asl.Resource) bool {
	return resource.Sync || resource.Callback || StartsExpress(resource)
}

// Started is StartExecution's response.
func Started(run *history.Run, resource asl.Resource) payload.Value {
	return payload.ObjectOf("ExecutionArn", payload.String(run.ARN)).With("StartDate", dateOf(&run.Events[0], resource))
}

// dateOf is an event's time as the integration spells it.
func dateOf(e *history.Event, resource asl.Resource) payload.Value {
	if resource.Service == "states" {
		return payload.Int(int(clock.At(e.Time)))
	}
	return payload.String(clock.At(e.Time).ISO())
}

// sentBack is what an execution's last SendTaskSuccess or SendTaskFailure Task sent.
func sentBack(run *history.Run) (result payload.Value, failure *history.Failure, sent bool) {
	for _, e := range slices.Backward(run.Events) {
		if e.Type.CallStep() != "Scheduled" || e.Details == nil || e.Details.ResourceType != "aws-sdk:sfn" {
			continue
		}
		switch request := e.Payload.Value(); e.Details.Resource {
		case "sendTaskSuccess":
			return JSONIn(payload.Field(request, "Output")), nil, true
		case "sendTaskFailure":
			return nil, &history.Failure{Error: payload.StringOf(payload.Field(request, "Error")), Cause: payload.StringOf(payload.Field(request, "Cause"))}, true
		}
	}
	return nil, nil, false
}

// JSONIn reads a parameter that may be JSON or its text.
func JSONIn(parameter payload.Value) payload.Value {
	if text, ok := parameter.(payload.String); ok {
		return cmp.Or(payload.Raw(string(text)).Value(), parameter)
	}
	return parameter
}

// Ended is what a Task that waited for an execution returns or throws.
func Ended(run *history.Run, resource asl.Resource) (payload.Value, *history.Failure) {
	first, last := &run.Events[0], run.Last()
	succeeded := run.Status() == history.Succeeded
	if result, failure, sent := sentBack(run); sent && resource.Callback {
		return result, failure
	}
	if resource.Callback && succeeded {
		return last.Payload.Value(), nil // its own code sent the token, for all that we can tell
	}
	member := func(text payload.Text) payload.Value {
		if strings.HasSuffix(resource.Action, ":2") && succeeded {
			return text.Value()
		}
		return payload.OptionalString(text.String())
	}
	var outputDetails payload.Value
	if succeeded {
		outputDetails = service.Included
	}
	var redrives payload.Value
	var redriveStatus, redriveReason string
	if !StartsExpress(resource) {
		redrives = payload.Int(run.Redrives())
		redriveStatus, redriveReason = service.Redrivable(run, 0)
	}
	failure := cmp.Or(service.DescribedFailure(run), &history.Failure{})
	description := payload.NewObject([]payload.Member{
		{Key: "Cause", Value: payload.OptionalString(failure.Cause)},
		{Key: "Error", Value: payload.OptionalString(failure.Error)},
		{Key: "ExecutionArn", Value: payload.String(run.ARN)},
		{Key: "Input", Value: member(first.Payload)},
		{Key: "InputDetails", Value: service.Included},
		{Key: "Name", Value: payload.String(run.Name)},
		{Key: "Output", Value: member(last.Payload)},
		{Key: "OutputDetails", Value: outputDetails},
		{Key: "RedriveCount", Value: redrives},
		{Key: "RedriveStatus", Value: payload.OptionalString(redriveStatus)},
		{Key: "RedriveStatusReason", Value: payload.OptionalString(redriveReason)},
		{Key: "StartDate", Value: dateOf(first, resource)},
		{Key: "StateMachineArn", Value: payload.String(service.IdentityOf(run).MachineARN())},
		{Key: "Status", Value: payload.String(run.Status())},
		{Key: "StopDate", Value: dateOf(last, resource)},
	}...)
	if succeeded || StartsExpress(resource) {
		return description, nil
	}
	return nil, &history.Failure{Error: errname.TaskFailed, Cause: payload.JSON(description)}
}
