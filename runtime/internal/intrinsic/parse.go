package intrinsic

import (
	"strings"
	"unicode"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/internal/scan"
	"stepback/runtime/jsonpath"
	"stepback/runtime/spell"
)

const (
	deepest   = 10 // AWS's limit on nested calls
	prefix    = "States."
	escapable = `'{}\`
)

// Parse reads a call. As on AWS, the number and types of its arguments are
// checked only when it runs. The error is a *scan.SyntaxError.
func Parse(text string) (*Call, error) {
	p := parser{scan.Scanner{Noun: "text", Text: text}}
	call := p.call(1)
	if p.SkipBlanks(); !p.Done() {
		p.FailAt(p.At, "more text follows the call")
	}
	if p.Err != nil {
		return nil, p.Err
	}
	return call, nil
}

type parser struct{ scan.Scanner }

// word reads a function's name, a number, true, false or null, and says where it began.
func (p *parser) word() (string, int) {
	p.SkipBlanks()
	start := p.At
	return p.TakeWhile(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._+-", r) }), start
}

func (p *parser) call(depth int) *Call {
	name, start := p.word()
	call := &Call{function: functionNamed(name)}
	switch {
	case name == "":
		p.Expected("a function such as States.Format")
	case call.function == nil:
		p.FailAt(start, "%s is not an intrinsic function%s", brief(name), suggestion(name))
	case depth > deepest:
		p.FailAt(start, "calls may be nested at most %d deep", deepest)
	}
	for p.Require("("); p.Err == nil && !p.Token(")"); {
		if len(call.arguments) > 0 && !p.Token(",") {
			p.Expected("',' or ')'")
		}
		call.arguments = append(call.arguments, p.argument(depth))
	}
	call.text = p.Text[start:p.At]
	return call
}

func (p *parser) argument(depth int) argument {
	switch p.SkipBlanks(); {
	case p.Sees("'"):
		return p.quoted()
	case p.Sees(`"`):
		p.FailAt(p.At, "a string goes in single quotes")
	case p.Sees("$"):
		return argument{path: jsonpath.ScanArgument(&p.Scanner)}
	}
	word, start := p.word()
	if word == "" {
		p.Expected("an argument")
	}
	if p.Token("(") || strings.HasPrefix(word, prefix) {
		p.At = start
		return argument{call: p.call(depth + 1)}
	}
	literal, err := payload.Parse(word)
	if err != nil {
		p.FailAt(start, "%s is not a number, true, false or null; a string goes in single quotes, and a path starts with $", brief(word))
	}
	return argument{literal: literal}
}

func (p *parser) quoted() argument {
	start := p.At
	var pieces []string
	var piece []byte
	for p.At++; !p.Take("'"); {
		switch {
		case p.Done():
			p.FailAt(start, "this quote is never closed")
			return argument{}
		case p.Take("{}"):
			pieces, piece = append(pieces, string(piece)), nil
		case p.Take(`\`) && !p.Sees(escapable):
			p.FailAt(p.At-1, `a backslash escapes only ', {, } and \`)
		default:
			piece = append(piece, p.Text[p.At])
			p.At++
		}
	}
	pieces = append(pieces, string(piece))
	return argument{literal: payload.String(strings.Join(pieces, "{}")), pieces: pieces}
}

func brief(text string) string { return payload.Brief(payload.String(text), 60) }

// suggestion compares names without their prefix, which would make them all look alike.
func suggestion(name string) string {
	names := lists.Map(functions, func(f function) string { return strings.TrimPrefix(f.name, prefix) })
	if near := spell.Nearest(name[strings.LastIndexByte(name, '.')+1:], names); near != "" {
		return "; did you mean " + prefix + near + "?"
	}
	return ""
}
