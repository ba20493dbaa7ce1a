package asl

import "slices"

// VariableReferences names, for each state of a valid definition that reads any, the variables that it reads.
func VariableReferences(source Source) map[string][]string {
	c := &compiler{report: report{source: source}, doubts: &report{source: source}}
	if root, _ := c.read(source.JSON); root != nil {
		c.compile(root)
	}
	byState := map[string][]string{}
	for _, scope := range c.scopes {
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
