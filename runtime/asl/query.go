package asl

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"stepback/history/payload"
	"stepback/runtime/internal/intrinsic"
	"stepback/runtime/internal/jsonata"
	"stepback/runtime/internal/scan"
	"stepback/runtime/jsonpath"
)

// moment is when an expression is evaluated, which decides what $states holds.
type moment uint8

const (
	beforeResult moment = iota
	withResult
	withError
)

const switchToJSONata = `set "QueryLanguage": "JSONata" on the state or the machine`

func isJSONata(text string) bool {
	return len(text) >= len("{%%}") && strings.HasPrefix(text, "{%") && strings.HasSuffix(text, "%}")
}

func jsonataBody(text string) string { return text[len("{%") : len(text)-len("%}")] }

// jsonataAdvice is how to mend text that was meant as an expression, or "".
func jsonataAdvice(text string) string {
	switch {
	case strings.Contains(text, "{%") || strings.Contains(text, "%}"):
		return `an expression starts with "{%" and ends with "%}", with no spaces outside`
	case strings.HasPrefix(text, "$."):
		return "write " + quote("{% $states.input"+text[1:]+" %}")
	case strings.HasPrefix(text, "$"):
		return "write " + quote("{% "+text+" %}")
	}
	return ""
}

// ParseExpr compiles what a user types in the debugger: a path, an intrinsic call,
// or JSONata with or without {% %}. Text that is a valid path is a path,
// unless only JSONata makes sense of it, as of $states.input[-1] or $.a.$string().
func ParseExpr(text string) (*Expr, error) {
	text = strings.TrimSpace(text)
	e := &Expr{Source: payload.String(text)}
	var err error
	switch {
	case text == "":
		err = errors.New("the expression is empty")
	case isJSONata(text):
		e.JSONata, err = jsonata.Parse(jsonataBody(text))
	case strings.HasPrefix(text, "States."):
		e.Call, err = intrinsic.Parse(text)
	default:
		if e.Path, err = jsonpath.Parse(text); err != nil || meansJSONata(e.Path) {
			e.Path = nil
			e.JSONata, err = jsonata.Parse(text)
		}
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

func meansJSONata(path *jsonpath.Path) bool {
	return len(path.Pitfalls()) > 0 && (path.Variable() == "states" || strings.Contains(path.String(), ".$"))
}

func (s *stateCompiler) jsonata(n *node, at moment) *Expr {
	parsed, err := jsonata.Parse(jsonataBody(n.str()))
	if err != nil {
		s.unparsable(n, "JSONata", err)
		return unfilled(n)
	}
	message, suggestion := misuse(parsed, at)
	if message == "" {
		e := newExpr(n)
		e.JSONata = parsed
		s.warnOfExpr(n, e)
		return e
	}
	if n.placeholder() == "" {
		s.atValue(n, message, suggestion)
	}
	return unfilled(n)
}

// maxReason clips a parser's words, which may quote a token of any length.
const maxReason = 200

// unparsable reports a parser's error at its place in the string, unless a placeholder accounts for it.
func (s *stateCompiler) unparsable(n *node, what string, err error) {
	character, pastLimit := 1, bracketDepth(n.str()) > maxExprDepth
	if path, ok := errors.AsType[*scan.SyntaxError](err); ok {
		character, pastLimit = path.Character, pastLimit || path.PastLimit
	} else if query, ok := errors.AsType[*jsonata.Error](err); ok {
		character += utf8.RuneCountInString(n.str()[:min(len("{%")+query.Position, len(n.str()))])
		pastLimit = pastLimit || query.PastLimit()
	}
	if s.pastLimit == nil && pastLimit {
		s.pastLimit = fmt.Errorf("%w: in the state %s, %s: %s", ErrLimit, payload.Printable(quote(s.Name)),
			payload.Printable(clip(n.location(), maxName)), payload.Printable(clip(fmt.Sprint(err), maxReason)))
	}
	if n.placeholder() == "" {
		s.inString(n, character, "invalid "+what+": "+clip(fmt.Sprint(err), maxReason))
	}
}

func bracketDepth(text string) (deepest int) {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', ']', '}':
			depth--
		}
	}
	return deepest
}

