package asl

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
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
		s.mustBe(n, "an object", "each key is the name of a variable")
		return nil
	}
	for member := range n.each {
		name := strings.TrimSuffix(member.key, ".$")
		if findPlaceholder(name) != "" || !s.validName(member, name) {
			continue
		}
		if s.assigners == nil {
			s.assigners = map[string]*State{}
		}
		if s.assigners[name] == nil {
			s.assigners[name] = s.State
		}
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
	case strings.ContainsAny(name, ".["):
		suggestion = "only a whole variable can be assigned, not a part of one"
	case !startsName(first) || strings.ContainsFunc(name, func(r rune) bool { return !continuesName(r) }):
		suggestion = "start with a letter, and go on with letters, digits and _"
	default:
		return true
	}
	s.atKey(n, message, suggestion)
	return false
}

// startsName and continuesName are Unicode's ID_Start, with the underscore, and ID_Continue.
func startsName(r rune) bool {
	return r == '_' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
}

func continuesName(r rune) bool {
	return startsName(r) || unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Continue)
}

func (sc *scopeCompiler) checkShadowing() {
	for _, a := range sc.assigned {
		for outer := sc.outer; outer != nil; outer = outer.outer {
			if by := outer.assigners[a.name]; by != nil {
				sc.atKey(a.node, fmt.Sprintf("the variable %s is already assigned in an outer scope, by %s", quote(a.name), quote(by.Name)),
					"rename one: a branch or iteration can read an outer variable, but not assign it")
				break
			}
		}
	}
}
