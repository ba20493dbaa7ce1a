package history

import (
	"bytes"
	"slices"

	"stepback/history/payload"
)

// packer turns the histories of one Map Run's children into rows and back.
//
// A row is JSON text, the same in memory and in the file:
//
//	[shape, start, input, other texts…, earlier attempts' rows…, {annex}]
//
// The start is in milliseconds from the origin. If the events are not spaced as
// the shape's are, it is an array, with the offset of each later event after the start.
type packer struct {
	origin int64 // in Unix milliseconds
	shapes []*shape

	// The rest is rebuilt or reused by pack.
	numbers map[string]int32 // by appendShapeKey
	indexed int              // how many shapes are in numbers
	events  []Event
	layouts []*layout
	texts   encoder
	seen    []seenText
	slots   []int
	key     []byte
	row     encoder
}

// seenText is a text of the row being made, and its place in packer.texts.
type seenText struct {
	text     payload.Text
	from, to int
}

// lookBack is how many of the latest texts a new one is compared with.
const lookBack = 8

func packable(run *Run) bool {
	return len(run.Events) > 0 && settled(run) && !slices.ContainsFunc(run.Earlier, func(earlier *Run) bool {
		return len(earlier.Earlier) > 0 || !packable(earlier)
	})
}

// settled reports whether all that the run started has ended.
func settled(run *Run) bool {
	return !slices.ContainsFunc(run.Nested, func(n Nested) bool { return n.Run.Status() == Running || !settled(n.Run) }) &&
		!slices.ContainsFunc(run.MapRuns, func(m *MapRun) bool { return !m.settled() })
}

func (m *MapRun) settled() bool {
	for _, child := range m.attached { // the others are packed, and so settled
		if !settled(child) {
			return false
		}
	}
	return m.Status != Running
}

func (p *packer) pack(run *Run, input payload.Text) (string, int32) {
	if len(p.shapes) == 0 && !run.Events[0].Time.IsZero() {
		p.origin = run.Events[0].Time.UnixMilli()
	}
	p.row.buf = p.row.buf[:0]
	number := p.appendRow(run, input)
	return string(p.row.buf), number
}

func (p *packer) appendRow(run *Run, input payload.Text) int32 {
	p.layouts = layoutsOf(run.Events, p.layouts)
	p.events = appendSavable(p.events[:0], run.Events, p.layouts)
	p.collectTexts(p.events, input)
	number := p.shapeOf(p.events)
	e := &p.row
	e.raw("[")
	e.integer(int64(number))
	e.raw(",")
	p.appendTimes(run.Events, p.shapes[number].events)
	e.buf = append(e.buf, p.texts.buf...)
	for _, earlier := range run.Earlier {
		e.raw(",")
		p.appendRow(earlier, payload.Text{})
	}
	if len(run.MapRuns)+len(run.Nested)+len(run.Notes)+len(run.Missing) > 0 || run.Definition != nil || run.Setup != nil {
		rest := anonymous(run)
		rest.Events, rest.Earlier = nil, nil
		e.raw(",{")
		e.annex(rest)
		e.raw("}")
	}
	e.raw("]")
	return number
}

func (p *packer) appendTimes(events, model []Event) {
	e, start := &p.row, events[0].Time.UnixMilli()-p.origin
	same := 1
	for same < len(events) && offset(events, same) == offset(model, same) {
		same++
	}
	if same == len(events) {
		e.integer(start)
		return
	}
	e.raw("[")
	e.integer(start)
	for i := 1; i < len(events); i++ {
		e.raw(",")
		e.integer(offset(events, i))
	}
	e.raw("]")
}

// collectTexts fills texts, each after a comma, and slots.
func (p *packer) collectTexts(events []Event, input payload.Text) {
	p.texts.buf, p.seen, p.slots = p.texts.buf[:0], p.seen[:0], p.slots[:0]
	p.slotOf(input)
	eachText(events, func(t payload.Text) {
		slot := -1
		if !t.IsZero() {
			slot = p.slotOf(t)
		}
		p.slots = append(p.slots, slot)
	}, func(cause string) {
		slot := -1
		if cause != "" {
			slot = p.slotOf(payload.Raw(cause))
		}
		p.slots = append(p.slots, slot)
	})
	clear(p.seen)
}

func (p *packer) slotOf(t payload.Text) int {
	oldest := max(len(p.seen)-lookBack, 0)
	for slot := oldest; slot < len(p.seen); slot++ {
		if p.seen[slot].text == t {
			return slot
		}
	}
	from := len(p.texts.buf) + len(",")
	buf := t.AppendEmbedded(append(p.texts.buf, ','))
	for slot := oldest; slot < len(p.seen); slot++ {
		if seen := &p.seen[slot]; bytes.Equal(buf[seen.from:seen.to], buf[from:]) {
			seen.text, p.texts.buf = t, buf[:from-1]
			return slot
		}
	}
	p.texts.buf, p.seen = buf, append(p.seen, seenText{t, from, len(buf)})
	return len(p.seen) - 1
}

// shapeOf finds or adds the shape of events whose texts were just collected.
func (p *packer) shapeOf(events []Event) int32 {
	for ; p.indexed < len(p.shapes); p.indexed++ {
		s := p.shapes[p.indexed]
		put(&p.numbers, string(appendShapeKey(nil, s.events, layoutsOf(s.events, nil), s.slots)), int32(p.indexed))
	}
	p.key = appendShapeKey(p.key[:0], events, p.layouts, p.slots)
	if number, ok := p.numbers[string(p.key)]; ok {
		return number
	}
	next := cursor(p.slots)
	p.shapes = append(p.shapes, newShape(withTexts(events, func(payload.Text) payload.Text {
		if slot := next(); slot >= 0 {
			return payload.Raw(placeholder(slot))
		}
		return payload.Text{}
	}, func(string) string { return placeholder(next()) })))
	return int32(len(p.shapes) - 1)
}

// cursor gives the slots one by one.
func cursor(slots []int) func() int {
	return func() int {
		slot := slots[0]
		slots = slots[1:]
		return slot
	}
}
