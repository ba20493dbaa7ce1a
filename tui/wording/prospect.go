package wording

import (
	"cmp"
	"strconv"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/analysis"
	"stepback/runtime/service"
)

var grounds = map[analysis.Grounds]string{
	analysis.GoesOn:            "it resumes at {state}, and can succeed if the cause has passed",
	analysis.EndsInFailState:   "it resumes at the Fail state {state}, which fails again",
	analysis.FailsOnSameData:   "{state} gets the same data, and fails again with {error}",
	analysis.ChildrenFailAgain: "some children of {state} can only fail again",
	analysis.PartFailsAgain:    "{state} fails again with {error}, and a Retry or a Catch takes over",
	analysis.AWSRefuses:        "{error}",
	analysis.LacksDefinition:   "only the definition can tell: give it with --definition",
	analysis.OtherDefinition:   "the definition does not fit the recorded events, first at {state}",
	analysis.NotPlanned:        "{missing}",
}

// Prospect is the reason for a verdict on a redrive.
func Prospect(p analysis.Prospect) string {
	text := grounds[p.Grounds]
	switch {
	case p.Grounds == analysis.GoesOn && p.State == "":
		text = "it resumes where it was stopped"
	case p.Grounds == analysis.ChildrenFailAgain && p.Worth == analysis.Futile:
		text = "more children of {state} can only fail again than it tolerates"
	case p.WasFutile:
		text += "; it would have been futile too"
	case p.Error == service.ErrChildRedrive.Reason:
		text = "it is a child of a Map Run: redrive its parent"
	}
	if p.Inferred && p.Worth != analysis.Unknown && p.Grounds != analysis.EndsInFailState {
		text += " (judged without the definition)"
	}
	return payload.Printable(strings.NewReplacer("{state}", strconv.Quote(p.State), "{error}", cmp.Or(p.Error, "no error name"), "{missing}", Error(p.Missing)).Replace(text))
}
