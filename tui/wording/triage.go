package wording

import (
	"fmt"
	"strings"
	"time"

	"stepback/history/phrase"
	"stepback/runtime/triage"
)

// GroupNote is a line about a group of runs. One with no Label continues the one before.
type GroupNote struct{ Label, Text string }

// GroupNotes describe a group, for triage to print and for the list of runs to show.
func GroupNotes(g *triage.Group) (notes []GroupNote) {
	label, verdicts := "redrive", g.Verdicts()
	for _, v := range verdicts {
		notes = append(notes, GroupNote{label, Verdict(v, len(verdicts) > 1)})
		if label = ""; len(v.Repeats) > 0 && v.Worth.IsWorthwhile() {
			notes = append(notes, GroupNote{"repeats", RepeatedCalls(v.Repeats)})
		}
	}
	if len(g.Shared) > 0 {
		notes = append(notes, GroupNote{"inputs", SharedInputs(g)})
	}
	if when := g.First.UTC().Format(time.RFC3339); !g.First.IsZero() {
		if len(g.Runs) > 1 {
			when += " to " + g.Last.UTC().Format(time.RFC3339)
		}
		notes = append(notes, GroupNote{"when", when})
	}
	for _, caveat := range Caveats(&g.Cause) {
		notes = append(notes, GroupNote{"note", caveat})
	}
	return notes
}

// RepeatedCalls names the Tasks that a redrive calls again.
func RepeatedCalls(tasks []string) string {
	return strings.Join(tasks, ", ") + ", whose work may be done already"
}

// SharedInputs says what a group's inputs have that no success has, or is "".
func SharedInputs(g *triage.Group) string {
	if len(g.Shared) == 0 {
		return ""
	}
	return fmt.Sprintf("%s, unlike %s", Traits(g.Shared), phrase.Count(g.Compared, "successful run"))
}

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
