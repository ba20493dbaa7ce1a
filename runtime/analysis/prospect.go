package analysis

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/lazy"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/outline"
	"stepback/runtime/service"
)

// Prospect is the verdict on a redrive, with its grounds.
type Prospect struct {
	Worth   Worth
	Grounds Grounds
	State   string
	Error   string   // an error's name
	Reason  string   // AWS's, for a refusal
	Missing error    // what kept it from being planned
	Repeats []string // Tasks whose work may be done already, and that would be called again; in order of name
	// Inferred is set when there is no definition, so that the verdict rests on the events alone.
	Inferred bool
	// WasFutile is set if it is too late for a redrive that would have been futile.
	WasFutile bool
	Plan      *Plan // nil without a definition, or if AWS would have refused even at the run's end
}

// Worth is what a redrive is good for.
type Worth string

// The verdicts.
const (
	Useful  Worth = "useful" // it can succeed, if the cause has passed
	Partly  Worth = "partly" // some of it can only fail again
	Futile  Worth = "futile"
	Refused Worth = "refused"
	Unknown Worth = "unknown"
)

// IsWorthwhile reports whether a redrive is known to get some work done.
func (w Worth) IsWorthwhile() bool { return w == Useful || w == Partly }

// Grounds say why a Prospect has its Worth, and which of its fields tell more.
type Grounds int

// The grounds.
const (
	GoesOn            Grounds = iota // at State, if there is one
	EndsInFailState                  // State
	LeadsToFailState                 // from State, which tells of a failure or clears up after it
	FailsOnSameData                  // State, with Error
	ChildrenFailAgain                // some of State's
	TooManyFailAgain                 // more of State's children than it tolerates
	PartFailsAgain                   // State, with Error, which a handler takes
	AWSRefuses                       // Reason
	ChildOfMapRun                    // only a redrive of its parent resumes it
	LacksDefinition                  // so what State would do is not known
	OtherDefinition                  // it does not fit the events, first at State
	NotPlanned                       // Missing
)

// JudgeRedrive says what a redrive of a run is worth at a time of the real clock. Without a definition, it goes by the events.
func JudgeRedrive(run *history.Run, c runtime.Config, today time.Time) Prospect {
	return judge(run, c, today, true)
}

// JudgeOwnRedrive is JudgeRedrive for the definition that came with the run, which may be nil. It spares checking that that fits the events.
func JudgeOwnRedrive(run *history.Run, own *asl.Machine, today time.Time) Prospect {
	return judge(run, runtime.Config{Machine: own}, today, false)
}

func judge(run *history.Run, c runtime.Config, today time.Time, checksFit bool) Prospect {
	var p Prospect
	if c.Machine == nil && run.Definition == nil {
		p = prospectOfEvents(run, c)
	} else if plan, err := planRedrive(run, c, checksFit); err != nil {
		p = prospectOfError(err)
	} else {
		p = prospectOfPlan(run, plan)
	}
	if late := service.Expired(run, today); late != "" && run.Setup == nil {
		return Prospect{Worth: Refused, Grounds: AWSRefuses, Reason: late, WasFutile: p.Worth == Futile, Plan: p.Plan}
	}
	slices.Sort(p.Repeats)
	p.Repeats = slices.Compact(p.Repeats)
	return p
}

// RefusedFor is the prospect of a redrive that AWS refuses.
func RefusedFor(reason string) Prospect {
	if reason == service.ErrChildRedrive.Reason {
		return Prospect{Worth: Refused, Grounds: ChildOfMapRun}
	}
	return Prospect{Worth: Refused, Grounds: AWSRefuses, Reason: reason}
}

func prospectOfError(err error) Prospect {
	if refusal, ok := errors.AsType[*service.Refusal](err); ok {
		return RefusedFor(refusal.Reason)
	}
	return Prospect{Worth: Unknown, Grounds: NotPlanned, Missing: err}
}

