package app

import (
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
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
// compile gives nil for a candidate that is broken.
func bestFit[T any](run *history.Run, candidates []T, compile func(T) *asl.Machine) (best T, found bool) {
	if run == nil {
		return best, false
	}
	states := statesOf(run)
	most := len(states) / 2
	for _, candidate := range candidates {
		machine, shared := compile(candidate), 0
		for _, name := range states {
			if machine != nil && machine.State(name) != nil {
				shared++
			}
		}
		if shared >= most {
			best, found, most = candidate, shared > most, shared
		}
	}
	return best, found
}

// machineOf is nil if d is, or if it could not be compiled.
func machineOf(d *Definition, err error) *asl.Machine {
	if d == nil || err != nil {
		return nil
	}
	return d.Machine
}

// machine is nil if the target's can't be loaded.
func (t Target) machine() *asl.Machine {
	d, _, err := t.Spec.load("")
	return machineOf(d, err)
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
