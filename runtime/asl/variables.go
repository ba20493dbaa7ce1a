package asl

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"stepback/runtime/jsonpath"
)

// assignment is a variable in an Assign.
type assignment struct {
	name string
	node *node
}

func (s *stateCompiler) assign(n *node, at moment) []Field {
	if n == nil {
		return nil
	}
	if !n.isObject() {
		s.blockOn(n.placeholder())
		s.vagueAssign = true
		s.mustBe(n, "an object", "each key is the name of a variable")
		return nil
	}
	for member := range n.each {
		name := member.key
		if !s.JSONata {
			name = strings.TrimSuffix(name, ".$")
		}
		if findPlaceholder(name) != "" {
			s.vagueAssign = true
			continue
		}
		if !s.validName(member, name) {
			continue
		}
		if s.assigners == nil {
			s.assigners = map[string][]*stateCompiler{}
		}
		s.assigners[name] = append(s.assigners[name], s)
		s.assigned = append(s.assigned, assignment{name, member})
	}
	fields, _ := s.fields(n, at)
	return completeFields(n, fields)
}

func (s *stateCompiler) validName(n *node, name string) bool {
	message, suggestion := quote(name)+" is not a valid name for a variable", ""
	first, _ := utf8.DecodeRuneInString(name)
	switch length := utf8.RuneCountInString(name); {
	case name == "states":
		message, suggestion = `the variable name "states" is reserved`, "choose another"
	case length > maxName:
		message, suggestion = fmt.Sprintf("a variable's name may have %d characters, and this one has %d", maxName, length), "shorten it"
	case first == '$':
		suggestion = `leave out the "$" when assigning`
	case s.JSONata && strings.HasSuffix(name, ".$"):
		suggestion = `".$" is JSONPath: drop it, and write the value as "{% … %}"`
	case strings.ContainsAny(name, ".["):
		suggestion = "only a whole variable can be assigned, not a part of one"
	case !jsonpath.StartsIdentifier(first) || strings.ContainsFunc(name, func(r rune) bool { return !jsonpath.InIdentifier(r) }):
		suggestion = "start with a letter, and go on with letters, digits and _"
	default:
		return true
	}
	s.atKey(n, message, suggestion)
	return false
}

// maxSearch bounds the work of checkShadowing, which is containers times states at worst.
const maxSearch = 20_000_000

// checkShadowing reports variables that an outer scope may have assigned by the
// time that this one starts. AWS lets the catcher of a Parallel reuse a name from its branches.
func (sc *scopeCompiler) checkShadowing() {
	for _, a := range sc.assigned {
		for container := sc.container; container != nil; container = container.container {
			if by := container.earlierAssigner(a.name); by != nil {
				sc.atKey(a.node, fmt.Sprintf("the variable %s is already assigned in an outer scope, by %s", quote(a.name), quote(by.Name)),
					"rename one: a branch or iteration can read an outer variable, but not assign it")
				break
			}
		}
	}
}

// earlierAssigner is another state of the same scope that assigns a name and can lead to s, or nil.
func (s *stateCompiler) earlierAssigner(name string) *stateCompiler {
	assigners := s.assigners[name]
	if len(assigners) == 0 || s.searched > maxSearch {
		return nil
	}
	if s.leadsUpTo != s {
		s.markEarlier()
	}
	for _, by := range assigners {
		if s.searched++; by != s && by.leadsUpTo == s {
			return by
		}
	}
	return nil
}

func (s *stateCompiler) markEarlier() {
	for pending := []*stateCompiler{s}; len(pending) > 0; s.searched++ {
		last := len(pending) - 1
		earlier := pending[last]
		if pending = pending[:last]; earlier.leadsUpTo != s {
			earlier.leadsUpTo = s
			pending = append(pending, earlier.comesFrom...)
		}
	}
}
