package history

import (
	"maps"
	"slices"
	"sync"

	"stepback/history/internal/form"
)

// layout says which members AWS gives the details of one event type.
type layout struct {
	typ     Type
	known   bool
	key     string // of the details member; "" if AWS writes none
	name    string // the keys of Event.Name, Number and Payload; "" if the type has none
	number  string
	payload string
	sidecar string // the key that says whether the payload is truncated
	has     members
}

// members is a set of the optional members.
type members uint16

const (
	hasFailure members = 1 << iota
	hasResource
	hasResourceType
	hasRegion
	hasTimeout
	hasHeartbeat
	hasRole
	hasCredentials
	hasMapRun
	hasLocation
	hasVariables
)

var layouts = sync.OnceValue(func() map[Type]*layout {
	all := map[Type]*layout{}
	add := func(l layout, types ...Type) {
		for _, t := range types {
			all[t] = l.of(t)
			all[t].known = true
		}
	}
	const task = hasResource | hasResourceType
	add(layout{payload: "input", has: hasRole}, ExecutionStarted)
	add(layout{payload: "output"}, ExecutionSucceeded, "LambdaFunctionSucceeded", "ActivitySucceeded")
	add(layout{has: hasFailure}, ExecutionFailed, ExecutionAborted, ExecutionTimedOut, MapRunFailed,
		"LambdaFunctionFailed", "LambdaFunctionScheduleFailed", "LambdaFunctionStartFailed", "LambdaFunctionTimedOut",
		"ActivityFailed", "ActivityScheduleFailed", "ActivityTimedOut")
	add(layout{number: "redriveCount"}, ExecutionRedriven)
	add(layout{name: "state", has: hasFailure | hasLocation}, EvaluationFailed)
	add(layout{payload: "parameters", has: task | hasRegion | hasTimeout | hasHeartbeat | hasCredentials}, "TaskScheduled")
	add(layout{has: task}, "TaskStarted")
	add(layout{payload: "output", has: task}, TaskSubmitted, "TaskSucceeded")
	add(layout{has: task | hasFailure}, "TaskFailed", "TaskStartFailed", "TaskSubmitFailed", "TaskTimedOut")
	add(layout{payload: "input", has: hasResource | hasTimeout | hasCredentials}, "LambdaFunctionScheduled")
	add(layout{payload: "input", has: hasResource | hasTimeout | hasHeartbeat}, "ActivityScheduled")
	add(layout{key: "activityStartedEventDetails"}, "ActivityStarted")
	add(layout{number: "length"}, MapStateStarted)
	add(layout{name: "name", number: "index"}, MapIterationStarted, MapIterationSucceeded, MapIterationFailed, MapIterationAborted)
	add(layout{has: hasMapRun}, MapRunStarted)
	add(layout{number: "redriveCount", has: hasMapRun}, MapRunRedriven)
	add(layout{}, "LambdaFunctionStarted", "TaskStateAborted", "WaitStateAborted", MapRunSucceeded, MapRunAborted,
		"MapStateSucceeded", "MapStateFailed", "MapStateAborted",
		ParallelStateStarted, "ParallelStateSucceeded", "ParallelStateFailed", "ParallelStateAborted")
	for _, state := range []Type{"Task", "Pass", "Choice", "Wait", "Succeed", "Fail", "Parallel", "Map"} {
		add(guessLayout(state+"StateEntered"), state+"StateEntered")
		add(guessLayout(state+"StateExited"), state+"StateExited")
	}
	return all
})

// Types are the event types that stepback knows, in alphabetical order.
func Types() []Type { return slices.Sorted(maps.Keys(layouts())) }

func layoutOf(t Type) *layout {
	if l := layouts()[t]; l != nil {
		return l
	}
	return guessLayout(t).of(t)
}

// guessLayout goes by the type's name alone.
func guessLayout(t Type) layout {
	switch {
	case t.Entered():
		return layout{key: "stateEnteredEventDetails", name: "name", payload: "input"}
	case t.Exited():
		return layout{key: "stateExitedEventDetails", name: "name", payload: "output", has: hasVariables}
	}
	return layout{name: "name", has: hasFailure}
}

// of completes the layout for a type.
func (l layout) of(t Type) *layout {
	if l.key == "" && l != (layout{}) {
		l.key = detailsKey(t)
	}
	if l.payload == "input" || l.payload == "output" {
		l.sidecar = l.payload + "Details"
	}
	l.typ = t
	return &l
}

func detailsKey(t Type) string { return form.LowerFirst(string(t)) + form.DetailsSuffix }
