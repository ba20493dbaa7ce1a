package runtime

import (
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
	"stepback/runtime/internal/prefix"
)

// Doomed are children of a Map Run that a redrive can only fail again, in the same state and with the same error.
type Doomed struct {
	Map, State string
	Error      string // "" for a Fail state, whatever it raises
	Children   int
}

// outlook is what the plans of a Map Run's children add up to.
type outlook struct {
	*mapRun
	nests, steady bool // its processor starts executions; it draws on neither chance, the clock nor the context
	doomed        []Doomed
	Inner         []Plan // of the children that have Map Runs of their own
	unread        int    // children whose events are not at hand
}

func newOutlook(m *mapRun) *outlook {
	o := &outlook{mapRun: m}
	o.nests = len(startersIn(m.visit.state.Branches[0])) > 0
	o.steady = !slices.ContainsFunc(m.visit.state.Branches[0].States, func(s *asl.State) bool { return drawsOnChange(payload.JSON(s.Source)) })
	return o
}

// startersIn are the Tasks of a scope, at any depth, that start executions.
func startersIn(scope *asl.Scope) (tasks []*asl.State) {
	for _, state := range scope.States {
		if integration.StartsExecution(state.Resource) {
			tasks = append(tasks, state)
		}
		for _, branch := range state.Branches {
			tasks = append(tasks, startersIn(branch)...)
		}
	}
	return tasks
}

// foresee plans a child that runs again, and reports whether it can only fail as it did.
func (p *planner) foresee(o *outlook, i, depth int) (doomed bool) {
	child, express := o.record.Open(i), o.record.Workflow.IsExpress()
	if child == nil || !prefix.IsWhole(child) || express && len(child.Events) <= 2 { // AWS gives only the ends of an Express child
		o.unread++
		return false
	}
	// An Express child starts over, so any answer, or any draw, may lead it elsewhere.
	settled := !express || o.steady && len(child.Tally().Calls) == 0
	if state := failStateOf(child); state != "" {
		return settled && o.doom(state, "")
	}
	if !o.nests && len(child.MapRuns) == 0 && (!settled || endsInCall(child)) {
		return false
	}
	if d, known := o.doomedAlike(child); known && settled {
		return o.doom(d.State, d.Error)
	}
	plan := planChild(o.mapRun, i, child, depth)
	for _, finding := range plan.Findings {
		p.report(finding)
	}
	if !express && len(child.MapRuns) > 0 && len(o.Inner) < maxPlanBranches {
		o.Inner = append(o.Inner, plan.Plan)
		return plan.Futile
	}
	return plan.Futile && settled && o.doom(plan.futileAt, plan.futileWith)
}

// doomedAlike finds a state that is known to fail on its input alone, and that has failed this child in the same way.
// It spares rebuilding each of many children.
func (o *outlook) doomedAlike(child *history.Run) (Doomed, bool) {
	failure, state := child.Last().Failure, lastDeed(child).Name
	injected := slices.ContainsFunc(child.Notes, func(n history.Note) bool { return n.Kind == history.NoteInjected })
	if o.steady && !o.nests && !injected && failure != nil && len(child.MapRuns) == 0 {
		for _, d := range o.doomed {
			if d.State == state && d.Error == failure.Error {
				return d, true
			}
		}
	}
	return Doomed{}, false
}

func (o *outlook) doom(state, errorName string) bool {
	at := slices.IndexFunc(o.doomed, func(d Doomed) bool { return d.State == state && d.Error == errorName })
	if at < 0 {
		at, o.doomed = len(o.doomed), append(o.doomed, Doomed{Map: o.record.State, State: state, Error: errorName})
	}
	o.doomed[at].Children++
	return true
}

// conclude adds to the plan what the children's own plans have shown.
func (p *planner) conclude(o *outlook, depth int) {
	verb, inFailStates := "resumed", 0
	if o.record.Workflow.IsExpress() {
		verb = "restarted"
	}
	for _, d := range o.doomed {
		if d.Error == "" {
			inFailStates += d.Children
		} else {
			p.step(depth, actionFailAgain, "%d of those %s, at %s: %s (the input has not changed)", d.Children, verb, d.State, d.Error)
		}
	}
	if inFailStates > 0 {
		p.step(depth, actionFailAgain, "%d of those %s: stopped in a Fail state", inFailStates, verb)
	}
	p.Doomed = append(p.Doomed, o.doomed...)
	if o.unread > 0 {
		p.report(Finding{Kind: ChildrenUnread, State: o.record.State, Detail: children(o.unread)})
		for _, task := range startersIn(o.visit.state.Branches[0]) {
			p.report(Finding{Kind: MayStartAgain, State: task.Name})
		}
	}
}

func planChild(m *mapRun, i int, run *history.Run, depth int) *planner {
	child := m.newChild(i, itemRange{i, 1}, prefix.Copy(run))
	p := &planner{past: child.redrive()}
	delete(m.running, i)
	m.record.Attach(i, nil) // so that a million children's events are not all held at once
	p.step(depth, actionResume, "child #%d", i)
	p.thread(child.main, p.line.Root(), depth+1, "")
	return p
}

func (p *planner) include(plans []Plan) {
	for _, plan := range plans {
		p.Steps, p.Doomed = append(p.Steps, plan.Steps...), append(p.Doomed, plan.Doomed...)
		for _, warning := range plan.Warnings {
			p.warn("%s", warning)
		}
	}
}

// lastDeed is a run's latest event that is not about the execution as a whole.
func lastDeed(run *history.Run) *history.Event {
	for i, e := range slices.Backward(run.Events) {
		if e.Type != history.ExecutionFailed && e.Type != history.ExecutionRedriven {
			return &run.Events[i]
		}
	}
	return run.Last()
}

// failStateOf is the Fail state of its top level that a child ended in, or "".
func failStateOf(child *history.Run) string {
	if e := lastDeed(child); e.Type == eventsOf(asl.Fail).entered && child.Status() == history.Failed {
		return e.Name
	}
	return ""
}

// endsInCall reports whether a child ended on the error or the result of a call, which may well go otherwise next time.
func endsInCall(child *history.Run) bool {
	step := lastDeed(child).Type.CallStep()
	return step == "Failed" || step == "TimedOut" || step == "Succeeded"
}
