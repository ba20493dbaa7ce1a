package load

import (
	"strings"
	"unicode/utf8"

	"stepback/runtime/asl"
)

// A document is text that is parsed: a file, or a string that was taken out of one.
type document struct {
	path   string
	text   string
	pieces []piece // where the text comes from, if it is not a file
}

// A position is a byte offset or, if line is set, a column in characters, as the YAML parser counts.
type position struct {
	in           *document
	line, offset int
}

// A piece is a stretch of a string that was put together.
type piece struct {
	text string
	at   position // of the literal that it is a part of, or of the expression that gave it
	// before is what precedes it in that literal.
	before  string
	literal bool
	// given marks a value from the command line, which is escaped for where it lands.
	given bool
}

// inFile follows p out of any strings, to a byte offset in a file.
func (p position) inFile() position {
	offset := p.offset
	if p.line > 0 {
		offset = byteOffset(p.in.text, p.line, p.offset)
	}
	for i, piece := range p.in.pieces {
		if offset >= len(piece.text) && i < len(p.in.pieces)-1 {
			offset -= len(piece.text)
			continue
		}
		at := piece.at.inFile()
		if piece.literal {
			at.offset += align(piece.before+piece.text, len(piece.before)+offset, at.in.text[at.offset:])
		}
		return at
	}
	return position{in: p.in, offset: min(offset, len(p.in.text))}
}

func byteOffset(text string, line, column int) int {
	offset := 0
	for ; line > 1; line-- {
		i := strings.IndexByte(text[offset:], '\n')
		if i < 0 {
			return len(text)
		}
		offset += i + 1
	}
	for ; column > 1 && offset < len(text) && text[offset] != '\n'; column-- {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

// align finds byte target of a string in the source that spells it. Quoting,
// indenting and folding only add characters and change white space, in every
// format, so the string's other characters are matched in order.
func align(value string, target int, source string) int {
	found, next := 0, 0
	for i, r := range value {
		if r <= ' ' {
			continue
		}
		for next < len(source) {
			s, size := utf8.DecodeRuneInString(source[next:])
			if strings.HasPrefix(source[next:], `\u`) && r != '\\' {
				s, size = r, min(len(`\u0000`), len(source)-next)
			}
			found, next = next, next+size
			if s == r {
				break
			}
		}
		if i >= target {
			return found
		}
	}
	return next
}

func (p position) problem(message, suggestion string) asl.Problems {
	p = p.inFile()
	return asl.Problems{asl.ProblemAt(shownPath(p.in.path), p.in.text, p.offset, message, suggestion)}
}

// locate is the offset in file of the member at path, or of its nearest parent that is in that file.
func locate(n *node, file *document, path []string, key bool) int {
	trail := []position{n.at}
	for i, step := range path {
		child := n.get(step)
		if child == nil {
			break
		}
		if m := n.member(step); m != nil {
			trail = append(trail, m.at)
			if key && i == len(path)-1 {
				break
			}
		}
		n, trail = child, append(trail, child.at)
	}
	for i := len(trail) - 1; i >= 0; i-- {
		if at := trail[i].inFile(); at.in == file {
			return at.offset
		}
	}
	return 0
}

// parts are the pieces of a scalar.
func (n *node) parts() []piece {
	if n.pieces != nil {
		return n.pieces
	}
	return []piece{{text: n.text, at: n.at, literal: !n.unknown}}
}

// A rope puts a string together and remembers where its pieces were written.
type rope struct {
	loader  *loader
	pieces  []piece
	unknown bool
}

func (r *rope) add(n *node) {
	switch {
	case n == nil || n.kind == nullKind:
	case n.isScalar():
		r.loader.spend(len(n.text) + nodeCost*len(n.parts()))
		r.pieces = append(r.pieces, n.parts()...)
		r.unknown = r.unknown || n.unknown
	default:
		r.add(r.loader.encoded(n))
	}
}

// addSlice adds n.text[from:to].
func (r *rope) addSlice(n *node, from, to int) {
	r.loader.spend(to - from + nodeCost*len(n.parts()))
	r.unknown = r.unknown || n.unknown
	for _, p := range n.parts() {
		size := len(p.text)
		if start, end := max(from, 0), min(to, size); start < end {
			if p.before != "" {
				r.loader.spend(len(p.before) + start)
			}
			p.before, p.text = p.before+p.text[:start], p.text[start:end]
			r.pieces = append(r.pieces, p)
		}
		from, to = from-size, to-size
	}
}

func (r *rope) node(at position) *node {
	var text strings.Builder
	for _, p := range r.pieces {
		text.WriteString(p.text)
	}
	return &node{kind: stringKind, text: text.String(), at: at, pieces: r.pieces, unknown: r.unknown}
}

// replace puts what value gives in the place of each ${name} of a string. Where it gives nil, the placeholder stays.
func (l *loader) replace(n *node, value func(name string) *node) *node {
	out, done := rope{loader: l}, 0
	for start, end := nextPlaceholder(n.text, 0); start >= 0; start, end = nextPlaceholder(n.text, end) {
		if v := value(n.text[start+2 : end-1]); v != nil {
			out.addSlice(n, done, start)
			out.add(v)
			done = end
		}
	}
	if done == 0 {
		return n
	}
	out.addSlice(n, done, len(n.text))
	return out.node(n.at)
}

// asDocument prepares a string for parsing as JSON or YAML.
func asDocument(n *node) *document {
	doc := &document{path: n.at.in.path}
	var text strings.Builder
	var quotes quoteState
	for _, p := range n.parts() {
		switch {
		case !p.given:
		case quotes.inside:
			quoted := quote(p.text)
			p.text = quoted[1 : len(quoted)-1]
		case !isJSON(p.text) && looksLikeJSON(n.text):
			p.text = quote(p.text)
		}
		for i := range len(p.text) {
			quotes.step(p.text[i])
		}
		text.WriteString(p.text)
		doc.pieces = append(doc.pieces, p)
	}
	doc.text = text.String()
	return doc
}
