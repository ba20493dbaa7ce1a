package runtime

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/service"
)

// Plan is what a redrive would do. It is read off the frames that the redrive would start from.
type Plan struct {
	Steps    []PlanStep
	Warnings []string // above all, of calls that had succeeded and would be made again
	// Findings are those of the warnings that a program can act on. Warnings has their words.
	Findings []Finding
	Doomed   []Doomed
	Futile   bool // it would only fail in the same way
	Blocked  bool // the history lacks what it takes to carry the plan out here; a warning says what
}

// PlanStep is one line of a plan.
type PlanStep struct {
	Depth  int
	Action string // "keep", "resume", "restart", "start", "fail again" or "refuse"
	Text   string
	// Subject is what the action applies to, without the reasons that Text gives.
	Subject string
}

func (p *Plan) String() string {
	var text strings.Builder
	for _, step := range p.Steps {
		fmt.Fprintf(&text, "%s%-10s  %s\n", strings.Repeat("  ", step.Depth), step.Action, step.Text)
	}
	for _, warning := range p.Warnings {
		fmt.Fprintf(&text, "warning: %s\n", warning)
	}
	return text.String()
}

// PlanRedrive says what Redrive would do, or refuses as it would. It needs no answers.
func PlanRedrive(run *history.Run, c Config) (*Plan, error) {
	c.Faults = nil
	x, b, err := redrive(run, c)
	if err != nil {
		return nil, err
	}
	if x.root.main.visit == nil && b.lacks != nil {
		return nil, b.lacks
	}
	p := &planner{past: b}
	if misfits := Misfits(x.root.machine, run); len(misfits) > 0 {
		p.report(Finding{Kind: DefinitionMisfits, State: misfits[0].State, Detail: misfits[0].String()})
	}
	p.thread(x.root.main, b.line.Root(), 0, "")
	for _, finding := range p.Findings {
		p.warn("%s", finding)
	}
	if p.Blocked = b.lacks != nil; p.Blocked {
		p.warn("It can't be redriven here: %v.", b.lacks)
	}
	if began := clock.At(run.Events[0].Time); began > 0 && began < service.RedriveLaunch {
		p.warn("AWS would refuse: %s (15 November 2023).", service.ReasonLaunch)
	}
	if p.Futile {
		p.warn("This redrive is futile: the state gets the same input, and on AWS the same definition. Mend the cause and start a new execution.")
	}
	return &p.Plan, nil
}

type planner struct {
	*past
	Plan
	futileAt, futileWith string // the state and the error that make it futile
}

func (p *planner) step(depth int, action, format string, args ...any) {
	p.stepOn(depth, action, "", fmt.Sprintf(format, args...), "")
}

// stepOn adds a step whose text is a scope's label, a subject and a reason. A state's name tells its branch, but not its item.
func (p *planner) stepOn(depth int, action, label, subject, reason string) {
	text := label + subject + reason
	if !strings.HasPrefix(label, branchLabel) {
		subject = label + subject
	}
	p.Steps = append(p.Steps, PlanStep{Depth: depth, Action: action, Text: payload.Printable(text), Subject: payload.Printable(subject)})
}

const branchLabel = "branch "

func (p *planner) warn(format string, args ...any) {
	if text := payload.Printable(fmt.Sprintf(format, args...)); !slices.Contains(p.Warnings, text) {
		p.Warnings = append(p.Warnings, text)
	}
}

// thread plans one scope. Its label is "#2 at " or the like.
func (p *planner) thread(t *thread, scope *timeline.Node, depth int, label string) {
	v := t.visit
	var finished []*timeline.Node
	if scope != nil {
		finished = scope.Children
	}
	if v != nil {
		finished = finished[:len(finished)-1]
	}
	if t.parent == nil && len(finished) > 0 {
		p.step(depth, actionKeep, "%s", stateList(finished))
	}
	if v == nil {
		if t.next != nil {
			p.stepOn(depth, actionResume, label, t.next.Name, "")
		}
		return
	}
	n := scope.Children[len(finished)]
	switch try := n.ChildAt(p.cursor); {
	case v.fan != nil:
		p.stepOn(depth, actionResume, label, n.Name, "")
		p.fan(v, try, depth+1)
		if trouble := v.failureOfResults(); trouble != nil && p.lacks == nil {
			p.failAgain(v, trouble, depth+1, "then ", "its results have not changed")
		}
	case v.mapRun != nil:
		p.stepOn(depth, actionResume, label, n.Name, ", in the same Map Run")
		p.mapRun(v.mapRun, depth+1)
	case try != nil && v.state.Type != asl.Task:
		p.wholeAgain(v, try, depth, label)
	default:
		p.state(v, n, depth, label)
	}
}

