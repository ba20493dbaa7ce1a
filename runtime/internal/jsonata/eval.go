package jsonata

import (
	"stepback/history/payload"
	"stepback/runtime/outline"
)

// evaluator is the state of one evaluation.
type evaluator struct {
	builder
	env Env
}

// scope holds the variables of a block, a call or a row.
type scope struct {
	outer    *scope
	bindings *binding
}

// binding is an immutable list of variables, newest first.
type binding struct {
	name  string
	value value
	next  *binding
}

func (b *binding) with(name string, v value) *binding { return &binding{name, v, b} }

// local finds a variable that the expression itself has bound.
func (ev *evaluator) local(name string, in *scope) (v value, found bool) {
	const hopsPerStep = 8
	hops := 0
	for ; in != nil && !found; in = in.outer {
		hops++
		for b := in.bindings; b != nil && !found; b = b.next {
			hops++
			if b.name == name {
				v, found = b.value, true
			}
		}
	}
	ev.spend(hops / hopsPerStep)
	return v, found
}

func (ev *evaluator) variable(name string, in *scope) value {
	if v, found := ev.local(name, in); found {
		return v
	}
	if name == "$" {
		return ev.env.Input
	}
	if ev.env.Variable != nil {
		if v := ev.env.Variable(name); v != nil {
			return v
		}
	}
	if f := builtin(name); f != nil {
		return f
	}
	return nil
}

func (ev *evaluator) eval(n *node, context value, in *scope) value {
	ev.enter()
	if ev.nesting++; ev.nesting > ev.limits.nesting {
		ev.tooDeep()
	}
	result := ev.evalCore(n, context, in)
	for _, predicate := range n.filters {
		result = ev.filter(predicate, result, in)
	}
	if n.group != nil {
		result = ev.group(n.group, result, in)
	}
	ev.nesting--
	ev.leave()
	return collapse(result, n.keepArray)
}

// collapse applies the rule that a sequence of none is undefined and a sequence of one is its item.
func collapse(v value, keepArray bool) value {
	l, ok := v.(*list)
	switch {
	case !ok || !l.sequence || l.rows || len(l.items) > 1:
		return v
	case len(l.items) == 0:
		return nil
	case keepArray || l.keepArray:
		return &list{items: l.items, sequence: true, keepArray: true}
	}
	return l.items[0]
}

func unwrapInput(context value) value {
	if l, ok := context.(*list); ok && l.wrapsInput {
		return l.items[0]
	}
	return context
}

func (ev *evaluator) evalCore(n *node, context value, in *scope) value {
	switch n.kind {
	case outline.Literal:
		return n.literal
	case outline.Regex:
		ev.position = n.position
		return ev.regexFunction(n.regex)
	case outline.Variable:
		if n.name == "" {
			return unwrapInput(context)
		}
		return ev.variable(n.name, in)
	case outline.Field:
		if ev.env.Watcher != nil {
			ev.examine(payload.String(n.name))
		}
		return ev.field(context, n.name)
	case outline.Wildcard:
		return ev.wildcard(unwrapInput(context))
	case outline.Descendants:
		return sequenceOf(ev.descendants(nil, context))
	case outline.Parent:
		parent, _ := ev.local(n.ancestor.label, in)
		return parent
	case outline.Path:
		return ev.path(n, context, in)
	case outline.Operator:
		return ev.operation(n, context, in)
	case outline.Array:
		return ev.array(n, context, in)
	case outline.Object:
		return ev.group(n, context, in)
	case outline.Block:
		return ev.block(n, context, &scope{outer: in})
	case outline.Bind:
		v := ev.eval(n.operands[0], context, in)
		in.bindings = in.bindings.with(n.name, v)
		return v
	case outline.Condition:
		return ev.condition(n, context, in)
	case outline.Lambda:
		return ev.closure(n, context, in)
	case outline.Call:
		return ev.call(n, context, in)
	case outline.Partial:
		return ev.partial(n, context, in)
	case outline.Chain:
		return ev.chain(n, context, in)
	case outline.Transform:
		return ev.transformer(n, in)
	}
	return nil // a placeholder; a sort is only ever run as a step
}

func (ev *evaluator) block(n *node, context value, in *scope) (result value) {
	for _, part := range n.operands {
		result = ev.eval(part, context, in)
	}
	return result
}

func (ev *evaluator) condition(n *node, context value, in *scope) value {
	if ev.truthy(ev.eval(n.operands[0], context, in)) {
		return ev.eval(n.operands[1], context, in)
	}
	if len(n.operands) > 2 {
		return ev.eval(n.operands[2], context, in)
	}
	return nil
}

func (ev *evaluator) array(n *node, context value, in *scope) value {
	ev.spend(containerSteps)
	array := &list{keepWhole: n.keepWhole}
	for _, operand := range n.operands {
		switch v := ev.eval(operand, context, in); {
		case v == nil:
		case operand.kind == outline.Array || !isArray(v):
			array.items = append(array.items, v)
		case len(n.operands) == 1:
			array.items = itemsOf(v)
		default:
			array.items = ev.push(array.items, itemsOf(v)...)
		}
	}
	return array
}

// field looks a key up in an object, or in each object of an array.
func (ev *evaluator) field(v value, key string) value {
	ev.spendText(len(key))
	if object, ok := v.(*payload.Object); ok {
		return object.Get(key)
	}
	items, ok := asArray(v)
	if !ok {
		return nil
	}
	ev.enter()
	defer ev.leave()
	ev.spend(len(items))
	var found []value
	for _, item := range items {
		found = ev.push(found, itemsOf(ev.field(item, key))...)
	}
	return sequenceOf(found)
}

func (ev *evaluator) wildcard(v value) value {
	found := sequenceOf(nil)
	add := func(child value) {
		found.sequence = found.sequence && !isArray(child)
		ev.eachLeaf(child, func(leaf value) { found.items = append(found.items, leaf) })
	}
	for _, m := range payload.MembersOf(v) {
		add(m.Value)
	}
	items, _ := asArray(v)
	for _, item := range items {
		add(item)
	}
	return found
}

// eachLeaf visits v or, through any depth of arrays, its items.
func (ev *evaluator) eachLeaf(v value, visit func(value)) {
	ev.enter()
	if items, ok := asArray(v); ok {
		for _, item := range items {
			ev.eachLeaf(item, visit)
		}
	} else if v != nil {
		visit(v)
	}
	ev.leave()
}

func (ev *evaluator) descendants(found []value, v value) []value {
	ev.eachLeaf(v, func(leaf value) {
		found = ev.push(found, leaf)
		for _, m := range payload.MembersOf(leaf) {
			found = ev.descendants(found, m.Value)
		}
	})
	return found
}
