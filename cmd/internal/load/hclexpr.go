package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A scope is the chain of names that a for expression, for_each or templatefile binds.
type scope struct {
	name   string
	value  *node
	parent *scope
	// file marks the outermost scope of a template file, whose value is the object of its variables.
	file bool
}

// eval works out an expression, and never gives nil. It walks the syntax tree
// itself because HCL's own values have no key order, no positions, and no name
// for what is unknown.
func (m *module) eval(expression hclsyntax.Expression, in *scope) *node {
	defer m.enter()()
	at := m.position(expression.Range())
	var value *node
	switch e := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		value = m.literal(e, at)
	case *hclsyntax.ParenthesesExpr:
		value = m.eval(e.Expression, in)
	case *hclsyntax.TemplateWrapExpr:
		value = m.eval(e.Wrapped, in)
	case *hclsyntax.TemplateExpr:
		value = m.join(m.evalAll(e.Parts, in), nil, at)
	case *hclsyntax.TemplateJoinExpr:
		value = m.join(m.eval(e.Tuple, in).items, nil, at)
	case *hclsyntax.TupleConsExpr:
		value = newArray(m.evalAll(e.Exprs, in), at)
	case *hclsyntax.ObjectConsExpr:
		value = m.object(e, in, at)
	case *hclsyntax.ScopeTraversalExpr:
		value = m.lookUp(m.steps(e.Traversal), in, at)
	case *hclsyntax.RelativeTraversalExpr:
		value = m.descend(m.eval(e.Source, in), m.steps(e.Traversal), at)
	case *hclsyntax.IndexExpr:
		if key := known(m.eval(e.Key, in)); key != nil {
			value = m.descend(m.eval(e.Collection, in), []string{key.text}, at)
		}
	case *hclsyntax.ConditionalExpr:
		value = m.conditional(e, in)
	case *hclsyntax.ForExpr:
		value = m.loop(e, in, at)
	case *hclsyntax.BinaryOpExpr:
		value = m.apply(e.Op.Impl, []*node{m.eval(e.LHS, in), m.eval(e.RHS, in)}, at)
	case *hclsyntax.UnaryOpExpr:
		value = m.apply(e.Op.Impl, []*node{m.eval(e.Val, in)}, at)
	case *hclsyntax.FunctionCallExpr:
		value = m.call(e, in, at)
	}
	if value == nil {
		name := m.written(expression)
		return cmp.Or(m.given(at, name), newPlaceholder(name, at))
	}
	return value
}

// written is an expression's source on one line, to name it by.
func (m *module) written(e hclsyntax.Expression) string {
	r := e.Range()
	text := m.position(r).in.text
	end := min(r.End.Byte, r.Start.Byte+120, len(text))
	return flatten(strings.Join(strings.Fields(strings.ToValidUTF8(text[min(r.Start.Byte, end):end], "")), " "))
}

func (m *module) literal(e *hclsyntax.LiteralValueExpr, at position) *node {
	if spelled := m.written(e); e.Val.Type() == cty.Number && isNumber(spelled) {
		return &node{kind: numberKind, text: spelled, at: at}
	}
	value := m.fromCty(e.Val, at)
	if value.is(stringKind) {
		return newString(value.text, at)
	}
	return value
}

func (m *module) evalAll(expressions []hclsyntax.Expression, in *scope) []*node {
	values := make([]*node, len(expressions))
	for i, e := range expressions {
		values[i] = m.eval(e, in)
	}
	return values
}

func (m *module) object(e *hclsyntax.ObjectConsExpr, in *scope, at position) *node {
	object := newObject(nil, at)
	for _, item := range e.Items {
		key := hcl.ExprAsKeyword(item.KeyExpr)
		if wrapper, ok := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); ok && key == "" {
			key = m.eval(wrapper.Wrapped, in).str()
		}
		object.members = append(object.members, member{key, m.position(item.KeyExpr.Range()), m.eval(item.ValueExpr, in)})
	}
	return object
}

func (m *module) steps(traversal hcl.Traversal) []string {
	var path []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			path = append(path, step.Name)
		case hcl.TraverseAttr:
			path = append(path, step.Name)
		case hcl.TraverseIndex:
			path = append(path, m.fromCty(step.Key, position{}).str())
		}
	}
	return path
}

func (m *module) lookUp(path []string, in *scope, at position) *node {
	for ; in != nil; in = in.parent {
		if in.file {
			return m.descend(cmp.Or(m.given(at, path[0]), in.value.get(path[0]), newPlaceholder(path[0], at)), path[1:], at)
		}
		if in.name == path[0] {
			return m.descend(in.value, path[1:], at)
		}
	}
	value, used := m.reference(path, at)
	return m.descend(value, path[used:], at)
}

// descend follows a path into a value. A part of what is unknown is named by the longer path.
func (m *module) descend(value *node, path []string, at position) *node {
	for len(path) > 0 && value != nil && !value.unknown {
		value, path = value.get(path[0]), path[1:]
	}
	if len(path) == 0 {
		return value
	}
	name, only := placeholderName(value.str())
	if !only {
		return nil
	}
	path = append(strings.Split(name, "."), path...)
	if given := m.given(at, strings.Join(path, ".")); given != nil {
		return given
	}
	return m.deployed(path, at)
}

// conditional leaves a choice between scalars that can't be decided as a
// placeholder. Between structures or stretches of a template, it takes the first.
func (m *module) conditional(e *hclsyntax.ConditionalExpr, in *scope) *node {
	condition := m.eval(e.Condition, in)
	if condition.str() == "false" {
		return m.eval(e.FalseResult, in)
	}
	value := m.eval(e.TrueResult, in)
	if condition.unknown {
		if value.isScalar() && !strings.ContainsAny(value.text, "\"\n,") && !strings.HasPrefix(m.written(e), "%") {
			return nil
		}
		name, _ := placeholderName(condition.text)
		m.assumed = append(m.assumed, cmp.Or(name, m.written(e.Condition)))
	}
	return value
}

func (m *module) loop(e *hclsyntax.ForExpr, in *scope, at position) *node {
	collection := m.eval(e.CollExpr, in)
	if collection.kind < arrayKind {
		return nil
	}
	elements := m.elements(collection)
	if collection.kind == objectKind { // Terraform walks a map in the order of its keys
		slices.SortStableFunc(elements, func(a, b element) int { return strings.Compare(a.key.text, b.key.text) })
	}
	list, object, groups := newArray(nil, at), newObject(nil, at), map[string]*node{}
	for _, element := range elements {
		inner := &scope{name: e.ValVar, value: element.value, parent: &scope{name: e.KeyVar, value: element.key, parent: in}}
		if e.CondExpr != nil && m.eval(e.CondExpr, inner).str() == "false" {
			continue
		}
		value := m.eval(e.ValExpr, inner)
		if e.KeyExpr == nil {
			list.items = append(list.items, value)
			continue
		}
		key := m.eval(e.KeyExpr, inner).str()
		if group := groups[key]; group != nil {
			group.items = append(group.items, value)
			continue
		}
		if e.Group {
			value = newArray([]*node{value}, at)
			groups[key] = value
		}
		object.members = append(object.members, member{key, m.position(e.KeyExpr.Range()), value})
	}
	if e.KeyExpr == nil {
		return list
	}
	return object
}
