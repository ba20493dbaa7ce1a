package cloud

import (
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// maxStepsToItems bounds the steps that other branches may take before a Map Run has its items.
const maxStepsToItems = 10000

// placeChildren makes up for two things that AWS does not tell: which items a child
// had, and what the children that never started would get. It works out each
// Map Run's items from the events, and matches the loaded children by their input.
func placeChildren(run *history.Run) {
	machine, err := asl.FromValue(run.Definition, run.Workflow)
	for i, m := range run.MapRuns {
		var placed *history.MapRun
		if err == nil {
			placed = matched(m, planned(run, machine, m))
		}
		if placed != nil {
			run.MapRuns[i] = placed
		} else if unlisted := m.Executions.Total - m.Len(); unlisted > 0 {
			run.Missing.Add(history.LacksChildren, "The items of %d children of %q are unknown, so it can only be redriven on AWS.", unlisted, m.State)
		}
	}
}

// planned is the Map Run as the interpreter sets it up at the same event, or nil if its items are not in the events.
func planned(run *history.Run, machine *asl.Machine, m *history.MapRun) *history.MapRun {
	started, found := run.Index(m.Event)
	if state := machine.State(m.State); !found || state == nil || state.Map == nil || state.Map.Reader != nil {
		return nil
	}
	before := *run
	before.Events, before.MapRuns = run.Events[:started+1:started+1], nil
	x, err := runtime.Fork(&before, runtime.Position{Cursor: started}, runtime.Edit{}, runtime.Config{Machine: machine, Stub: true})
	for steps := 0; err == nil && !x.Done() && steps < maxStepsToItems; steps++ {
		err = x.Step()
		for _, plan := range x.Run().MapRuns {
			if plan.Event == m.Event && plan.Len() > 0 {
				return plan
			}
		}
	}
	return nil
}

// matched is m with its children in the places that they have in plan, or nil unless every one has a place.
func matched(m, plan *history.MapRun) *history.MapRun {
	if plan == nil || plan.Len() != m.Executions.Total || m.Len() < m.Executions.Total-m.Executions.Pending {
		return nil
	}
	childAt := map[int]int{} // by its place in plan
	for i := range m.Len() {
		child, place := m.Open(i), 0
		if child == nil {
			return nil
		}
		for input := child.Events[0].Payload.Value(); place < plan.Len(); place++ {
			if _, taken := childAt[place]; !taken && payload.Equal(input, plan.Child(place).Input.Value()) {
				break
			}
		}
		if place == plan.Len() {
			return nil
		}
		childAt[place] = i
	}
	placed := &history.MapRun{
		ARN: m.ARN, State: m.State, Event: m.Event, Workflow: m.Workflow, Status: m.Status,
		Start: m.Start, Stop: m.Stop, Redriven: m.Redriven, RedriveCount: m.RedriveCount,
		MaxConcurrency: m.MaxConcurrency, ToleratedCount: m.ToleratedCount, ToleratedPercentage: m.ToleratedPercentage,
	}
	for place := range plan.Len() {
		wanted := plan.Child(place)
		i, started := childAt[place]
		if !started {
			placed.Add(wanted.Input, wanted.Items)
			continue
		}
		summary := m.Child(i)
		summary.Input = wanted.Input
		placed.AddRemote(m.ChildARN(i), summary)
		placed.Attach(place, m.Open(i))
	}
	placed.Items, placed.Executions = completed(placed.Items, m.Items), completed(placed.Executions, m.Executions)
	return placed
}
