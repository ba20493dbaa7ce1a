package shape

import (
	"cmp"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/jsonpath"
)

// path reads a JSONPath in which `$` is data.
func (v *Visit) path(path *jsonpath.Path, data *Shape) *Shape {
	from := data
	if path.Context() {
		from = v.context()
	} else if path.Variable() != "" {
		from = v.variable(path.Variable())
	}
	read := Read{Location: v.location}
	found := v.follow(from, path.Steps(), data, &read)
	read.MadeUp = found.madeUp
	v.Reads = append(v.Reads, read)
	return found
}

func (v *Visit) follow(from *Shape, steps []jsonpath.Step, data *Shape, read *Read) *Shape {
	for i, s := range steps {
		var next *Shape
		switch s.Kind {
		case jsonpath.KeyStep:
			if next = v.field(from, s.Keys[0]); from.isFree() && !from.isObject {
				v.needUnlessGuarded(from, payload.NewObject())
				from.isObject = from.keys != nil
			}
		case jsonpath.IndexStep:
			next = v.item(from, s.Index)
		case jsonpath.PickStep:
			next = emptyObject()
			for _, key := range s.Keys {
				next.put(key, cmp.Or(v.field(from, key), Constant(nil)))
			}
		default:
			return v.each(from, s, steps[i+1:], data)
		}
		if next == nil {
			read.Gone, read.Replaced = true, from.fromCatcher()
			return Constant(nil)
		}
		from = next
		v.insist(from)
	}
	return from
}

// needUnlessGuarded is need, except where an earlier test may keep the value from being read.
func (v *Visit) needUnlessGuarded(s *Shape, example payload.Value) {
	if !v.mayBeAbsent {
		v.need(s, example)
	}
}

// each takes a step that may find several values, and the rest of the path from each. None of them has to be there.
func (v *Visit) each(from *Shape, s jsonpath.Step, rest []jsonpath.Step, data *Shape) *Shape {
	item, array := from, from
	if s.Keys != nil {
		item = anyOf(lists.Map(s.Keys, func(key string) *Shape { return cmp.Or(v.field(from, key), Constant(nil)) })...)
	} else if s.Kind == jsonpath.DescentStep || from.fields != nil || from.under != nil || from.isObject {
		if array = Array(from); s.Kind == jsonpath.WildcardStep {
			item = v.anyField(from)
		}
	} else {
		v.needUnlessGuarded(from, payload.NewArray())
		if f := s.Filter; f != nil && f.Operator == "==" && f.Left.Path != nil {
			array = v.lookedUp(from, f.Left.Path.String(), f.Right.String())
		}
		item = cmp.Or(v.element(array), unknown(from))
	}
	var match *Shape
	if s.Filter != nil {
		match = v.filterOn(item, s.Filter, data)
	}
	var found *Shape
	v.guarded(func() { found = v.follow(item, rest, data, &Read{}) })
	if found = found.innermost(); found.missing {
		found = unknown(from)
	}
	if s.Kind != jsonpath.WildcardStep && s.Kind != jsonpath.FilterStep {
		return ArrayOf(found)
	}
	return v.collect(array, found, match, false)
}

// filterOn is whether an item passes a filter.
func (v *Visit) filterOn(item *Shape, filter *jsonpath.Filter, data *Shape) *Shape {
	parts := lists.Map(filter.Parts, func(part *jsonpath.Filter) *Shape { return v.filterOn(item, part, data) })
	operand := func(o jsonpath.Operand) (s *Shape) {
		switch {
		case o.Relative:
			v.guarded(func() { s = v.follow(item, o.Path.Steps(), data, &Read{}) })
			return s
		case o.Path != nil:
			return v.follow(data, o.Path.Steps(), data, &Read{})
		}
		return Constant(o.Literal)
	}
	left, right := operand(filter.Left), operand(filter.Right)
	switch filter.Operator {
	case "&&", "||":
		return v.junction(filter.Operator == "&&", parts...)
	case "!":
		return v.truth(parts[0], false)
	case "":
		return v.exists(left)
	case "=~":
		return v.operate("=", left, Constant(matching(payload.StringOf(right.literal))))
	case "==", "===":
		return v.operate("=", left, right)
	case "!=", "!==":
		return v.operate("!=", left, right)
	case "<", "<=", ">", ">=", "in":
		return v.operate(filter.Operator, left, right)
	case "nin":
		return v.truth(v.operate("in", left, right), false)
	}
	return v.derive(func(values ...payload.Value) (payload.Value, bool) {
		return payload.Bool(filter.Compare(values[0], values[1])), true
	}, left, right)
}
