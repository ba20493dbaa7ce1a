package jsonpath

import (
	"errors"
	"slices"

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

// get evaluates p from start. The value is nil if there is a gap or s.err is set.
func (s *search) get(p *Path, start payload.Value) (payload.Value, gap) {
	if start == nil {
		return nil, gap{}
	}
	nodes, single := []payload.Value{start}, true
	for i := range p.steps {
		step := &p.steps[i]
		var next []payload.Value
		for _, node := range nodes {
			before := len(next)
			if next = s.apply(step, node, next); !s.spend(1 + len(next) - before) {
				return nil, gap{}
			}
		}
		if single && len(next) == 0 && (step.single() || !step.fits(nodes[0])) {
			if slices.ContainsFunc(p.steps[i:], forgivesGap) {
				return payload.NewArray(), gap{}
			}
			return nil, gap{i, nodes[0]}
		}
		nodes, single = next, single && step.single()
	}
	if single {
		return nodes[0], gap{}
	}
	return payload.NewArray(nodes...), gap{}
}

// forgivesGap is where AWS parts from Jayway: a wildcard or slice under a missing key is [].
func forgivesGap(s step) bool { return s.kind == wildcardStep || s.kind == sliceStep }

// fits reports whether v is of a type in which the step can look.
func (s *step) fits(v payload.Value) bool {
	switch s.kind {
	case keyStep, indexStep, sliceStep, unionStep, pickStep:
		if s.keys != nil {
			_, ok := v.(*payload.Object)
			return ok
		}
		_, ok := v.(*payload.Array)
		return ok
	case wildcardStep, filterStep:
		return isContainer(v)
	}
	return true
}

// apply adds to found what the step selects in v.
func (s *search) apply(step *step, v payload.Value, found []payload.Value) []payload.Value {
	if !step.fits(v) {
		return found
	}
	switch step.kind {
	case descentStep:
		return s.descend(v, found)
	case filterStep:
		return s.filter(step, v, found)
	case pickStep:
		return pick(step, v.(*payload.Object), found)
	case keyStep, indexStep:
		if child := follow(step.selector, v); child != nil {
			found = append(found, child)
		}
	default:
		for _, child := range step.selector.Get(wrap(v)) {
			found = append(found, unwrap(child))
		}
	}
	return found
}

// descend adds v and the containers inside it, each before its children. ojg would sort the keys.
func (s *search) descend(v payload.Value, found []payload.Value) []payload.Value {
	if !s.spend(1) {
		return found
	}
	switch v := v.(type) {
	case *payload.Object:
		found = append(found, v)
		for _, m := range v.Members() {
			found = s.descend(m.Value, found)
		}
	case *payload.Array:
		found = append(found, v)
		for _, item := range v.Items() {
			found = s.descend(item, found)
		}
	}
	return found
}

// filter tests an array's elements, but an object itself. After ".." it leaves
// arrays alone, since the descent reaches their elements anyway.
func (s *search) filter(step *step, v payload.Value, found []payload.Value) []payload.Value {
	candidates := []payload.Value{v}
	if array, ok := v.(*payload.Array); ok {
		if step.descended {
			return found
		}
		candidates = array.Items()
	}
	for _, candidate := range candidates {
		if s.spend(1) && step.test(s, candidate) {
			found = append(found, candidate)
		}
	}
	return found
}

// pick makes an object of the keys that are there. After ".." all of them must be.
func pick(step *step, from *payload.Object, found []payload.Value) []payload.Value {
	members := make([]payload.Member, len(step.keys))
	for i, key := range step.keys {
		members[i] = payload.Member{Key: key, Value: from.Get(key)}
		if step.descended && members[i].Value == nil {
			return found
		}
	}
	return append(found, payload.NewObject(members...))
}
