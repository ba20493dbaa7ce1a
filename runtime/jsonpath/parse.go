package jsonpath

import (
	"math"
	"strings"
	"unicode"

	"github.com/ohler55/ojg/jp"
)

// mostSteps keeps Set and Replace, which recurse once a step, well inside the stack.
const mostSteps = 1000

// Parse reads a path rooted at "$", at "$$" (the context object) or at "$name"
// (a variable). The error is a *SyntaxError.
func Parse(text string) (*Path, error) {
	p := parser{text: strings.TrimRight(text, blanks)}
	path := p.rooted("")
	if !p.done() {
		if p.sees(blanks) {
			p.failAt(p.at, "a path cannot hold a blank; write such a key as ['my key']")
		}
		p.expected("'.' or '['")
	}
	if p.err != nil {
		return nil, p.err
	}
	return path, nil
}

// ParseArgument reads the path that starts at an offset of text and is an
// argument in a call, so that a comma or a closing parenthesis ends it. It
// returns the offset of that end. A *SyntaxError counts from the start of text.
func ParseArgument(text string, offset int) (path *Path, end int, err error) {
	p := parser{text: text, at: offset}
	if path = p.rooted(",)"); p.err != nil {
		return nil, 0, p.err
	}
	return path, p.at, nil
}

// rooted reads a whole path, which a blank or one of the stops ends.
func (p *parser) rooted(stops string) *Path {
	path, start := &Path{}, p.at
	switch {
	case p.take("$$"):
		path.context = true
	case p.take("$"):
		path.variable = p.takeWhile(InIdentifier)
		if strings.IndexFunc(path.variable, StartsIdentifier) != 0 && path.variable != "" {
			p.failAt(start+1, "a variable's name starts with a letter, and a key follows \"$.\"")
		}
	default:
		p.expected("'$'")
	}
	p.steps(path, start, stops)
	path.pitfalls = p.pitfalls
	return path
}

// StartsIdentifier is Unicode's ID_Start, with the underscore: what a variable's name may begin with.
func StartsIdentifier(r rune) bool {
	return r == '_' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
}

// InIdentifier is Unicode's ID_Continue.
func InIdentifier(r rune) bool {
	return StartsIdentifier(r) || unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Continue)
}

// steps reads the rest of the path whose root began at start.
func (p *parser) steps(path *Path, start int, stops string) {
	stops += blanks
	for p.sees(".[") || len(path.steps) > 0 && p.text[p.at-1] == ']' && !p.done() && !p.sees(stops+"]") {
		offset := p.at - start
		descended := p.take("..")
		if descended {
			path.steps = append(path.steps, step{kind: descentStep, start: offset})
		} else {
			p.take(".")
		}
		next := p.step(p.text[start:start+offset], stops)
		if next.pitfall != nil {
			p.pitfalls = append(p.pitfalls, next.pitfall)
		}
		next.start, next.descended = offset, descended
		if path.steps = append(path.steps, next); len(path.steps) > mostSteps {
			p.failLimit("the path has more than %d steps", mostSteps)
		}
	}
	path.text = p.text[start:p.at]
	for i := range path.steps {
		switch s := &path.steps[i]; {
		case (s.kind == keyStep || s.kind == indexStep) && len(path.lead) == i:
			path.lead = append(path.lead, s.selector...)
		case s.kind == unionStep && s.keys != nil && i == len(path.steps)-1:
			s.kind = pickStep
		}
	}
}

// step reads the step that follows the path before.
func (p *parser) step(before, stops string) step {
	if p.take("*") {
		return step{kind: wildcardStep, selector: jp.W()}
	}
	if p.take("[") {
		inside := p.bracketed(before)
		p.require("]")
		return inside
	}
	stops += ".[("
	var name strings.Builder
	for !p.done() && !p.sees(stops) {
		// Outside quotes a backslash only takes the meaning from what follows: \n is n.
		if rest := p.rest(); len(rest) > 1 && rest[0] == '\\' && rest[1] != 'u' {
			name.WriteByte(rest[1])
			p.at += 2
		} else {
			p.character(&name)
		}
	}
	if name.Len() == 0 {
		p.expected("a key")
	}
	if p.sees("(") {
		name.WriteString(p.parenthesized())
	}
	key := keysStep([]string{name.String()})
	key.pitfall = functionCall(before, name.String())
	return key
}

// parenthesized reads from an opening parenthesis to the one that closes it.
func (p *parser) parenthesized() string {
	start := p.at
	for depth := 0; !p.done(); {
		switch {
		case p.take("("):
			depth++
		case p.take(")"):
			if depth--; depth == 0 {
				return p.text[start:p.at]
			}
		default:
			p.at++
		}
	}
	p.expected("')'")
	return ""
}

func (p *parser) bracketed(before string) step {
	switch {
	case p.token("*"):
		return step{kind: wildcardStep, selector: jp.W()}
	case p.take("?"):
		p.require("(")
		test := p.disjunction()
		p.require(")")
		return step{kind: filterStep, test: test}
	case p.take("("):
		return p.fromEnd()
	case p.sees(`'"`):
		keys := []string{p.quoted(true)}
		for p.token(",") {
			keys = append(keys, p.quoted(true))
		}
		return keysStep(keys)
	}
	first, given := p.integer()
	if p.token(":") {
		return p.slice(first, given)
	}
	if !given {
		p.expected("an index, a slice, a key in quotes, '*' or a filter")
	}
	indexes := []int{first}
	for p.token(",") {
		next, given := p.integer()
		if !given {
			p.expected("an index")
		}
		indexes = append(indexes, next)
	}
	return indexesStep(before, indexes)
}

// nowhere is an index that no array has. It stands for a negative one, which ojg would count from the end.
const nowhere = math.MinInt32

func indexesStep(before string, indexes []int) step {
	s, union := step{kind: unionStep}, make(jp.Union, len(indexes))
	for i, index := range indexes {
		if index < 0 && s.pitfall == nil {
			s.pitfall = negativeIndex(before, index)
		}
		if index < 0 {
			indexes[i] = nowhere
		}
		union[i] = int64(indexes[i])
	}
	if s.selector = (jp.Expr{union}); len(indexes) == 1 {
		s.kind, s.selector = indexStep, jp.N(indexes[0])
	}
	return s
}

// fromEnd reads what follows the parenthesis in [(@.length-1)].
func (p *parser) fromEnd() step {
	start, back := p.at, 0
	if p.token("@.length") && p.token("-") {
		back, _ = p.integer()
	}
	if back < 1 {
		p.failAt(start, "an index in parentheses counts from the end, as [(@.length-1)] does")
	}
	p.require(")")
	return step{kind: indexStep, selector: jp.N(-back)}
}

func keysStep(keys []string) step {
	if len(keys) == 1 {
		return step{kind: keyStep, selector: jp.C(keys[0]), keys: keys}
	}
	union := make(jp.Union, len(keys))
	for i, key := range keys {
		union[i] = key
	}
	return step{kind: unionStep, selector: jp.Expr{union}, keys: keys}
}

// slice reads what follows the first colon.
func (p *parser) slice(from int, hasFrom bool) step {
	to, hasTo := p.integer()
	if !hasTo {
		to = jp.SliceNotSet
	}
	if !hasFrom && !hasTo {
		p.failAt(p.at, "a slice needs a start or an end; [*] takes every element")
	}
	if p.token(":") {
		p.integer() // Jayway reads a stride and ignores it
	}
	return step{kind: sliceStep, selector: jp.S(from, to)}
}
