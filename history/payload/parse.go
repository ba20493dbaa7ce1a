package payload

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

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
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// Parse reads one JSON value, nested at most 10,000 deep. As on AWS, a key may
// repeat and a string may hold a lone surrogate. The error is a *SyntaxError.
func Parse(text string) (Value, error) {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	p.items, p.members = p.items[:0], p.members[:0]
	p.reader.Reset(text)
	p.decoder.Reset(&p.reader, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	v, err := p.value()
	if err != nil {
		return nil, located(text, err)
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
	for p.decoder.PeekKind() != ']' {
		item, err := p.value()
		if err != nil {
			return nil, err
		}
		p.items = append(p.items, item)
	}
	array := NewArray(slices.Clone(p.items[base:])...)
	clear(p.items[base:])
	p.items = p.items[:base]
	_, err := p.decoder.ReadToken()
	return array, err
}

func (p *parser) object() (Value, error) {
	base := len(p.members)
	for p.decoder.PeekKind() != '}' {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return nil, err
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
	_, err := p.decoder.ReadToken()
	return object, err
}

func located(text string, err error) error {
	var syntax *jsontext.SyntacticError
	switch {
	case strings.TrimSpace(text) == "":
		return ErrorAt(text, 0, "there is no JSON value, only blank text")
	case errors.Is(err, io.ErrUnexpectedEOF) || !errors.As(err, &syntax):
		return ErrorAt(text, len(text), "the text stops before the JSON value is complete")
	}
	return ErrorAt(text, int(syntax.ByteOffset), syntax.Err.Error())
}

// ErrorAt is a *SyntaxError at a byte offset of text.
func ErrorAt(text string, offset int, reason string) error {
	before := text[:min(offset, len(text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{strings.Count(before, "\n") + 1, len([]rune(line)) + 1, reason}
}
