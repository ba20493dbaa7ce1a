package runtime

import (
	"cmp"
	"fmt"
	"strings"

	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/tracing"
)

func (e *env) choose(input payload.Value) (exit, *Problem) {
	state := e.visit.state
	for _, rule := range state.Choices {
		holds, trouble := e.test(rule, input, 0)
		if trouble != nil {
			return exit{}, trouble
		}
		if !holds {
			continue
		}
		way := &route{rule.Next, rule.Output, rule.Assign}
		if !state.JSONata {
			way.output = state.Output
		}
		return e.exit(input, input, way)
	}
	if state.Next == nil {
		return exit{}, e.visit.problemf(errname.Runtime, "Failed to transition out of the state: no rule of 'Choices' matched the input %s, and there is no 'Default'.",
			payload.Brief(input, briefLength))
	}
	return e.exit(input, input, &route{state.Next, state.Output, state.Assign})
}

// test evaluates a rule. And and Or stop at the first part that decides them.
func (e *env) test(rule *asl.Rule, input payload.Value, depth int) (holds bool, trouble *Problem) {
	firstPart := 0
	if e.trace != nil {
		firstPart = len(e.trace.Rules)
	}
	var left, right payload.Value
	switch rule.Operator {
	case "And", "Or", "Not":
		holds, trouble = e.testParts(rule, input, depth+1)
	case "Condition":
		left, trouble = e.eval(rule.Operand, input)
		verdict, ok := left.(payload.Bool)
		if holds = bool(verdict); trouble == nil && !ok {
			trouble = e.unsuitable(rule.Operand, left, "true or false")
		}
	default:
		left, trouble = e.eval(rule.Variable, input)
		if trouble != nil && trouble.Stuck == nil && rule.Operator == "IsPresent" {
			left, trouble = nil, nil
		}
		if trouble == nil && readsNullInput(rule.Variable, input) {
			trouble = e.fieldProblem(rule.Variable.Location, "Unable to apply Path transformation to null or empty input: "+
				"a Choice can't test '$' when its input is null. Keep the value under a key, and test that.")
		}
		if trouble == nil {
			right, trouble = e.eval(rule.Operand, input)
		}
		if trouble == nil {
			trouble = e.unknownComparison(rule, left, right)
		}
		holds = trouble == nil && Compare(rule.Operator, left, right)
	}
	holds = holds && trouble == nil
	if e.trace != nil {
		tested := tracing.Rule{Rule: rule, Depth: depth, Left: left, Right: right, Holds: holds, Problem: trouble.traced()}
		if rule.Operator == "Condition" && trouble == nil {
			tested.Readings = e.readings(rule.Operand)
		}
		e.trace.AddRule(tested, firstPart)
	}
	return holds, trouble
}

// testParts evaluates And, Or or Not. A part that needs a placeholder matters only if no later one decides.
func (e *env) testParts(rule *asl.Rule, input payload.Value, depth int) (bool, *Problem) {
	var unknown *Problem
	decisive, negated := rule.Operator == "Or", rule.Operator == "Not"
	for _, part := range rule.Rules {
		switch holds, trouble := e.test(part, input, depth); {
		case trouble != nil && trouble.Stuck != nil:
			unknown = cmp.Or(unknown, trouble)
		case trouble != nil:
			return false, cmp.Or(unknown, trouble)
		case holds == decisive:
			return decisive != negated, nil
		}
	}
	return decisive == negated, unknown
}

func readsNullInput(x *asl.Expr, input payload.Value) bool {
	return input == payload.Null{} && x.Path != nil && x.Path.String() == "$"
}

// Compare applies the comparison of a Choice rule, such as "StringEquals". Values of the wrong type make it false, never an error.
func Compare(operator string, left, right payload.Value) bool {
	if kind, ok := strings.CutPrefix(operator, "Is"); ok {
		return right == payload.Bool(isA(kind, left))
	}
	for _, kind := range [...]string{"String", "Numeric", "Boolean", "Timestamp"} {
		if relation, ok := strings.CutPrefix(operator, kind); ok {
			return isA(kind, left) && isA(kind, right) && relates(kind, relation, left, right)
		}
	}
	panic(fmt.Sprintf("validation let the operator %q through", operator))
}

func isA(kind string, v payload.Value) bool {
	switch kind {
	case "Present":
		return v != nil
	case "Timestamp":
		_, ok := timestamp(v)
		return ok
	case "Numeric":
		kind = "number"
	}
	return strings.EqualFold(kind, payload.Kind(v))
}

func relates(kind, relation string, left, right payload.Value) bool {
	var order int
	switch kind {
	case "Boolean":
		return left == right
	case "Numeric":
		order = left.(payload.Number).Compare(right.(payload.Number))
	case "Timestamp":
		a, _ := timestamp(left)
		b, _ := timestamp(right)
		order = a.Compare(b)
	default:
		order = strings.Compare(payload.StringOf(left), payload.StringOf(right))
	}
	switch relation {
	case "Matches":
		return matchesPattern(payload.StringOf(left), payload.StringOf(right))
	case "LessThan":
		return order < 0
	case "LessThanEquals":
		return order <= 0
	case "GreaterThan":
		return order > 0
	case "GreaterThanEquals":
		return order >= 0
	}
	return order == 0
}

// matchesPattern is StringMatches: * stands for any text, and a backslash escapes * and itself.
func matchesPattern(text, pattern string) bool {
	var pieces []string
	var piece strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '*' {
			pieces = append(pieces, piece.String())
			piece.Reset()
			continue
		}
		if rest := pattern[i:]; strings.HasPrefix(rest, `\*`) || strings.HasPrefix(rest, `\\`) {
			i++
		}
		piece.WriteByte(pattern[i])
	}
	if len(pieces) == 0 {
		return text == piece.String()
	}
	text, ok := strings.CutPrefix(text, pieces[0])
	for _, middle := range pieces[1:] {
		if ok {
			_, text, ok = strings.Cut(text, middle)
		}
	}
	return ok && strings.HasSuffix(text, piece.String())
}

// unknownComparison stops a JSONPath rule that a placeholder decides.
func (e *env) unknownComparison(rule *asl.Rule, left, right payload.Value) *Problem {
	e.watch.Needs = ""
	switch rule.Operator {
	case "IsPresent", "IsNull", "IsString":
	case "StringEquals":
		e.Compared(left, right)
	default:
		e.Examined(left)
		e.Examined(right)
	}
	if e.watch.Needs == "" {
		return nil
	}
	return e.visit.unfilled(e.watch.Needs, "the Choice")
}
