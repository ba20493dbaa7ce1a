package history

import (
	"slices"
	"strconv"

	"stepback/history/internal/pack"
	"stepback/history/payload"
)

// packer turns the histories of one Map Run's children into rows and back.
// Children that took the same path share a shape, and a row holds the rest; see package pack.
type packer struct {
	origin int64 // in Unix milliseconds
	shapes []*shape

	// The rest is rebuilt or reused by pack.
	numbers map[string]int // by appendShapeKey
	indexed int            // how many shapes are in numbers
	events  []Event
	layouts []*layout
	texts   pack.Texts
	slots   []int
	key     []byte
	row     encoder
}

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

func (p *packer) pack(run *Run, input payload.Text) (string, *shape) {
	if len(p.shapes) == 0 && !run.Events[0].Time.IsZero() {
		p.origin = run.Events[0].Time.UnixMilli()
	}
	p.row.Buf = p.row.Buf[:0]
	s := p.appendRow(run, input)
	return string(p.row.Buf), s
}

func (p *packer) appendRow(run *Run, input payload.Text) *shape {
	p.layouts = layoutsOf(run.Events, p.layouts)
	p.events = appendSavable(p.events[:0], run.Events, p.layouts)
	p.collectTexts(p.events, input)
	number := p.shapeOf(p.events)
	e := &p.row
	e.Raw("[")
	e.Integer(int64(number))
	e.Raw(",")
	p.appendTimes(run.Events, p.shapes[number].events)
	e.Buf = append(e.Buf, p.texts.JSON()...)
	for _, earlier := range run.Earlier {
		e.Raw(",")
		p.appendRow(earlier, payload.Text{})
	}
	if len(run.MapRuns)+len(run.Nested)+len(run.Notes)+len(run.Missing) > 0 || run.Definition != nil || run.Setup != nil {
		rest := anonymous(run)
		rest.Events, rest.Earlier = nil, nil
		e.Raw(",{")
		e.extras(rest)
		e.Raw("}")
	}
	e.Raw("]")
	return p.shapes[number]
}

func (p *packer) appendTimes(events, model []Event) {
	e, start := &p.row, events[0].Time.UnixMilli()-p.origin
	same := 1
	for same < len(events) && offset(events, same) == offset(model, same) {
		same++
	}
	if same == len(events) {
		e.Integer(start)
		return
	}
	e.Raw("[")
	e.Integer(start)
	for i := 1; i < len(events); i++ {
		e.Raw(",")
		e.Integer(offset(events, i))
	}
	e.Raw("]")
}

// collectTexts fills texts and slots.
func (p *packer) collectTexts(events []Event, input payload.Text) {
	p.texts.Reset()
	p.slots = p.slots[:0]
	p.texts.Slot(input)
	eachText(events, func(t payload.Text) {
		slot := -1
		if !t.IsZero() {
			slot = p.texts.Slot(t)
		}
		p.slots = append(p.slots, slot)
	})
}

// shapeOf finds or adds the shape of events whose texts were just collected.
func (p *packer) shapeOf(events []Event) int {
	for ; p.indexed < len(p.shapes); p.indexed++ {
		s := p.shapes[p.indexed]
		put(&p.numbers, string(appendShapeKey(nil, s.events, layoutsOf(s.events, nil), s.slots)), p.indexed)
	}
	p.key = appendShapeKey(p.key[:0], events, p.layouts, p.slots)
	if number, ok := p.numbers[string(p.key)]; ok {
		return number
	}
	placeholder := func(slot int) payload.Text { return payload.Raw("$" + strconv.Itoa(slot)) }
	p.shapes = append(p.shapes, newShape(withTexts(events, p.slots, placeholder)))
	return len(p.shapes) - 1
}
