package wording

import (
	"fmt"
	"strings"

	"stepback/runtime/triage"
)

// Verdict is a redrive's verdict with its reason, and if counted is set, with the number of runs that have it.
func Verdict(v triage.Verdict, counted bool) string {
	if counted {
		return fmt.Sprintf("%s for %d: %s", v.Worth, v.Count, Prospect(v.Prospect))
	}
	return fmt.Sprintf("%s: %s", v.Worth, Prospect(v.Prospect))
}

// Traits says what some inputs have in common.
func Traits(traits []triage.Trait) string {
	parts := make([]string, len(traits))
	for i, t := range traits {
		switch t.Kind {
		case triage.Absent:
			parts[i] = t.Path + " is absent"
		case triage.Equals:
			parts[i] = t.Path + " is " + t.Value
		case triage.IsOfType:
			parts[i] = t.Path + " is of type " + t.Value
		case triage.Present:
			parts[i] = t.Path + " is present"
		}
	}
	return strings.Join(parts, " and ")
}
