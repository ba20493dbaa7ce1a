// Package jsonpath reads and writes payloads by paths in the dialect of Step
// Functions. That is an early one of Jayway's, with no functions and no negative index.
//
// ojg selects keys, indexes, slices and wildcards, through adapters over the
// payload. This package adds what AWS does differently: the syntax, the order
// of descent, the comparisons in filters, and when a path counts as not found.
package jsonpath

import (
	"github.com/ohler55/ojg/jp"

	"stepback/history/payload"
)

// Path is a parsed path. It is immutable, and safe for concurrent use.
type Path struct {
	text     string
	context  bool
	variable string
	steps    []step
	pitfalls []*Pitfall
	// lead is the keys and indexes with which the path begins, one fragment a step.
	lead jp.Expr
}

type stepKind int

const (
	keyStep      stepKind = iota // .name or ['name']
	indexStep                    // [0], or [(@.length-1)] for the last
	wildcardStep                 // .* or [*]
	sliceStep                    // [1:3]
	unionStep                    // [0,2], or ['a','b'] with more steps to come
	pickStep                     // ['a','b'] at the end, which makes an object of those keys
	descentStep                  // ..
	filterStep                   // [?(…)]
)

type step struct {
	kind     stepKind
	start    int     // the offset in the path's text
	selector jp.Expr // one fragment; none for a descent or a filter
	keys     []string
	test     predicate
	pitfall  *Pitfall
	// descended is set on the step that follows "..".
	descended bool
}

// single reports whether the step turns one value into one at most.
func (s *step) single() bool {
	return s.kind == keyStep || s.kind == indexStep || s.kind == pickStep
}

// index is that of an indexStep. One below 0 counts from the end.
func (s *step) index() int { return int(s.selector[0].(jp.Nth)) }

// String is the path as it was written.
func (p *Path) String() string { return p.text }

// Context reports whether the path is rooted at $$, the context object.
func (p *Path) Context() bool { return p.context }

// Variable is the name of the variable at which the path is rooted, or "".
func (p *Path) Variable() string { return p.variable }

// IsRoot reports whether no step follows the root.
func (p *Path) IsRoot() bool { return len(p.steps) == 0 }

// Definite reports whether the path is a reference path, which names one value at most.
func (p *Path) Definite() bool {
	for i := range p.steps {
		if !p.steps[i].single() {
			return false
		}
	}
	return true
}

// Get is the value at a definite path, or the array of another path's matches.
// The error is a *NotFound, unless the search is too large.
func (p *Path) Get(root payload.Value) (payload.Value, error) {
	if len(p.lead) == len(p.steps) {
		if v := follow(p.lead, root); v != nil {
			return v, nil
		}
	}
	s := search{root: root}
	v, gap := s.get(p, root)
	switch {
	case s.err != nil:
		return nil, s.err
	case v == nil:
		return nil, p.notFound(gap)
	}
	return v, nil
}

// before is the text of the path up to a step.
func (p *Path) before(step int) string {
	if step == len(p.steps) {
		return p.text
	}
	return p.text[:p.steps[step].start]
}
