package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/integration"
	"stepback/runtime/recording"
)

// Finding is something that bears on whether to redrive.
type Finding struct {
	Kind    FindingKind
	State   string
	Machine string // that the state starts
	Detail  string // see the kinds
}

// FindingKind tells findings apart.
type FindingKind string

// The kinds of finding.
const (
	// NewChild is a Task that starts its machine again. What the last execution had done is not known.
	NewChild FindingKind = "new-child"
	// NewChildRepeats is the same, where Detail lists the calls that are known to have succeeded.
	NewChildRepeats FindingKind = "new-child-repeats"
	// NewChildFromStart is the same, where no call is known to have succeeded.
	NewChildFromStart FindingKind = "new-child-from-start"
	// ChildNameTaken is a Task that would start an execution under the name, Detail, that it has used.
	ChildNameTaken FindingKind = "child-name-taken"
	// DefinitionMisfits is a definition that can't have produced the run. Detail is the first Misfit.
	DefinitionMisfits FindingKind = "definition-misfits"
	// ChildrenUnread is a Map Run whose children's events are not at hand. Detail counts them.
	ChildrenUnread FindingKind = "children-unread"
	// MayStartAgain is a Task of such children that starts an execution.
	MayStartAgain FindingKind = "may-start-again"
)

func (f Finding) String() string {
	again := fmt.Sprintf("%q starts a new execution of %s from its first state", f.State, cmp.Or(f.Machine, "its machine"))
	switch f.Kind {
	case NewChild:
		return again + ", and does not resume the last one. Calls that had succeeded there are made again; that execution's history shows which."
	case NewChildRepeats:
		return fmt.Sprintf("%s, so calls that had succeeded there are made again: %s.", again, f.Detail)
	case NewChildFromStart:
		return again + ", and does not resume the last one, in which no call is known to have succeeded."
	case ChildNameTaken:
		return fmt.Sprintf("%q asks for the execution name %q again. A Standard machine refuses that with ExecutionAlreadyExists.", f.State, f.Detail)
	case ChildrenUnread:
		return fmt.Sprintf("The plan has not seen the states of %s of %q, so it can't tell how many would only fail again.", f.Detail, f.State)
	case MayStartAgain:
		return "In a child that stopped there, " + again + ", so calls that had succeeded in the last one are made again."
	}
	return fmt.Sprintf("Do not rely on this plan: the definition does not fit the recorded events, first at %q. AWS redrives with the definition that produced them.", f.State)
}

// report adds a finding, unless the state has one of that kind.
func (p *Plan) report(f Finding) {
	if !slices.ContainsFunc(p.Findings, func(old Finding) bool { return old.Kind == f.Kind && old.State == f.State }) {
		p.Findings = append(p.Findings, f)
	}
}

// reportNewChild is for a Task that runs again. It reports the executions that its visit had started.
func (p *planner) reportNewChild(n *timeline.Node) {
	if state := p.process.machine.State(n.Name); state == nil || !integration.StartsExecution(state.Resource) {
		return
	}
	for _, try := range n.Begun(p.cursor) {
		reached := p.find(try, isStep("Submitted")) >= 0 || p.find(try, isStep("Succeeded")) >= 0
		if status := try.StatusAt(p.since - 1); !reached && status != timeline.TimedOut && status != timeline.Aborted {
			continue
		}
		arn := payload.StringOf(payload.Field(p.line.Input(try).Value(), "StateMachineArn"))
		f := Finding{Kind: NewChild, State: n.Name, Machine: history.ResourceName(arn)}
		for _, nested := range p.process.run.Nested {
			if at, _ := p.process.run.Index(nested.Event); p.line.Owner(at) == try {
				f.Kind, f.Machine = NewChildFromStart, nested.Run.Machine
				if f.Detail = succeededCallsOf(nested.Run); f.Detail != "" {
					f.Kind = NewChildRepeats
				} else if len(nested.Run.MapRuns)+len(nested.Run.Nested) > 0 {
					f.Kind = NewChild
				}
			}
		}
		p.report(f)
	}
}

func succeededCallsOf(run *history.Run) string {
	line := timeline.New(run)
	return callsThatSucceeded(line.Root(), line.Len()-1)
}

// reportTakenName is for a Task that names the execution that it starts, with nothing that changes from one try to the next.
func (p *planner) reportTakenName(v *visit, try *timeline.Node) {
	if !integration.StartsExecution(v.state.Resource) || integration.StartsExpress(v.state.Resource) || p.find(try, isStep("Submitted")) < 0 {
		return
	}
	probe := *v
	probe.guessed = new(false)
	arguments, _, _ := probe.env().request()
	name := payload.StringOf(payload.Field(arguments, "Name"))
	if name != "" && !strings.Contains(name, recording.AnyValue) && name == payload.StringOf(payload.Field(p.line.Input(try).Value(), "Name")) {
		p.report(Finding{Kind: ChildNameTaken, State: v.state.Name, Detail: name})
	}
}
