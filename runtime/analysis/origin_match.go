package analysis

import (
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// byValue steps back with no definition: it looks for the value in what the state had to work with.
func byValue(s spot) move {
	l, visit, item := s.maker()
	if visit == nil {
		return move{how: Unrecorded}
	}
	input := l.spot(visit, InInput, nil)
	candidates := append([]spot{input}, l.variables(visit)...)
	switch status := visit.StatusAt(l.cursor); {
	case s.part == InInput && visit.Type == string(asl.Map):
		candidates = append(itemsAt(input, item), candidates...)
	case s.part != InOutput && s.part != InVariables:
	case status == timeline.Caught:
		candidates = slices.Insert(candidates, 0, l.spot(visit, InError, nil))
	case len(visit.Children) > 0:
		candidates = slices.Insert(candidates, 0, l.spot(visit, InResult, nil))
	}
	m := move{how: Copied, inferred: true}
	if s.part == InOutput && len(s.path) > 0 && isBesideResult(s, input) {
		m.from = []spot{input.to(s.path)}
		return m
	}
	if found, ok := match(s, 0, candidates); ok {
		m.from = []spot{found}
		return m
	}
	switch wanted := s.value().(type) {
	case nil:
		if m.from = []spot{input.to(s.path)}; keepsMembers(s, input) {
			return m
		}
	case *payload.Object, *payload.Array:
		m.how, m.from = Assembled, s.parts()
	case payload.String:
		m.how, m.from = Computed, sharingText(string(wanted), candidates)
	}
	if m.how == Copied || len(m.from) == 0 {
		return move{how: Unmatched, inferred: true}
	}
	return m
}

// isBesideResult reports whether an output is the input with one member changed, as by a ResultPath, and the spot is in another.
func isBesideResult(s, input spot) bool {
	return payload.Equal(s.to(s.path[:1]).value(), input.to(s.path[:1]).value()) && !payload.Equal(s.whole(), input.whole()) &&
		keepsMembers(s.to(nil), input) && !payload.Equal(s.whole(), s.spot(s.node, InResult, nil).whole())
}

// itemsAt are the items at an index of the arrays in a Map's input.
func itemsAt(input spot, index int) (items []spot) {
	payload.Walk(input.whole(), func(p payload.Path, v payload.Value) bool {
		array, ok := v.(*payload.Array)
		if ok && index < array.Len() {
			items = append(items, input.to(p.Index(index)))
		}
		return !ok
	})
	return items
}

// keepsMembers reports whether the object that lacks a member is the input's, with at most one member put into it.
func keepsMembers(missing, input spot) bool {
	for missing.value() == nil && len(missing.path) > 0 {
		missing.path = missing.path[:len(missing.path)-1]
	}
	before, wasObject := input.to(missing.path).value().(*payload.Object)
	after, _ := missing.value().(*payload.Object)
	changed := 0
	for _, m := range after.Members() {
		if !payload.Equal(m.Value, before.Get(m.Key)) {
			changed++
		}
	}
	return wasObject && changed <= 1 && !slices.ContainsFunc(before.Keys(), func(key string) bool { return after.Get(key) == nil })
}

// match looks in the candidates for the place that a spot's value was copied from. It tries the largest value around the spot
// first: for $.a.b, all of $, then $.a, then $.a.b, starting at depth. So it can also place a member that is missing.
// Among equal values it takes the one whose path is most like the spot's, and then the first.
func match(wanted spot, depth int, candidates []spot) (found spot, ok bool) {
	for ; depth <= len(wanted.path); depth++ {
		around, rest := wanted.path[:depth], wanted.path[depth:]
		value, best := around.In(wanted.whole()), 0
		if value == nil {
			break
		}
		for _, c := range candidates {
			payload.Walk(c.value(), func(p payload.Path, v payload.Value) bool {
				if v.Size() < value.Size() {
					return false
				}
				if payload.IsContainer(value) {
					v = payload.Opened(v)
				}
				if payload.Equal(v, value) {
					at := c.to(c.path.Then(p))
					if score := likeness(around, at, value); score > best {
						found, best = at.to(at.path.Then(rest)), score
					}
				}
				return true
			})
		}
		if best > 0 {
			return found, true
		}
	}
	return spot{}, false
}

// likeness says how likely it is that the value at a path was copied from a spot that has the same. It is 0 for mere chance.
func likeness(path payload.Path, from spot, value payload.Value) int {
	const whole, samePlace, distinctive = 1000, 100, 3
	shared := 0
	for shared < min(len(path), len(from.path)) && path[len(path)-1-shared] == from.path[len(from.path)-1-shared] {
		shared++
	}
	isAnswer := from.part == InResult || from.part == InError
	switch {
	case isAnswer && (len(from.path) == 0 || len(from.path) == 1 && from.path[0].Key == "Payload"):
		return whole
	case from.part == InResult && from.path[0].Key == "Output": // a nested execution's result also repeats its input
		return 3 + shared
	case from.part == InInput && slices.Equal(path, from.path):
		return samePlace
	case shared > 0 || strings.EqualFold(path.LastKey(), from.path.LastKey()):
		return 2 + shared
	case value.Size() >= distinctive && payload.Kind(value) != "boolean" && payload.Kind(value) != "null", len(from.path) > 0 && from.path[len(from.path)-1].IsIndex:
		return 1
	}
	return 0
}

// sharingText are the strings in the candidates that a text holds or is a piece of, as after a format or a split.
func sharingText(text string, candidates []spot) (from []spot) {
	const shortest, most = 4, 5
	for _, c := range candidates {
		payload.Walk(c.value(), func(p payload.Path, v payload.Value) bool {
			other := payload.StringOf(v)
			shares := min(len(other), len(text)) >= shortest && (strings.Contains(text, other) || strings.Contains(other, text))
			if shares && len(from) < most {
				from = append(from, c.to(c.path.Then(p)))
			}
			return !shares
		})
	}
	return from
}
