package shape

import (
	"cmp"
	"strconv"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/jsonpath"
)

// across takes the same part of both sides of a fork. It is nil if neither has one.
func (st *Study) across(s *Shape, part func(*Shape) *Shape) *Shape {
	if !st.spend() {
		return unknown(s)
	}
	then, otherwise := part(s.fork.then), part(s.fork.otherwise)
	if then == nil && otherwise == nil {
		return nil
	}
	return either(s.fork.condition, cmp.Or(then, Constant(nil)), cmp.Or(otherwise, Constant(nil)))
}

// field is nil if a closed shape has no such key.
func (st *Study) field(s *Shape, key string) *Shape {
	has, growing := s.holders(key)
	if has != nil && growing != nil && growing.isFree() && growing.element == nil {
		if byDefault := st.field(has, key); byDefault.literal != nil { // what is merged over a default may differ from it
			field := growing.grow(key)
			field.usual = byDefault.literal
			return field
		}
	}
	switch s = cmp.Or(has, growing); {
	case s == nil:
		return nil
	case s.fork != nil:
		return st.across(s, func(side *Shape) *Shape { return st.field(side, key) })
	case s.fields[key] != nil:
		s.fields[key].unread = false
		return s.fields[key]
	case s.byKey != nil:
		return s.put(key, s.byKey(key))
	case s.literal != nil:
		return Constant(payload.Field(s.literal, key))
	case s.formula != nil:
		return s.put(key, unknown(s))
	case s.element != nil || s.decoded != nil:
		return unknown(s) // it is something else already
	}
	field := s.grow(key)
	if s.like != nil {
		field.like = st.field(s.like, key)
	}
	return field
}

// anyField is a field of an object whose keys the machine does not name.
func (st *Study) anyField(s *Shape) *Shape {
	key := "item1"
	if object, ok := s.literal.(*payload.Object); ok && object.Len() > 0 {
		key = object.Members()[0].Key
	} else if s.keys != nil {
		key = s.keys[0]
	} else if s.isBlank() {
		st.field(s, key)
		st.field(s, "item2")
		s.fields["item2"] = s.fields[key]
	}
	return cmp.Or(st.field(s, key), unknown(s))
}

// element is any item of a value that has to be an array. It is nil if a closed shape is none.
func (st *Study) element(s *Shape) *Shape {
	switch items := payload.ItemsOf(s.literal); {
	case s.fork != nil:
		return st.across(s, st.element)
	case s.element != nil:
	case len(s.items) > 0:
		return anyOf(s.items...)
	case len(items) > 0:
		return Constant(items[0])
	case s.isArray():
		return unknown()
	case !s.open:
		return nil
	case s.formula != nil || s.decoded != nil || s.isObject || s.keys != nil && st.Aside:
		return unknown(s)
	default:
		// JSONata reads a field of each item as it reads a field of an object, so those read so far were the items'.
		s.element = s.child(strings.TrimSuffix(s.name, "s"), "0", nil)
		s.element.keys, s.element.fields, s.keys, s.fields = s.keys, s.fields, nil, nil
		s.size = s.child("", "length", payload.Int(exampleItems))
	}
	if s.like != nil && s.element.like == nil {
		s.element.like = st.element(s.like)
	}
	return s.element
}

// item is nil if a closed shape has no such item. An index below 0 counts from the end.
func (st *Study) item(s *Shape, index int) *Shape {
	within := func(length int) int {
		if index < 0 {
			return max(index+length, 0)
		}
		return index
	}
	if s.fork != nil {
		return st.across(s, func(side *Shape) *Shape { return st.item(side, index) })
	}
	if items := payload.ItemsOf(s.literal); within(len(items)) < len(items) {
		return Constant(items[within(len(items))])
	}
	if len(s.items) > 0 {
		if at := within(len(s.items)); at < len(s.items) {
			return s.items[at]
		}
		return nil
	}
	element := st.element(s)
	if element == nil || s.element == nil {
		return element
	}
	if s.source() != nil && st.makesExamples && index >= -1 {
		element = st.inSlot(s, index)
	}
	there := st.isLonger(s, max(index, -index-1))
	if st.mayBeAbsent {
		st.prefer(there)
		return either(there, element, Constant(nil))
	}
	st.steer(there, true)
	return element
}

// slot is the item at an index of an open array, which may differ from the others.
func (s *Shape) slot(index int) *Shape {
	if s.slots == nil {
		s.slots = map[int]*Shape{}
	}
	if s.slots[index] == nil {
		slot := s.child(s.element.name, "at "+strconv.Itoa(index), s.element.usual)
		// A loop may go on to read the other items as it reads this one. The parts of a split text, which have no name, need not be alike.
		slot.like, slot.textual, slot.typical = s.element, s.element.textual, s.element.name != ""
		s.slots[index] = slot
	}
	return s.slots[index]
}

