package runtime

import (
	"fmt"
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
	counts := map[[2]string]int{}
	for i := range m.record.Len() {
		if m.running[i] == nil {
			action, reason := m.childFate(i)
			counts[[2]string{action, reason}]++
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
	if again > m.limit {
		p.warn("%d of them wait as PENDING_REDRIVE, since only %d run at once.", again-m.limit, m.limit)
	}
	if again > 0 && m.record.Workflow.IsExpress() {
		p.warn("An Express child starts over, so its calls that had succeeded are made again.")
	}
}

func children(n int) string {
	if n == 1 {
		return "1 child"
	}
	return fmt.Sprintf("%d children", n)
}
