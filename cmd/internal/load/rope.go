package load

import "strings"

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
