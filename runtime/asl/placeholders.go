package asl

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// EachPlaceholder yields the ${placeholders} of a text, from left to right.
func EachPlaceholder(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for found := findPlaceholder(text); found != "" && yield(found); found = findPlaceholder(text) {
			_, text, _ = strings.Cut(text, found)
		}
	}
}

// placeholdersIn lists those of a definition in order of name. A comment's count for nothing.
func placeholdersIn(root *node, verbatim []string) []string {
	found := map[string]bool{}
	var walk func(n *node)
	walk = func(n *node) {
		for _, text := range [...]string{n.key, n.str()} {
			for placeholder := range EachPlaceholder(text) {
				if !slices.Contains(verbatim, placeholder) {
					found[placeholder] = true
				}
			}
		}
		for child := range n.each {
			if child.key != "Comment" {
				walk(child)
			}
		}
	}
	walk(root)
	return slices.Sorted(maps.Keys(found))
}

// LeadsTo reports whether the run can come from s to a state that fits, within s or after it.
func (s *State) LeadsTo(fits func(*State) bool) bool {
	seen := map[*State]bool{}
	var enter func(*State) bool
	leave := func(from *State) bool {
		return slices.ContainsFunc(from.Edges(), func(e Edge) bool { return enter(e.To) })
	}
	enter = func(at *State) bool {
		if at == nil || seen[at] {
			return false
		}
		seen[at] = true
		return fits(at) || slices.ContainsFunc(at.Branches, func(b *Scope) bool { return enter(b.Start) }) || leave(at)
	}
	found := enter(s)
	for outer := s.Scope.Parent; outer != nil && !found; outer = outer.Scope.Parent {
		found = leave(outer)
	}
	return found
}
