package wording

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/service"
)

// Plan is a redrive's plan as lines of text.
func Plan(plan *analysis.Plan) string {
	var text strings.Builder
	for _, step := range plan.Steps {
		fmt.Fprintf(&text, "%s%-10s  %s\n", strings.Repeat("  ", step.Depth), step.Action, Step(step))
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintf(&text, "warning: %s\n", Warning(warning))
	}
	return text.String()
}

// steps has, for each kind of step, what its action applies to and then the reason.
var steps = map[analysis.StepKind][2]string{
	analysis.FinishedStates:      {"{states}"},
	analysis.AtState:             {"{in}{state}"},
	analysis.InSameMapRun:        {"{in}{state}", ", in the same Map Run"},
	analysis.MapRunNeverStarted:  {"{in}{state}", ", whose Map Run never started"},
	analysis.NewMapRun:           {"{in}{state} as a new Map Run", ", because of {error}"},
	analysis.WholeState:          {"{in}all of {state}", ", because of {error}"},
	analysis.WholeStateByRetry:   {"then all of {state}", ", by its Retry, whose count starts again"},
	analysis.SameInput:           {"{in}{state}", ": {error} (its input has not changed)"},
	analysis.FailState:           {"{in}{state}", ": {error} (a Fail state)"},
	analysis.SameResults:         {"then {state}", ": {error} (its results have not changed)"},
	analysis.TooManyDoomed:       {"then {state}", ": {error} (too many children can only fail again)"},
	analysis.FinishedBranches:    {"{indexes}"},
	analysis.UnfinishedBranches:  {"{indexes}", ", each where it stopped"},
	analysis.UnstartedBranches:   {"{indexes}", ", never started"},
	analysis.RedrivenTooOften:    {errname.Runtime, ": {reason}"},
	analysis.UnknownChildren:     {"every child"},
	analysis.ItemsReadAgain:      {"every child", ": none was ever started, so the items are read afresh"},
	analysis.UncancelledChildren: {"{children} that the stop could not cancel", ", before anything else"},
	analysis.SucceededChildren:   {"{children}", ": succeeded"},
	analysis.StandardChildren:    {"{children}", ": Standard, {each}at the state that did not succeed{which}"},
	analysis.ExpressChildren:     {"{children}", ": Express, {each}from its first state, under the same ARN{which}"},
	analysis.UnstartedChildren:   {"{children}", ": never started, with the original items"},
	analysis.RefusedChildren:     {"{children}", ": {reason}{which}"},
	analysis.OneChild:            {"child {indexes}"},
	analysis.DoomedStandard:      {"{count} of those resumed, at {state}: {error} (the input has not changed)"},
	analysis.DoomedExpress:       {"{count} of those restarted, at {state}: {error} (the input has not changed)"},
	analysis.StandardInFailState: {"{count} of those resumed: stopped in a Fail state"},
	analysis.ExpressInFailState:  {"{count} of those restarted: stopped in a Fail state"},
}

// Step is what follows a step's action: what it applies to, and why.
func Step(s analysis.Step) string { return fillStep(steps[s.Kind][0]+steps[s.Kind][1], s) }

// StepSubject is Step without the reason. It leaves out the branch, which the state's name tells, but not the item.
func StepSubject(s analysis.Step) string {
	text := steps[s.Kind][0]
	if isParallel(s.Container) {
		text = strings.TrimPrefix(text, "{in}")
	}
	return fillStep(text, s)
}

func isParallel(state *asl.State) bool { return state != nil && state.Type == asl.Parallel }

func fillStep(text string, s analysis.Step) string {
	in, which, indexes := "", "", ranges(s.Indexes)
	if isParallel(s.Container) {
		var branches []string
		for _, i := range s.Indexes {
			branches = append(branches, fmt.Sprintf("branch %d (%s)", i+1, s.Container.Branches[i].Start.Name))
		}
		in, indexes = fmt.Sprintf("branch %d at ", s.Indexes[0]+1), strings.Join(branches, ", ")
	} else if indexes != "" {
		in, which = indexes+" at ", " ("+indexes+")"
	}
	return payload.Printable(strings.NewReplacer(
		"{in}", in, "{indexes}", indexes, "{which}", which, "{state}", s.State, "{states}", states(s.States), "{error}", cmp.Or(s.Error, "no error name"),
		"{reason}", s.Reason, "{count}", strconv.Itoa(s.Count), "{children}", phrase.Count(s.Count, "child"), "{each}", phrase.Agree(s.Count, "", "each "),
	).Replace(text))
}

