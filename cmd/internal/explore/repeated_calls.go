package explore

import (
	"fmt"
	"slices"
	"time"

	"stepback/cmd/internal/probe"
	"stepback/history/lists"
	"stepback/history/phrase"
	"stepback/history/timeline"
)

// repeats finds the calls that had succeeded and were made again, before a time if that is not zero.
func repeats(top probe.Scope, before time.Time, redriven bool) []Finding {
	var findings []Finding
	add := func(s probe.Scope, call timeline.Call, tasks ...string) {
		if len(tasks) == 0 || !before.IsZero() && !s.Run().Events[call.Node.First()].Time.Before(before) {
			return
		}
		why := whyRepeated(call, len(s.Hops) > 0 && redriven)
		at := slices.IndexFunc(findings, func(f Finding) bool { return f.about == why })
		if at < 0 {
			at, findings = len(findings), append(findings, Finding{Kind: RepeatedCall, about: why})
		}
		findings[at].States = lists.Union(findings[at].States, tasks...)
	}
	top.Walk(func(s probe.Scope, visit *timeline.Node) {
		if !s.IsFirst(visit) {
			return
		}
		for _, call := range s.Calls() {
			if call.Repeat != timeline.NoRepeat {
				add(s, call, call.Node.Name)
			}
		}
		for _, call := range s.MapRuns() {
			if attempt := call.Node; call.Earlier == nil && attempt.Index > 0 && attempt.Redrive == 0 {
				// No child had succeeded, but some of their calls may have.
				call = timeline.Call{Node: attempt, Repeat: timeline.MapRetry, Container: attempt.Parent, Earlier: attempt.Previous()}
			}
			if call.Earlier != nil {
				add(s, call, succeededIn(s, call.Earlier)...)
			}
		}
	})
	for i := range findings {
		f := &findings[i]
		f.Message = fmt.Sprintf("%s had succeeded and %s called again, by %s.", probe.List(f.States), phrase.Agree(len(f.States), "is", "are"), f.about)
		if f.Detail = "That is safe only if the call is idempotent."; redriven {
			f.Detail += " To see it, run to the end and redrive."
		}
	}
	return findings
}

func whyRepeated(call timeline.Call, inRedrivenChild bool) string {
	switch {
	case call.Repeat == timeline.ExpressRestart && inRedrivenChild:
		return "a redrive, which starts an Express child over"
	case call.Repeat == timeline.ExpressRestart:
		return "the restart of an Express execution"
	case call.Container == nil:
		return "a redrive"
	case call.Repeat == timeline.Redriven:
		return fmt.Sprintf(`a redrive, which runs all of "%s" again`, call.Container.Name)
	}
	return fmt.Sprintf(`the Retry of the %s "%s"`, call.Container.Type, call.Container.Name)
}

// succeededIn names the Tasks that succeeded in the children of a Map Run.
func succeededIn(s probe.Scope, attempt *timeline.Node) []string {
	var tasks []string
	for child := range s.Children(attempt) {
		child.Walk(func(s probe.Scope, visit *timeline.Node) {
			if visit.Type == "Task" && visit.StatusAt(s.End()) == timeline.Succeeded {
				tasks = lists.Union(tasks, visit.Name)
			}
		})
	}
	return tasks
}
