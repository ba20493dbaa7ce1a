package payload

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// SyntaxError says where JSON text goes wrong. Lines and columns count from 1.
type SyntaxError struct {
	Line, Column int
	Reason       string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// parser keeps its stacks between uses, so that each container is allocated once, at its final size.
type parser struct {
	decoder jsontext.Decoder
	reader  strings.Reader
	items   []Value
	members []Member
	values  int // read so far
}

// maxValues keeps a parsed text within about 1 GiB, however small its values are.
const maxValues = 8_000_000

var errTooMany = errors.New("the JSON holds more than 8,000,000 values, which is stepback's limit")

var parsers = sync.Pool{New: func() any { return new(parser) }}

// Parse reads one JSON value, nested at most 10,000 deep and made of at most 8,000,000 values.
// As on AWS, a key may repeat and a string may hold a lone surrogate. The error is a *SyntaxError.
func Parse(text string) (Value, error) {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	p.items, p.members, p.values = p.items[:0], p.members[:0], 0
	p.reader.Reset(text)
	p.decoder.Reset(&p.reader, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	v, err := p.value()
	if err != nil {
		return nil, located(text, p.decoder.InputOffset(), err)
	}
	if rest := strings.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n"); rest != "" {
		return nil, ErrorAt(text, len(text)-len(rest), "more text follows the JSON value")
	}
	return v, nil
}

func (p *parser) value() (Value, error) {
	token, err := p.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	return p.valueFrom(token)
}

// valueFrom reads the value that begins with a token.
func (p *parser) valueFrom(token jsontext.Token) (Value, error) {
	if p.values++; p.values > maxValues {
		return nil, errTooMany
	}
	switch token.Kind() {
	case '{':
		return p.object()
	case '[':
		return p.array()
	case '"':
		return String(token.String()), nil
	case '0':
		return Number(token.String()), nil
	case 'n':
		return Null{}, nil
	}
	return Bool(token.Bool()), nil
}

func (p *parser) array() (Value, error) {
	base := len(p.items)
	for {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		if token.Kind() == ']' {
			break
		}
		item, err := p.valueFrom(token)
		if err != nil {
			return nil, err
		}
		if len(p.items) == cap(p.items) {
			p.items = slices.Grow(p.items, min(7*len(p.items), max(len(p.items), 1<<16))) // append would grow a long one by a quarter
		}
		p.items = append(p.items, item)
	}
	array := NewArray(slices.Clone(p.items[base:])...)
	clear(p.items[base:])
	p.items = p.items[:base]
	return array, nil
}

func (p *parser) object() (Value, error) {
	base := len(p.members)
	for {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		if token.Kind() == '}' {
			break
		}
		key := token.String()
		v, err := p.value()
		if err != nil {
			return nil, err
		}
		p.members = append(p.members, Member{key, v})
	}
	object := NewObject(slices.Clone(p.members[base:])...)
	clear(p.members[base:])
	p.members = p.members[:base]
	return object, nil
}

func located(text string, reached int64, err error) error {
	var syntax *jsontext.SyntacticError
	switch {
	case errors.Is(err, errTooMany):
		return ErrorAt(text, int(reached), err.Error())
	case strings.TrimSpace(text) == "":
		return ErrorAt(text, 0, "there is no JSON value, only blank text")
	case errors.Is(err, io.ErrUnexpectedEOF) || !errors.As(err, &syntax):
		return ErrorAt(text, len(text), "the text stops before the JSON value is complete")
	}
	at := min(int(syntax.ByteOffset), len(text))
	return ErrorAt(text, at, inPlainWords(syntax.Err.Error(), text[at:]))
}

// inPlainWords names the mistakes that people commonly make. rest is the text from the mistake on.
func inPlainWords(reason, rest string) string {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(rest, prefix) })
	}
	switch after := strings.TrimLeft(strings.TrimPrefix(rest, ","), " \t\r\n"); {
	case strings.Contains(reason, "max depth"):
		return "the JSON is nested more than 10,000 deep, which is stepback's limit"
	case strings.Contains(reason, "in string"):
	case starts(",") && strings.IndexAny(after, "]}") == 0:
		return "JSON allows no comma before " + after[:1]
	case starts("//", "/*", "#"):
		return "JSON has no comments"
	case starts("'", "“", "”", "‘"):
		return `JSON takes only straight double quotes (")`
	}
	return reason
}

// ErrorAt is a *SyntaxError at a byte offset of text.
func ErrorAt(text string, offset int, reason string) error {
	before := text[:min(offset, len(text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, reason}
}
