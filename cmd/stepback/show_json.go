package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/service"
	"stepback/tui/wording"
)

// describe is DescribeExecution's answer for a run, with its Map Runs, its calls and its cost.
func describe(run *history.Run) *payload.Object {
	var out *payload.Object
	text := func(key, value string) { out = out.With(key, payload.OptionalString(value)) }
	data := func(key string, e *history.Event, kind history.Type) {
		if e.Type == kind {
			text(key, e.Payload.String())
			out = out.With(key+"Details", payload.ObjectOf("included", payload.Bool(!e.Payload.IsZero())))
		}
	}
	first, last := &run.Events[0], run.Last()
	text("executionArn", run.ARN)
	if arn, _ := history.ParseARN(run.ARN); arn.Name() != "" {
		text("stateMachineArn", arn.With("stateMachine", arn.Name()).String())
	}
	text("name", run.Name)
	text("status", string(run.Status()))
	text("startDate", timestamp(first.Time))
	if run.Status() != history.Running {
		text("stopDate", timestamp(last.Time))
		failure := cmp.Or(service.DescribedFailure(run), &history.Failure{})
		text("error", failure.Error)
		text("cause", failure.Cause)
	}
	data("input", first, history.ExecutionStarted)
	data("output", last, history.ExecutionSucceeded)
	out = out.With("redriveCount", payload.Int(run.Redrives()))
	for i := range run.Events {
		if e := &run.Events[i]; e.Type == history.ExecutionRedriven {
			text("redriveDate", timestamp(e.Time))
		}
	}
	summary := analysis.Summarize(run, time.Now())
	text("redriveStatus", summary.RedriveStatus)
	text("redriveStatusReason", summary.RedriveReason)

	mapRuns := arrayOf(run.MapRuns, func(m *history.MapRun) payload.Value { return m.Describe(run.ARN) })
	var calls []payload.Member
	tally := run.Tally().Calls
	for _, state := range slices.Sorted(maps.Keys(tally)) {
		calls = append(calls, payload.Member{Key: state, Value: payload.Int(tally[state])})
	}
	cost := summary.Cost
	estimate := payload.ObjectOf("transitions", payload.Int(cost.Transitions)).
		With("standardDollars", dollars(cost.Standard)).With("expressDollars", dollars(cost.Express))
	out = out.With("mapRuns", mapRuns).With("calls", payload.NewObject(calls...))
	if run.Status() != history.Succeeded {
		out = out.With("rootCause", wording.RootCauseJSON(analysis.RootCauseOf(run, nil)))
		out = out.With("redrive", prospectJSON(analysis.JudgeRedrive(run, runtime.Config{}, time.Now())))
	}
	if borrowed := run.Borrowed(); len(borrowed) > 0 {
		out = out.With("borrowed", arrayOf(borrowed, textJSON))
	}
	if len(summary.MadeUp) > 0 {
		out = out.With("madeUp", arrayOf(summary.MadeUp, textJSON))
	}
	if run.Faked().Input != nil {
		out = out.With("madeUpInput", payload.Bool(true))
	}
	if placeholders := run.Faked().Placeholders; placeholders != nil {
		out = out.With("madeUpPlaceholders", placeholders)
	}
	return out.With("costEstimate", estimate)
}

func dollars(amount float64) payload.Value { return payload.Float(math.Round(amount*1e9) / 1e9) }
