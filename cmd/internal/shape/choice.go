package shape

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"stepback/history/payload"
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
	if strings.HasPrefix(operator, "Is") {
		operand.suggest(payload.Bool(true))
		return v.derive(func(values ...payload.Value) (payload.Value, bool) {
			is := payload.Kind(values[0]) == payload.Kind(example) && (operator != "IsTimestamp" || isTimestamp(values[0]))
			return payload.Bool(values[1] == payload.Bool(is)), values[0] != nil
		}, subject, operand, Constant(example))
	}
	operand.suggest(example)
	if operator == "StringMatches" {
		return v.matches(subject, payload.PlainText(v.roughly(operand, spot{})))
	}
	return v.derive(func(values ...payload.Value) (payload.Value, bool) {
		a, b := values[0], values[1]
		return payload.Bool(payload.Kind(a) == payload.Kind(example) && relates(operator, a, b)), a != nil && b != nil
	}, subject, operand)
}

func (v *Visit) matches(subject *Shape, pattern string) *Shape {
	asRegexp := strings.NewReplacer(`\\\\`, `\\`, `\\\*`, `\*`, `\*`, ".*").Replace(regexp.QuoteMeta(pattern))
	compiled, err := regexp.Compile("(?s)^" + asRegexp + "$")
	if err != nil {
		return unknown(subject)
	}
	example := strings.NewReplacer(`\*`, "*", `\\`, `\`, "*", string(exampleText)).Replace(pattern)
	return v.derive(func(values ...payload.Value) (payload.Value, bool) {
		text, isText := values[0].(payload.String)
		return payload.Bool(isText && compiled.MatchString(string(text))), values[0] != nil
	}, subject, Constant(payload.String(example)))
}

func isTimestamp(v payload.Value) bool {
	_, err := time.Parse(time.RFC3339, payload.PlainText(v))
	return err == nil
}

func relates(operator string, a, b payload.Value) bool {
	if payload.Kind(a) != payload.Kind(b) || strings.Contains(operator, "Timestamp") && !isTimestamp(a) {
		return false
	}
	order := strings.Compare(payload.PlainText(a), payload.PlainText(b))
	if number, ok := a.(payload.Number); ok {
		order = number.Compare(b.(payload.Number))
	}
	return strings.Contains(operator, [...]string{"LessThan", "Equals", "GreaterThan"}[cmp.Compare(order, 0)+1])
}
