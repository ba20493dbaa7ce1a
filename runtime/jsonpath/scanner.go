package jsonpath

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// SyntaxError says where the text of a path, or of an expression round it, goes wrong.
type SyntaxError struct {
	Character int // counted from 1
	Reason    string
	PastLimit bool // the path may be sound, but is too long or deep for stepback
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s (at character %d)", e.Reason, e.Character)
}

// parser keeps its first error and then skips to the end of the text, where every loop stops.
type parser struct {
	text  string
	at    int
	depth int // of filters, parentheses and literals
	err   error

	pitfalls []*Pitfall
}

const (
	blanks  = " \t\r\n"
	deepest = 100
)

func (p *parser) failAt(offset int, format string, args ...any) {
	if p.err == nil {
		p.err = &SyntaxError{Character: utf8.RuneCountInString(p.text[:offset]) + 1, Reason: fmt.Sprintf(format, args...)}
	}
	p.at = len(p.text)
}

func (p *parser) failLimit(format string, limit int) {
	first := p.err == nil
	p.failAt(p.at, format, limit)
	if err, ok := errors.AsType[*SyntaxError](p.err); ok && first {
		err.PastLimit = true
	}
}

func (p *parser) expected(what string) {
	if p.done() {
		p.failAt(p.at, "expected %s, but the path ends", what)
		return
	}
	r, _ := utf8.DecodeRuneInString(p.rest())
	p.failAt(p.at, "expected %s, but found %q", what, r)
}

func (p *parser) done() bool   { return p.at == len(p.text) }
func (p *parser) rest() string { return p.text[p.at:] }

// sees reports whether the next character is one of these.
func (p *parser) sees(characters string) bool {
	return !p.done() && strings.IndexByte(characters, p.text[p.at]) >= 0
}

func (p *parser) take(token string) bool {
	found := strings.HasPrefix(p.rest(), token)
	if found {
		p.at += len(token)
	}
	return found
}

func (p *parser) takeWhile(accept func(rune) bool) string {
	start := p.at
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.rest(), accept))
	return p.text[start:p.at]
}

func (p *parser) skipBlanks() {
	for p.sees(blanks) {
		p.at++
	}
}

// token takes a token that blanks may precede.
func (p *parser) token(token string) bool {
	p.skipBlanks()
	return p.take(token)
}

func (p *parser) require(token string) {
	if !p.token(token) {
		p.expected("'" + token + "'")
	}
}

// nest goes one level deeper, until the function it returns is called.
func (p *parser) nest() (leave func()) {
	if p.depth++; p.depth > deepest {
		p.failLimit("the path is nested more than %d deep", deepest)
	}
	return func() { p.depth-- }
}

// integer reads a whole number, if one is next.
func (p *parser) integer() (int, bool) {
	if p.skipBlanks(); !p.sees("-0123456789") {
		return 0, false
	}
	start := p.at
	p.take("-")
	p.takeWhile(func(r rune) bool { return r >= '0' && r <= '9' })
	n, err := strconv.ParseInt(p.text[start:p.at], 10, 32)
	if err != nil {
		p.failAt(start, "an index must be a whole number of 32 bits")
	}
	return int(n), true
}

// quoted reads a string in single or double quotes. In a key in single quotes, \" stays as it is.
func (p *parser) quoted(isKey bool) string {
	if p.skipBlanks(); !p.sees(`'"`) {
		p.expected("a key in quotes")
		return ""
	}
	start, quote := p.at, p.rest()[:1]
	p.at++
	var text strings.Builder
	for !p.take(quote) {
		if p.done() {
			p.failAt(start, "this quote is never closed")
			break
		}
		if isKey && quote == "'" && p.take(`\"`) {
			text.WriteString(`\"`)
		} else {
			p.character(&text)
		}
	}
	return text.String()
}

// character copies one byte, or what an escape stands for.
func (p *parser) character(to *strings.Builder) {
	if p.take(`\`) {
		if p.done() {
			p.expected("a character after the backslash")
			return
		}
		if r, ok := p.codeUnit(); ok {
			if utf16.IsSurrogate(r) && strings.HasPrefix(p.rest(), `\u`) {
				p.at++
				low, _ := p.codeUnit()
				r = utf16.DecodeRune(r, low)
			}
			to.WriteRune(r)
			return
		}
		if i := strings.IndexByte("bfnrt", p.text[p.at]); i >= 0 {
			to.WriteByte("\b\f\n\r\t"[i])
			p.at++
			return
		}
	}
	to.WriteByte(p.text[p.at])
	p.at++
}

// codeUnit reads the uXXXX of an escape, if that is next.
func (p *parser) codeUnit() (rune, bool) {
	const length = len("uXXXX")
	if !p.sees("u") || len(p.rest()) < length {
		return 0, false
	}
	unit, err := strconv.ParseUint(p.rest()[1:length], 16, 16)
	if err == nil {
		p.at += length
	}
	return rune(unit), err == nil
}
