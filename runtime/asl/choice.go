package asl

import (
	"slices"
	"strings"
	"sync"
)

const innerRule = "a nested rule"

// comparisons are the operators of a JSONPath rule that go with a Variable.
var comparisons = sync.OnceValue(func() []string {
	names := strings.Fields("StringMatches BooleanEquals BooleanEqualsPath IsNull IsPresent IsNumeric IsString IsBoolean IsTimestamp")
	for _, kind := range []string{"String", "Numeric", "Timestamp"} {
		for _, relation := range []string{"Equals", "LessThan", "GreaterThan", "LessThanEquals", "GreaterThanEquals"} {
			names = append(names, kind+relation, kind+relation+"Path")
		}
	}
	return names
})

var operators = sync.OnceValue(func() []string { return append([]string{"And", "Or", "Not"}, comparisons()...) })

var testFields = sync.OnceValue(func() string { return "Variable " + strings.Join(operators(), " ") })

func (s *stateCompiler) choice(o *object) {
	s.follow(o.get("Default"), &s.Next)
	rules := o.need("Choices")
	if !s.filledArray(rules, "rule") || len(rules.children) == 0 {
		s.Choices = []*Rule{s.unknownRule(rules)}
		return
	}
	for n := range rules.each {
		o := s.part(n, "a rule", fieldSet{"Next Assign Comment", testFields(), "Condition Output"})
		if o == nil {
			s.Choices = append(s.Choices, s.unknownRule(n))
			continue
		}
		rule := s.test(o)
		rule.Output = s.template(o.get("Output"), beforeResult)
		rule.Assign = s.assign(o.get("Assign"), beforeResult)
		s.needNext(o, &rule.Next)
		s.Choices = append(s.Choices, rule)
	}
}

// unknownRule stands for a rule, or all of them, that a placeholder or a mistake hides.
func (s *stateCompiler) unknownRule(n *node) *Rule {
	if n == nil {
		n = s.node
	}
	rule := s.unknownTest(n)
	rule.Next = s.standIn(rule.Operand.Unfilled, rule.Operand.Unfilled)
	return rule
}

func (s *stateCompiler) unknownTest(n *node) *Rule {
	operand := unfilled(n)
	if operand.Unfilled == "" {
		operand.Unfilled = s.Unfilled
	}
	return &Rule{Operator: "Condition", Operand: operand}
}

// test compiles what a rule tests.
func (s *stateCompiler) test(o *object) *Rule {
	if s.JSONata {
		n := o.need("Condition")
		if n == nil {
			return s.unknownTest(o.node)
		}
		return &Rule{Operator: "Condition", Operand: s.dynamic(n, func(n *node) *Expr { return s.ofKind(n, "boolean") })}
	}
	n := o.one(operators()...)
	if n == nil {
		// A field that was refused is likely to be the operator.
		if len(o.fields) >= len(o.children) && o.child("Condition") == nil && !slices.ContainsFunc(operators(), o.has) {
			o.missing("a comparison", `add one such as "StringEquals" or "IsPresent", or use "And", "Or" or "Not"`)
		}
		return s.unknownTest(o.node)
	}
	rule := &Rule{Operator: strings.TrimSuffix(n.key, "Path")}
	switch n.key {
	case "Not":
		o.one("Variable", n.key)
		rule.Rules = []*Rule{s.innerTest(n)}
	case "And", "Or":
		o.one("Variable", n.key)
		if !s.filledArray(n, "rule") {
			return s.unknownTest(n)
		}
		for inner := range n.each {
			rule.Rules = append(rule.Rules, s.innerTest(inner))
		}
	default:
		variable := o.need("Variable")
		if variable == nil {
			return s.unknownTest(o.node)
		}
		rule.Variable, rule.Operand = s.path(variable), s.operand(n)
	}
	return rule
}

func (s *stateCompiler) innerTest(n *node) *Rule {
	if o := s.part(n, innerRule, fieldSet{both: "Comment", jsonPath: testFields()}); o != nil {
		return s.test(o)
	}
	return s.unknownTest(n)
}

func (s *stateCompiler) operand(n *node) *Expr {
	switch {
	case strings.HasSuffix(n.key, "Path"):
		return s.path(n)
	case strings.HasPrefix(n.key, "String"):
		return s.ofKind(n, "string")
	case strings.HasPrefix(n.key, "Is"):
		return s.ofKind(n, "boolean")
	}
	return s.dynamic(n, func(n *node) *Expr {
		switch {
		case strings.HasPrefix(n.key, "Numeric"):
			return s.ofKind(n, "number")
		case strings.HasPrefix(n.key, "Timestamp"):
			return s.timestamp(n)
		}
		return s.ofKind(n, "boolean")
	})
}
