package shape

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// ReadRules reads what a Choice's rules compare.
func (v *Visit) ReadRules() { v.readRules(v.state.Choices) }

func (v *Visit) readRules(rules []*asl.Rule) {
	for _, rule := range rules {
		v.readRules(rule.Rules)
		if rule.Operand == nil || rule.Operator == "IsPresent" {
			continue
		}
		example := exampleFor(rule.Operator)
		v.need(example, rule.Variable, rule.Operand)
	}
}

// Steer shapes open data so that a Choice takes the rule at an index, or its Default if there is no such rule.
// If it yields, it removes no field, and leaves alone what was steered without yielding.
func (v *Visit) Steer(index int, yields bool) {
	v.yields = yields
	rules := v.state.Choices
	if index < len(rules) {
		v.steer(rules[index], true)
	}
	for _, rule := range rules[:min(index, len(rules))] {
		v.steer(rule, false)
	}
}

func (v *Visit) steer(rule *asl.Rule, want bool) {
	switch rule.Operator {
	case "Not":
		v.steer(rule.Rules[0], !want)
	case "And", "Or":
		for _, part := range deciding(rule.Rules, rule.Operator == "And", want) {
			v.steer(part, want)
		}
	case "Condition":
		if rule.Operand.JSONata != nil {
			v.steerCondition(rule.Operand.JSONata.String(), v.operands(rule.Operand), want)
		}
	default:
		if rule.Variable == nil || rule.Operand == nil {
			return
		}
		subject, operand := v.eval(rule.Variable, v.input), v.eval(rule.Operand, v.input)
		operand.suggest(exampleFor(rule.Operator))
		v.require(subject, rule.Operator, cmp.Or(operand.literal, operand.Example(nil)), want)
	}
}

// deciding are the parts of an And or an Or that must come out as wanted for the whole to do so.
func deciding[T any](parts []T, isAnd, want bool) []T {
	switch {
	case isAnd == want || len(parts) == 0:
		return parts
	case isAnd:
		return parts[len(parts)-1:] // the earlier ones tend to be guards
	}
	return parts[:1]
}

func exampleFor(operator string) payload.Value {
	switch {
	case strings.Contains(operator, "Numeric"):
		return payload.Int(1)
	case strings.Contains(operator, "Boolean"):
		return payload.Bool(true)
	case strings.Contains(operator, "Timestamp"):
		return exampleTime
	case strings.Contains(operator, "Null"):
		return payload.Null{}
	case strings.Contains(operator, "String"):
		return exampleText
	}
	return nil
}

// require asks that a comparison of s with operand come out as wanted.
func (v *Visit) require(s *Shape, operator string, operand payload.Value, want bool) {
	if !s.open || v.yields && (s.steered || operator == "IsPresent") {
		return
	}
	if s.steered = !v.yields; operator == "IsPresent" {
		s.absent = len(s.tests) == 0 && want != (operand == payload.Bool(true))
		return
	}
	if strings.HasPrefix(operator, "Is") {
		example, is := exampleFor(operator), want == (operand == payload.Bool(true))
		passes := func(v payload.Value) bool { return is == (payload.Kind(v) == payload.Kind(example)) }
		s.tests = append(s.tests, test{passes, []payload.Value{example, exampleText, payload.Int(1)}})
		return
	}
	if pattern, ok := operand.(payload.String); ok && operator == "StringMatches" {
		operator, operand = "Equals", payload.String(strings.NewReplacer(`\*`, "*", `\\`, `\`, "*", "").Replace(string(pattern)))
	}
	s.tests = append(s.tests, test{func(v payload.Value) bool { return relates(operator, v, operand) == want }, neighbours(operand)})
}

// neighbours are a value, and others on both sides of it.
func neighbours(v payload.Value) []payload.Value {
	switch v := v.(type) {
	case payload.Number:
		if n := v.Float64(); n > -1e15 && n < 1e15 {
			return []payload.Value{v, payload.Float(n + 1), payload.Float(n - 1)}
		}
	case payload.Bool:
		return []payload.Value{v, !v}
	case payload.String:
		if at, err := time.Parse(time.RFC3339, string(v)); err == nil {
			return []payload.Value{v, payload.String(at.Add(time.Hour).Format(time.RFC3339)), payload.String(at.Add(-time.Hour).Format(time.RFC3339))}
		}
		return []payload.Value{v, exampleText, v + "z", payload.String("")}
	}
	return []payload.Value{v, exampleText}
}

func relates(operator string, a, b payload.Value) bool {
	order := strings.Compare(payload.JSON(a), payload.JSON(b))
	if payload.Kind(a) != payload.Kind(b) {
		return false
	}
	if number, ok := a.(payload.Number); ok {
		order = number.Compare(b.(payload.Number))
	}
	return strings.Contains(operator, [...]string{"LessThan", "Equals", "GreaterThan"}[cmp.Compare(order, 0)+1])
}

var comparison = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\$not\(\s*)?(\$exists\(|\$count\()?\s*(\$[\w.]+)[\s)]*(?:(!=|<=|>=|=|<|>)\s*(.+?))?[\s)]*$`)
})

var operators = map[string]string{"=": "Equals", "!=": "Equals", "<": "LessThan", "<=": "LessThanEquals", ">": "GreaterThan", ">=": "GreaterThanEquals"}

// steerCondition understands JSONata that compares references with constants, joined by `and` and `or`.
func (v *Visit) steerCondition(source string, operands []operand, want bool) {
	source = strings.Join(strings.Fields(source), " ")
	for _, joint := range []string{" or ", " and "} {
		if parts := strings.Split(source, joint); len(parts) > 1 {
			for _, part := range deciding(parts, joint == " and ", want) {
				v.steerCondition(part, operands, want)
			}
			return
		}
	}
	match := comparison().FindStringSubmatch(strings.TrimLeft(source, "( "))
	if match == nil {
		return
	}
	negated, function, sign := match[1] != "", match[2], match[4]
	at := slices.IndexFunc(operands, func(o operand) bool { return o.text == match[3] })
	constant, err := payload.Parse(strings.ReplaceAll(cmp.Or(match[5], "true"), "'", `"`))
	if at < 0 || err != nil {
		return
	}
	subject, operator := operands[at].shape, operators[cmp.Or(sign, "=")]
	switch want = want != negated != (sign == "!="); function {
	case "$exists(":
		v.require(subject, "IsPresent", constant, want)
	case "$count(":
		if item := subject.item(0); item != nil && item.open && !v.yields {
			item.absent = relates(operator, payload.Int(exampleItems), constant) != want
		}
	default:
		v.require(subject, operator, constant, want)
	}
}
