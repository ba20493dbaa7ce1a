package wording

import (
	"fmt"
	"strings"

	"stepback/history/lists"
	"stepback/history/phrase"
	"stepback/runtime/triage"
)

// ChildrenCause is the root cause of a group of a Map Run's children. It names no item, since each has its own.
func ChildrenCause(g *triage.Group) string {
	cause := g.Cause
	if cause.Items = nil; cause.State == "" && cause.Machine == "" {
		return whatHappened(&cause)
	}
	return RootCause(&cause)
}

// ChildNumbers lists the first few of a group's children: "#3, #7, #9 and 12 more".
func ChildNumbers(g *triage.Group) string {
	const most = 6
	numbers := lists.Map(g.Runs[:min(len(g.Runs), most)], func(run triage.Run) string { return fmt.Sprintf("#%d", run.Index) })
	if more := len(g.Runs) - most; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(numbers, ", "), more)
	}
	return strings.Join(numbers, ", ")
}

// Ungrouped says how many failed children are in no group.
func Ungrouped(n int) string {
	return phrase.Count(n, "failure") + " not grouped: the events were not read"
}
