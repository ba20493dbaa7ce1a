package jsonpath

import (
	"errors"
	"slices"

	"stepback/history/lists"
	"stepback/history/payload"
)

// mostVisits bounds a search, since each ".." or nested filter can multiply its work.
const mostVisits = 10_000_000

var errTooLarge = errors.New("the path visits more than 10,000,000 values, which is stepback's limit")

// search is one evaluation of a path, with the paths inside its filters.
type search struct {
	root   payload.Value
	visits int
	err    error
	// rooted keeps the values of the "$" paths in filters, which are the same for every candidate.
	rooted map[*Path]payload.Value
}

// gap is where a path leaves the data: the step that found nothing, and the value it looked in.
type gap struct {
	step int
	in   payload.Value
}

// spend counts work, and reports whether the search may go on.
func (s *search) spend(visits int) bool {
	if s.visits += visits; s.visits > mostVisits {
		s.err = errTooLarge
	}
	return s.err == nil
}

// get evaluates p from v. The value is nil if there is a gap or s.err is set.
func (s *search) get(p *Path, v payload.Value) (payload.Value, gap) {
	if v == nil {
		return nil, gap{}
	}
	for i := range p.steps {
		step := &p.steps[i]
		next := step.child(v)
		switch {
		case next != nil:
			v = next
		case step.plural() && step.fits(v):
			return s.matches(p.steps[i:], v), gap{}
		case slices.ContainsFunc(p.steps[i:], forgivesGap):
			return payload.NewArray(), gap{}
		default:
			return nil, gap{i, v}
		}
	}
	return v, gap{}
}

// matches is the array of all that some steps find, or nil if s.err is set.
func (s *search) matches(steps []Step, from payload.Value) payload.Value {
	nodes := []payload.Value{from}
	for i := range steps {
		var next []payload.Value
		for _, node := range nodes {
			before := len(next)
			if next = s.apply(&steps[i], node, next); !s.spend(1 + len(next) - before) {
				return nil
			}
		}
		nodes = next
	}
	return payload.NewArray(nodes...)
}

// forgivesGap is where AWS parts from Jayway: a wildcard or slice under a missing key is [].
func forgivesGap(s Step) bool { return s.Kind == WildcardStep || s.Kind == SliceStep }

// fits reports whether v is of a type in which the step can look.
func (s *Step) fits(v payload.Value) bool {
	switch {
	case s.Kind == DescentStep:
		return true
	case s.Kind == WildcardStep || s.Kind == FilterStep:
		return payload.IsContainer(v)
	case s.Keys != nil:
		return payload.Kind(v) == "object"
	}
	return payload.Kind(v) == "array"
}

// child is what a step that is not plural finds in v, or nil. Most paths have no other steps, and ojg would allocate at each.
func (s *Step) child(v payload.Value) payload.Value {
	switch s.Kind {
	case KeyStep:
		return payload.Field(v, s.Keys[0])
	case IndexStep:
		if i, ok := s.position(v); ok {
			return payload.ItemsOf(v)[i]
		}
	case PickStep:
		return s.pick(v)
	}
	return nil
}

// position is where the step's index is in v. It reports false unless v is an array that is long enough.
func (s *Step) position(v payload.Value) (int, bool) {
	i, length := s.Index, len(payload.ItemsOf(v))
	if i < 0 {
		i += length
	}
	return i, 0 <= i && i < length
}

// pick makes an object of the keys that are there. After ".." all of them must be.
func (s *Step) pick(from payload.Value) payload.Value {
	members := lists.Map(s.Keys, func(key string) payload.Member { return payload.Member{Key: key, Value: payload.Field(from, key)} })
	if !s.fits(from) || s.descended && slices.ContainsFunc(members, func(m payload.Member) bool { return m.Value == nil }) {
		return nil
	}
	return payload.NewObject(members...)
}

// apply adds to found what the step selects in v.
func (s *search) apply(step *Step, v payload.Value, found []payload.Value) []payload.Value {
	if !step.fits(v) {
		return found
	}
	switch step.Kind {
	case DescentStep:
		return s.descend(v, found)
	case FilterStep:
		return s.filter(step, v, found)
	case KeyStep, IndexStep, PickStep:
		if child := step.child(v); child != nil {
			found = append(found, child)
		}
	default:
		for _, child := range step.selector.Get(wrap(v)) {
			found = append(found, unwrap(child))
		}
	}
	return found
}

// descend adds v and the containers inside it, each before its children. ojg would put the children first.
func (s *search) descend(v payload.Value, found []payload.Value) []payload.Value {
	if s.spend(1) && payload.IsContainer(v) {
		found = append(found, v)
		for _, m := range payload.MembersOf(v) {
			found = s.descend(m.Value, found)
		}
		for _, item := range payload.ItemsOf(v) {
			found = s.descend(item, found)
		}
	}
	return found
}

// filter tests an array's elements, but an object itself. After ".." it leaves
// arrays alone, since the descent reaches their elements anyway.
func (s *search) filter(step *Step, v payload.Value, found []payload.Value) []payload.Value {
	candidates := []payload.Value{v}
	if array, ok := v.(*payload.Array); ok {
		if step.descended {
			return found
		}
		candidates = array.Items()
	}
	for _, candidate := range candidates {
		if s.spend(1) && s.passes(step.Filter, candidate) {
			found = append(found, candidate)
		}
	}
	return found
}
