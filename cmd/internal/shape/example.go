package shape

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"stepback/history/lists"
	"stepback/history/payload"
)

const (
	exampleText  = payload.String("example")
	exampleItems = 2
	mostItems    = 1001
	deepest      = 64
)

// isGeneric reports whether a hint gives a type and no more.
func isGeneric(hint payload.Value) bool { return hint == exampleText || hint == payload.Int(1) }

// HoldsExample reports whether a value still has text that Example made up.
func HoldsExample(v payload.Value) bool {
	switch v := v.(type) {
	case *payload.Object:
		return slices.ContainsFunc(v.Members(), func(m payload.Member) bool { return HoldsExample(m.Value) })
	case *payload.Array:
		return slices.ContainsFunc(v.Items(), HoldsExample)
	}
	return v == exampleText || strings.HasPrefix(payload.PlainText(v), string(exampleText)+"-")
}

// spot is where in an example a value stands.
type spot struct {
	items         string // the indexes of the arrays around it, unless all are 0
	depth, arrays int
}

// Example is a value in which all that was read exists, and which meets what was asked of it.
func (st *Study) Example(s *Shape) payload.Value {
	st.fuel = studyFuel
	return cmp.Or[payload.Value](st.roughly(s, spot{}), payload.NewObject())
}

// Text is a value that is a string, as it stands now.
func (st *Study) Text(s *Shape) string { return payload.PlainText(st.roughly(s, spot{})) }

// value is what a shape would be if the examples were made now. It gives false if that is not known.
func (st *Study) value(s *Shape) (payload.Value, bool) { return st.valueAt(s, spot{}) }

// roughly is the value, with text for whatever is not known.
func (st *Study) roughly(s *Shape, at spot) payload.Value {
	at.depth++
	if v, known := st.valueAt(s, at); known {
		return v
	}
	return exampleText
}

func (st *Study) valueAt(s *Shape, at spot) (payload.Value, bool) {
	switch {
	case s.literal != nil || s.missing:
		return s.literal, true
	case !st.spend() || at.depth > deepest:
		return nil, false
	case s.formula != nil:
		return st.workOut(s.formula)
	case s.fork != nil:
		condition, known := st.value(s.fork.condition)
		side := s.fork.otherwise
		if st.truthy(condition) {
			side = s.fork.then
		}
		v, alsoKnown := st.valueAt(side, at)
		return v, known && alsoKnown
	case s.open:
		v, _ := st.fitting(s, at)
		return v, true
	}
	return st.assemble(s, at)
}

// fitting is the likeliest value that passes all of an open shape's tests, or else the likeliest.
func (st *Study) fitting(s *Shape, at spot) (payload.Value, bool) {
	assembled, _ := st.assemble(s, at)
	guess := st.guess(s, at)
	first := []payload.Value{assembled, st.usual(s, at), guess, s.hint, guess}
	if first[1] == exampleText {
		first[1] = nil // it says only that the member is there
	}
	if s.hint != nil && (!isGeneric(s.hint) || payload.Kind(guess) != payload.Kind(s.hint)) {
		first[2] = nil
	}
	first = slices.DeleteFunc(first, func(v payload.Value) bool { return v == nil })
	if assembled != nil {
		first = first[:1] // what was read from it comes before its name
	}
	fits := func(v payload.Value) bool {
		return !slices.ContainsFunc(s.tests, func(t test) bool { return !st.spend() || !t.passes(v) })
	}
	if i := slices.IndexFunc(first, fits); i >= 0 {
		return first[i], true
	}
	if s.chosen != nil && fits(s.chosen) {
		return s.chosen, true
	}
	for _, t := range slices.Backward(s.tests) {
		if i := slices.IndexFunc(t.candidates, fits); i >= 0 {
			s.chosen = t.candidates[i]
			return t.candidates[i], true
		} else if st.fuel <= 0 {
			break
		}
	}
	if at.items != "" {
		at.items = ""
		return st.fitting(s, at) // only the first item is sure to fit
	}
	return first[0], false
}

// usual is what an open value is if nothing asks otherwise: for a slot, what the other items are.
func (st *Study) usual(s *Shape, at spot) payload.Value {
	if like := s.like; like != nil && like.isFree() && (!like.isBlank() || like.tests != nil) {
		return st.roughly(like, at)
	}
	return cmp.Or(st.Known.usual[s.place], s.usual)
}

// assemble builds an object, an array or encoded text from its parts. It gives false for a shape that has none.
func (st *Study) assemble(s *Shape, at spot) (payload.Value, bool) {
	switch {
	case s.decoded != nil:
		return payload.String(s.decoded.encode(cmp.Or[payload.Value](st.roughly(s.decoded.inner, at), exampleText))), true
	case s.element != nil:
		return st.array(s, at)
	case s.items != nil:
		items := lists.Map(s.items, func(item *Shape) payload.Value { return cmp.Or[payload.Value](st.roughly(item, at), payload.Null{}) })
		return payload.NewArray(items...), true
	case s.fields == nil && s.under == nil:
		return nil, false
	}
	object, _ := st.usual(s, at).(*payload.Object)
	members := slices.Clone(object.Members())
	for _, under := range s.under {
		members = append(members, payload.MembersOf(st.roughly(under, at))...)
	}
	for _, key := range s.keys {
		if v := st.roughly(s.fields[key], at); v != nil && !s.fields[key].unread {
			members = append(members, payload.Member{Key: key, Value: v})
		} else {
			members = slices.DeleteFunc(members, func(m payload.Member) bool { return m.Key == key })
		}
	}
	return payload.NewObject(members...), true
}

func (st *Study) array(s *Shape, at spot) (payload.Value, bool) {
	length := exampleItems
	if s.size != nil {
		if n, whole := wholeNumber(st.roughly(s.size, spot{})); whole {
			length = min(max(n, 0), mostItems)
		}
	}
	if at.arrays++; at.arrays > 4 && s.open && s.size.tests == nil {
		length = 1 // or nested arrays would double at each level
	}
	var items []payload.Value
	for i := range length {
		inner := at
		if i > 0 {
			inner.items += strconv.Itoa(at.arrays) + ":" + strconv.Itoa(i)
		}
		item := st.roughly(cmp.Or(s.slots[i], s.element), inner)
		if last := s.slots[-1]; last != nil && i == length-1 && (s.slots[i] == nil || len(s.slots[i].tests) <= len(last.tests) && s.slots[i].isBlank()) {
			item = st.roughly(last, inner)
		}
		if item != nil {
			items = append(items, item)
		}
	}
	if s.sequence != nil && s.sequence.unwraps && len(items) < 2 {
		return cmp.Or(items...), true
	}
	return payload.NewArray(items...), true
}
