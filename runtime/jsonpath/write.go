package jsonpath

import (
	"fmt"
	"slices"

	"github.com/ohler55/ojg/jp"

	"stepback/history/payload"
)

// Set is a copy of root with v at the path, as ResultPath makes it. It creates
// missing objects, but neither creates nor lengthens an array.
func (p *Path) Set(root, v payload.Value) (payload.Value, error) {
	if len(p.lead) < len(p.steps) {
		return nil, fmt.Errorf("cannot write to %s: only keys and single indexes name a place", p.text)
	}
	return p.set(0, root, v)
}

func (p *Path) set(at int, in, v payload.Value) (payload.Value, error) {
	if at == len(p.steps) {
		return v, nil
	}
	step := &p.steps[at]
	if object, ok := in.(*payload.Object); step.kind == keyStep && (ok || in == nil) {
		child, err := p.set(at+1, object.Get(step.keys[0]), v)
		if err != nil {
			return nil, err
		}
		return object.With(step.keys[0], child), nil
	}
	if array, ok := in.(*payload.Array); ok && step.kind == indexStep {
		if i := position(step.index(), array.Len()); i >= 0 && i < array.Len() {
			child, err := p.set(at+1, array.Items()[i], v)
			if err != nil {
				return nil, err
			}
			items := slices.Clone(array.Items())
			items[i] = child
			return payload.NewArray(items...), nil
		}
	}
	obstacle := p.notFound(gap{at, in})
	return nil, fmt.Errorf("cannot write to %s: %s %s", p.text, obstacle.Nearest, obstacle.reason())
}

// position is where a step's index is in an array of a length.
func position(index, length int) int {
	if index < 0 {
		return index + length
	}
	return index
}

// Replace is a copy of root in which every match v has become f(v), which must
// not be nil. What holds no match is shared with root, and is root itself if
// nothing changes.
func (p *Path) Replace(root payload.Value, f func(payload.Value) payload.Value) payload.Value {
	if root == nil {
		return nil
	}
	r := replacer{root: root, steps: p.steps, f: f}
	return r.replace(0, root)
}

type replacer struct {
	root  payload.Value
	steps []step
	f     func(payload.Value) payload.Value
	// descended keeps the result of each descent, or several ".." would multiply the work.
	descended map[descent]payload.Value
	rooted    map[*Path]payload.Value
}

type descent struct {
	step int
	into payload.Value
}

func (r *replacer) replace(at int, v payload.Value) payload.Value {
	if at == len(r.steps) {
		return r.f(v)
	}
	step := &r.steps[at]
	if !isContainer(v) || !step.fits(v) {
		return v
	}
	rest := func(child payload.Value) payload.Value { return r.replace(at+1, child) }
	switch step.kind {
	case descentStep:
		return r.descend(at, v)
	case wildcardStep:
		return rewrite(v, nil, rest)
	case filterStep:
		ifAccepted := func(candidate payload.Value) payload.Value {
			if r.accepts(step, candidate) {
				return rest(candidate)
			}
			return candidate
		}
		if _, ok := v.(*payload.Object); ok {
			return ifAccepted(v)
		}
		if step.descended {
			return v
		}
		return rewrite(v, nil, ifAccepted)
	}
	chosen := map[jp.Frag]bool{}
	for _, place := range step.selector.Locate(wrap(v), 0) {
		chosen[place[0]] = true
	}
	return rewrite(v, chosen, rest)
}

// accepts counts a test that cannot be finished as a match: masking too much is the safe mistake.
func (r *replacer) accepts(step *step, candidate payload.Value) bool {
	s := search{root: r.root, rooted: r.rooted}
	accepted := step.test(&s, candidate)
	r.rooted = s.rooted
	return accepted || s.err != nil
}

func (r *replacer) descend(at int, v payload.Value) payload.Value {
	if done, ok := r.descended[descent{at, v}]; ok {
		return done
	}
	result := r.replace(at+1, rewrite(v, nil, func(child payload.Value) payload.Value { return r.replace(at, child) }))
	if r.descended == nil {
		r.descended = map[descent]payload.Value{}
	}
	r.descended[descent{at, v}] = result
	return result
}

// rewrite passes the chosen children of v, or all if chosen is nil, through f. It copies v only if one changes.
func rewrite(v payload.Value, chosen map[jp.Frag]bool, f func(payload.Value) payload.Value) payload.Value {
	items := payload.ItemsOf(v)
	return payload.MapChildren(v, func(i int, key string, child payload.Value) payload.Value {
		if chosen == nil || items == nil && chosen[jp.Child(key)] || items != nil && (chosen[jp.Nth(i)] || chosen[jp.Nth(i-len(items))]) {
			return f(child)
		}
		return child
	})
}
