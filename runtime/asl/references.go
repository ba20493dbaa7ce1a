package asl

import "slices"

// VariableReferences names, for each state of a valid definition that reads any, the variables that it reads.
func VariableReferences(source Source) map[string][]string {
	byState := map[string][]string{}
	for _, scope := range examine(source).scopes {
		for _, r := range scope.readings {
			byState[r.state] = append(byState[r.state], r.name)
		}
	}
	for state, names := range byState {
		slices.Sort(names)
		byState[state] = slices.Compact(names)
	}
	return byState
}
