package debug

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// expression is what the user typed: one expression of the language, or two
// that are compared, so that a path or an intrinsic can be part of a condition.
type expression struct {
	text        string
	left, right *asl.Expr
	operator    string
}

func parseExpression(text string) (*expression, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, errors.New("give a path such as $.total, an intrinsic call or JSONata")
	}
	e := &expression{text: text}
	operators := topOperators(text)
	if len(operators) == 1 && operators[0].compares() {
		at := operators[0]
		left, err := asl.ParseExpr(strings.TrimSpace(text[:at.offset]))
		right, other := asl.ParseExpr(strings.TrimSpace(text[at.offset+len(at.text):]))
		if err == nil && other == nil && (left.Path != nil || left.Call != nil) {
			e.left, e.right, e.operator = left, right, at.text
			return e, nil
		}
	}
	if len(operators) > 0 {
		spelling := map[string]string{"==": "=", "&&": " and ", "||": " or "}
		for _, at := range slices.Backward(operators) {
			text = text[:at.offset] + cmp.Or(spelling[at.text], at.text) + text[at.offset+len(at.text):]
		}
		text = "{% " + text + " %}"
	}
	var err error
	e.left, err = asl.ParseExpr(text)
	return e, err
}

type operator struct {
	offset int
	text   string
}

func (o operator) compares() bool {
	return slices.Contains([]string{"==", "=", "!=", "<", "<=", ">", ">="}, o.text)
}

// topOperators are the operators outside strings, brackets and braces.
func topOperators(text string) (found []operator) {
	known := [...]string{"~>", ":=", "==", "!=", "<=", ">=", "&&", "||", " and ", " or ", " ? ", "=", "<", ">"}
	var quote byte
	for i, depth := 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case depth == 0:
			if k := slices.IndexFunc(known[:], func(op string) bool { return strings.HasPrefix(text[i:], op) }); k >= 0 {
				found = append(found, operator{i, known[k]})
				i += len(known[k]) - 1
			}
		}
	}
	return found
}

func (e *expression) evaluate(subject runtime.VisitRef) (payload.Value, error) {
	left, err := subject.Evaluate(e.left)
	if err != nil || e.right == nil {
		return left, err
	}
	right, err := subject.Evaluate(e.right)
	if err != nil {
		return nil, err
	}
	switch e.operator {
	case "=", "==":
		return payload.Bool(payload.Equal(left, right)), nil
	case "!=":
		return payload.Bool(!payload.Equal(left, right)), nil
	}
	order, ok := compare(left, right)
	if !ok {
		return nil, fmt.Errorf("%s can't compare %s with %s", e.operator, payload.Kind(left), payload.Kind(right))
	}
	return payload.Bool(order < 0 && e.operator[0] == '<' || order > 0 && e.operator[0] == '>' || order == 0 && len(e.operator) == 2), nil
}

func compare(a, b payload.Value) (order int, ok bool) {
	switch a := a.(type) {
	case payload.Number:
		b, ok := b.(payload.Number)
		return a.Compare(b), ok
	case payload.String:
		b, ok := b.(payload.String)
		return cmp.Compare(a, b), ok
	}
	return 0, false
}

// holds reports whether a condition is met. What is missing, null, false, zero or empty does not meet it.
func (e *expression) holds(subject runtime.VisitRef) bool {
	value, _ := e.evaluate(subject) // nil on error
	switch value := value.(type) {
	case payload.Bool:
		return bool(value)
	case payload.Number:
		return value.Float64() != 0
	case payload.String:
		return value != ""
	case *payload.Array:
		return value.Len() > 0
	case *payload.Object:
		return value.Len() > 0
	}
	return false
}

// Print evaluates a path, an intrinsic call, JSONata or a comparison of them for the selected visit, at the cursor.
func (s *Session) Print(text string) (payload.Value, error) {
	e, err := parseExpression(text)
	if err != nil {
		return nil, err
	}
	return s.evaluate(e)
}

// evaluate refuses where `$` would stand for data that the recording lacks, since any value would be false.
func (s *Session) evaluate(e *expression) (payload.Value, error) {
	if visit := s.Selection().Visit; visit != nil && strings.Contains(e.text, "$") && s.Timeline().Input(visit).IsZero() && s.Timeline().Output(visit, s.Cursor()).IsZero() {
		return nil, fmt.Errorf("the recording does not hold the data of %s", visit.Name)
	}
	return e.evaluate(s.VisitRef())
}
