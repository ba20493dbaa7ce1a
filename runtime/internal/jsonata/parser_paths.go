package jsonata

import (
	"strconv"

	"stepback/history/payload"
	"stepback/runtime/outline"
)

// asPath makes n the first step of a path, unless it is a path already.
func asPath(n *node) *node {
	if n.kind == outline.Path {
		return n
	}
	path := &node{kind: outline.Path, position: n.position, operands: []*node{n}, keepArray: n.keepArray}
	if n.kind == outline.Parent {
		path.orphans = n.orphans
	}
	return path
}

// lastStep is what a suffix after n attaches to.
func lastStep(n *node) *node {
	if n.kind == outline.Path {
		return n.lastOperand()
	}
	return n
}

// filtersToStages moves predicates to where they see the variables that the path binds.
func filtersToStages(n *node) {
	for _, filter := range n.filters {
		n.stages = append(n.stages, stage{filter: filter})
	}
	n.filters = nil
}

// join is the dot operator.
func (p *parser) join(left, right *node) *node {
	path := asPath(left)
	if right.kind == outline.Path {
		path.operands = append(path.operands, right.operands...)
	} else {
		filtersToStages(right)
		path.operands = append(path.operands, right)
	}
	path.keepArray = path.keepArray || right.keepArray
	for _, end := range []*node{path.operands[0], path.lastOperand()} {
		switch end.kind {
		case outline.Array:
			end.keepWhole = true
		case outline.Literal:
			name, ok := end.literal.(payload.String)
			if !ok {
				p.refuse(end.position, "S0213", "%s cannot be a step of a path", describe(end.literal))
			}
			end.kind, end.name, end.literal = outline.Field, string(name), nil
		}
	}
	p.findParents(path)
	return path
}

func (p *parser) addFilter(left, predicate *node) *node {
	target := lastStep(left)
	if target.group != nil {
		p.refuse(predicate.position, "S0209", "a predicate cannot follow a grouping expression in a step")
	}
	for _, orphan := range predicate.orphans {
		if orphan.levels == 1 {
			p.stepBack(target, orphan)
		} else {
			orphan.levels--
		}
	}
	target.orphans = append(target.orphans, predicate.orphans...)
	if left.kind == outline.Path {
		target.stages = append(target.stages, stage{filter: predicate})
	} else {
		target.filters = append(target.filters, predicate)
	}
	return left
}

func (p *parser) addSort(left, sort *node) *node {
	path := asPath(left)
	path.operands = append(path.operands, sort)
	p.findParents(path)
	return path
}

func (p *parser) bindFocus(left *node, name string, position int) *node {
	target := lastStep(left)
	if target.stages != nil || target.filters != nil {
		p.refuse(position, "S0215", "the @ binding must come before any predicate of its step")
	}
	if target.kind == outline.Sort {
		p.refuse(position, "S0216", "the @ binding must come before the order-by of its step")
	}
	target.focus, target.binds = name, true
	return left
}

func bindIndex(left *node, name string) *node {
	if left.kind != outline.Path {
		filtersToStages(left)
	}
	target := lastStep(left)
	if target.stages == nil {
		target.index = name
	} else {
		target.stages = append(target.stages, stage{index: name})
	}
	target.binds = true
	return asPath(left)
}

func (p *parser) parent(t token) *node {
	p.deepen(&p.parents)
	// No variable that a user can write has "%" in its name.
	a := &ancestor{label: "%" + strconv.Itoa(p.parents), levels: 1, position: t.position}
	return &node{kind: outline.Parent, position: t.position, ancestor: a, orphans: []*ancestor{a}}
}

// findParents ties each % of the path's newest step to an earlier step, or leaves it to an outer path.
func (p *parser) findParents(path *node) {
	steps := path.operands
	for _, orphan := range path.lastOperand().orphans {
		for i := len(steps) - 2; orphan.levels > 0; i-- {
			if i < 0 {
				path.orphans = append(path.orphans, orphan)
				break
			}
			for i > 0 && steps[i].focus != "" && steps[i-1].focus != "" {
				i-- // steps that bind with @ share one context
			}
			p.stepBack(steps[i], orphan)
		}
	}
}

// stepBack takes the search for an ancestor backward over n.
func (p *parser) stepBack(n *node, a *ancestor) {
	switch n.kind {
	case outline.Field, outline.Wildcard:
		if a.levels--; a.levels == 0 {
			if n.parentLabel != "" {
				a.label = n.parentLabel
			}
			n.parentLabel, n.binds = a.label, true
		}
	case outline.Parent:
		a.levels++
	case outline.Block:
		if len(n.operands) > 0 {
			n.binds = true
			p.stepBack(n.lastOperand(), a)
		}
	case outline.Path:
		n.yieldsRows = true
		for i := len(n.operands) - 1; i >= 0 && a.levels > 0; i-- {
			p.stepBack(n.operands[i], a)
		}
	default:
		p.noParent(a)
	}
}

func (p *parser) noParent(a *ancestor) {
	p.refuse(a.position, "S0217", "the parent that %% refers to cannot be derived from this expression")
}