// futileGrounds are the grounds for each kind of step that can make a plan futile.
var futileGrounds = map[StepKind]Grounds{
	FailState: EndsInFailState, SameInput: FailsOnSameData, SameResults: FailsOnSameData, TooManyDoomed: TooManyFailAgain,
}

func prospectOfPlan(run *history.Run, plan *Plan) Prospect {
	p := Prospect{Worth: Useful}
	var mapState string // the Map whose children the steps are about
	for _, step := range plan.Steps {
		isMapRun := step.Kind == InSameMapRun || step.Kind == NewMapRun
		if isMapRun {
			mapState = step.State
		}
		switch {
		case step.Kind == RedrivenTooOften:
			return Prospect{Worth: Refused, Grounds: AWSRefuses, Reason: step.Reason, Plan: plan}
		case step.Kind == FailState || step.Kind == SameInput || step.Kind == SameResults:
			p = Prospect{Worth: Partly, Grounds: PartFailsAgain, State: step.State, Error: step.Error}
		case step.Action == runtime.FailAgain || step.Action == runtime.Refuse:
			p = Prospect{Worth: Partly, Grounds: ChildrenFailAgain, State: mapState, Error: step.Error}
		case p.Worth == Useful && (isMapRun || step.Kind == AtState || p.State == ""):
			p.State = step.State
		}
	}
	if end := plan.futileStep; plan.Futile {
		p = Prospect{Worth: Futile, Grounds: futileGrounds[end.Kind], State: end.State, Error: end.Error}
	} else if plan.onWayToFail != "" {
		p = Prospect{Worth: Futile, Grounds: LeadsToFailState, State: plan.onWayToFail}
	} else if p.Worth == Useful {
		p.State = cmp.Or(failedAmongResumed(run, plan), p.State)
	}
	p.Plan = plan
	for _, w := range plan.Warnings {
		switch w.Kind {
		case DefinitionMisfits:
			p.Worth, p.Grounds, p.State = Unknown, OtherDefinition, w.State
		case CallHadSucceeded, CallNotAwaited, NestedAgain, NestedAgainIfStopped:
			p.Repeats = append(p.Repeats, w.State)
		case CallsRepeat, NestedAgainRepeats:
			p.Repeats = appendNames(p.Repeats, w.Calls)
		case ChildrenRepeat:
			p.Repeats = append(p.Repeats, callsOfChildren(run, history.Succeeded)...)
		case ExpressChildRepeats:
			p.Repeats = append(p.Repeats, callsOfChildren(run, history.Failed, history.TimedOut, history.Aborted)...)
		}
	}
	return p
}

// failedAmongResumed names the state that failed, if the plan resumes it beside others, such as the siblings that it aborted.
func failedAmongResumed(run *history.Run, plan *Plan) string {
	var resumed []string
	for _, step := range plan.Steps {
		if step.Kind == AtState {
			resumed = append(resumed, step.State)
		}
	}
	if len(resumed) > 1 {
		if visit := timeline.New(run).FailedVisit(len(run.Events) - 1); visit != nil && slices.Contains(resumed, visit.Name) {
			return strings.Clone(visit.Name)
		}
	}
	return ""
}

func appendNames(names []string, counts []StateCount) []string {
	for _, count := range counts {
		names = append(names, count.Name)
	}
	return names
}

// callsOfChildren names the Tasks that had succeeded in the latest Map Run's children with these statuses. It reads the first few.
func callsOfChildren(run *history.Run, statuses ...history.Status) (names []string) {
	const sample = 100
	if len(run.MapRuns) == 0 {
		return nil
	}
	record, read := run.MapRuns[len(run.MapRuns)-1], 0
	for i := range record.With(statuses...) {
		if child := record.Load(i); child != nil && len(child.Events) > 0 {
			names = appendNames(names, succeededCalls(timeline.New(child).Root(), len(child.Events)-1))
		}
		if read++; read == sample {
			break
		}
	}
	return names
}

