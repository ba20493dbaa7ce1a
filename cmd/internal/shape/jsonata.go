package shape

import (
	"cmp"
	"maps"
	"slices"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/outline"
)

// scope is what an expression's names stand for.
type scope struct {
	context, parent *Shape // `$` and `%`
	names           map[string]*Shape
	many            bool // the value is used as an array
}

func (sc scope) at(context *Shape) scope {
	return scope{context: context, parent: sc.context, names: sc.names}
}

func (sc scope) wanting(many bool) scope {
	sc.many = many
	return sc
}

func (sc scope) inner() scope {
	names := map[string]*Shape{}
	maps.Copy(names, sc.names)
	sc.names = names
	return sc
}

// function is a lambda, with the scope that it was written in.
type function struct {
	*outline.Node
	scope scope
}

// node is the shape of a part of an expression.
func (v *Visit) node(n *outline.Node, sc scope) *Shape {
	switch {
	case !v.spend():
		return unknown()
	case n.Kind == outline.Path:
		return v.grouped(v.steps(n, sc), n.Group, sc)
	}
	s := v.core(n, sc.wanting(sc.many || n.Filters != nil))
	return v.grouped(v.filtered(s, n, sc), n.Group, sc)
}

func (v *Visit) nodes(nodes []*outline.Node, sc scope) []*Shape {
	return lists.Map(nodes, func(n *outline.Node) *Shape { return v.node(n, sc.wanting(false)) })
}

// core is the shape of a node without what follows it.
func (v *Visit) core(n *outline.Node, sc scope) *Shape {
	switch n.Kind {
	case outline.Literal:
		return v.constant(n.Value)
	case outline.Regex:
		return &Shape{pattern: n.Name}
	case outline.JSONPath:
		return v.path(n.JSONPath, sc.context)
	case outline.Variable:
		return v.named(n.Name, sc)
	case outline.Field:
		return cmp.Or(v.field(sc.context, n.Name), Constant(nil))
	case outline.Wildcard:
		return ArrayOf(v.anyField(sc.context))
	case outline.Descendants:
		return sc.context
	case outline.Parent:
		return cmp.Or(sc.parent, unknown())
	case outline.Operator:
		return v.operation(n, sc)
	case outline.Array:
		return v.arrayOf(n.Operands, sc)
	case outline.Object:
		return v.object(n, sc)
	case outline.Block:
		last, inner := Constant(nil), sc.inner()
		for i, part := range n.Operands {
			last = v.node(part, inner.wanting(sc.many && i == len(n.Operands)-1))
		}
		return last
	case outline.Bind:
		sc.names[n.Name] = v.node(n.Operands[0], sc)
		return sc.names[n.Name]
	case outline.Condition:
		return v.conditional(n.Operands, sc)
	case outline.Lambda:
		return &Shape{function: &function{Node: n, scope: sc}}
	case outline.Call:
		return v.call(n.Operands[0], n.Operands[1:], sc)
	case outline.Chain:
		switch subject, next := n.Operands[0], n.Operands[1]; next.Kind {
		case outline.Call:
			return v.filtered(v.call(next.Operands[0], slices.Concat(n.Operands[:1], next.Operands[1:]), sc), next, sc)
		case outline.Transform: // it leaves most of its subject as it is
			s := v.node(subject, sc)
			if s.isBlank() {
				v.need(s, payload.NewObject())
			}
			v.nodes(next.Operands[1:], sc.at(v.member(v.node(next.Operands[0], sc.at(v.member(s))))))
			return s
		default:
			return v.call(next, n.Operands[:1], sc)
		}
	}
	return unknown(v.nodes(n.Operands, sc)...)
}

func (v *Visit) named(name string, sc scope) *Shape {
	switch {
	case name == "" || name == "$":
		return sc.context
	case sc.names[name] != nil:
		return sc.names[name]
	case name != "states":
		s := v.variable(name)
		v.Reads = append(v.Reads, Read{Location: v.location, MadeUp: s.madeUp})
		return s
	}
	states := emptyObject()
	states.put("input", v.frame.Data)
	states.put("context", v.context())
	states.put("result", cmp.Or(v.result, Constant(nil)))
	states.put("errorOutput", cmp.Or(v.errorOutput, Constant(nil)))
	return states
}

