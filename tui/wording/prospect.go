package wording

import (
	"cmp"
	"strconv"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/analysis"
)

var grounds = map[analysis.Grounds]string{
	analysis.GoesOn:            "it resumes at {state}, and can succeed if the cause has passed",
	analysis.EndsInFailState:   "it resumes at the Fail state {state}, which fails again",
	analysis.LeadsToFailState:  "it finishes {state}, but every way on from there ends in a Fail state",
	analysis.FailsOnSameData:   "{state} gets the same data, and fails again with {error}",
	analysis.ChildrenFailAgain: "some children of {state} can only fail again",
	analysis.TooManyFailAgain:  "more children of {state} can only fail again than it tolerates",
	analysis.PartFailsAgain:    "{state} fails again with {error}, and a Retry or a Catch takes over",
	analysis.AWSRefuses:        "{reason}",
	analysis.ChildOfMapRun:     "it is a child of a Map Run: redrive its parent",
	analysis.LacksDefinition:   "only the definition can tell: give it with --definition",
	analysis.OtherDefinition:   "the definition does not fit the recorded events, first at {state}",
	analysis.NotPlanned:        "{missing}",
}

// Prospect is the reason for a verdict on a redrive.
func Prospect(p analysis.Prospect) string {
	text := grounds[p.Grounds]
	if p.Grounds == analysis.GoesOn && p.State == "" {
		text = "it resumes where it was stopped"
	}
	if p.Grounds == analysis.LacksDefinition && p.State != "" {
		text = "it resumes at {state}, and " + text
	}
	if p.WasFutile {
		text += "; it would have been futile too"
	}
	if p.Inferred && p.Worth != analysis.Unknown && p.Grounds != analysis.EndsInFailState {
		text += " (judged without the definition)"
	}
	return payload.Printable(strings.NewReplacer(
		"{state}", strconv.Quote(p.State), "{error}", cmp.Or(p.Error, "no error name"), "{reason}", p.Reason, "{missing}", Error(p.Missing),
	).Replace(text))
}
