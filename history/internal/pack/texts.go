package pack

import (
	"bytes"

	"stepback/history/payload"
)

// Texts collects the payloads and causes of one child, each once, and gives each a slot.
type Texts struct {
	buf  []byte
	seen []seenText
}

// seenText is a text, and its place in Texts.buf.
type seenText struct {
	text     payload.Text
	from, to int
}

// lookBack is how many of the latest texts a new one is compared with.
const lookBack = 8

// Reset empties the list for the next child.
func (p *Texts) Reset() {
	clear(p.seen)
	p.buf, p.seen = p.buf[:0], p.seen[:0]
}

// JSON is the texts as they stand in a row, each after a comma.
func (p *Texts) JSON() []byte { return p.buf }

// Slot finds or adds a text.
func (p *Texts) Slot(t payload.Text) int {
	oldest := max(len(p.seen)-lookBack, 0)
	for slot := oldest; slot < len(p.seen); slot++ {
		if p.seen[slot].text == t {
			return slot
		}
	}
	from := len(p.buf) + len(",")
	buf := t.AppendEmbedded(append(p.buf, ','))
	for slot := oldest; slot < len(p.seen); slot++ {
		if seen := &p.seen[slot]; bytes.Equal(buf[seen.from:seen.to], buf[from:]) {
			seen.text, p.buf = t, buf[:from-1]
			return slot
		}
	}
	p.buf, p.seen = buf, append(p.seen, seenText{t, from, len(buf)})
	return len(p.seen) - 1
}