func (v *Visit) conditional(parts []*outline.Node, sc scope) (s *Shape) {
	v.guarded(func() {
		condition, otherwise := v.node(parts[0], sc.wanting(false)), Constant(nil)
		then := v.node(parts[1], sc)
		if len(parts) > 2 {
			otherwise = v.node(parts[2], sc)
		}
		if then.missing != otherwise.missing {
			v.later(func() { v.steer(condition, otherwise.missing) })
		}
		s = either(condition, then, otherwise)
	})
	return s
}

// arrayOf follows an array constructor, which takes in the items of the arrays that paths give.
func (v *Visit) arrayOf(operands []*outline.Node, sc scope) *Shape {
	items := make([]*Shape, len(operands))
	for i, operand := range operands {
		items[i] = v.node(operand, sc.wanting(sc.many && len(operands) == 1 && isPlural(lastName(operand))))
		if item := items[i]; v.state.JSONata && item.isArray() && operand.Kind != outline.Array {
			if len(operands) == 1 {
				return v.collect(item, v.element(item), nil, false)
			}
			return v.appended(v.appended(Array(items[:i]...), item), v.arrayOf(operands[i+1:], sc))
		}
	}
	if len(items) > 0 && !slices.ContainsFunc(items, func(s *Shape) bool { return s.fork == nil || !s.fork.otherwise.missing }) {
		// Each is there only on a condition, as in a list of a request's mistakes.
		return v.collect(Array(items...), anyOf(items...), anyOf(lists.Map(items, v.exists)...), false)
	}
	if !slices.ContainsFunc(items, func(s *Shape) bool { return s.literal == nil }) {
		values := lists.Map(items, func(item *Shape) payload.Value { return item.literal })
		return Constant(payload.NewArray(values...))
	}
	return Array(items...)
}

func (v *Visit) object(n *outline.Node, sc scope) *Shape {
	object := emptyObject()
	for pair := range slices.Chunk(v.nodes(n.Operands, sc), 2) {
		if key, ok := pair[0].literal.(payload.String); ok {
			object.put(string(key), pair[1])
			continue
		}
		if v.need(pair[0], exampleText); v.wantedKey != "" {
			v.require(pair[0], equalTo(payload.String(v.wantedKey)))
		}
		v.computesKey = true
		object.put(v.Text(pair[0]), pair[1])
		object.under = append(object.under, unknown(pair...))
	}
	return object
}

func (v *Visit) grouped(s *Shape, group *outline.Node, sc scope) *Shape {
	if group == nil {
		return s
	}
	if isPlural(s.name) {
		v.element(s)
	} else if len(group.Operands) > 0 && group.Operands[0].Kind != outline.Literal {
		s = v.asArray(s)
	}
	return v.forEach(s, func(item, _ *Shape) *Shape { return v.object(group, sc.at(item)) })
}

// member is any item of a value that JSONata takes as an array: anything else stands for an array of itself.
func (v *Visit) member(s *Shape) *Shape {
	switch {
	case s.fork != nil:
		return v.across(s, v.member)
	case s.isArray():
		return v.element(s)
	}
	return s
}

// asArray makes a blank value an array, since it is used as one.
func (v *Visit) asArray(s *Shape) *Shape {
	if s.fork != nil {
		return v.across(s, v.asArray)
	}
	if s.isFree() && s.isBlank() && s.hint == nil && payload.Kind(s.usual) != "number" {
		v.element(s)
	}
	return s
}

func lastName(n *outline.Node) string {
	if n.Kind == outline.Path {
		return lastName(n.Operands[len(n.Operands)-1])
	}
	return n.Name
}

func (v *Visit) operation(n *outline.Node, sc scope) (s *Shape) {
	evaluate := func() {
		left := v.node(n.Operands[0], sc.wanting(false))
		s = v.operate(n.Name, left, v.node(n.Operands[1], sc.wanting(n.Name == "in")))
	}
	if n.Name == "and" || n.Name == "or" {
		v.guarded(evaluate)
	} else {
		evaluate()
	}
	return s
}
