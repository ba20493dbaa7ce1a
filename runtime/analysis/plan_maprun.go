package analysis

import (
	"stepback/history"
	"stepback/history/errname"
	"stepback/runtime"
	"stepback/runtime/service"
)

// maxNamedChildren is how many children a step of the plan names.
const maxNamedChildren = 3

// fate is what a redrive does with a child, and AWS's reason if it refuses.
type fate struct {
	action runtime.Action
	reason string
}

var (
	// fateOrder is the order in which a plan lists children.
	fateOrder = []fate{
		{runtime.Keep, ""}, {runtime.Resume, ""}, {runtime.Restart, ""}, {runtime.Begin, ""},
		{runtime.Refuse, service.ReasonEvents}, {runtime.Refuse, service.ReasonPeriod}, {runtime.Refuse, service.ReasonAge},
	}
	childSteps = map[runtime.Action]StepKind{
		runtime.Keep: SucceededChildren, runtime.Resume: StandardChildren, runtime.Restart: ExpressChildren,
		runtime.Begin: UnstartedChildren, runtime.Refuse: RefusedChildren,
	}
)

func (f fate) runsAgain() bool { return f.action == runtime.Resume || f.action == runtime.Restart }

func (p *planner) mapRun(r *runtime.ResumePoint, depth int) {
	m := r.MapRun
	switch {
	case m.RedrivenTooOften:
		p.add(runtime.Refuse, RedrivenTooOften, Step{Depth: depth, Reason: runtime.TooManyRedrives})
		return
	case m.Unknown:
		p.add(runtime.Begin, UnknownChildren, Step{Depth: depth})
		p.warn(Warning{Kind: ChildrenUnknown, State: m.State})
		return
	case m.NeverStarted:
		p.add(runtime.Begin, ItemsReadAgain, Step{Depth: depth})
		return
	}
	fates, forecast, doomedItems := map[fate][]int{}, newForecast(r), 0
	for i := range m.Len() {
		var f fate
		f.action, f.reason = m.Fate(i)
		fates[f] = append(fates[f], i)
		if f.runsAgain() && p.forecastChild(forecast, i, depth+1) || f.reason == service.ReasonEvents {
			doomedItems += m.Child(i).Items
		}
	}
	if m.Running > 0 {
		p.add(runtime.Resume, UncancelledChildren, Step{Depth: depth, Count: m.Running})
	}
	again := 0
	for _, f := range fateOrder {
		step := Step{Depth: depth, Count: len(fates[f]), Reason: f.reason}
		if step.Count == 0 {
			continue
		}
		if step.Count <= maxNamedChildren && f.action != runtime.Keep && f.action != runtime.Begin {
			step.Indexes = fates[f]
		}
		p.add(f.action, childSteps[f.action], step)
		if f.runsAgain() {
			again = step.Count
			p.include(forecast.inner)
		}
	}
	if m.Unlisted > 0 {
		p.warn(Warning{Kind: ChildrenUnlisted, Count: m.Unlisted, Other: m.Executions.Pending})
	}
	p.addForecast(forecast, depth)
	if !m.Tolerates(doomedItems) {
		p.failAgain(r, runtime.ProblemOf(history.Failure{Error: errname.ToleratedFailureThreshold}), TooManyDoomed, Step{Depth: depth})
	}
	if again > m.Limit {
		p.warn(Warning{Kind: ChildrenWait, Count: again - m.Limit, Other: m.Limit})
	}
	if again > 0 && m.Workflow.IsExpress() {
		p.warn(Warning{Kind: ExpressChildRepeats})
	}
}

func (p *planner) include(plans []Plan) {
	for _, plan := range plans {
		p.Steps = append(p.Steps, plan.Steps...)
		for _, warning := range plan.Warnings {
			p.warn(warning)
		}
	}
}
