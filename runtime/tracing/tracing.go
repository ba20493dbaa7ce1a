// Package tracing holds what the interpreter evaluated in one state, for an explanation. A run keeps no trace.
package tracing

import (
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Trace is what was evaluated, in order.
type Trace struct {
	Stages []Stage
	Rules  []Rule // of a Choice: each rule, and then its parts
}

// Stage is one step of a state's data flow.
type Stage struct {
	Name          string        // "Input", "Result", "Output", or a field such as "ResultPath"
	Source        payload.Value // the field as written
	Before, After payload.Value
	Problem       *Problem // why it failed; Before is then the data that it was applied to
}

// Rule is a Choice rule, or a part of one, with the values that decided it.
type Rule struct {
	*asl.Rule
	Depth       int
	Left, Right payload.Value
	Readings    string // what a JSONata condition read, each as "; $name is value"
	Holds       bool
	Problem     *Problem
}

// Problem is why a stage or a rule failed.
type Problem struct {
	Reason  string // the cause, without the opening that AWS gives it
	Nearest string // for a path that failed, the longest part of it that exists
	Stuck   error  // set if AWS would not fail here, and it is stepback that can't go on
}

// Add records a stage. One that failed gave nothing.
func (t *Trace) Add(stage Stage) {
	if stage.Problem != nil {
		stage.After = nil
	}
	t.Stages = append(t.Stages, stage)
}

// Failed reports whether a stage has failed.
func (t *Trace) Failed() bool {
	return slices.ContainsFunc(t.Stages, func(s Stage) bool { return s.Problem != nil })
}

// AddAssign records an Assign, with the variables that it sets as they were before and after.
func (t *Trace) AddAssign(fields []asl.Field, data payload.Value, old func(name string) payload.Value, assigned []history.Variable, problem *Problem) {
	var source, before, after []payload.Member
	for _, field := range fields {
		key := field.Name
		if field.Value.Path != nil || field.Value.Call != nil {
			key += ".$"
		}
		source = append(source, payload.Member{Key: key, Value: field.Value.Source})
		before = append(before, payload.Member{Key: field.Name, Value: old(field.Name)})
	}
	for _, variable := range assigned {
		after = append(after, payload.Member{Key: variable.Name, Value: variable.Value.Value()})
	}
	stage := Stage{"Assign", payload.NewObject(source...), payload.NewObject(before...), payload.NewObject(after...), problem}
	if problem != nil {
		stage.Before = data
	}
	t.Add(stage)
}

// AddRule records a rule ahead of its parts, which are decided first and recorded from the index firstPart on.
func (t *Trace) AddRule(rule Rule, firstPart int) { t.Rules = slices.Insert(t.Rules, firstPart, rule) }
