package jsonata

import (
	"slices"

	"stepback/history/lists"
	"stepback/history/payload"
)

// transformation is one use of |pattern|update,deletions|. The pattern picks
// objects by identity, so it runs on a copy in which no object appears twice.
type transformation struct {
	*evaluator
	originals map[value]value                     // by copy
	edited    map[*payload.Object]*payload.Object // by copy
}

func (ev *evaluator) transformer(n *node, in *scope) value {
	ev.spend(containerSteps)
	return &function{arity: 1, signature: signature{{accepts: "oam"}}, run: func(ev *evaluator, args arguments) value {
		t := transformation{ev, map[value]value{}, map[*payload.Object]*payload.Object{}}
		subject := t.unshare(ev.freeze(args[0]))
		for _, match := range itemsOf(ev.eval(n.operands[0], subject, in)) {
			t.edit(n, match, in)
		}
		result, _ := t.rebuild(subject)
		return result
	}}
}

// mapChildren copies a container with each child replaced. It gives nil for anything else.
func (ev *evaluator) mapChildren(v value, replace func(value) value) value {
	ev.enter()
	defer ev.leave()
	switch v := v.(type) {
	case *payload.Array:
		return ev.newArray(lists.Map(v.Items(), replace))
	case *payload.Object:
		return ev.newObject(lists.Map(v.Members(), func(m payload.Member) payload.Member { return member(m.Key, replace(m.Value)) })...)
	}
	return nil
}

func (t transformation) unshare(v value) value {
	copied := t.mapChildren(v, t.unshare)
	if copied == nil {
		return v
	}
	t.originals[copied] = v
	return copied
}

func (t transformation) edit(n *node, match value, in *scope) {
	target, _ := match.(*payload.Object)
	if earlier, ok := t.edited[target]; ok {
		match = earlier
	}
	result := t.eval(n.operands[1], match, in)
	update, ok := result.(*payload.Object)
	if !ok && result != nil {
		failAt(n.operands[1].position, "T2011", "the update of a transform must be an object, but is %s", describe(result))
	}
	object, _ := match.(*payload.Object)
	if target != nil {
		object = t.newObject(slices.Concat(object.Members(), update.Members())...)
		match = object
	}
	if len(n.operands) > 2 {
		object = t.without(object, n.operands[2], t.eval(n.operands[2], match, in))
	}
	if target != nil {
		t.edited[target] = object
	}
}

func (t transformation) without(object *payload.Object, n *node, keys value) *payload.Object {
	doomed := map[payload.String]bool{}
	for _, item := range itemsOf(keys) {
		key, ok := item.(payload.String)
		if !ok {
			failAt(n.position, "T2012", "the keys that a transform deletes must be strings, but one is %s", describe(item))
		}
		t.spend(1 + len(key)/bytesPerStep)
		doomed[key] = true
	}
	return t.newObject(slices.DeleteFunc(slices.Clone(object.Members()), func(m payload.Member) bool {
		return doomed[payload.String(m.Key)]
	})...)
}

// rebuild applies the edits, and goes back to the original wherever there are none.
func (t transformation) rebuild(v value) (result value, changed bool) {
	source := v
	if object, ok := v.(*payload.Object); ok && t.edited[object] != nil {
		source, changed = t.edited[object], true
	}
	result = t.mapChildren(source, func(child value) value {
		child, childChanged := t.rebuild(child)
		changed = changed || childChanged
		return child
	})
	switch {
	case result == nil:
		return v, false
	case !changed && t.originals[v] != nil:
		return t.originals[v], false
	}
	return result, changed
}
