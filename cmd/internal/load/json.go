package load

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

func isJSON(text string) bool { return jsontext.Value(text).IsValid() }

func looksLikeJSON(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || text[0] == '{' || text[0] == '['
}

// quoteState follows JSON text, to tell whether a place is inside a string.
type quoteState struct{ inside, escaped bool }

func (q *quoteState) step(c byte) {
	if c == '"' && !q.escaped {
		q.inside = !q.inside
	}
	q.escaped = q.inside && c == '\\' && !q.escaped
}

// quotePlaceholders turns each unquoted ${name} into a string of the same length, so that offsets hold.
func quotePlaceholders(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	out := []byte(text)
	var quotes quoteState
	for i := 0; i < len(out); i++ {
		if !quotes.inside && strings.HasPrefix(text[i:], "${") {
			start, end := nextPlaceholder(text, i)
			if start != i {
				break
			}
			copy(out[start:], `"`+strings.Repeat("_", end-start-2)+`"`)
			i = end - 1
			continue
		}
		quotes.step(out[i])
	}
	return string(out)
}

type jsonParser struct {
	*loader
	doc     *document
	decoder *jsontext.Decoder
}

// parseJSON reads JSON in which a ${placeholder} may stand for a value.
func (l *loader) parseJSON(doc *document) *node {
	l.checkSize(doc, "JSON", maxJSON)
	decoder := jsontext.NewDecoder(strings.NewReader(quotePlaceholders(doc.text)), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p := jsonParser{l, doc, decoder}
	root := p.value()
	if rest := strings.TrimLeft(doc.text[decoder.InputOffset():], " \t\r\n"); rest != "" {
		l.fail(position{in: doc, offset: len(doc.text) - len(rest)}.problem("more text follows the JSON value", ""))
	}
	return root
}

func (p jsonParser) value() *node {
	defer p.enter()()
	token, at := p.token()
	switch token.Kind() {
	case '{':
		object := newObject(nil, at)
		for p.decoder.PeekKind() != '}' {
			key := p.value()
			object.members = append(object.members, member{key.text, key.at, p.value()})
		}
		p.token()
		return object
	case '[':
		array := newArray(nil, at)
		for p.decoder.PeekKind() != ']' {
			array.items = append(array.items, p.value())
		}
		p.token()
		return array
	case '"':
		if written := p.doc.text[at.offset:p.decoder.InputOffset()]; written[0] == '$' {
			return &node{kind: stringKind, bare: true, text: written, at: at}
		}
		return newString(token.String(), at)
	case '0':
		return &node{kind: numberKind, text: token.String(), at: at}
	case 'n':
		return &node{at: at}
	}
	return newBool(token.Bool(), at)
}

func (p jsonParser) token() (jsontext.Token, position) {
	text := p.doc.text
	at := position{in: p.doc, offset: len(text) - len(strings.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n,:"))}
	token, err := p.decoder.ReadToken()
	if err == nil {
		return token, at
	}
	reason := "the text stops before the JSON value is complete"
	at.offset = len(text)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		reason, at.offset = syntax.Err.Error(), int(syntax.ByteOffset)
	}
	p.fail(at.problem("invalid JSON: "+reason, ""))
	return token, at
}

// encoded is the JSON text of n, as a string that remembers n.
func (l *loader) encoded(n *node) *node {
	var out strings.Builder
	l.encode(&out, n, false)
	return &node{kind: stringKind, text: out.String(), at: n.at, encodes: n, pieces: []piece{{text: out.String(), at: n.at}}}
}

func (l *loader) encode(out *strings.Builder, n *node, keepBare bool) {
	defer l.enter()()
	l.spend(len(n.text))
	switch n.kind {
	case objectKind:
		out.WriteByte('{')
		for i, m := range n.members {
			if i > 0 {
				out.WriteByte(',')
			}
			l.spend(len(m.key))
			out.WriteString(quote(m.key) + ":")
			l.encode(out, m.value, keepBare)
		}
		out.WriteByte('}')
	case arrayKind:
		out.WriteByte('[')
		for i, item := range n.items {
			if i > 0 {
				out.WriteByte(',')
			}
			l.encode(out, item, keepBare)
		}
		out.WriteByte(']')
	case nullKind:
		out.WriteString("null")
	default:
		if n.kind == stringKind && (!n.bare || !keepBare) {
			out.WriteString(quote(n.text))
		} else {
			out.WriteString(n.text)
		}
	}
}
