package shape

import (
	"cmp"
	"slices"

	"stepback/history/lists"
	"stepback/history/payload"
)

// onArrays is the value of a function of arrays, or nil for any other.
func (v *Visit) onArrays(name string, args []*Shape) *Shape {
	array := args[0]
	each := func(before ...*Shape) *Shape {
		return v.forEach(array, func(item, index *Shape) (s *Shape) {
			v.guarded(func() { s = v.invoke(args[1], append(before, item, index, array)...) })
			return s
		})
	}
	if f := args[1].function; f != nil && (name == "filter" || name == "single") {
		array = v.pickedBy(array, f.Node)
	}
	switch name {
	case "count":
		if array.isArray() || array.fork != nil || array.missing {
			return v.length(array)
		}
	case "map":
		return v.collect(array, each(), nil, true)
	case "filter":
		return v.collect(array, v.member(array), each(), true)
	case "single":
		return v.single(v.collect(array, v.member(array), each(), true))
	case "reduce":
		if args[2].missing {
			return each(v.member(array))
		}
		return each(args[2])
	case "sort":
		v.invoke(args[1], v.member(array), v.member(array))
		return array
	case "reverse", "shuffle", "distinct":
		return array
	case "append":
		return v.appended(array, args[1])
	case "zip":
		return ArrayOf(Array(v.member(array), v.member(args[1]), v.member(args[2])))
	case "partition":
		return ArrayOf(ArrayOf(v.member(array)))
	case "range":
		return v.counting(args[0], args[1])
	case "sum", "max", "min", "average":
		return v.aggregate(name, array)
	case "States.ArrayContains":
		return v.includes(array, args[1])
	case "States.ArrayGetItem":
		return cmp.Or(v.itemAt(array, args[1]), unknown(array))
	}
	return nil
}

func (v *Visit) appended(first, second *Shape) *Shape {
	itemsOf := func(s *Shape) (items []*Shape, known bool) {
		if array, ok := s.literal.(*payload.Array); ok {
			return lists.Map(array.Items()[:min(array.Len(), mostCandidates)], Constant), array.Len() <= mostCandidates
		}
		if s.missing || s.items != nil {
			return s.items, len(s.items) <= mostCandidates
		}
		return []*Shape{v.member(s)}, !s.isArray() && s.fork == nil
	}
	before, knownBefore := itemsOf(first)
	after, knownAfter := itemsOf(second)
	switch {
	case knownBefore && knownAfter:
		return Array(append(slices.Clip(before), after...)...)
	case len(before) == 0:
		return second
	}
	s := ArrayOf(anyOf(append(slices.Clip(before), after...)...))
	s.size = v.apply("$a + $b", v.length(first), v.length(second))
	return s
}

// aggregate is a sum, an extreme or an average, worked out as if all the items were alike.
func (v *Visit) aggregate(name string, array *Shape) *Shape {
	if q := array.sequence; q != nil && q.unwraps && q.match != nil {
		v.steer(q.match, true) // there is no sum of nothing
	}
	switch {
	case array.element == nil:
		return nil
	case name == "sum":
		count := v.length(array)
		if _, known := v.value(count); !known { // as of a Map's batches
			return array.element
		}
		return v.apply("$a * $b", array.element, count)
	}
	return array.element
}