const startsAgain = "{state} starts a new execution of {name} from its first state"

var warnings = map[analysis.WarningKind]string{
	analysis.CallHadSucceeded:     "The call of {state} had succeeded before its state failed, and is made again.",
	analysis.CallNotAwaited:       "The call of {state} was not waited for, so its work may have been done. It is made again.",
	analysis.CallsRepeat:          "Calls that had succeeded are made again: {calls}.",
	analysis.CallsRepeatOnRetry:   "If {state} fails again and its Retry matches, calls that had succeeded are made again: {calls}.",
	analysis.ChildrenRepeat:       "The new Map Run of {state} runs again {children} that had succeeded.",
	analysis.ExpressChildRepeats:  "An Express child starts over, so its calls that had succeeded are made again.",
	analysis.ChildrenUnknown:      "The history does not have the children of {state}, so here all of them run. AWS would keep those that succeeded; fetch the run by its ARN to have them.",
	analysis.ChildrenUnlisted:     "The plan leaves out {children} that AWS did not list; {other} of the Map Run's never started, and AWS would start them.",
	analysis.ChildrenWait:         "{count} of the redriven children wait as PENDING_REDRIVE, since only {other} run at once.",
	analysis.ChildrenUnread:       "The plan has not seen the states of {children} of {state}, so it can't tell how many would only fail again.",
	analysis.NestedAgain:          startsAgain + ", and does not resume the last one. Calls that had succeeded there are made again; that execution's history shows which.",
	analysis.NestedAgainRepeats:   startsAgain + ", so calls that had succeeded there are made again: {calls}.",
	analysis.NestedAgainNoRepeats: startsAgain + ", and does not resume the last one, in which no call is known to have succeeded.",
	analysis.NestedAgainIfStopped: "In a child that stopped there, " + startsAgain + ", so calls that had succeeded in the last one are made again.",
	analysis.NestedNameTaken:      "{state} asks for the execution name {quoted name} again. A Standard machine refuses that with ExecutionAlreadyExists.",
	analysis.DefinitionMisfits:    "Do not rely on this plan: the definition does not fit the recorded events, first at {state}. AWS redrives with the definition that produced them.",
	analysis.NotPossibleHere:      "It can't be redriven here: {missing}.",
	analysis.TooOld:               "AWS would refuse: " + service.ReasonLaunch + " (15 November 2023).",
	analysis.IsFutile:             "This redrive is futile: the state gets the same input, and on AWS the same definition. Mend the cause and start a new execution.",
}

// Warning is one of a plan's warnings, in whole sentences.
func Warning(w analysis.Warning) string {
	return payload.Printable(strings.NewReplacer(
		"{state}", strconv.Quote(w.State), "{name}", cmp.Or(w.Name, "its machine"), "{quoted name}", strconv.Quote(w.Name), "{calls}", states(w.Calls),
		"{count}", strconv.Itoa(w.Count), "{children}", phrase.Count(w.Count, "child"), "{other}", strconv.Itoa(w.Other), "{missing}", Error(w.Missing),
	).Replace(warnings[w.Kind]))
}

// shortList joins the first few parts, and counts the rest.
func shortList(parts []string) string {
	const most = 6
	if len(parts) > most {
		return phrase.FirstFew(parts, most-1)
	}
	return strings.Join(parts, ", ")
}

// states spells counts as "Charge ×3, Ship".
func states(counts []analysis.StateCount) string {
	names := make([]string, len(counts))
	for i, count := range counts {
		if names[i] = count.Name; count.Times > 1 {
			names[i] += fmt.Sprintf(" ×%d", count.Times)
		}
	}
	return shortList(names)
}

// ranges spells ascending indexes as "#0-#3, #7".
func ranges(indexes []int) string {
	var parts []string
	for from, to := 0, 0; from < len(indexes); from = to + 1 {
		for to = from; to+1 < len(indexes) && indexes[to+1] == indexes[to]+1; {
			to++
		}
		text := fmt.Sprintf("#%d", indexes[from])
		if to > from {
			text += fmt.Sprintf("-#%d", indexes[to])
		}
		parts = append(parts, text)
	}
	return shortList(parts)
}
