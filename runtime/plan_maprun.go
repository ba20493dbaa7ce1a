package runtime

import (
	"fmt"
	"slices"

	"stepback/history"
	"stepback/runtime/asl"
)

func (p *planner) mapRun(m *mapRun, depth int) {
	switch {
	case m.redrivenTooOften():
		p.step(depth, actionRefuse, "%s: %s", errRuntime, tooManyRedrives)
		return
	case m.unknown:
		p.step(depth, actionStart, "every child")
		p.warn("The history does not have the children of %q, so here all of them run. AWS would keep those that succeeded; fetch the run by its ARN to have them.", m.record.State)
		return
	case m.neverStarted():
		p.step(depth, actionStart, "every child: none was ever started, so the items are read afresh")
		return
	}
	counts, doomed := map[[2]string]int{}, 0
	for i := range m.record.Len() {
		if m.running[i] == nil {
			action, reason := m.childFate(i)
			counts[[2]string{action, reason}]++
			if action == actionResume && standsInFailState(m.record.Open(i)) {
				doomed++
			}
		}
	}
	if len(m.running) > 0 {
		p.step(depth, actionResume, "%s that the stop could not cancel, before anything else", children(len(m.running)))
	}
	again := 0
	for _, line := range [][3]string{
		{actionKeep, "", "succeeded"},
		{actionResume, "", "Standard, each at the state that did not succeed"},
		{actionRestart, "", "Express, each from its first state, under the same ARN"},
		{actionStart, "", "never started, with the original items"},
		{actionRefuse, reasonEvents, reasonEvents}, {actionRefuse, reasonPeriod, reasonPeriod}, {actionRefuse, reasonAge, reasonAge},
	} {
		if n := counts[[2]string{line[0], line[1]}]; n > 0 {
			p.step(depth, line[0], "%s: %s", children(n), line[2])
			if line[0] == actionResume || line[0] == actionRestart {
				again = n
			}
		}
	}
	if n := m.unlisted(); n > 0 {
		p.warn("The plan leaves out %s that AWS did not list; %d of the Map Run's never started, and AWS would start them.", children(n), m.record.Executions.Pending)
	}
	if doomed > 0 {
		p.step(depth, actionFailAgain, "%d of those resumed: stopped in a Fail state", doomed)
	}
	if again > m.limit {
		p.warn("%d of them wait as PENDING_REDRIVE, since only %d run at once.", again-m.limit, m.limit)
	}
	if again > 0 && m.record.Workflow.IsExpress() {
		p.warn("An Express child starts over, so its calls that had succeeded are made again.")
	}
}

// standsInFailState reports whether a child ended in a Fail state of its top level.
func standsInFailState(child *history.Run) bool {
	if child == nil {
		return false
	}
	for _, e := range slices.Backward(child.Events) {
		if e.Type != history.ExecutionFailed && e.Type != history.ExecutionRedriven {
			return e.Type == eventsOf(asl.Fail).entered && child.Status() == history.Failed
		}
	}
	return false
}

func children(n int) string {
	if n == 1 {
		return "1 child"
	}
	return fmt.Sprintf("%d children", n)
}
