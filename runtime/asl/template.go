package asl

import (
	"fmt"
	"strings"

	"stepback/history/payload"
)

func newExpr(n *node) *Expr { return &Expr{Location: n.location(), Source: n.value} }

func literal(n *node) *Expr {
	e := newExpr(n)
	e.Literal = n.value
	return e
}

// unfilled stands for a value that did not compile, because of a placeholder or a reported mistake.
func unfilled(n *node) *Expr {
	e := newExpr(n)
	e.Unfilled = n.placeholder()
	return e
}

// template compiles a value that may hold expressions at any depth. It is nil if n is.
func (s *stateCompiler) template(n *node, at moment) *Expr {
	if n == nil {
		return nil
	}
	if e := s.computed(n, at); e != nil {
		return e
	}
	if placeholder := n.placeholder(); placeholder != "" && placeholder == n.str() && hasWord("Parameters Arguments ResultSelector ItemSelector BatchInput", n.key) {
		return unfilled(n) // it stands for an object
	}
	return literal(n)
}

// computed compiles a part of a template. It is nil if there is nothing in it to evaluate.
func (s *stateCompiler) computed(n *node, at moment) *Expr {
	switch {
	case n.isObject():
		if fields, computes := s.fields(n, at); computes {
			e := newExpr(n)
			e.Fields = completeFields(n, fields)
			return e
		}
	case n.isArray():
		return s.computedItems(n, at)
	case !s.JSONata:
	case isJSONata(n.str()):
		return s.jsonata(n, at)
	case strings.HasPrefix(n.str(), "{%") && !strings.Contains(n.str(), "%}") && n.placeholder() == "":
		s.atValue(n, "the JSONata expression is never closed", `end it with "%}"`)
	}
	return nil
}

func (s *stateCompiler) computedItems(n *node, at moment) *Expr {
	var e *Expr
	for item := range n.each {
		if computed := s.computed(item, at); computed != nil {
			if e == nil {
				e = newExpr(n)
				e.Items = make([]*Expr, len(n.children))
			}
			e.Items[item.index] = computed
		}
	}
	for i := 0; e != nil && i < len(e.Items); i++ {
		if e.Items[i] == nil {
			e.Items[i] = literal(&n.children[i])
		}
	}
	return e
}

// fields compiles the members of an object. Those with nothing to evaluate have no Value yet.
func (s *stateCompiler) fields(n *node, at moment) (fields []Field, computes bool) {
	fields = make([]Field, len(n.children))
	for member := range n.each {
		f := &fields[member.index]
		name, marked := strings.CutSuffix(member.key, ".$")
		switch f.Name = name; {
		case !marked || s.JSONata: // there ".$" is only part of a key
			f.Name, f.Value = member.key, s.computed(member, at)
			if member.isString() {
				s.warnOfText(member, NoDollar, `end its key with ".$"`)
			}
		case payload.Field(n.value, name) != nil:
			s.atKey(member, fmt.Sprintf("%s and %s would give the same key", quote(name), quote(member.key)), "remove one of them")
		default:
			f.Value = s.pathOrCall(member)
			f.Value.InTemplate = true
		}
		computes = computes || f.Value != nil
	}
	return fields, computes
}

func completeFields(n *node, fields []Field) []Field {
	for i := range fields {
		if fields[i].Value == nil {
			fields[i].Value = literal(&n.children[i])
		}
	}
	return fields
}

// dynamic compiles a field that holds a path if it is a …Path twin, and otherwise
// a JSONata expression or a constant. It is nil if n is.
func (s *stateCompiler) dynamic(n *node, constant func(*node) *Expr) *Expr {
	text := n.str()
	switch {
	case n == nil:
		return nil
	case strings.HasSuffix(n.key, "Path"):
		return s.referencePath(n)
	case s.JSONata && isJSONata(text):
		return s.jsonata(n, beforeResult)
	case n.placeholder() != "":
		return constant(n)
	case s.JSONata && jsonataAdvice(text) != "":
		s.atValue(n, n.name()+" holds no JSONata expression", jsonataAdvice(text))
	case isJSONata(text):
		s.atValue(n, n.name()+" holds JSONata, and this state uses JSONPath", switchToJSONata)
	case strings.HasPrefix(text, "$"):
		s.atValue(n, n.name()+" can't hold a path", "use "+quote(n.key+"Path"))
	default:
		return constant(n)
	}
	return unfilled(n)
}

func (s *stateCompiler) within(b bounds) func(*node) *Expr {
	return func(n *node) *Expr { return s.number(n, b) }
}
