// Package shape follows data through states without running them. It learns
// what a machine reads from its input and its Tasks' results, which gives
// examples of both, and it tells a field that can't be there from one that is
// merely missing from made-up data.
//
// Reading $.order.id from an open Shape gives it those fields. A Choice that wants the id above 5
// adds a test to that field, and Example then picks a value that passes all of a field's tests.
package shape

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history/payload"
)

// Shape is what is known of a value. An open one comes from outside the
// definition, and grows each part that is read. A closed one has only what the definition gave it.
type Shape struct {
	open    bool
	madeUp  bool // it is or holds a stand-in for real data
	caught  bool // it is a catcher's error output
	missing bool // there is no value here
	unread  bool // it is left out of an example

	keys    []string
	fields  map[string]*Shape
	under   []*Shape // the objects that it was merged from or put into; the last comes first
	lacks   string   // a key that those do not supply
	items   []*Shape // a closed array's
	element *Shape   // any item of an array
	size    *Shape   // the length of such an array
	literal payload.Value

	// Of an open value.
	name     string        // the key that it stands under
	place    string        // the keys that lead to it, which seed its example
	usual    payload.Value // what it is if nothing asks otherwise
	hint     payload.Value // a value of the type that it is compared with
	tests    []test        // its example passes them all
	chosen   payload.Value // the candidate that last passed them
	decoded  *decoding     // what a string holds
	firm     bool          // a state fails without it
	isObject bool          // it can't turn out to be an array of such objects
	textual  bool          // each field is a string, as in a row of CSV

	// Of an open array, and of the items that are read one by one.
	slots   map[int]*Shape // by index; -1 is the last
	lookups []string       // the filter that each of the first slots is for
	like    *Shape         // the same part of any item, which gets all that is read from this one
	typical bool           // the other items should pass its tests too, if they can

	// Of a computed value.
	formula  *formula
	fork     *fork
	sequence *sequence
	function *function
	byKey    func(string) *Shape // gives the members of an object whose keys are computed
	part     func() *Shape       // the same text as an open part of another, for decoding
	pieces   []*Shape            // of joined text
	pattern  string              // of a regular expression
}

// decoding is a value inside a string: JSON, Base64, a number or the parts between separators.
type decoding struct {
	by     string
	inner  *Shape
	encode func(payload.Value) string
}

// fork is one of two values, by a condition.
type fork struct{ condition, then, otherwise *Shape }

func either(condition, then, otherwise *Shape) *Shape {
	return &Shape{fork: &fork{condition, then, otherwise}, madeUp: anyMadeUp(condition, then, otherwise)}
}

// eachInTurn is the condition of a fork between the items of one array.
var eachInTurn = Constant(payload.Bool(true))

// anyOf stands for each of some shapes, so that what is read from it is read from them all.
func anyOf(shapes ...*Shape) *Shape {
	if len(shapes) == 1 {
		return shapes[0]
	}
	half := len(shapes) / 2
	return either(eachInTurn, anyOf(shapes[:half]...), anyOf(shapes[half:]...))
}

// sequence says where an array that a path has collected came from.
type sequence struct {
	from    *Shape
	match   *Shape // the filter that its items have passed, or nil
	count   *Shape // of the items before the filter
	unwraps bool   // as in JSONata, one item stands for itself and none for no value
}

// Open is a value from outside. madeUp says that it stands in for real data.
func Open(madeUp bool) *Shape { return &Shape{open: true, madeUp: madeUp} }

// Like is a value to make up, which is as usual wherever the machine asks nothing else. Its place seeds it.
func Like(place string, usual payload.Value) *Shape {
	s := &Shape{open: true, madeUp: true, name: place, place: place, usual: usual}
	if array, ok := usual.(*payload.Array); ok {
		s.element = s.child(place, "0", cmp.Or(array.Items()...))
		s.size = s.child("", "length", payload.Int(min(array.Len(), 1)*exampleItems))
	}
	return s
}

