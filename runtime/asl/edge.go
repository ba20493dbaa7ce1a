package asl

import (
	"cmp"
	"strings"

	"stepback/history/payload"
)

// EdgeKind says why a transition is taken.
type EdgeKind uint8

// The kinds of edge.
const (
	NextEdge EdgeKind = iota
	ChoiceEdge
	DefaultEdge
	CatchEdge
)

// Edge is a transition out of a state.
type Edge struct {
	To    *State
	Kind  EdgeKind
	Index int    // of the rule or catcher
	Label string // one printable line of at most 60 characters; empty for Next
}

const maxEdgeLabel = 60

// Edges are the state's transitions: its rules, then Next or Default, then its catchers.
func (s *State) Edges() []Edge {
	edges := make([]Edge, 0, len(s.Choices)+1+len(s.Catch))
	add := func(to *State, kind EdgeKind, index int, label string) {
		if to != nil {
			edges = append(edges, Edge{to, kind, index, clip(payload.Printable(label), maxEdgeLabel)})
		}
	}
	for i, rule := range s.Choices {
		add(rule.Next, ChoiceEdge, i, rule.String())
	}
	if s.Type == Choice {
		add(s.Next, DefaultEdge, 0, "default")
	} else {
		add(s.Next, NextEdge, 0, "")
	}
	for i, catcher := range s.Catch {
		add(catcher.Next, CatchEdge, i, strings.Join(catcher.Errors, ", "))
	}
	return edges
}

// String is the rule's test on one line: `$.total > 100 and not $.vip is present`.
// It is empty for a rule that was inferred from events.
func (r *Rule) String() string {
	var text strings.Builder
	r.write(&text)
	return payload.Printable(text.String())
}

func (r *Rule) write(text *strings.Builder) {
	switch r.Operator {
	case "":
	case "And", "Or", "Not":
		word := strings.ToLower(r.Operator) + " "
		for i, inner := range r.Rules {
			if i > 0 {
				text.WriteString(" " + word)
			} else if r.Operator == "Not" {
				text.WriteString(word)
			}
			if len(inner.Rules) > 1 {
				text.WriteString("(")
				inner.write(text)
				text.WriteString(")")
			} else {
				inner.write(text)
			}
		}
	case "Condition":
		text.WriteString(r.Operand.brief())
	default:
		text.WriteString(r.Variable.brief() + " " + r.comparison())
	}
}

func (r *Rule) comparison() string {
	if quality, ok := strings.CutPrefix(r.Operator, "Is"); ok {
		switch quality = strings.ToLower(quality); r.Operand.Literal {
		case payload.Bool(true):
			return "is " + quality
		case payload.Bool(false):
			return "is not " + quality
		}
		return "is " + quality + " == " + r.Operand.brief()
	}
	sign := ""
	switch {
	case r.Operator == "StringMatches":
		sign = "matches"
	case strings.Contains(r.Operator, "LessThan"):
		sign = "<"
	case strings.Contains(r.Operator, "GreaterThan"):
		sign = ">"
	}
	if strings.HasSuffix(r.Operator, "Equals") {
		sign = cmp.Or(sign, "=") + "="
	}
	return sign + " " + r.Operand.brief()
}

// brief is a literal as JSON, and an expression as its bare text on one line.
func (e *Expr) brief() string {
	text, isText := e.Source.(payload.String)
	switch {
	case e.Literal != nil:
		return payload.JSON(e.Literal)
	case !isText:
		return e.Unfilled
	case isJSONata(string(text)):
		return strings.Join(strings.Fields(jsonataBody(string(text))), " ")
	}
	return string(text)
}
