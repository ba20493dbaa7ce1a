package jsonpath

import (
	"strconv"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/internal/scan"
)

// integer reads a whole number, if one is next.
func (p *parser) integer() (int, bool) {
	if p.SkipBlanks(); !p.Sees("-0123456789") {
		return 0, false
	}
	start := p.At
	p.Take("-")
	p.TakeWhile(func(r rune) bool { return r >= '0' && r <= '9' })
	n, err := strconv.ParseInt(p.Text[start:p.At], 10, 32)
	if err != nil {
		p.FailAt(start, "an index must be a whole number of 32 bits")
	}
	return int(n), true
}

// quoted reads a string in single or double quotes. In a key in single quotes, \" stays as it is.
func (p *parser) quoted(isKey bool) string {
	if p.SkipBlanks(); !p.Sees(`'"`) {
		p.Expected("a key in quotes")
		return ""
	}
	start, quote := p.At, p.Rest()[:1]
	p.At++
	var text strings.Builder
	for !p.Take(quote) {
		if p.Done() {
			p.FailAt(start, "this quote is never closed")
			break
		}
		if isKey && quote == "'" && p.Take(`\"`) {
			text.WriteString(`\"`)
		} else {
			p.character(&text)
		}
	}
	return text.String()
}

// character copies one byte, or what an escape stands for.
func (p *parser) character(to *strings.Builder) {
	if r, length := scan.UnicodeEscape(p.Rest()); length > 0 {
		to.WriteRune(r)
		p.At += length
		return
	}
	escaped := p.Take(`\`)
	if p.Done() {
		p.Expected("a character after the backslash")
		return
	}
	c := p.Text[p.At]
	if i := strings.IndexByte("bfnrt", c); escaped && i >= 0 {
		c = "\b\f\n\r\t"[i]
	}
	to.WriteByte(c)
	p.At++
}

// literal reads JSON whose strings may be in single quotes or, as AWS allows for one word, in none.
func (p *parser) literal() payload.Value {
	defer p.nest()()
	switch p.SkipBlanks(); {
	case p.Sees(`'"`):
		return payload.String(p.quoted(false))
	case p.Take("["):
		var items []payload.Value
		p.list("]", func() { items = append(items, p.literal()) })
		return payload.NewArray(items...)
	case p.Take("{"):
		var members []payload.Member
		p.list("}", func() {
			key := p.quoted(false)
			p.Require(":")
			members = append(members, payload.Member{Key: key, Value: p.literal()})
		})
		return payload.NewObject(members...)
	}
	word := p.TakeWhile(func(r rune) bool { return !strings.ContainsRune(operandStops+scan.Blanks+"(", r) })
	if word == "" {
		p.Expected("a value or a path")
	}
	if v, err := payload.Parse(word); err == nil {
		return v
	}
	return payload.String(word)
}

// list reads elements with commas between them, and the closing token.
func (p *parser) list(closing string, element func()) {
	if p.Token(closing) {
		return
	}
	for element(); p.Token(","); {
		element()
	}
	p.Require(closing)
}
