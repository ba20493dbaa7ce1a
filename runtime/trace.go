package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Explanation is why a visit did what it did.
type Explanation struct {
	Stages   []Stage   // the data flow, in order
	Rules    []Verdict // of a Choice
	Handlers []Verdict // the retriers and catchers that its latest error met
	Misfits  []Misfit  // where the definition can't have produced what the visit recorded
	Lacks    []string  // what the history does not have, in plain words
}

// Stage is one step of a state's data flow.
type Stage struct {
	Name          string        // "Input", "Result", "Output", or a field such as "ResultPath"
	Source        payload.Value // the field as written
	Before, After payload.Value
	Problem       string // why it failed; Before is then the data that it was applied to
	Nearest       string // for a path that failed, the longest part of it that exists
}

// Verdict is one line of a decision.
type Verdict struct {
	Depth int
	Text  string
	Holds bool
}

func (e *env) addStage(stage Stage, trouble *Problem) {
	if trouble != nil {
		stage.After, stage.Problem, stage.Nearest = nil, trouble.Reason(), trouble.Nearest
	}
	e.trace.Stages = append(e.trace.Stages, stage)
}

// traceProblem adds a failure that no stage shows, such as a timeout's path or a size.
func (e *env) traceProblem(trouble *Problem) {
	if trouble != nil && !slices.ContainsFunc(e.trace.Stages, func(s Stage) bool { return s.Problem != "" }) {
		e.addStage(Stage{Name: cmp.Or(trouble.Location, string(e.visit.state.Type)), Before: e.data}, trouble)
	}
}

// plain is the cause without AWS's opening.
func (p *Problem) Reason() string {
	if p.Stuck != nil {
		return p.Stuck.Error()
	}
	if _, rest, ok := strings.Cut(p.Cause, "(entered at the event id #"); ok {
		_, rest, _ = strings.Cut(rest, "). ")
		return rest
	}
	return p.Cause
}

func (e *env) traceStage(x *asl.Expr, before, after payload.Value, trouble *Problem) {
	if e.trace != nil {
		e.addStage(Stage{Name: x.Location, Source: x.Source, Before: before, After: after}, trouble)
	}
}

func (e *env) traceAssign(fields []asl.Field, data payload.Value, assigned []history.Variable, trouble *Problem) {
	if e.trace == nil {
		return
	}
	var source, before, after []payload.Member
	for _, field := range fields {
		key := field.Name
		if field.Value.Path != nil || field.Value.Call != nil {
			key += ".$"
		}
		source = append(source, payload.Member{Key: key, Value: field.Value.Source})
		before = append(before, payload.Member{Key: field.Name, Value: e.visit.thread.variables.Get(field.Name)})
	}
	for _, variable := range assigned {
		after = append(after, payload.Member{Key: variable.Name, Value: variable.Value.Value()})
	}
	stage := Stage{Name: "Assign", Source: payload.NewObject(source...), Before: payload.NewObject(before...), After: payload.NewObject(after...)}
	if trouble != nil {
		stage.Before = data
	}
	e.addStage(stage, trouble)
}

// openVerdict keeps a line for a rule, above those of its parts.
func (e *env) openVerdict(depth int) int {
	if e.trace == nil {
		return -1
	}
	e.trace.Rules = append(e.trace.Rules, Verdict{Depth: depth})
	return len(e.trace.Rules) - 1
}

func (e *env) closeVerdict(line int, rule *asl.Rule, left, right payload.Value, holds bool, trouble *Problem) {
	if e.trace == nil {
		return
	}
	brief := func(v payload.Value) string { return cmp.Or(payload.Brief(v, briefLength/2), "absent") }
	text := rule.String()
	switch {
	case len(rule.Rules) > 0:
		text = rule.Operator
	case trouble != nil:
		text += ": " + trouble.Reason()
	case rule.Variable == nil:
		text += ": it is " + brief(left) + e.readings(rule.Operand)
	default:
		text += fmt.Sprintf(": %s is %s", payload.StringOf(rule.Variable.Source), brief(left))
		if rule.Operand.Literal == nil {
			text += fmt.Sprintf(", %s is %s", payload.StringOf(rule.Operand.Source), brief(right))
		}
		if !strings.HasPrefix(rule.Operator, "Is") && payload.Kind(left) != payload.Kind(right) {
			text += fmt.Sprintf(" (a %s is never compared with a %s)", payload.Kind(left), payload.Kind(right))
		}
	}
	if rule.Next != nil {
		text += " → " + rule.Next.Name
	}
	e.trace.Rules[line].Text, e.trace.Rules[line].Holds = text, holds
}

// traceChoice lists the rules after the one that matched, and the Default.
func (e *env) traceChoice(matched int) {
	if e.trace == nil {
		return
	}
	state := e.visit.state
	for _, rule := range state.Choices[min(matched+1, len(state.Choices)):] {
		e.trace.Rules = append(e.trace.Rules, Verdict{Text: rule.String() + ": not tried → " + nameOf(rule.Next)})
	}
	if state.Next != nil {
		e.trace.Rules = append(e.trace.Rules, Verdict{Text: "Default → " + state.Next.Name, Holds: matched == len(state.Choices)})
	} else if matched == len(state.Choices) {
		e.trace.Rules = append(e.trace.Rules, Verdict{Text: "No rule matched, and there is no Default"})
	}
}

func nameOf(state *asl.State) string {
	if state == nil {
		return "an unfilled placeholder"
	}
	return state.Name
}
