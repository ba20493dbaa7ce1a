package runtime

import (
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/runtime/asl"
)

// maxNamedChildren is how many children a line of the plan names.
const maxNamedChildren = 3

func (p *planner) mapRun(m *mapRun, depth int) {
	switch {
	case m.redrivenTooOften():
		p.stepOn(depth, actionRefuse, "", errRuntime, ": "+tooManyRedrives)
		return
	case m.unknown:
		p.step(depth, actionStart, "every child")
		p.warn("The history does not have the children of %q, so here all of them run. AWS would keep those that succeeded; fetch the run by its ARN to have them.", m.record.State)
		return
	case m.neverStarted():
		p.stepOn(depth, actionStart, "", "every child", ": none was ever started, so the items are read afresh")
		return
	}
	fates, doomed, hopeless := map[[2]string][]int{}, 0, *m
	hopeless.failed = 0
	var inner []Plan // of the children that have Map Runs of their own
	for i := range m.record.Len() {
		if m.running[i] == nil {
			action, reason := m.childFate(i)
			fate := [2]string{action, reason}
			fates[fate] = append(fates[fate], i)
			stuck := false
			if action == actionResume {
				child := m.record.Open(i)
				if stuck = standsInFailState(child); stuck {
					doomed++
				} else if child != nil && len(child.MapRuns) > 0 && isWhole(child) && len(inner) < maxPlanBranches {
					inner = append(inner, planChild(m, i, child, depth+1))
					stuck = inner[len(inner)-1].Futile
				}
			}
			if stuck || reason == reasonEvents {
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
		{actionRefuse, reasonEvents, reasonEvents}, {actionRefuse, reasonPeriod, reasonPeriod}, {actionRefuse, reasonAge, reasonAge},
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
			p.include(inner)
		}
	}
	if n := m.unlisted(); n > 0 {
		p.warn("The plan leaves out %s that AWS did not list; %d of the Map Run's never started, and AWS would start them.", children(n), m.record.Executions.Pending)
	}
	if doomed > 0 {
		p.step(depth, actionFailAgain, "%d of those resumed: stopped in a Fail state", doomed)
	}
	if hopeless.exceeded() {
		p.failAgain(m.visit, problemOf(history.Failure{Error: errThreshold}), depth, "then ", "too many children can only fail again")
	}
	if again > m.limit {
		p.warn("%d of the redriven children wait as PENDING_REDRIVE, since only %d run at once.", again-m.limit, m.limit)
	}
	if again > 0 && m.record.Workflow.IsExpress() {
		p.warn("An Express child starts over, so its calls that had succeeded are made again.")
	}
}

func planChild(m *mapRun, i int, run *history.Run, depth int) Plan {
	child := m.newChild(i, itemRange{i, 1}, continuation(run))
	p := &planner{past: child.redrive()}
	delete(m.running, i)
	p.step(depth, actionResume, "child #%d", i)
	p.thread(child.main, p.line.Root(), depth+1, "")
	return p.Plan
}

func (p *planner) include(plans []Plan) {
	for _, plan := range plans {
		p.Steps = append(p.Steps, plan.Steps...)
		for _, warning := range plan.Warnings {
			p.warn("%s", warning)
		}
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
