package runtime

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/service"
)

// mapResult is a Map Run's result, or why the state can't take it.
type mapResult struct {
	value    payload.Value
	unusable *Problem
}

// results exports or gathers the children's outcomes.
func (m *mapRun) results(e *env) (mapResult, *Problem) {
	state := m.visit.state
	writer := cmp.Or(state.Map.Writer, &asl.ResultWriter{})
	var result mapResult
	switch {
	case writer.Parameters != nil:
		var trouble *Problem
		if result.value, trouble = m.export(e); trouble != nil {
			return result, trouble
		}
	case m.exceeded(): // the state has no result
	case isNull(state.ResultPath) && state.ResultSelector == nil && state.Assign == nil:
		result.value = payload.NewArray() // nobody reads it
	default:
		result = m.gather(e, writer)
	}
	m.countResults()
	return result, nil
}

// countResults sets resultsWritten, which counts every child, with or without a ResultWriter.
func (m *mapRun) countResults() {
	m.record.Items.ResultsWritten, m.record.Executions.ResultsWritten = m.record.Items.Total, m.record.Executions.Total
}

func (m *mapRun) gather(e *env, writer *asl.ResultWriter) mapResult {
	var entries []payload.Value
	size := len("[")
	for i := range m.record.Len() {
		child := m.record.Child(i)
		if child.Status == history.Succeeded && child.Output.IsZero() {
			return mapResult{unusable: &Problem{Stuck: fmt.Errorf("the result of %q needs the output of child %d, which this history does not have", m.record.State, i)}}
		}
		for _, entry := range m.entries(i, child, cmp.Or(writer.Transformation, "COMPACT")) {
			entries, size = append(entries, entry), size+entry.Size()+len(",")
		}
		if trouble := e.checkLimit(size, service.MaxPayload, "first "+strconv.Itoa(i+1)+" results"); trouble != nil {
			return mapResult{unusable: trouble}
		}
	}
	if writer.OutputType != "JSONL" {
		return mapResult{value: payload.NewArray(entries...)}
	}
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = payload.JSON(entry)
	}
	return mapResult{value: payload.String(strings.Join(lines, "\n"))}
}

// entries is what child i adds to the results. One that did not succeed stays a full record.
func (m *mapRun) entries(i int, child history.Child, transformation string) []payload.Value {
	if child.Status == history.Pending {
		return []payload.Value{pendingEntry(child, transformation)}
	}
	if child.Status != history.Succeeded || child.Output.IsZero() || transformation == "NONE" {
		return []payload.Value{m.fullRecord(i, child)}
	}
	output := cmp.Or[payload.Value](child.Output.Value(), payload.Null{})
	if array, ok := output.(*payload.Array); ok && transformation == "FLATTEN" {
		return array.Items()
	}
	return []payload.Value{output}
}

var included = payload.ObjectOf("Included", payload.Bool(true))

func pendingEntry(child history.Child, transformation string) payload.Value {
	if transformation != "NONE" {
		return cmp.Or[payload.Value](child.Input.Value(), payload.Null{})
	}
	return payload.ObjectOf("Input", payload.String(child.Input.String())).With("InputDetails", included).With("Status", payload.String(child.Status))
}

func (m *mapRun) fullRecord(i int, child history.Child) payload.Value {
	id := service.IdentityOf(&history.Run{ARN: m.record.ChildARN(i)})
	var start, stop, redriven payload.Value
	if child.Events > 0 {
		start, stop = payload.String(clock.At(child.Start).ISO()), payload.String(clock.At(child.Stop).ISO())
	}
	status, reason := "REDRIVABLE_BY_MAP_RUN", ""
	switch {
	case m.record.Workflow.IsExpress():
		status = ""
	case child.Status == history.Succeeded:
		status, reason = "NOT_REDRIVABLE", "Execution is SUCCEEDED and cannot be redriven"
	}
	if child.Redrives > 0 && child.Events > 0 {
		for _, e := range m.record.Open(i).Events {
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
		{Key: "InputDetails", Value: included},
		{Key: "Name", Value: payload.String(id.Execution())},
		{Key: "Output", Value: payload.OptionalString(child.Output.String())},
		{Key: "OutputDetails", Value: included},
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
