package analysis

import (
	"slices"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/timeline"
)

// Unproven names the Tasks whose calls went wrong in a recording, which has this root cause, and got a borrowed or made-up
// answer in a rerun that succeeded. Such a rerun shows nothing about the failure. The cause may be nil.
func Unproven(was *RootCause, rerun *history.Run) (states []string) {
	if was == nil || rerun.Status() != history.Succeeded {
		return nil
	}
	for _, link := range was.Chain {
		if (link.Kind == TaskError || link.Kind == BadAnswer || link.Kind == PassedUp || link.Kind == Interrupted) && hadStandIn(rerun, link.Hops, link.Place) {
			states = lists.Union(states, link.State)
		}
	}
	return states
}

// hadStandIn reports whether the Task at a place got a borrowed or made-up answer. The hops lead there from the run.
func hadStandIn(run *history.Run, hops []history.Hop, p Place) bool {
	if run == nil || len(run.Events) == 0 {
		return false
	}
	if len(hops) > 0 { // a Retry starts another Map Run or execution, so any may be the one
		for i := range max(len(run.MapRuns), len(run.Nested)) {
			hop := history.NestedHop(i)
			if hops[0].Kind == history.ToChild {
				hop = history.ChildHop(i, hops[0].Index)
			}
			if hadStandIn(run.At(hop), hops[1:], p) {
				return true
			}
		}
		return false
	}
	line, end := timeline.New(run), len(run.Events)-1
	return slices.ContainsFunc(line.Visits(p.State), func(visit *timeline.Node) bool {
		items, call := visit.Items(), visit.ChildAt(end)
		if call == nil || call.StatusAt(end) != timeline.Succeeded || !slices.Equal(items, p.Items[max(len(p.Items)-len(items), 0):]) {
			return false
		}
		source, _ := line.Source(call, end)
		return source == history.FromLender || source == history.FromStub
	})
}
