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
	if p.lead < len(p.steps) {
		return nil, fmt.Errorf("cannot write to %s: only keys and single indexes name a place", p.text)
	}
	return p.set(0, root, v)
}

func (p *Path) set(at int, in, v payload.Value) (payload.Value, error) {
	if at == len(p.steps) {
		return v, nil
	}
	step := &p.steps[at]
	object, isObject := in.(*payload.Object)
	i, hasItem := step.position(in)
	if step.Kind == KeyStep && !isObject && in != nil || step.Kind == IndexStep && !hasItem {
		obstacle := p.notFound(gap{at, in})
		return nil, fmt.Errorf("cannot write to %s: %s %s", p.text, obstacle.Nearest, obstacle.reason())
	}
	child, err := p.set(at+1, step.child(in), v)
	switch {
	case err != nil:
		return nil, err
	case step.Kind == KeyStep:
		return object.With(step.Keys[0], child), nil
	}
	items := slices.Clone(payload.ItemsOf(in))
	items[i] = child
	return payload.NewArray(items...), nil
}

// Replace is a copy of root in which every match v has become f(v), which must
// not be nil. What holds no match is shared with root, and is root itself if
// nothing changes.
func (p *Path) Replace(root payload.Value, f func(payload.Value) payload.Value) payload.Value {
	if root == nil {
		return nil
	}
	r := replacer{search: search{root: root}, steps: p.steps, f: f, descended: map[descent]payload.Value{}}
	return r.replace(0, root)
}

type replacer struct {
	search
	steps []Step
	f     func(payload.Value) payload.Value
	// descended keeps the result of each descent, or several ".." would multiply the work.
	descended map[descent]payload.Value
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
	if !payload.IsContainer(v) || !step.fits(v) {
		return v
	}
	rest := func(child payload.Value) payload.Value { return r.replace(at+1, child) }
	switch step.Kind {
	case DescentStep:
		return r.replaceBelow(at, v)
	case WildcardStep:
		return rewrite(v, nil, rest)
	case FilterStep:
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
func (r *replacer) accepts(step *Step, candidate payload.Value) bool {
	r.visits, r.err = 0, nil
	return r.passes(step.Filter, candidate) || r.err != nil
}

func (r *replacer) replaceBelow(at int, v payload.Value) payload.Value {
	if done, ok := r.descended[descent{at, v}]; ok {
		return done
	}
	result := r.replace(at+1, rewrite(v, nil, func(child payload.Value) payload.Value { return r.replace(at, child) }))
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
