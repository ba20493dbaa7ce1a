package runtime

import (
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/runtime/service"
)

// maxNamedChildren is how many children a line of the plan names.
const maxNamedChildren = 3

func (p *planner) mapRun(m *mapRun, depth int) {
	switch {
	case m.redrivenTooOften():
		p.stepOn(depth, actionRefuse, "", errname.Runtime, ": "+tooManyRedrives)
		return
	case m.unknown:
		p.step(depth, actionStart, "every child")
		p.warn("The history does not have the children of %q, so here all of them run. AWS would keep those that succeeded; fetch the run by its ARN to have them.", m.record.State)
		return
	case m.neverStarted():
		p.stepOn(depth, actionStart, "", "every child", ": none was ever started, so the items are read afresh")
		return
	}
	fates, outlook, hopeless := map[[2]string][]int{}, newOutlook(m), *m
	hopeless.failed = 0
	for i := range m.record.Len() {
		if m.running[i] == nil {
			action, reason := m.childFate(i)
			fate := [2]string{action, reason}
			fates[fate] = append(fates[fate], i)
			if (action == actionResume || action == actionRestart) && p.foresee(outlook, i, depth+1) || reason == service.ReasonEvents {
				hopeless.failed += m.record.Child(i).Items
			}
		}
	}
	if len(m.running) > 0 {
		p.stepOn(depth, actionResume, "", children(len(m.running))+" that the stop could not cancel", ", before anything else")
	}
	again := 0
	for _, line := range [][3]string{
		{actionKeep, "", "succeeded"},
		{actionResume, "", "Standard, each at the state that did not succeed"},
		{actionRestart, "", "Express, each from its first state, under the same ARN"},
		{actionStart, "", "never started, with the original items"},
		{actionRefuse, service.ReasonEvents, service.ReasonEvents}, {actionRefuse, service.ReasonPeriod, service.ReasonPeriod}, {actionRefuse, service.ReasonAge, service.ReasonAge},
	} {
		which, text := fates[[2]string{line[0], line[1]}], line[2]
		if len(which) == 0 {
			continue
		}
		if len(which) == 1 {
			text = strings.Replace(text, "each ", "", 1)
		}
		if len(which) <= maxNamedChildren && line[0] != actionKeep && line[0] != actionStart {
			text += " (" + indexList(which) + ")"
		}
		p.stepOn(depth, line[0], "", children(len(which)), ": "+text)
		if line[0] == actionResume || line[0] == actionRestart {
			again = len(which)
		}
		if line[0] == actionResume {
			p.include(outlook.Inner)
		}
	}
	if n := m.unlisted(); n > 0 {
		p.warn("The plan leaves out %s that AWS did not list; %d of the Map Run's never started, and AWS would start them.", children(n), m.record.Executions.Pending)
	}
	p.conclude(outlook, depth)
	if hopeless.exceeded() {
		p.failAgain(m.visit, problemOf(history.Failure{Error: errname.ToleratedFailureThreshold}), depth, "then ", "too many children can only fail again")
	}
	if again > m.limit {
		p.warn("%d of the redriven children wait as PENDING_REDRIVE, since only %d run at once.", again-m.limit, m.limit)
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