// length is the number of items of an array.
func (st *Study) length(s *Shape) *Shape {
	switch array, _ := s.literal.(*payload.Array); {
	case s.fork != nil:
		return st.across(s, st.length)
	case array != nil:
		return Constant(payload.Int(array.Len()))
	case s.items != nil:
		return Constant(payload.Int(len(s.items)))
	case s.missing:
		return Constant(payload.Int(0))
	case s.size == nil:
		return unknown(s)
	case s.size.isFree() && s.size.tests == nil:
		s.size.tests = []test{{passes: func(v payload.Value) bool {
			n, whole := wholeNumber(v)
			return whole && n >= 0 && n <= mostItems
		}}}
	}
	return s.size
}

// isLonger is whether an array has more than n items.
func (st *Study) isLonger(s *Shape, n int) *Shape {
	return st.apply("$a > $b", st.length(s), Constant(payload.Int(n)))
}

// collect is the array of what a path finds in each item of another. match is the filter that the items must pass, or nil.
func (st *Study) collect(from, each, match *Shape, unwraps bool) *Shape {
	s := ArrayOf(each)
	s.madeUp = s.madeUp || from.madeUp
	s.sequence = &sequence{from, match, st.length(from), unwraps}
	if q := from.sequence; q != nil {
		if s.sequence.count = q.count; match != nil && q.match != nil {
			s.sequence.match = st.junction(true, q.match, match)
		} else {
			s.sequence.match = cmp.Or(match, q.match)
		}
	}
	if s.size = s.sequence.count; s.sequence.match != nil {
		s.size = either(s.sequence.match, s.size, Constant(payload.Int(0)))
	}
	if match != nil {
		st.prefer(match) // unless a Choice wants nothing found
	}
	return s
}

// decode gives the shape of what a string holds, such as the JSON that States.StringToJson reads. by names the encoding,
// and encode turns a value back into the string. usual is the value to use if nothing constrains it.
func (st *Study) decode(s *Shape, by string, usual payload.Value, encode func(payload.Value) string) *Shape {
	switch s = st.single(s); {
	case s.fork != nil:
		return st.across(s, func(side *Shape) *Shape { return st.decode(side, by, usual, encode) })
	case s.part != nil:
		return st.decode(s.part(), by, usual, encode)
	case s.decoded != nil && s.decoded.by == by:
		return s.decoded.inner
	case s.decoded != nil && s.decoded.inner.element != nil && !st.Aside:
		// Text can be split in two ways. What follows a dot is an extension, so it is in the last part.
		if by == "split ." {
			return st.decode(s.decoded.inner.slot(-1), by, usual, encode)
		}
		return st.decode(s.decoded.inner.slot(0), by, usual, encode)
	case !s.isFree() || !s.isBlank():
		return unknown(s)
	}
	s.decoded = &decoding{by, s.child(s.name, by, usual), encode}
	if s.like != nil && s.typical {
		s.decoded.inner.like = st.decode(s.like, by, usual, encode)
	}
	st.need(s, exampleText)
	if usual != nil && st.makesExamples && !st.Aside && st.Known.usual[s.place] == nil && st.Text(s) != encode(usual) {
		st.Learnt.usual[s.place] = payload.String(encode(usual)) // a comparison has pinned it before its form was known
	}
	return s.decoded.inner
}

// single is the one item of a sequence that is used as a scalar. Any other shape is itself.
func (st *Study) single(s *Shape) *Shape {
	if s.sequence == nil || !s.sequence.unwraps {
		return s
	}
	st.require(s.sequence.count, equalTo(payload.Int(1)))
	if s.sequence.match != nil {
		return either(s.sequence.match, s.element, Constant(nil))
	}
	return s.element
}

// with is s after a ResultPath has put value at steps.
func (st *Study) with(s *Shape, steps []jsonpath.Step, value *Shape) *Shape {
	if len(steps) == 0 {
		return value
	}
	if steps[0].Kind != jsonpath.KeyStep {
		return unknown(s, value)
	}
	st.need(s, payload.NewObject())
	inner := emptyObject()
	if len(steps) > 1 {
		inner = cmp.Or(st.field(s, steps[0].Keys[0]), inner)
	}
	return s.With(steps[0].Keys[0], st.with(inner, steps[1:], value))
}

// merge is an object with the fields of several.
func (st *Study) merge(objects ...*Shape) *Shape {
	merged := &Shape{fields: map[string]*Shape{}, madeUp: anyMadeUp(objects...)}
	for _, object := range objects {
		object = st.single(object)
		st.need(object, payload.NewObject())
		merged.under = append(merged.under, object)
	}
	return merged
}
