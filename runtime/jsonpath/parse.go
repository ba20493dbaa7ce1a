package jsonpath

import (
	"math"
	"strings"
	"unicode"

	"github.com/ohler55/ojg/jp"

	"stepback/runtime/internal/scan"
)

const (
	mostSteps = 1000 // keeps Set and Replace, which recurse once a step, well inside the stack
	deepest   = 100
)

type parser struct {
	scan.Scanner
	depth    int // of filters, parentheses and literals
	pitfalls []*Pitfall
}

func (p *parser) failLimit(format string, limit int) {
	if p.Err == nil {
		p.FailAt(p.At, format, limit)
		p.Err.PastLimit = true
	}
}

// nest goes one level deeper, until the function it returns is called.
func (p *parser) nest() (leave func()) {
	if p.depth++; p.depth > deepest {
		p.failLimit("the path is nested more than %d deep", deepest)
	}
	return func() { p.depth-- }
}

// Parse reads a path rooted at "$", at "$$" (the context object) or at "$name"
// (a variable). The error is a *scan.SyntaxError.
func Parse(text string) (*Path, error) {
	p := parser{Scanner: scan.Scanner{Noun: "path", Text: strings.TrimRight(text, scan.Blanks)}}
	path := p.rooted("")
	if !p.Done() {
		if p.Sees(scan.Blanks) {
			p.FailAt(p.At, "a path cannot hold a blank; write such a key as ['my key']")
		}
		p.Expected("'.' or '['")
	}
	if p.Err != nil {
		return nil, p.Err
	}
	return path, nil
}

// ScanArgument reads a path that is an argument in a call, so that a comma or a closing parenthesis ends it.
func ScanArgument(call *scan.Scanner) *Path {
	p := parser{Scanner: scan.Scanner{Noun: "path", Text: call.Text, At: call.At}}
	path := p.rooted(",)")
	call.At, call.Err = p.At, p.Err
	return path
}

// rooted reads a whole path, which a blank or one of the stops ends.
func (p *parser) rooted(stops string) *Path {
	path, start := &Path{}, p.At
	switch {
	case p.Take("$$"):
		path.context = true
	case p.Take("$"):
		path.variable = p.TakeWhile(InIdentifier)
		if strings.IndexFunc(path.variable, StartsIdentifier) != 0 && path.variable != "" {
			p.FailAt(start+1, "a variable's name starts with a letter, and a key follows \"$.\"")
		}
	default:
		p.Expected("'$'")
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
	stops += scan.Blanks
	for p.Sees(".[") || len(path.steps) > 0 && p.Text[p.At-1] == ']' && !p.Done() && !p.Sees(stops+"]") {
		offset := p.At - start
		descended := p.Take("..")
		if descended {
			path.steps = append(path.steps, Step{Kind: DescentStep, start: offset})
		} else {
			p.Take(".")
		}
		next := p.step(p.Text[start:start+offset], stops)
		if next.pitfall != nil {
			p.pitfalls = append(p.pitfalls, next.pitfall)
		}
		next.start, next.descended = offset, descended
		if path.steps = append(path.steps, next); len(path.steps) > mostSteps {
			p.failLimit("the path has more than %d steps", mostSteps)
		}
	}
	path.text = p.Text[start:p.At]
	for i := range path.steps {
		switch s := &path.steps[i]; {
		case (s.Kind == KeyStep || s.Kind == IndexStep) && path.lead == i:
			path.lead++
		case s.Kind == UnionStep && s.Keys != nil && i == len(path.steps)-1:
			s.Kind = PickStep
		}
	}
}

// step reads the step that follows the path before.
func (p *parser) step(before, stops string) Step {
	if p.Take("*") {
		return Step{Kind: WildcardStep, selector: jp.W()}
	}
	if p.Take("[") {
		inside := p.bracketed(before)
		p.Require("]")
		return inside
	}
	stops += ".[("
	var name strings.Builder
	for !p.Done() && !p.Sees(stops) {
		// Outside quotes a backslash only takes the meaning from what follows: \n is n.
		if rest := p.Rest(); len(rest) > 1 && rest[0] == '\\' && rest[1] != 'u' {
			name.WriteByte(rest[1])
			p.At += 2
		} else {
			p.character(&name)
		}
	}
	if name.Len() == 0 {
		p.Expected("a key")
	}
	if p.Sees("(") {
		name.WriteString(p.parenthesized())
	}
	key := keysStep([]string{name.String()})
	key.pitfall = functionCall(before, name.String())
	return key
}

// parenthesized reads from an opening parenthesis to the one that closes it.
func (p *parser) parenthesized() string {
	start := p.At
	for depth := 0; !p.Done(); {
		switch {
		case p.Take("("):
			depth++
		case p.Take(")"):
			if depth--; depth == 0 {
				return p.Text[start:p.At]
			}
		default:
			p.At++
		}
	}
	p.Expected("')'")
	return ""
}

func (p *parser) bracketed(before string) Step {
	switch {
	case p.Token("*"):
		return Step{Kind: WildcardStep, selector: jp.W()}
	case p.Take("?"):
		p.Require("(")
		filter := p.disjunction()
		p.Require(")")
		return Step{Kind: FilterStep, Filter: filter}
	case p.Take("("):
		return p.fromEnd()
	case p.Sees(`'"`):
		keys := []string{p.quoted(true)}
		for p.Token(",") {
			keys = append(keys, p.quoted(true))
		}
		return keysStep(keys)
	}
	first, given := p.integer()
	if p.Token(":") {
		return p.slice(first, given)
	}
	if !given {
		p.Expected("an index, a slice, a key in quotes, '*' or a filter")
	}
	indexes := []int{first}
	for p.Token(",") {
		next, given := p.integer()
		if !given {
			p.Expected("an index")
		}
		indexes = append(indexes, next)
	}
	return indexesStep(before, indexes)
}

// nowhere is an index that no array has. It stands for a negative one, which ojg would count from the end.
const nowhere = math.MinInt32

func indexesStep(before string, indexes []int) Step {
	s, union := Step{Kind: UnionStep}, make(jp.Union, len(indexes))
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
		s.Kind, s.Index, s.selector = IndexStep, indexes[0], jp.N(indexes[0])
	}
	return s
}

// fromEnd reads what follows the parenthesis in [(@.length-1)].
func (p *parser) fromEnd() Step {
	start, back := p.At, 0
	if p.Token("@.length") && p.Token("-") {
		back, _ = p.integer()
	}
	if back < 1 {
		p.FailAt(start, "an index in parentheses counts from the end, as [(@.length-1)] does")
	}
	p.Require(")")
	return Step{Kind: IndexStep, Index: -back, selector: jp.N(-back)}
}

func keysStep(keys []string) Step {
	if len(keys) == 1 {
		return Step{Kind: KeyStep, selector: jp.C(keys[0]), Keys: keys}
	}
	union := make(jp.Union, len(keys))
	for i, key := range keys {
		union[i] = key
	}
	return Step{Kind: UnionStep, selector: jp.Expr{union}, Keys: keys}
}

// slice reads what follows the first colon.
func (p *parser) slice(from int, hasFrom bool) Step {
	to, hasTo := p.integer()
	if !hasTo {
		to = jp.SliceNotSet
	}
	if !hasFrom && !hasTo {
		p.FailAt(p.At, "a slice needs a start or an end; [*] takes every element")
	}
	if p.Token(":") {
		p.integer() // Jayway reads a stride and ignores it
	}
	return Step{Kind: SliceStep, selector: jp.S(from, to)}
}