// prospectOfEvents judges a run that has no definition.
func prospectOfEvents(run *history.Run, c runtime.Config) Prospect {
	_, err := runtime.ResumePoints(run, c) // it refuses as AWS does before it looks for a definition
	if p := prospectOfError(err); p.Worth == Refused || !prefix.IsWhole(run) || run.Status() == history.Running {
		return p
	}
	line, end := timeline.New(run), len(run.Events)-1
	p := Prospect{Worth: Useful, Inferred: true, Repeats: unawaitedCalls(line)}
	visit := line.FailedVisit(end)
	if run.Status() != history.Failed {
		return p
	} else if visit == nil {
		return Prospect{Worth: Unknown, Grounds: LacksDefinition}
	}
	p.State, p.Error = visit.Name, cmp.Or(run.Last().Failure, &history.Failure{}).Error
	switch call := visit.ChildAt(end); {
	case visit.Type == string(asl.Fail) && !isRetriedAround(visit):
		p.Worth, p.Grounds = Futile, EndsInFailState
	case call == nil && (p.Error == errname.Runtime || !isRetriedAround(visit) && isSteady(run.Last().Failure)):
		p.Worth, p.Grounds = Futile, FailsOnSameData
	case call == nil || visit.Type != string(asl.Task) || p.Error == errname.DataLimitExceeded:
		p.Worth, p.Grounds = Unknown, LacksDefinition
	case call.StatusAt(end) == timeline.Succeeded:
		p.Repeats = append(p.Repeats, visit.Name)
		if !isRetriedAround(visit) && ignoresResult(run.Last().Failure) {
			p.Worth, p.Grounds = Futile, FailsOnSameData
		}
	}
	return p
}

// isSteady reports whether a state that made no call must fail in this way whenever it gets the same data.
func isSteady(f *history.Failure) bool {
	if f == nil || !slices.Contains(dataErrors, f.Error) {
		return false
	}
	return !strings.Contains(f.Cause, "$states.context") && !slices.ContainsFunc(unsteady, func(name string) bool { return strings.Contains(f.Cause, name+"(") })
}

// pathFromVariable matches a JSONPath that starts at a variable or at the context.
var pathFromVariable = lazy.Regexp(`^\$[^.\[]`)

// ignoresResult reports whether a Task that failed in this way after its call would do so whatever the call returned.
func ignoresResult(f *history.Failure) bool {
	if !isSteady(f) {
		return false
	}
	cause := service.ReadCause(f.Cause)
	text := cause.Expression()
	readsResult := !pathFromVariable().MatchString(text)
	if f.Error == errname.QueryEvaluation {
		readsResult = text == "" || strings.Count(text, "$states") > strings.Count(text, "$states.input")
	}
	return cause.Field == "ResultPath" || !readsResult && !outline.DrawsOnChange(text) && !strings.HasPrefix(cause.Field, "Catch")
}

// isRetriedAround reports whether a Map or a Parallel around a visit has made a second attempt, as a redrive lets it do again.
func isRetriedAround(visit *timeline.Node) bool {
	for n := visit.Parent.Visit(); n != nil; n = n.Parent.Visit() {
		if len(n.Children) > 1 {
			return true
		}
	}
	return false
}

// unawaitedCalls names the Tasks that a redrive calls again, and whose last call timed out, was stopped, or started an execution.
func unawaitedCalls(line *timeline.Timeline) (names []string) {
	end := line.Len() - 1
	stopped := line.Root().ChildAt(end)
	if stopped == nil {
		return nil
	}
	for n := range line.Root().AllVisits() {
		call := n.ChildAt(end)
		if n.First() < stopped.First() || n.Type != string(asl.Task) || call == nil || n.StatusAt(end) == timeline.Succeeded || n.StatusAt(end) == timeline.Caught {
			continue
		}
		_, started := line.Source(call, end)
		details := cmp.Or(line.Run().Events[call.First()].Details, &history.Details{})
		if status := call.StatusAt(end); started && (status == timeline.Aborted || status == timeline.TimedOut || details.ResourceType == "states") {
			names = append(names, n.Name)
		}
	}
	return names
}
