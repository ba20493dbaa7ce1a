package runtime

import (
	"cmp"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Trace is what a traced Frame has evaluated, in order. A run keeps none.
type Trace struct {
	Stages []Stage
	Rules  []TestedRule // of a Choice: each rule, and then its parts
}

// Stage is one step of a state's data flow.
type Stage struct {
	Name          string        // "Input", "Result", "Output", or a field such as "ResultPath"
	Source        payload.Value // the field as written
	Before, After payload.Value
	Problem       *Problem // why it failed; Before is then the data that it was applied to
}

// TestedRule is a Choice rule, or a part of one, with the values that decided it.
type TestedRule struct {
	*asl.Rule
	Depth       int
	Left, Right payload.Value
	Readings    string // what a JSONata condition read, each as "; $name is value"
	Holds       bool
	Problem     *Problem
}

func (e *env) addStage(stage Stage) {
	if stage.Problem != nil {
		stage.After = nil
	}
	e.trace.Stages = append(e.trace.Stages, stage)
}

// traceProblem adds a failure that no stage shows, such as a timeout's path or a size. It returns its argument.
func (e *env) traceProblem(trouble *Problem) *Problem {
	if e.trace != nil && trouble != nil && !slices.ContainsFunc(e.trace.Stages, func(s Stage) bool { return s.Problem != nil }) {
		e.addStage(Stage{Name: cmp.Or(trouble.Location, string(e.visit.state.Type)), Before: e.data, Problem: trouble})
	}
	return trouble
}

func (e *env) traceStage(x *asl.Expr, before, after payload.Value, trouble *Problem) {
	if e.trace != nil {
		e.addStage(Stage{x.Location, x.Source, before, after, trouble})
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
	stage := Stage{"Assign", payload.NewObject(source...), payload.NewObject(before...), payload.NewObject(after...), trouble}
	if trouble != nil {
		stage.Before = data
	}
	e.addStage(stage)
}

// reserveRule keeps a place in the trace for a rule, ahead of its parts. traceRule fills it.
func (e *env) reserveRule() int {
	if e.trace == nil {
		return -1
	}
	e.trace.Rules = append(e.trace.Rules, TestedRule{})
	return len(e.trace.Rules) - 1
}

func (e *env) traceRule(place int, tested TestedRule) {
	if tested.Operator == "Condition" && tested.Problem == nil {
		tested.Readings = e.readings(tested.Operand)
	}
	e.trace.Rules[place] = tested
}
