package jsonata

import "stepback/runtime/outline"

// separated reads items between commas, and the closing bracket.
func (p *parser) separated(closer string, item func() *node) []*node {
	var items []*node
	for more := !p.at(closer); more; more = p.accept(",") {
		items = append(items, item())
	}
	p.expect(closer)
	return items
}

func (p *parser) arrayItem() *node {
	item := p.expression(0)
	if t := p.token; p.accept("..") {
		return compose(outline.Operator, t, item, p.expression(0))
	}
	return item
}

func (p *parser) sortTerm() *node {
	descending := !p.accept("<") && p.accept(">")
	term := p.expression(0)
	term.descending = descending
	return term
}

func (p *parser) object(t token) *node {
	var pairs []*node
	for more := !p.at("}"); more; more = p.accept(",") {
		pairs = append(pairs, p.expression(0))
		p.expect(":")
		pairs = append(pairs, p.expression(0))
	}
	p.expect("}")
	return compose(outline.Object, t, pairs...)
}

func (p *parser) block(t token) *node {
	var parts []*node
	keepWhole := false
	for more := true; more && !p.at(")"); more = p.accept(";") {
		part := p.expression(0)
		keepWhole = keepWhole || part.keepWhole || part.kind == outline.Path && part.operands[0].keepWhole
		parts = append(parts, part)
	}
	p.expect(")")
	block := compose(outline.Block, t, parts...)
	block.keepWhole = keepWhole
	return block
}

func (p *parser) transform(t token) *node {
	parts := []*node{p.expression(0)}
	p.expect("|")
	parts = append(parts, p.expression(0))
	if p.accept(",") {
		parts = append(parts, p.expression(0))
	}
	p.expect("|")
	return &node{kind: outline.Transform, position: t.position, operands: parts}
}

func (p *parser) boundName(operator token) string {
	name := p.expression(power(operator))
	if name.kind != outline.Variable {
		failAt(name.position, "S0214", "the right side of %s must be a variable name, which starts with $", operator.text)
	}
	return name.name
}

func (p *parser) call(callee *node) *node {
	kind := outline.Call
	arguments := p.separated(")", func() *node {
		if t := p.token; p.accept("?") {
			kind = outline.Partial
			return compose(outline.Placeholder, t)
		}
		return p.expression(0)
	})
	call := compose(kind, token{position: callee.position}, arguments...)
	call.operands = append([]*node{callee}, arguments...)
	return call
}

func (p *parser) lambda(t token) *node {
	definition := new(lambda)
	for i, parameter := range p.separated(")", func() *node { return p.expression(0) }) {
		if parameter.kind != outline.Variable {
			failAt(parameter.position, "S0208", "parameter %d of the function must be a variable name, which starts with $", i+1)
		}
		definition.parameters = append(definition.parameters, parameter.name)
	}
	if p.at("<") {
		definition.signature = parseSignature(p.signature(), p.token.position)
		p.advance()
	}
	p.expect("{")
	body := p.expression(0)
	p.expect("}")
	markTailCalls(body)
	return &node{kind: outline.Lambda, position: t.position, lambda: definition, operands: []*node{body}}
}

func markTailCalls(n *node) {
	if !n.isPlain() {
		return
	}
	switch n.kind {
	case outline.Call:
		n.tailCall = true
	case outline.Condition:
		for _, branch := range n.operands[1:] {
			markTailCalls(branch)
		}
	case outline.Block:
		if len(n.operands) > 0 {
			markTailCalls(n.lastOperand())
		}
	}
}
