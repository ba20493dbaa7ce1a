package app

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

// addSiblings adds to machines those of main's template that it starts, directly or not.
// One that can't be compiled is left out, so that its Task goes to the next source of answers.
func addSiblings(main *Definition, machines map[string]*asl.Machine) {
	left := slices.DeleteFunc(slices.Clone(main.siblings), func(d load.Definition) bool { return d.Is(main.Name) || machines[d.ID] != nil })
	callers := slices.AppendSeq([]*asl.Machine{main.Machine}, maps.Values(machines))
	for i := 0; i < len(callers); i++ {
		left = slices.DeleteFunc(left, func(sibling load.Definition) bool {
			if !slices.ContainsFunc(callers[i].States, func(state *asl.State) bool { return mayStart(state, sibling) }) {
				return false
			}
			if d, err := new(Spec).Parse(sibling); err == nil {
				machines[sibling.Name], machines[sibling.ID], callers = d.Machine, d.Machine, append(callers, d.Machine)
			}
			return true
		})
	}
}

func mayStart(state *asl.State, machine load.Definition) bool {
	if state.Type != asl.Task || !integration.StartsExecution(state.Resource) {
		return false
	}
	request := cmp.Or(payload.Field(state.Source, "Parameters"), payload.Field(state.Source, "Arguments"))
	arn := payload.StringOf(payload.Field(request, "StateMachineArn"))
	if arn == "" || strings.HasPrefix(arn, "{%") {
		return true // the data decides
	}
	return integration.MachineAt(arn, map[string]*asl.Machine{machine.Name: nil, machine.ID: nil}) != ""
}
