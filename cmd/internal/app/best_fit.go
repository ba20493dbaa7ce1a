package app

import (
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
)

// statesOf lists the states that a run entered, in order of name.
func statesOf(run *history.Run) (names []string) {
	for i := range run.Events {
		if e := &run.Events[i]; e.Type.Entered() {
			names = append(names, e.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// bestFit is the one candidate that has more of a run's states than any other, and more than half of them.
func bestFit[T any](run *history.Run, candidates []T, define func(T) (*Definition, error)) (best T, found bool) {
	if run == nil {
		return best, false
	}
	states := statesOf(run)
	most := len(states) / 2
	for _, candidate := range candidates {
		shared := 0
		if d, err := define(candidate); err == nil {
			shared = lists.Count(states, func(name string) bool { return d.State(name) != nil })
		}
		if shared >= most {
			best, found, most = candidate, shared > most, shared
		}
	}
	return best, found
}

// definitionKey is the same for two recordings to which the Spec is sure to give the same definition.
func (s *Spec) definitionKey(run *history.Run) string {
	parts := []string{run.Machine, string(run.Workflow)}
	if made := run.Faked().Placeholders; made != nil {
		parts = append(parts, payload.JSON(made))
	}
	if s.Definition != "" {
		parts = append(parts, statesOf(run)...)
	} else if run.Definition != nil {
		parts = append(parts, payload.JSON(run.Definition))
	}
	return strings.Join(parts, "\x00")
}
