package jsonpath

import (
	"regexp"
	"slices"

	"stepback/history/payload"
)

// Filter is the test in [?(…)], or a part of it.
type Filter struct {
	// Operator is "&&", "||" or "!" of the Parts, a comparison in lower case, or "" for whether Left exists.
	Operator    string
	Parts       []*Filter
	Left, Right Operand    // the Right of "=~" is the text of the pattern
	Compare     comparison // if the Operator is one

	pattern *regexp.Regexp
}

// Operand is a path or a literal.
type Operand struct {
	Path     *Path
	Relative bool // the path starts at @, the candidate
	Literal  payload.Value
}

// String is the path, or the literal as JSON.
func (o Operand) String() string {
	if o.Path != nil {
		return o.Path.text
	}
	return payload.JSON(o.Literal)
}

func (s *search) passes(f *Filter, candidate payload.Value) bool {
	passes := func(part *Filter) bool { return s.passes(part, candidate) }
	switch f.Operator {
	case "||":
		return slices.ContainsFunc(f.Parts, passes)
	case "&&":
		return !slices.ContainsFunc(f.Parts, func(part *Filter) bool { return !passes(part) })
	case "!":
		return !passes(f.Parts[0])
	}
	a, b := s.operand(f.Left, candidate), s.operand(f.Right, candidate)
	switch f.Operator {
	case "":
		return a != nil
	case "=~":
		return s.spend(weight(a)) && matches(f.pattern, a)
	}
	return s.spend(1+weight(a)*weight(b)/comparisonsPerVisit) && f.Compare(a, b)
}

// operand is nil for a path that matches nothing.
func (s *search) operand(o Operand, candidate payload.Value) (v payload.Value) {
	switch {
	case o.Path == nil:
		return o.Literal
	case !s.spend(1):
		return nil
	case o.Relative:
		v, _ = s.get(o.Path, candidate)
		return v
	}
	v, known := s.rooted[o.Path]
	if !known {
		if v, _ = s.get(o.Path, s.root); s.rooted == nil {
			s.rooted = map[*Path]payload.Value{}
		}
		if s.err == nil {
			s.rooted[o.Path] = v
		}
	}
	return v
}
