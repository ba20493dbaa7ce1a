// Package jsonpath reads and writes payloads by paths in the dialect of Step
// Functions. That is an early one of Jayway's, with no functions and no negative index.
//
// ojg selects slices, unions and wildcards, through adapters over the
// payload. This package adds what AWS does differently: the syntax, the order
// of descent, the comparisons in filters, and when a path counts as not found.
package jsonpath

import (
	"slices"

	"github.com/ohler55/ojg/jp"

	"stepback/history/payload"
)

// Path is a parsed path. It is immutable, and safe for concurrent use.
type Path struct {
	text     string
	context  bool
	variable string
	steps    []Step
	pitfalls []*Pitfall
	lead     int // how many of the first steps are keys and indexes
}

// StepKind tells steps apart.
type StepKind int

// The kinds of step.
const (
	KeyStep      StepKind = iota // .name or ['name']
	IndexStep                    // [0], or [(@.length-1)] for the last
	WildcardStep                 // .* or [*]
	SliceStep                    // [1:3]
	UnionStep                    // [0,2], or ['a','b'] with more steps to come
	PickStep                     // ['a','b'] at the end, which makes an object of those keys
	DescentStep                  // ..
	FilterStep                   // [?(…)]
)

// Step is a part of a path after its root.
type Step struct {
	Kind   StepKind
	Keys   []string
	Index  int // one below 0 counts from the end
	Filter *Filter

	start     int     // the offset in the path's text
	selector  jp.Expr // one fragment; none for a descent or a filter
	pitfall   *Pitfall
	descended bool // it follows ".."
}

// plural reports whether the step may find several values in one.
func (s Step) plural() bool { return s.Kind != KeyStep && s.Kind != IndexStep && s.Kind != PickStep }

// String is the path as it was written.
func (p *Path) String() string { return p.text }

// Context reports whether the path is rooted at $$, the context object.
func (p *Path) Context() bool { return p.context }

// Variable is the name of the variable at which the path is rooted, or "".
func (p *Path) Variable() string { return p.variable }

// IsRoot reports whether no step follows the root.
func (p *Path) IsRoot() bool { return len(p.steps) == 0 }

// Steps follow the root. The caller must not change them.
func (p *Path) Steps() []Step { return p.steps }

// Definite reports whether the path is a reference path, which names one value at most.
func (p *Path) Definite() bool { return !slices.ContainsFunc(p.steps, Step.plural) }

// Lead is the keys and indexes with which the path begins, and whether they are all of it.
func (p *Path) Lead() (lead payload.Path, whole bool) {
	for _, s := range p.steps[:p.lead] {
		switch {
		case s.Kind == KeyStep:
			lead = lead.Key(s.Keys[0])
		case s.Index < 0:
			return lead, false
		default:
			lead = lead.Index(s.Index)
		}
	}
	return lead, len(lead) == len(p.steps)
}

// Get is the value at a definite path, or the array of another path's matches.
// The error is a *NotFound, unless the search is too large.
func (p *Path) Get(root payload.Value) (payload.Value, error) {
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
