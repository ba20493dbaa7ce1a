package jsonata

import (
	"stepback/history/lists"
	"stepback/history/payload"
)

// freeze turns a working form into a payload. A function or a number that is not
// finite stays as it is, since an object may hold one until the result is exported.
func (ev *evaluator) freeze(v value) value {
	switch v := v.(type) {
	case *number:
		ev.spend(1)
		if isFinite(v.float) {
			return payload.Float(v.float)
		}
		ev.frozeNonFinite = true
	case *list:
		return ev.newArray(ev.push(nil, v.items...))
	case *function:
		ev.frozeFunction = true
	case *row:
		return ev.freeze(v.context)
	case payload.String:
		ev.spendText(len(v)) // its container measures it
	}
	return v
}

// newArray takes ownership of items.
func (ev *evaluator) newArray(items []value) *payload.Array {
	ev.enter()
	defer ev.leave()
	for i, item := range items {
		if items[i] = ev.freeze(item); items[i] == nil {
			items[i] = payload.Null{}
		}
	}
	array := payload.NewArray(items...)
	ev.countContainer(array)
	return array
}

// newObject takes ownership of members, and drops those that are undefined.
func (ev *evaluator) newObject(members ...payload.Member) *payload.Object {
	for i, m := range members {
		ev.spend(2 + len(m.Key)/bytesPerStep)
		members[i].Value = ev.freeze(m.Value)
	}
	object := payload.NewObject(members...)
	ev.countContainer(object)
	return object
}

func member(key string, v value) payload.Member { return payload.Member{Key: key, Value: v} }

func (ev *evaluator) countContainer(container value) {
	ev.containers++
	ev.spend(containerSteps)
	ev.checkSize(container.Size())
}

// export makes the final result, which must be JSON that can be read back.
func (ev *evaluator) export(v value) payload.Value {
	ev.position, ev.depthLeft = 0, maxDepth
	v = ev.freeze(v)
	if ev.frozeFunction || ev.containers > maxDepth {
		ev.checkJSON(v, 0)
	}
	if ev.frozeNonFinite {
		return ev.spellNonFinite(v)
	}
	return v
}

// spellNonFinite makes a string of each number that JSON can't hold, as AWS does.
func (ev *evaluator) spellNonFinite(v value) value {
	ev.spend(1)
	switch v := v.(type) {
	case *number:
		return payload.String(spell(v.float))
	case *payload.Array:
		return ev.newArray(lists.Map(v.Items(), ev.spellNonFinite))
	case *payload.Object:
		members := make([]payload.Member, v.Len())
		for i, m := range v.Members() {
			members[i] = member(m.Key, ev.spellNonFinite(m.Value))
		}
		return ev.newObject(members...)
	}
	return v
}

func (ev *evaluator) checkJSON(v value, depth int) {
	if depth >= maxDepth {
		ev.fail(codeLimit, "the result nests more than %d deep", maxDepth)
	}
	switch v := v.(type) {
	case *function:
		ev.fail(codeResultType, "unsupported result type: the result is or holds a function, which is not JSON")
	case *payload.Array:
		for _, item := range v.Items() {
			ev.checkJSON(item, depth+1)
		}
	case *payload.Object:
		for _, m := range v.Members() {
			ev.checkJSON(m.Value, depth+1)
		}
	}
}
