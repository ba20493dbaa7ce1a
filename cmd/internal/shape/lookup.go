package shape

import (
	"cmp"
	"slices"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/outline"
)

// The items of a made-up array are alike, except where the machine picks one out: by its index, by a filter such as
// Key = 'Name', or by turning the array into an object and reading a member of that. Each of those has a slot.

// lookedUp is the one item of an open array that a filter such as Key = 'Name' is to find, in an array of its own.
// Any other filter is for all the items alike, and gives the array itself, unless it is known to look for several values.
func (st *Study) lookedUp(s *Shape, key, value string) *Shape {
	array := s.source()
	if array == nil || !st.makesExamples {
		return s
	}
	if last, f := lastWord(key), (filter{array.place, key}); last != "key" && last != "name" && !st.Known.apart[f] {
		if first, seen := st.filters[f]; !seen {
			st.filters[f] = value
		} else if first != value {
			st.Learnt.apart[f] = true
		}
		return s
	}
	array.lookups = lists.Union(array.lookups, key+"="+value)
	index := slices.Index(array.lookups, key+"="+value)
	array.slot(index).typical = false
	st.prefer(st.isLonger(array, index))
	return Array(st.inSlot(s, index))
}

// filter is what the items of one array are picked by.
type filter struct{ place, key string }

// source is the open array that s is, or of whose every item s has the same part. It is nil if there is none.
func (s *Shape) source() *Shape {
	switch {
	case s.isFree() && s.element != nil:
		return s
	case s.sequence == nil || s.sequence.match != nil:
		return nil
	}
	if _, found := s.sequence.from.element.keysTo(s.element, 4); !found {
		return nil
	}
	return s.sequence.from.source()
}

// keysTo are the keys that lead to a part of s, within a depth.
func (s *Shape) keysTo(part *Shape, depth int) (keys []string, found bool) {
	if s == nil || s == part || depth == 0 {
		return nil, s == part
	}
	for _, key := range s.keys {
		if rest, found := s.fields[key].keysTo(part, depth-1); found {
			return append([]string{key}, rest...), true
		}
	}
	return nil, false
}

// inSlot is the item at an index of an array that has a source.
func (st *Study) inSlot(s *Shape, index int) *Shape {
	if s.sequence == nil {
		return s.slot(index)
	}
	part := st.inSlot(s.sequence.from, index)
	keys, _ := s.sequence.from.element.keysTo(s.element, 4)
	for _, key := range keys {
		part = cmp.Or(st.field(part, key), unknown(s))
	}
	return part
}

// pickedBy is lookedUp for a JSONata predicate, or a function that is one, which begins by comparing a field with a literal.
func (v *Visit) pickedBy(array *Shape, n *outline.Node) *Shape {
	switch {
	case n.Kind == outline.Lambda, n.Kind == outline.Block && len(n.Operands) == 1, n.Kind == outline.Operator && n.Name == "and":
		return v.pickedBy(array, n.Operands[0])
	case n.Kind == outline.Operator && n.Name == "=" && n.Operands[1].Kind == outline.Literal:
		return v.lookedUp(array, lastName(n.Operands[0]), payload.PlainText(n.Operands[1].Value))
	}
	return array
}

// mostUnrolled is the longest array in a definition whose items are followed one by one.
const mostUnrolled = 20

// forEach is what a function gives for any item of an array.
func (v *Visit) forEach(array *Shape, do func(item, index *Shape) *Shape) *Shape {
	if items := payload.ItemsOf(array.literal); len(items) > 1 && len(items) <= mostUnrolled {
		results := make([]*Shape, len(items))
		for i, item := range items {
			results[i] = do(Constant(item), Constant(payload.Int(i)))
		}
		return anyOf(results...)
	}
	return v.keyed(func() *Shape { return do(v.member(array), Constant(payload.Int(0))) }, func(key string) *Shape {
		item, index := v.member(v.lookedUp(array, "key", key)), 0
		if source := array.source(); source != nil {
			index = slices.Index(source.lookups, "key="+key)
		}
		return do(item, Constant(payload.Int(index)))
	})
}

// keyed is what an iteration gives for any item. If that is an object with a computed key, as in Tags{Key: Value},
// then reading a member from it goes through the iteration again, for an item that has that key.
func (v *Visit) keyed(forAny func() *Shape, forKey func(key string) *Shape) *Shape {
	outer := v.computesKey
	v.computesKey = false
	result := forAny()
	computes := v.computesKey
	if v.computesKey = outer; !computes || !v.makesExamples || result.isArray() {
		return result
	}
	return &Shape{under: []*Shape{result}, madeUp: result.madeUp, byKey: func(key string) *Shape {
		if has, _ := result.holders(key); has != nil {
			return v.field(result, key)
		}
		defer func(was string) { v.wantedKey = was }(v.wantedKey)
		v.wantedKey = key
		object := forKey(key)
		v.wantedKey = ""
		return cmp.Or(v.field(object, key), Constant(nil))
	}}
}