// misuse says what AWS refuses in an expression that parses.
func misuse(e *jsonata.Expr, at moment) (message, suggestion string) {
	switch use := e.ContextUse(); use {
	case "":
	case "$$":
		return `a JSONata expression can't use "$$"`, "use $states.context for the context object, or $states.input for the input"
	case "$":
		return `a JSONata expression has no "$" at its top level`, "use $states.input"
	default:
		if strings.Contains(use, "\u00a0") {
			return "a JSONata expression takes a no-break space (U+00A0) for part of a name", "type a plain one"
		}
		name := clip(use, maxName)
		return fmt.Sprintf("a JSONata expression has no input to find %s in", quote(use)),
			fmt.Sprintf("write $states.input.%s for a field, $%s for a variable, or '%s' for text", name, name, name)
	}
	for _, reference := range e.References() {
		if reference.Name != "states" || len(reference.Fields) == 0 {
			continue
		}
		switch field := reference.Fields[0]; {
		case field == "result" && at != withResult:
			suggestion = "use $states.input"
			if at == withError {
				suggestion = "use $states.errorOutput"
			}
			return `$states.result exists only in the "Output" and "Assign" of a Task, Parallel or Map`, suggestion
		case field == "errorOutput" && at != withError:
			return `$states.errorOutput exists only in the "Output" and "Assign" of a catcher`, `pass it on from the catcher, and read it as $states.input`
		}
	}
	return "", ""
}

// path compiles a field that holds a path.
func (s *stateCompiler) path(n *node) *Expr {
	text := n.str()
	if !n.isString() {
		s.mustBe(n, "a path", `write it like "$.field"`)
		return unfilled(n)
	}
	parsed, err := jsonpath.Parse(text)
	switch {
	case err == nil && !strings.HasPrefix(text, "${"):
		e := newExpr(n)
		e.Path = parsed
		s.warnOfExpr(n, e)
		return e
	case n.placeholder() != "":
	case isJSONata(text):
		s.atValue(n, n.name()+" holds JSONata, and this state uses JSONPath", "write a path, or "+switchToJSONata)
	case strings.HasPrefix(text, "States."):
		s.atValue(n, n.name()+" must be a path, not an intrinsic function", `call it in "Parameters" or "Assign"`)
	case !strings.HasPrefix(text, "$"):
		suggestion := "write " + quote("$."+strings.TrimSpace(text))
		switch trimmed := strings.TrimSpace(text); {
		case trimmed == "":
			suggestion = `"$" is the whole input`
		case trimmed[0] == '$':
			suggestion = "remove the space before it"
		case strings.HasSuffix(n.key, ".$"):
			suggestion += `, or drop ".$" from the key to keep the text as it is`
		}
		s.atValue(n, n.name()+` must be a path, which starts with "$"`, suggestion)
	default:
		s.unparsable(n, "path", err)
	}
	return unfilled(n)
}

// referencePath compiles a path that must name one value.
func (s *stateCompiler) referencePath(n *node) *Expr {
	e := s.path(n)
	if e.Path != nil && !e.Path.Definite() {
		s.mustBe(n, "a reference path", "name one place: use no wildcard, filter, slice, list or \"..\"")
		return unfilled(n)
	}
	return e
}

// pathOrNull compiles InputPath or OutputPath. It is nil if n is.
func (s *stateCompiler) pathOrNull(n *node) *Expr {
	switch {
	case n == nil:
		return nil
	case n.value == payload.Null{}:
		return literal(n)
	}
	return s.path(n)
}

func (s *stateCompiler) resultPath(n *node) *Expr {
	if !n.isString() {
		return s.pathOrNull(n)
	}
	e := s.referencePath(n)
	switch {
	case e.Path == nil:
		return e
	case e.Path.Context():
		s.mustBe(n, "a place in the state's input", "the context object can't be changed")
	case e.Path.Variable() != "":
		s.mustBe(n, "a place in the state's input", fmt.Sprintf(`write %s, or use "Assign" to set a variable`, quote("$."+n.str()[1:])))
	default:
		return e
	}
	return unfilled(n)
}

// pathOrCall compiles the value of a key that ends in ".$", or of ErrorPath or CausePath.
func (s *stateCompiler) pathOrCall(n *node) *Expr {
	text := strings.TrimSpace(n.str())
	if !n.isString() && strings.HasSuffix(n.key, ".$") {
		s.mustBe(n, "a path or an intrinsic function", `drop ".$" from the key to keep the value as it is`)
		return unfilled(n)
	}
	if strings.HasPrefix(text, "$") || isJSONata(text) || !strings.HasPrefix(text, "States.") && !strings.Contains(text, "(") {
		return s.path(n)
	}
	parsed, err := intrinsic.Parse(text)
	if err == nil {
		e := newExpr(n)
		e.Call = parsed
		s.warnOfExpr(n, e)
		return e
	}
	s.unparsable(n, "intrinsic function", err)
	return unfilled(n)
}
