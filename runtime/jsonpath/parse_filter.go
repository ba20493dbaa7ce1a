package jsonpath

import (
	"regexp"
	"strings"
	"unicode"

	"stepback/history/payload"
)

// operandStops end a path or a bare word inside a filter.
const operandStops = "=!<>~&|,)]}"

func (p *parser) disjunction() *Filter {
	defer p.nest()()
	return p.joined("||", func() *Filter { return p.joined("&&", p.condition) })
}

// joined reads parts with an operator between them.
func (p *parser) joined(operator string, part func() *Filter) *Filter {
	parts := []*Filter{part()}
	for p.Token(operator) {
		parts = append(parts, part())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &Filter{Operator: operator, Parts: parts}
}

func (p *parser) condition() *Filter {
	switch {
	case p.Token("!"):
		defer p.nest()()
		return &Filter{Operator: "!", Parts: []*Filter{p.condition()}}
	case p.Take("("):
		inner := p.disjunction()
		p.Require(")")
		return inner
	}
	f := &Filter{Left: p.operand()}
	switch p.SkipBlanks(); {
	case f.Left.Path != nil && p.Sees(")&|"):
	case p.Take("=~"):
		f.Operator = "=~"
		f.Right.Literal, f.pattern = p.pattern()
	default:
		f.Operator, f.Right = p.operator(), p.operand()
		f.Compare = comparisons()[f.Operator]
	}
	return f
}

func (p *parser) operator() string {
	start := p.At
	name := p.TakeWhile(func(r rune) bool { return strings.ContainsRune("=!<>", r) })
	if name == "" {
		name = p.TakeWhile(unicode.IsLetter)
	}
	switch {
	case name == "":
		p.Expected("an operator such as ==")
	case name == "=":
		p.FailAt(start, "a filter compares with ==, not =")
	case comparisons()[strings.ToLower(name)] == nil:
		p.FailAt(start, "%s is not an operator", quoted(name))
	}
	return strings.ToLower(name)
}

func (p *parser) operand() Operand {
	if p.SkipBlanks(); !p.Sees("@$") {
		return Operand{Literal: p.literal()}
	}
	o, start := Operand{Path: &Path{}, Relative: p.Sees("@")}, p.At
	p.At++
	if !o.Relative && (p.Sees("$") || p.TakeWhile(InIdentifier) != "") {
		p.FailAt(start, "a path inside brackets starts at @ or $, not at a variable or $$")
	}
	p.steps(o.Path, start, operandStops)
	return o
}

// pattern reads /expression/flags. As in Java, it must match the whole text.
func (p *parser) pattern() (payload.Value, *regexp.Regexp) {
	p.Require("/")
	start := p.At
	for !p.Done() && !p.Sees("/") {
		if !p.Take(`\/`) && !p.Take(`\\`) {
			p.At++
		}
	}
	source := p.Text[start:p.At]
	p.Require("/")
	modes := ""
	for _, flag := range p.TakeWhile(unicode.IsLetter) {
		if strings.ContainsRune("ims", flag) {
			modes += string(flag)
		}
	}
	pattern, err := regexp.Compile(source)
	if err == nil {
		pattern, err = regexp.Compile(`\A(?` + modes + `:` + source + `)\z`)
	}
	if err != nil {
		p.FailAt(start, "%v", err)
	}
	return payload.String(source), pattern
}
