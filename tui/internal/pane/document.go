package pane

import (
	"slices"

	"stepback/history/payload"
)

// Document is a scrollable list of headings, text and foldable JSON values.
type Document struct {
	window[documentRow]
	sections []*entry
	width    int // of a row, without the gutter
}

type documentRow struct {
	entry *entry
	row   int
}

// Set replaces the sections. The selection and the folds stay wherever
// the new sections have the same title and the same keys as the old.
func (d *Document) Set(sections ...Section) {
	old, trail := d.sections, d.selected.entry.trail()
	d.sections = make([]*entry, len(sections))
	for i, s := range sections {
		var was *entry
		if i < len(old) && old[i].label == s.Title {
			was = old[i]
		}
		value := s.Value
		if value == nil && was != nil && was.section.Value == nil && was.section.Payload == s.Payload {
			value = was.value
		} else if value == nil {
			value = s.Payload.Value()
		}
		if was != nil && value != nil && was.value == value && was.section.Before == s.Before && was.section.Note == s.Note && was.section.Path == s.Path {
			d.sections[i] = was
			continue
		}
		d.sections[i] = newSection(&s, i, value)
		keepFolds(was, d.sections[i])
	}
	if d.selected.entry = nil; len(d.sections) > 0 && trail != nil {
		d.selected.entry = d.follow(trail)
	}
}

func keepFolds(was, now *entry) {
	if was == nil || was.label != now.label {
		return
	}
	if was.chosen && now.foldable() {
		now.fold(was.folded)
	}
	for i, child := range was.children {
		if i < now.count() && child.touched() {
			keepFolds(child, now.child(i))
		}
	}
}

// touched reports whether the user folded or unfolded anything in the entry.
func (e *entry) touched() bool {
	for _, child := range e.children {
		if child.touched() {
			return true
		}
	}
	return e.chosen
}

// trail is the indexes that lead to an entry.
func (e *entry) trail() []int {
	var trail []int
	for ; e != nil; e = e.parent {
		trail = append(trail, e.index)
	}
	slices.Reverse(trail)
	return trail
}

// follow goes as far along a trail as it leads.
func (d *Document) follow(trail []int) *entry {
	e := d.sections[min(trail[0], len(d.sections)-1)]
	for _, i := range trail[1:] {
		if e.count() == 0 {
			break
		}
		e = e.child(min(i, e.count()-1))
	}
	return e
}

// In implements Pane. The selection shows only when the pane has the focus.
func (d *Document) In(f Frame) List {
	if len(d.sections) == 0 {
		return empty{f, ""}
	}
	d.place(f, d, 0, 0)
	if d.width, d.unmarked = max(f.Width-1, 1), !f.Focused; d.selected.entry == nil {
		d.selected = d.edge(false)
	}
	for e := d.selected.entry.parent; e != nil; e = e.parent {
		if d.under(e) == 0 {
			d.selected = documentRow{entry: e}
		}
	}
	d.selected.row = min(d.selected.row, len(d.selected.entry.layout(d.width))-1)
	return d
}

// under is how many entries show under one.
func (d *Document) under(e *entry) int {
	if e.layout(d.width); e.folded {
		return 0
	}
	return e.count()
}

func (d *Document) lastRow(e *entry) documentRow {
	for d.under(e) > 0 {
		e = e.child(e.count() - 1)
	}
	return documentRow{e, len(e.rows) - 1}
}

func (d *Document) sibling(e *entry, by int) *entry {
	switch i := e.index + by; {
	case i < 0:
	case e.parent == nil && i < len(d.sections):
		return d.sections[i]
	case e.parent != nil && i < e.parent.count():
		return e.parent.child(i)
	}
	return nil
}

func (d *Document) edge(last bool) documentRow {
	if last {
		return d.lastRow(d.sections[len(d.sections)-1])
	}
	return documentRow{entry: d.sections[0]}
}

func (d *Document) step(r documentRow, back bool) (documentRow, bool) {
	e := r.entry
	switch {
	case back && r.row > 0:
		return documentRow{e, r.row - 1}, true
	case back:
		if before := d.sibling(e, -1); before != nil {
			return d.lastRow(before), true
		}
		return documentRow{entry: e.parent}, e.parent != nil
	case r.row+1 < len(e.layout(d.width)):
		return documentRow{e, r.row + 1}, true
	case d.under(e) > 0:
		return documentRow{entry: e.child(0)}, true
	}
	for ; e != nil; e = e.parent {
		if after := d.sibling(e, 1); after != nil {
			return documentRow{entry: after}, true
		}
	}
	return r, false
}

// View implements List.
func (d *Document) View() []string {
	return d.f.screen(d.lines(d.width, func(r documentRow) Line { return r.entry.layout(d.width)[r.row] }))
}

// Move implements List.
func (d *Document) Move(m Motion) {
	d.window.Move(m)
	e := d.selected.entry
	e.layout(d.width)
	switch {
	case e.foldable() && (m == Toggle || m == Left && !e.folded || m == Right && e.folded):
		d.show(documentRow{entry: e})
		e.fold(!e.folded)
	case m == Right && e.count() > 0:
		d.window.Move(Down)
	case m == Left && e.parent != nil:
		d.show(documentRow{entry: e.parent})
	}
}

// Click implements List.
func (d *Document) Click(x, y int) {
	if !d.selectAt(y) || d.selected.row > 0 {
		return
	}
	// A member's row begins with a cell for its change.
	if e := d.selected.entry; onMarker(x, min(e.depth, 1)+e.indent(d.width)) {
		d.Move(Toggle)
	}
}

// Find implements List. It looks in text, keys and values, and unfolds the way to what it finds.
func (d *Document) Find(query string, backwards bool) bool {
	e, direction := d.selected.entry, 1
	if backwards {
		direction = -1
	}
	if row := d.rowHolding(e, query, d.selected.row+direction, direction); row >= 0 {
		d.show(documentRow{e, row})
		return true
	}
	trail := d.nextHit(query, e.trail(), direction)
	if trail == nil {
		return false
	}
	e = d.follow(trail)
	for above := e; above != nil; above = above.parent {
		if above.layout(d.width); above.folded && (above != e || e.count() == 0) {
			above.fold(false)
		}
	}
	from := 0
	if backwards {
		from = len(e.layout(d.width)) - 1
	}
	d.show(documentRow{e, max(d.rowHolding(e, query, from, direction), 0)})
	return true
}

func (d *Document) rowHolding(e *entry, query string, from, direction int) int {
	rows := e.layout(d.width)
	for row := from; row >= 0 && row < len(rows); row += direction {
		if holds(query, rows[row].text()) {
			return row
		}
	}
	return -1
}

// nextHit is the trail of the nearest entry beyond another that holds the query, going round the end.
func (d *Document) nextHit(query string, from []int, direction int) []int {
	var beyond, around []int
	hit := func(trail []int) {
		best := &around
		if slices.Compare(trail, from)*direction > 0 {
			best = &beyond
		}
		if *best == nil || direction < 0 {
			*best = append((*best)[:0], trail...)
		}
	}
	var search func(trail []int, key string, value payload.Value)
	search = func(trail []int, key string, value payload.Value) {
		value = embedded(value)
		if holds(query, key) || length(value) == 0 && holds(query, payload.PlainText(value)) {
			hit(trail)
		}
		for i := range length(value) {
			key, inner := member(value, i)
			search(append(trail, i), key, inner)
		}
	}
	for i, e := range d.sections {
		search(append(make([]int, 0, 32), i), e.label+" "+e.section.Line.text(), e.value)
	}
	if beyond != nil {
		return beyond
	}
	return around
}
