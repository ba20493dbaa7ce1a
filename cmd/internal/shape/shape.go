// Package shape follows data through states without running them. It learns
// what a machine reads from its input and its Tasks' results, which gives
// examples of both, and it tells a field that can't be there from one that is
// merely missing from made-up data.
package shape

import (
	"cmp"
	"slices"

	"stepback/history/payload"
)

// Shape is what is known of a value. An open one comes from outside the
// definition, and grows each part that is read. A closed one has only what the definition gave it.
type Shape struct {
	open   bool
	madeUp bool // it is or holds a stand-in for real data
	caught bool // it is a catcher's error output

	keys    []string
	fields  map[string]*Shape
	base    *Shape   // has the fields that a ResultPath did not replace
	lacks   string   // a key that base does not supply
	items   []*Shape // a closed array's
	element *Shape   // any item of an array
	length  int      // the least that an open array needs
	parsed  *Shape   // what a string holds as JSON text

	literal payload.Value // a closed value, if it is constant
	hint    payload.Value // a value of the type that an open one needs
	tests   []test
	steered bool
	absent  bool
}

// test is what a Choice rule asks of a value, with values that may pass.
type test struct {
	passes     func(payload.Value) bool
	candidates []payload.Value
}

// Open is a value from outside. madeUp says that it stands in for real data.
func Open(madeUp bool) *Shape { return &Shape{open: true, madeUp: madeUp} }

// Array is the result of a Parallel, or of a Map with these iterations.
func Array(items ...*Shape) *Shape {
	return &Shape{items: items, hint: payload.NewArray(), madeUp: slices.ContainsFunc(items, func(s *Shape) bool { return s.madeUp })}
}

// ArrayOf is the result of a Map, of any length.
func ArrayOf(element *Shape) *Shape {
	return &Shape{element: element, hint: payload.NewArray(), madeUp: element.madeUp}
}

func (s *Shape) put(key string, field *Shape) *Shape {
	if s.fields == nil {
		s.fields = map[string]*Shape{}
	}
	s.keys, s.fields[key], s.madeUp = append(s.keys, key), field, s.madeUp || field.madeUp
	return field
}

// holder is the shape, among s and its bases, that has a key if any does.
func (s *Shape) holder(key string) *Shape {
	for s.fields[key] == nil && s.base != nil && s.lacks != key {
		s = s.base
	}
	return s
}

// field is nil if a closed shape has no such key.
func (s *Shape) field(key string) *Shape {
	s = s.holder(key)
	switch inner := payload.Field(s.literal, key); {
	case s.fields[key] != nil:
		return s.fields[key]
	case inner != nil:
		return &Shape{literal: inner}
	case s.open:
		return s.put(key, Open(s.madeUp))
	}
	return nil
}

// item is nil if a closed shape is no array.
func (s *Shape) item(index int) *Shape {
	if array, ok := s.literal.(*payload.Array); ok && index < array.Len() {
		return &Shape{literal: array.Items()[index]}
	}
	if index < len(s.items) {
		return s.items[index]
	}
	if s.open {
		s.element, s.length = cmp.Or(s.element, Open(s.madeUp)), max(s.length, min(index+1, mostItems))
	}
	if s.element == nil && s.items == nil && payload.Kind(cmp.Or(s.literal, s.hint)) == "array" {
		return Open(false) // of an empty array
	}
	return s.element
}

func (s *Shape) parse() *Shape {
	s.parsed = cmp.Or(s.parsed, Open(s.madeUp))
	return s.parsed
}

func (s *Shape) suggest(v payload.Value) {
	if s.open && s.hint == nil {
		s.hint = v
	}
}

// with is s after a ResultPath has put value at steps.
func (s *Shape) with(steps []step, value *Shape) *Shape {
	if len(steps) == 0 {
		return value
	}
	if steps[0].kind != keyStep {
		return Open(s.madeUp || value.madeUp)
	}
	s.suggest(payload.NewObject())
	inner := &Shape{}
	if len(steps) > 1 {
		inner = cmp.Or(s.field(steps[0].key), inner)
	}
	merged := &Shape{base: s, madeUp: s.madeUp}
	merged.put(steps[0].key, inner.with(steps[1:], value))
	return merged
}

func (s *Shape) fromCatcher() bool {
	for s.base != nil {
		s = s.base
	}
	return s.caught
}

const (
	exampleText  = payload.String("example")
	exampleItems = 2
	mostItems    = 100
	deepest      = 64
)

// HoldsExample reports whether a value still has text that Example made up.
func HoldsExample(v payload.Value) bool {
	switch v := v.(type) {
	case *payload.Object:
		return slices.ContainsFunc(v.Members(), func(m payload.Member) bool { return HoldsExample(m.Value) })
	case *payload.Array:
		return slices.ContainsFunc(v.Items(), HoldsExample)
	}
	return v == exampleText
}

// Example is a value in which all that was read exists. What nothing looked into is taken from usual, which may be nil.
func (s *Shape) Example(usual payload.Value) payload.Value { return s.example(usual, 0) }

func (s *Shape) example(usual payload.Value, depth int) payload.Value {
	switch {
	case depth > deepest:
		return exampleText
	case len(s.keys) > 0:
		object, _ := usual.(*payload.Object)
		members := slices.Clone(object.Members())
		for _, key := range s.keys {
			if field := s.fields[key]; !field.absent {
				members = append(members, payload.Member{Key: key, Value: field.example(object.Get(key), depth+1)})
			} else {
				members = slices.DeleteFunc(members, func(m payload.Member) bool { return m.Key == key })
			}
		}
		return payload.NewObject(members...)
	case s.parsed != nil:
		text, _ := usual.(payload.String)
		inner, _ := payload.Parse(string(text)) // other text gives nil
		return payload.String(payload.JSON(s.parsed.example(cmp.Or[payload.Value](inner, payload.NewObject()), depth+1)))
	case s.element != nil && s.element.absent:
		return payload.NewArray()
	case s.element != nil:
		length := max(s.length, exampleItems)
		if depth > 4 {
			length = 1 // or nested arrays would double at each level
		}
		return payload.NewArray(slices.Repeat([]payload.Value{s.element.example(nil, depth+1)}, length)...)
	case len(s.tests) > 0:
		return s.fittest()
	}
	if s.hint != nil && payload.Kind(s.hint) != payload.Kind(usual) {
		return s.hint
	}
	return cmp.Or[payload.Value](usual, exampleText)
}

// fittest is the first candidate that passes the most tests.
func (s *Shape) fittest() (best payload.Value) {
	most := -1
	for _, t := range s.tests[:min(len(s.tests), mostItems)] {
		for _, candidate := range t.candidates {
			passed := 0
			for _, other := range s.tests {
				if other.passes(candidate) {
					passed++
				}
			}
			if passed > most {
				best, most = candidate, passed
			}
		}
	}
	return best
}