// Envelope is an object that has the usual members and no others. Only those that are named are left to make up.
// The SDK's metadata is left out unless the machine reads it.
func Envelope(place string, usual *payload.Object, open ...string) *Shape {
	s := &Shape{madeUp: true}
	for _, m := range usual.Members() {
		if slices.Contains(open, m.Key) {
			s.put(m.Key, Like(place+"/"+m.Key, m.Value))
		} else {
			s.put(m.Key, Constant(m.Value))
		}
		s.fields[m.Key].unread = strings.HasPrefix(m.Key, "Sdk")
	}
	return s
}

// Rows is an array to make up, whose items are rows of a CSV file with at least these columns.
func Rows(place string, columns []string) *Shape {
	s := Like(place, payload.NewArray(payload.NewObject()))
	s.element.textual = true
	for _, column := range columns {
		s.element.grow(column)
	}
	return s
}

// Constant is a value that is known.
func Constant(v payload.Value) *Shape { return &Shape{literal: v, missing: v == nil} }

// Array is the result of a Parallel, or of a Map with these iterations.
func Array(items ...*Shape) *Shape {
	return &Shape{items: append([]*Shape{}, items...), madeUp: anyMadeUp(items...)}
}

// ArrayOf is the result of a Map, of any length.
func ArrayOf(element *Shape) *Shape { return &Shape{element: element, madeUp: element.madeUp} }

// With is an object that has another value for one member.
func (s *Shape) With(key string, value *Shape) *Shape {
	changed := &Shape{under: []*Shape{s}, madeUp: s.madeUp}
	changed.put(key, value)
	return changed
}

// Element is any item of an array that Like or Rows gave.
func (s *Shape) Element() *Shape { return s.element }

func emptyObject() *Shape { return &Shape{fields: map[string]*Shape{}} }

func anyMadeUp(shapes ...*Shape) bool {
	return slices.ContainsFunc(shapes, func(s *Shape) bool { return s.madeUp })
}

func (s *Shape) put(key string, field *Shape) *Shape {
	if s.fields == nil {
		s.fields = map[string]*Shape{}
	}
	if s.fields[key] == nil {
		s.keys = append(s.keys, key)
	}
	s.fields[key], s.madeUp = field, s.madeUp || field.madeUp
	return field
}

func (s *Shape) child(name, step string, usual payload.Value) *Shape {
	child := Like(s.place+"/"+step, usual)
	child.name, child.madeUp, child.typical = name, s.madeUp, s.typical
	return child
}

// grow gives an open shape a field.
func (s *Shape) grow(key string) *Shape {
	field := s.put(key, s.child(key, key, payload.Field(s.usual, key)))
	if isAttributeType(key) {
		field.name = s.name
		field.usual = cmp.Or(field.usual, attributeExample(key))
	}
	if s.textual || key == "S" || key == "N" {
		field.tests = append(field.tests, ofKind(exampleText))
	}
	return field
}

// isFree reports whether an example decides the value, so that it can be asked to be otherwise.
func (s *Shape) isFree() bool { return s.open && s.formula == nil }

// isBlank reports whether an open value may still become an object, an array or encoded text.
func (s *Shape) isBlank() bool {
	return s.open && s.keys == nil && s.element == nil && s.decoded == nil
}

func (s *Shape) isArray() bool {
	return s.element != nil || s.items != nil || payload.Kind(s.literal) == "array"
}

// holders looks for a key in s and the shapes under it. has is the shape that has the key, and growing is the first
// one met on the way to which the key could be added. Either may be nil.
func (s *Shape) holders(key string) (has, growing *Shape) {
	seen := map[*Shape]bool{}
	for stack := []*Shape{s}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case seen[at]:
		case at.fields[key] != nil || payload.Field(at.literal, key) != nil:
			return at, growing
		case at.open || at.fork != nil || at.byKey != nil:
			growing = cmp.Or(growing, at)
		case at.lacks != key && at.under != nil:
			seen[at], stack = true, append(stack, at.under...)
		}
	}
	return nil, growing
}

func (s *Shape) fromCatcher() bool {
	for len(s.under) == 1 {
		s = s.under[0]
	}
	return s.caught
}

func (s *Shape) suggest(v payload.Value) {
	if s.open && s.hint == nil {
		s.hint = v
	}
}