func (p *planner) state(v *visit, n *timeline.Node, depth int, label string) {
	trouble := p.certainFailure(v)
	if trouble == nil {
		p.stepOn(depth, actionResume, label, n.Name, "")
		if try := n.ChildAt(p.cursor); try != nil {
			p.warnOfCall(try)
			p.reportTakenName(v, try)
		}
		return
	}
	why := "its input has not changed"
	if v.state.Type == asl.Fail {
		why = "a Fail state"
	}
	p.failAgain(v, trouble, depth, label, why)
}

// failAgain plans an error that is sure to come, and follows it up through the handlers.
func (p *planner) failAgain(v *visit, trouble *Problem, depth int, label, why string) {
	p.stepOn(depth, actionFailAgain, label, v.state.Name, fmt.Sprintf(": %s (%s)", cmp.Or(trouble.Error, "no error name"), why))
	for outer := v; ; outer = outer.thread.parent {
		if outer == nil {
			p.Futile, p.futileAt, p.futileWith = true, v.state.Name, cmp.Or(trouble.Error, unnamedError)
			return
		}
		if i := trouble.Retrier(outer.state); i >= 0 && outer.state.Retry[i].MaxAttempts > 0 && (outer.fan != nil || outer.mapRun != nil) {
			p.stepOn(depth, actionRestart, "then ", "all of "+outer.state.Name, ", by its Retry, whose count starts again")
			return
		}
		if trouble.Catcher(outer.state) >= 0 {
			return
		}
	}
}

// certainFailure is the error that the state raises from its input alone, or nil.
func (p *planner) certainFailure(v *visit) (trouble *Problem) {
	if p.lacks != nil && v.state.Type != asl.Fail {
		return nil
	}
	switch e := v.env(); {
	case v.state.Type == asl.Task:
		_, _, trouble = e.request()
	case v.state.Type == asl.Wait:
		_, trouble = e.waitEnd(e.now)
	case v.state.Type == asl.Map && v.state.Map.Distributed:
		_, trouble = e.newMapRun()
	case v.state.Type == asl.Map || v.state.Type == asl.Parallel:
		_, trouble = e.newFan()
	default:
		_, trouble = e.decide()
	}
	if trouble != nil && trouble.Stuck != nil {
		return nil
	}
	return trouble
}

// failureOfResults is the error that a Parallel or a Map raises from the results that it has, if it has them all.
func (v *visit) failureOfResults() *Problem {
	results := slices.Clone(v.fan.results)
	for _, t := range v.fan.oldestFirst() {
		if t.visit == nil && t.next == nil {
			results[t.index] = t.data
		}
	}
	if slices.Contains(results, nil) {
		return nil
	}
	if _, trouble := v.env().finish(payload.NewArray(results...)); trouble != nil && trouble.Stuck == nil {
		return trouble
	}
	return nil
}

func (p *planner) warnOfCall(try *timeline.Node) {
	p.reportNewChild(try.Parent)
	_, started := p.line.Source(try, p.cursor)
	switch status := try.StatusAt(p.since - 1); {
	case status == timeline.Succeeded:
		p.warn("The call of %q had succeeded before its state failed, and is made again.", try.Name)
	case started && (status == timeline.Aborted || status == timeline.TimedOut):
		p.warn("The call of %q was not waited for, so its work may have been done. It is made again.", try.Name)
	}
}

