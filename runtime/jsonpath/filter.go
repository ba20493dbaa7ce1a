package jsonpath

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"stepback/history/payload"
)

// predicate is a filter's test of one candidate.
type predicate func(s *search, candidate payload.Value) bool

// operand is one side of a comparison. Its value is nil if it is a path that matches nothing.
type operand func(s *search, candidate payload.Value) payload.Value

// operandStops end a path or a bare word inside a filter.
const operandStops = "=!<>~&|,)]}"

func (p *parser) disjunction() predicate {
	defer p.nest()()
	options := []predicate{p.conjunction()}
	for p.token("||") {
		options = append(options, p.conjunction())
	}
	return func(s *search, candidate payload.Value) bool {
		return slices.ContainsFunc(options, func(test predicate) bool { return test(s, candidate) })
	}
}

func (p *parser) conjunction() predicate {
	parts := []predicate{p.condition()}
	for p.token("&&") {
		parts = append(parts, p.condition())
	}
	return func(s *search, candidate payload.Value) bool {
		return !slices.ContainsFunc(parts, func(test predicate) bool { return !test(s, candidate) })
	}
}

func (p *parser) condition() predicate {
	switch {
	case p.token("!"):
		defer p.nest()()
		test := p.condition()
		return func(s *search, candidate payload.Value) bool { return !test(s, candidate) }
	case p.take("("):
		test := p.disjunction()
		p.require(")")
		return test
	}
	isPath := p.sees("@$")
	left := p.operand()
	if p.skipBlanks(); isPath && p.sees(")&|") {
		return func(s *search, candidate payload.Value) bool { return left(s, candidate) != nil }
	}
	if p.take("=~") {
		pattern := p.pattern()
		return func(s *search, candidate payload.Value) bool {
			v := left(s, candidate)
			return s.spend(weight(v)) && matches(pattern, v)
		}
	}
	compare, right := p.operator(), p.operand()
	return func(s *search, candidate payload.Value) bool {
		a, b := left(s, candidate), right(s, candidate)
		return s.spend(1+weight(a)*weight(b)/comparisonsPerVisit) && compare(a, b)
	}
}

func (p *parser) operator() comparison {
	start := p.at
	name := p.takeWhile(func(r rune) bool { return strings.ContainsRune("=!<>", r) })
	if name == "" {
		name = p.takeWhile(unicode.IsLetter)
	}
	compare := comparisons[strings.ToLower(name)]
	switch {
	case name == "":
		p.expected("an operator such as ==")
	case name == "=":
		p.failAt(start, "a filter compares with ==, not =")
	case compare == nil:
		p.failAt(start, "%s is not an operator", quoted(name))
	}
	return compare
}

func (p *parser) operand() operand {
	if p.skipBlanks(); !p.sees("@$") {
		v := p.literal()
		return func(*search, payload.Value) payload.Value { return v }
	}
	path, start, relative := &Path{}, p.at, p.sees("@")
	p.at++
	if !relative && (p.sees("$") || p.takeWhile(InIdentifier) != "") {
		p.failAt(start, "a path inside brackets starts at @ or $, not at a variable or $$")
	}
	p.steps(path, start, operandStops)
	if relative {
		return func(s *search, candidate payload.Value) payload.Value { return s.operand(path, candidate) }
	}
	return func(s *search, _ payload.Value) payload.Value {
		v, known := s.rooted[path]
		if !known {
			if v = s.operand(path, s.root); s.rooted == nil {
				s.rooted = map[*Path]payload.Value{}
			}
			if s.err == nil {
				s.rooted[path] = v
			}
		}
		return v
	}
}

func (s *search) operand(path *Path, from payload.Value) payload.Value {
	if !s.spend(1) {
		return nil
	}
	if len(path.lead) == len(path.steps) {
		return follow(path.lead, from)
	}
	v, _ := s.get(path, from)
	return v
}

// literal reads JSON whose strings may be in single quotes or, as AWS allows for one word, in none.
func (p *parser) literal() payload.Value {
	defer p.nest()()
	switch p.skipBlanks(); {
	case p.sees(`'"`):
		return payload.String(p.quoted(false))
	case p.take("["):
		var items []payload.Value
		p.list("]", func() { items = append(items, p.literal()) })
		return payload.NewArray(items...)
	case p.take("{"):
		var members []payload.Member
		p.list("}", func() {
			key := p.quoted(false)
			p.require(":")
			members = append(members, payload.Member{Key: key, Value: p.literal()})
		})
		return payload.NewObject(members...)
	}
	word := p.takeWhile(func(r rune) bool { return !strings.ContainsRune(operandStops+blanks+"(", r) })
	if word == "" {
		p.expected("a value or a path")
	}
	if v, err := payload.Parse(word); err == nil {
		return v
	}
	return payload.String(word)
}

// list reads elements with commas between them, and the closing token.
func (p *parser) list(closing string, element func()) {
	if p.token(closing) {
		return
	}
	for element(); p.token(","); {
		element()
	}
	p.require(closing)
}

// pattern reads /expression/flags. As in Java, it must match the whole text.
func (p *parser) pattern() *regexp.Regexp {
	p.require("/")
	start := p.at
	for !p.done() && !p.sees("/") {
		if !p.take(`\/`) && !p.take(`\\`) {
			p.at++
		}
	}
	source := p.text[start:p.at]
	p.require("/")
	modes := ""
	for _, flag := range p.takeWhile(unicode.IsLetter) {
		if strings.ContainsRune("ims", flag) {
			modes += string(flag)
		}
	}
	pattern, err := regexp.Compile(source)
	if err == nil {
		pattern, err = regexp.Compile(`\A(?` + modes + `:` + source + `)\z`)
	}
	if err != nil {
		p.failAt(start, "%v", err)
	}
	return pattern
}
