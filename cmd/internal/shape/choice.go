package shape

import (
	"strings"
	"time"

	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// ReadRules reads what a Choice's rules compare.
func (v *Visit) ReadRules() {
	v.guarded(func() { v.rules = v.conditions(v.state.Choices) })
}

// Steer shapes open data so that a Choice takes the rule at an index, or its Default if there is no such rule.
// It follows ReadRules. If the answer is No, nothing has changed.
func (v *Visit) Steer(index int) Odds {
	v.refuel()
	holds := func(rule *Shape, want bool) func() Odds {
		rule.suggest(payload.Bool(true))
		return v.requiring(rule, equalTo(payload.Bool(want)))
	}
	var demands []func() Odds
	if index < len(v.rules) {
		demands = append(demands, holds(v.rules[index], true))
	}
	for _, rule := range v.rules[:min(index, len(v.rules))] {
		demands = append(demands, holds(rule, false))
	}
	return v.all(demands...)
}

func (v *Visit) conditions(rules []*asl.Rule) []*Shape {
	conditions := make([]*Shape, len(rules))
	for i, rule := range rules {
		switch parts := v.conditions(rule.Rules); {
		case rule.Operator == "Not":
			conditions[i] = v.truth(parts[0], false)
		case len(parts) > 0:
			conditions[i] = v.junction(rule.Operator == "And", parts...)
		case rule.Operand == nil:
			conditions[i] = unknown()
		case rule.Variable == nil:
			conditions[i] = v.eval(rule.Operand, v.input)
		default:
			conditions[i] = v.comparison(rule.Operator, v.eval(rule.Variable, v.input), v.eval(rule.Operand, v.input))
		}
	}
	return conditions
}

func (v *Visit) comparison(operator string, subject, operand *Shape) *Shape {
	if operator == "IsPresent" {
		return v.truth(v.exists(subject), operand.literal != payload.Bool(false))
	}
	var example payload.Value = exampleText
	switch {
	case strings.Contains(operator, "Numeric"):
		example = payload.Int(1)
	case strings.Contains(operator, "Boolean"):
		example = payload.Bool(true)
	case strings.Contains(operator, "Timestamp"):
		example = timestamp(v.now)
	case strings.Contains(operator, "Null"):
		example = payload.Null{}
	}
	if operator != "IsNull" {
		subject.suggest(example)
	}
	compare := func(values ...payload.Value) (payload.Value, bool) {
		return payload.Bool(runtime.Compare(operator, values[0], values[1])), values[0] != nil && values[1] != nil
	}
	if strings.HasPrefix(operator, "Is") {
		operand.suggest(payload.Bool(true))
		return v.derive(compare, subject, operand, Constant(example)) // the third is only a value to try
	}
	if operand.suggest(example); operator != "StringMatches" {
		return v.derive(compare, subject, operand)
	}
	pattern := v.Text(operand)
	match := strings.NewReplacer(`\*`, "*", `\\`, `\`, "*", string(exampleText)).Replace(pattern)
	return v.derive(func(values ...payload.Value) (payload.Value, bool) {
		return compare(values[0], payload.String(pattern))
	}, subject, Constant(payload.String(match)))
}

func isTimestamp(v payload.Value) bool {
	_, err := time.Parse(time.RFC3339, payload.PlainText(v))
	return err == nil
}
