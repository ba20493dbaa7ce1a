package distmap

import (
	"cmp"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/service"
)

// Results are the outcomes of a Map Run's children.
type Results struct {
	Run    *history.Run // the parent
	Record *history.MapRun
	Writer *asl.ResultWriter
}

// Entries is what child i adds to the results. One that did not succeed stays a full record.
func (r Results) Entries(i int, child history.Child, transformation string) []payload.Value {
	if child.Status == history.Pending {
		return []payload.Value{pendingEntry(child, transformation)}
	}
	if child.Status != history.Succeeded || child.Output.IsZero() || transformation == "NONE" {
		return []payload.Value{r.fullRecord(i, child)}
	}
	output := cmp.Or[payload.Value](child.Output.Value(), payload.Null{})
	if array, ok := output.(*payload.Array); ok && transformation == "FLATTEN" {
		return array.Items()
	}
	return []payload.Value{output}
}

func pendingEntry(child history.Child, transformation string) payload.Value {
	if transformation != "NONE" {
		return cmp.Or[payload.Value](child.Input.Value(), payload.Null{})
	}
	return payload.ObjectOf("Input", payload.String(child.Input.String())).With("InputDetails", service.Included).With("Status", payload.String(child.Status))
}

func (r Results) fullRecord(i int, child history.Child) payload.Value {
	id := service.IdentityOf(&history.Run{ARN: r.Record.ChildARN(i)})
	var start, stop, redriven payload.Value
	if child.Events > 0 {
		start, stop = payload.String(clock.At(child.Start).ISO()), payload.String(clock.At(child.Stop).ISO())
	}
	status, reason := "REDRIVABLE_BY_MAP_RUN", ""
	switch {
	case r.Record.Workflow.IsExpress():
		status = ""
	case child.Status == history.Succeeded:
		status, reason = "NOT_REDRIVABLE", "Execution is SUCCEEDED and cannot be redriven"
	}
	if child.Redrives > 0 && child.Events > 0 {
		for _, e := range r.Record.Open(i).Events {
			if e.Type == history.ExecutionRedriven {
				redriven = payload.String(clock.At(e.Time).ISO())
			}
		}
	}
	failure := cmp.Or(child.Failure, &history.Failure{})
	return payload.NewObject([]payload.Member{
		{Key: "Cause", Value: payload.OptionalString(failure.Cause)},
		{Key: "Error", Value: payload.OptionalString(failure.Error)},
		{Key: "ExecutionArn", Value: payload.String(id.String())},
		{Key: "Input", Value: payload.OptionalString(child.Input.String())},
		{Key: "InputDetails", Value: service.Included},
		{Key: "Name", Value: payload.String(id.Execution())},
		{Key: "Output", Value: payload.OptionalString(child.Output.String())},
		{Key: "OutputDetails", Value: service.Included},
		{Key: "RedriveCount", Value: payload.Int(child.Redrives + child.Restarts)},
		{Key: "RedriveDate", Value: redriven},
		{Key: "RedriveStatus", Value: payload.OptionalString(status)},
		{Key: "RedriveStatusReason", Value: payload.OptionalString(reason)},
		{Key: "StartDate", Value: start},
		{Key: "StateMachineArn", Value: payload.String(id.MachineARN())},
		{Key: "Status", Value: payload.String(child.Status)},
		{Key: "StopDate", Value: stop},
	}...)
}
