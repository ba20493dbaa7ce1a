package jsonata

import (
	"fmt"
	"strings"

	"stepback/runtime/outline"
)

// parser is a precedence-climbing parser with one token of look-ahead.
type parser struct {
	lexer
	token   token
	depth   int // of recursion
	height  int // of the tallest tree read at this depth
	parents int // % operators so far
	// misuse is the first well-formed but meaningless construct. Bad syntax anywhere is reported before it.
	misuse *Error
}

func parse(source string) *node {
	p := &parser{lexer: lexer{source: source}}
	p.advance()
	root := p.expression(0)
	if p.token.kind != tokenEnd {
		failAt(p.token.position, "S0201", "syntax error: %s follows a complete expression", quote(p.token.text))
	}
	if len(root.orphans) > 0 {
		p.noParent(root.orphans[0])
	}
	if p.misuse != nil {
		panic(p.misuse)
	}
	return root
}

func (p *parser) refuse(position int, code, format string, args ...any) {
	if p.misuse == nil {
		p.misuse = &Error{code, position, fmt.Sprintf(format, args...)}
	}
}

func (p *parser) advance() { p.token = p.next() }

func (p *parser) at(operator string) bool {
	return p.token.kind == tokenOperator && p.token.text == operator
}

func (p *parser) accept(operator string) bool {
	found := p.at(operator)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(operator string) {
	if p.token.kind == tokenEnd {
		failAt(p.token.position, "S0203", "expected %q before the end of the expression", operator)
	}
	if !p.accept(operator) {
		failAt(p.token.position, "S0202", "expected %q, got %s", operator, quote(p.token.text))
	}
}

const negationPower = 70

// power is how tightly a token binds the expression to its left, or 0 if it is no infix operator.
func power(t token) int {
	if t.kind != tokenOperator {
		return 0
	}
	switch t.text {
	case "[", "(", "@", "#":
		return 80
	case ".":
		return 75
	case "{":
		return 70
	case "*", "/", "%":
		return 60
	case "+", "-", "&":
		return 50
	case "=", "!=", "<", "<=", ">", ">=", "in", "^", "~>":
		return 40
	case "and":
		return 30
	case "or":
		return 25
	case "?":
		return 20
	case ":=":
		return 10
	}
	return 0
}

func (p *parser) expression(minPower int) *node {
	siblings := p.height
	p.height = 0
	p.deepen(&p.depth)
	left := p.operand()
	for p.deepen(&p.height); power(p.token) > minPower; p.deepen(&p.height) {
		left = p.infix(left)
	}
	p.depth--
	p.height = max(p.height, siblings)
	return left
}

func (p *parser) deepen(count *int) {
	if *count++; *count > maxNesting {
		failAt(p.token.position, codeLimit, "the expression nests or chains more than %d operators", maxNesting)
	}
}

// compose makes a node that hands its operands' unresolved % operators outward.
func compose(kind outline.Kind, t token, operands ...*node) *node {
	n := &node{kind: kind, position: t.position, name: t.text, operands: operands}
	for _, operand := range operands {
		n.orphans = append(n.orphans, operand.orphans...)
	}
	return n
}

func (p *parser) operand() *node {
	t := p.token
	if p.at("/") {
		n := &node{kind: outline.Regex, position: t.position, regex: newRegex(p.regex())}
		p.advance()
		return n
	}
	p.advance()
	switch t.kind {
	case tokenEnd:
		failAt(t.position, "S0207", "the expression ends where a value should follow")
	case tokenLiteral:
		return &node{kind: outline.Literal, position: t.position, literal: t.literal}
	case tokenVariable:
		return &node{kind: outline.Variable, position: t.position, name: t.text[1:]}
	case tokenName:
		if (t.text == "function" || t.text == "λ") && p.accept("(") {
			return p.lambda(t)
		}
		return asPath(compose(outline.Field, t))
	}
	return p.prefix(t)
}

func (p *parser) prefix(t token) *node {
	switch t.text {
	case "and", "or", "in":
		return asPath(compose(outline.Field, t))
	case "*":
		return compose(outline.Wildcard, t)
	case "**":
		return compose(outline.Descendants, t)
	case "%":
		return p.parent(t)
	case "-":
		operand := p.expression(negationPower)
		if n, ok := operand.literal.(*number); ok {
			operand.literal = numberOf(-n.float)
			return operand
		}
		return compose(outline.Operator, t, operand)
	case "(":
		return p.block(t)
	case "[":
		return compose(outline.Array, t, p.separated("]", p.arrayItem)...)
	case "{":
		return p.object(t)
	case "|":
		return p.transform(t)
	}
	failAt(t.position, "S0211", "%q stands where a value should be%s", t.text, foreignOperator(p.source[max(t.position-1, 0):]))
	return nil
}

// foreignOperator is a hint if text starts with another language's operator.
func foreignOperator(text string) string {
	switch {
	case strings.HasPrefix(text, "=="):
		return `: JSONata compares with "=" and "!="`
	case strings.HasPrefix(text, "&&"):
		return `: JSONata joins conditions with "and"`
	}
	return ""
}

func (p *parser) infix(left *node) *node {
	t := p.token
	p.advance()
	switch t.text {
	case ".":
		return p.join(left, p.expression(power(t)))
	case "[":
		if p.accept("]") {
			left.keepArray = true
			return left
		}
		predicate := p.expression(0)
		p.expect("]")
		return p.addFilter(left, predicate)
	case "{":
		if left.group != nil {
			p.refuse(t.position, "S0210", "a step can have only one grouping expression")
		}
		left.group = p.object(t)
		return left
	case "^":
		p.expect("(")
		if p.at(")") {
			failAt(p.token.position, "S0211", "the order-by operator needs a term to sort by")
		}
		return p.addSort(left, compose(outline.Sort, t, p.separated(")", p.sortTerm)...))
	case "@":
		return p.bindFocus(left, p.boundName(t), t.position)
	case "#":
		return bindIndex(left, p.boundName(t))
	case "(":
		return p.call(left)
	case "?":
		branches := []*node{left, p.expression(0)}
		if p.accept(":") {
			branches = append(branches, p.expression(0))
		}
		return compose(outline.Condition, t, branches...)
	case ":=":
		if left.kind != outline.Variable || !left.isPlain() {
			failAt(left.position, "S0212", "the left side of := must be a variable name, which starts with $")
		}
		t.text = left.name
		return compose(outline.Bind, t, p.expression(0))
	case "~>":
		right := p.expression(power(t))
		return &node{kind: outline.Chain, position: t.position, operands: []*node{left, right}, keepArray: left.keepArray || right.keepArray}
	}
	return compose(outline.Operator, t, left, p.expression(power(t)))
}