func (p *planner) wholeAgain(v *visit, try *timeline.Node, depth int, label string) {
	why := cmp.Or(p.events[p.since-1].Failure, &history.Failure{}).Error
	if v.state.Type == asl.Map && v.state.Map.Distributed {
		if p.find(try, is(history.MapRunStarted)) < 0 {
			p.stepOn(depth, actionStart, label, v.state.Name, ", whose Map Run never started")
			return
		}
		p.stepOn(depth, actionRestart, label, v.state.Name+" as a new Map Run", ", because of "+why)
		for _, record := range p.process.run.MapRuns {
			if at, _ := p.process.run.Index(record.Event); p.line.Owner(at) == try && record.Executions.Succeeded > 0 {
				p.warn("The new Map Run of %q runs again %s that had succeeded.", v.state.Name, children(record.Executions.Succeeded))
			}
		}
		return
	}
	p.stepOn(depth, actionRestart, label, "all of "+v.state.Name, ", because of "+why)
	for n := range try.AllVisits() {
		p.reportNewChild(n)
	}
	if calls := p.succeededCalls(try); calls != "" {
		p.warn("Calls that had succeeded are made again: %s.", calls)
	}
}

// maxPlanBranches is how many unfinished branches of one state a plan lists singly.
const maxPlanBranches = 12

func (p *planner) fan(v *visit, try *timeline.Node, depth int) {
	scopes := map[int]*timeline.Node{}
	for _, scope := range try.Children {
		scopes[p.indexOf(scope)] = scope
	}
	var kept, unstarted []int
	unfinished := map[int]*thread{}
	for _, t := range v.fan.oldestFirst() {
		if t.visit != nil || t.next != nil {
			unfinished[t.index] = t
		}
	}
	for i := range v.fan.results {
		if scopes[i] == nil {
			unstarted = append(unstarted, i)
		} else if unfinished[i] == nil {
			kept = append(kept, i)
		}
	}
	name := func(indexes ...int) string {
		if v.state.Type == asl.Map {
			return indexList(indexes)
		}
		var names []string
		for _, i := range indexes {
			names = append(names, fmt.Sprintf("branch %d (%s)", i+1, v.state.Branches[i].Start.Name))
		}
		return strings.Join(names, ", ")
	}
	if len(kept) > 0 {
		p.step(depth, actionKeep, "%s", name(kept...))
	}
	order := slices.Sorted(maps.Keys(unfinished))
	for _, i := range order[:min(len(order), maxPlanBranches)] {
		label := fmt.Sprintf("#%d at ", i)
		if v.state.Type == asl.Parallel {
			label = fmt.Sprintf("%s%d at ", branchLabel, i+1)
		}
		p.thread(unfinished[i], scopes[i], depth, label)
	}
	if len(order) > maxPlanBranches {
		listed := len(p.Steps)
		for _, i := range order[maxPlanBranches:] { // they are not listed singly, but their warnings count
			p.thread(unfinished[i], scopes[i], depth, "")
		}
		p.Steps = p.Steps[:listed]
		p.stepOn(depth, actionResume, "", name(order[maxPlanBranches:]...), ", each where it stopped")
	}
	if len(unstarted) > 0 {
		p.stepOn(depth, actionStart, "", name(unstarted...), ", never started")
	}
	if calls := p.succeededCalls(try); calls != "" && slices.ContainsFunc(v.state.Retry, func(r asl.Retrier) bool { return r.MaxAttempts > 0 }) {
		p.warn("If %q fails again and its Retry matches, calls that had succeeded are made again: %s.", v.state.Name, calls)
	}
}

func (p *planner) succeededCalls(try *timeline.Node) string {
	return callsThatSucceeded(try, p.since-1)
}

// callsThatSucceeded names the Tasks that had succeeded inside a node by a position, with their counts.
func callsThatSucceeded(outer *timeline.Node, at int) string {
	var tasks []*timeline.Node
	for n := range outer.AllVisits() {
		if call := n.ChildAt(at); n.Type == string(asl.Task) && call != nil && call.StatusAt(at) == timeline.Succeeded {
			tasks = append(tasks, n)
		}
	}
	return stateList(tasks)
}
