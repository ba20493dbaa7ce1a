package jsonata

import (
	"slices"

	"stepback/history/payload"
)

// builder makes payloads out of working forms, within a budget.
type builder struct {
	budget
	containers   int  // payload objects and arrays built
	holdsNonJSON bool // one of those may hold a function, or a number that is not finite
}

// freeze turns a working form into a payload. A function or a number that is not
// finite stays as it is, since an object may hold one until the result is exported.
func (b *builder) freeze(v value) value {
	switch v := v.(type) {
	case *number:
		b.spend(1)
		if isFinite(v.float) {
			return payload.Float(v.float)
		}
		b.holdsNonJSON = true
	case *list:
		return b.newArray(b.push(nil, v.items...))
	case *function:
		b.holdsNonJSON = true
	case *row:
		return b.freeze(v.context)
	case payload.String:
		b.spendText(len(v)) // its container measures it
	}
	return v
}

// newArray takes ownership of items.
func (b *builder) newArray(items []value) *payload.Array {
	b.enter()
	defer b.leave()
	for i, item := range items {
		if items[i] = b.freeze(item); items[i] == nil {
			items[i] = payload.Null{}
		}
	}
	array := payload.NewArray(items...)
	b.countContainer(array)
	return array
}

// newObject takes ownership of members, and drops those that are undefined.
func (b *builder) newObject(members ...payload.Member) *payload.Object {
	for i, m := range members {
		b.spend(2 + len(m.Key)/bytesPerStep)
		members[i].Value = b.freeze(m.Value)
	}
	object := payload.NewObject(members...)
	b.countContainer(object)
	return object
}

func member(key string, v value) payload.Member { return payload.Member{Key: key, Value: v} }

func (b *builder) countContainer(container value) {
	b.containers++
	b.spend(containerSteps)
	b.checkSize(container.Size())
}

// export makes the final result, which must be JSON that can be read back.
func (b *builder) export(v value) payload.Value {
	b.position, b.depthLeft = 0, maxDepth
	v = b.freeze(v)
	if b.holdsNonJSON || b.containers > maxDepth {
		return b.toJSON(v, 0)
	}
	return v
}

// toJSON refuses a function, and makes a string of each number that JSON can't hold, as AWS does.
func (b *builder) toJSON(v value, depth int) value {
	if depth >= maxDepth {
		b.fail(codeLimit, "the result nests more than %d deep", maxDepth)
	}
	switch v := v.(type) {
	case *function:
		b.fail(codeResultType, "unsupported result type: the result is or holds a function, which is not JSON")
	case *number:
		b.spend(containerSteps)
		return payload.String(spell(v.float))
	}
	result := payload.MapChildren(v, func(_ int, _ string, child value) value { return b.toJSON(child, depth+1) })
	if result != v {
		b.countContainer(result)
	}
	return result
}

// push appends items at a step each.
func (b *builder) push(to []value, items ...value) []value {
	b.spend(len(items))
	if len(items) > cap(to)-len(to) { // doubling leaves less garbage than append's gentler growth
		to = slices.Grow(to, max(len(items), len(to)))
	}
	return append(to, items...)
}
