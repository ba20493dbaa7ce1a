package intrinsic

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/jsonpath"
	"stepback/runtime/spell"
)

const (
	deepest   = 10 // AWS's limit on nested calls
	prefix    = "States."
	escapable = `'{}\`
)

// Parse reads a call. As on AWS, the number and types of its arguments are
// checked only when it runs. The error is a *jsonpath.SyntaxError.
func Parse(text string) (*Call, error) {
	p := parser{text: text}
	call, err := p.call(1)
	if err != nil {
		return nil, err
	}
	if p.skipBlanks(); p.at < len(text) {
		return nil, p.errorAt(p.at, "more text follows the call")
	}
	return call, nil
}

type parser struct {
	text string
	at   int
}

func (p *parser) errorAt(offset int, format string, args ...any) error {
	return &jsonpath.SyntaxError{Character: utf8.RuneCountInString(p.text[:offset]) + 1, Reason: fmt.Sprintf(format, args...)}
}

func (p *parser) expected(what string) error {
	if p.at == len(p.text) {
		return p.errorAt(p.at, "expected %s, but the text ends", what)
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.at:])
	return p.errorAt(p.at, "expected %s, but found %q", what, r)
}

func (p *parser) skipBlanks() {
	p.at = len(p.text) - len(strings.TrimLeft(p.text[p.at:], " \t\r\n"))
}

func (p *parser) sees(token string) bool {
	p.skipBlanks()
	return strings.HasPrefix(p.text[p.at:], token)
}

func (p *parser) take(token string) bool {
	found := p.sees(token)
	if found {
		p.at += len(token)
	}
	return found
}

// word reads a function's name, a number, true, false or null, and says where it began.
func (p *parser) word() (string, int) {
	p.skipBlanks()
	start := p.at
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.text[start:], func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._+-", r)
	}))
	return p.text[start:p.at], start
}

func (p *parser) call(depth int) (*Call, error) {
	name, start := p.word()
	call := &Call{function: functionNamed(name)}
	switch {
	case name == "":
		return nil, p.expected("a function such as States.Format")
	case call.function == nil:
		return nil, p.errorAt(start, "%s is not an intrinsic function%s", brief(name), suggestion(name))
	case depth > deepest:
		return nil, p.errorAt(start, "calls may be nested at most %d deep", deepest)
	case !p.take("("):
		return nil, p.expected("'('")
	}
	for !p.take(")") {
		if len(call.arguments) > 0 && !p.take(",") {
			return nil, p.expected("',' or ')'")
		}
		next, err := p.argument(depth)
		if err != nil {
			return nil, err
		}
		call.arguments = append(call.arguments, next)
	}
	call.text = p.text[start:p.at]
	return call, nil
}

func (p *parser) argument(depth int) (argument, error) {
	switch {
	case p.sees("'"):
		return p.quoted()
	case p.sees(`"`):
		return argument{}, p.errorAt(p.at, "a string goes in single quotes")
	case p.sees("$"):
		path, end, err := jsonpath.ParseArgument(p.text, p.at)
		p.at = end
		return argument{path: path}, err
	}
	word, start := p.word()
	if word == "" {
		return argument{}, p.expected("an argument")
	}
	if p.sees("(") || strings.HasPrefix(word, prefix) {
		p.at = start
		call, err := p.call(depth + 1)
		return argument{call: call}, err
	}
	literal, err := payload.Parse(word)
	if err != nil {
		return argument{}, p.errorAt(start, "%s is not a number, true, false or null; a string goes in single quotes, and a path starts with $", brief(word))
	}
	return argument{literal: literal}, nil
}

func (p *parser) quoted() (argument, error) {
	start := p.at
	var text strings.Builder
	for p.at++; p.at < len(p.text); p.at++ {
		switch p.text[p.at] {
		case '\'':
			p.at++
			return argument{literal: payload.String(text.String()), source: p.text[start+1 : p.at-1]}, nil
		case '\\':
			if p.at++; p.at == len(p.text) || strings.IndexByte(escapable, p.text[p.at]) < 0 {
				return argument{}, p.errorAt(p.at-1, `a backslash escapes only ', {, } and \`)
			}
		}
		text.WriteByte(p.text[p.at])
	}
	return argument{}, p.errorAt(start, "this quote is never closed")
}

func brief(text string) string { return payload.Brief(payload.String(text), 60) }

// suggestion compares names without their prefix, which would make them all look alike.
func suggestion(name string) string {
	names := lists.Map(functions(), func(f function) string { return strings.TrimPrefix(f.name, prefix) })
	if near := spell.Nearest(name[strings.LastIndexByte(name, '.')+1:], names); near != "" {
		return "; did you mean " + prefix + near + "?"
	}
	return ""
}
