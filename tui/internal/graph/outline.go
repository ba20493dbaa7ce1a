package graph

import (
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// outline is the form with a line for each state, in columns like a newspaper's. Its boxes are those lines.
type outline struct{ columns, rows int } // of a page

// layOutOutline uses as few columns as put every state on one page, or else as many as can be read.
func layOutOutline(scope *asl.Scope, folded map[string]bool, width, rows int) *layout {
	const leastColumn = 20
	root := &body{scope: scope}
	l := &layout{root: root, byName: map[string]*box{}, outline: &outline{rows: rows}}
	l.list(scope, folded)
	o, count := l.outline, len(l.boxes)
	o.columns = draw.Clamp((count+rows-1)/rows, 1, max((width+1)/leastColumn, 1))
	page := o.columns * rows
	l.w, l.h = width, max(count+page-1, page)/page*rows
	if o.columns == 1 {
		l.h = max(count, rows)
	} else if count < page {
		o.rows = (count + o.columns - 1) / o.columns // columns of even length
		page = o.columns * o.rows
	}
	pitch := (width + 1) / o.columns
	for i, b := range l.boxes {
		b.rect, b.body, b.row = rect{i % page / o.rows * pitch, i/page*o.rows + i%o.rows, pitch - 1, 1}, root, i
		root.rows = append(root.rows, []*box{b})
	}
	return l
}

// list adds a scope's states, with a bracket round each scope inside it.
func (l *layout) list(scope *asl.Scope, folded map[string]bool) {
	for _, s := range inReadingOrder(scope) {
		b := &box{state: s, traits: traitsOf(s), lines: []string{payload.Printable(s.Name)}, folded: folded[s.Name]}
		l.byName[s.Name], l.boxes = b, append(l.boxes, b)
		for _, inner := range s.Branches {
			if first := len(l.boxes); !b.folded {
				l.list(inner, folded)
				enclose(l.boxes[first:])
			}
		}
	}
}

func enclose(boxes []*box) {
	for i, b := range boxes {
		glyph := "│"
		switch last := len(boxes) - 1; {
		case last == 0:
			glyph = "╶"
		case i == 0:
			glyph = "╭"
		case i == last:
			glyph = "╰"
		}
		b.brackets = glyph + b.brackets
	}
}

// inReadingOrder has each state after those that lead to it, loops aside, and a state's Next before its catchers.
func inReadingOrder(scope *asl.Scope) (order []*asl.State) {
	seen := map[*asl.State]bool{nil: true}
	var visit func(s *asl.State)
	visit = func(s *asl.State) {
		if seen[s] {
			return
		}
		seen[s] = true
		for _, e := range slices.Backward(s.Edges()) {
			visit(e.To)
		}
		order = append(order, s)
	}
	for _, first := range append([]*asl.State{scope.Start}, scope.States...) {
		listed := len(order)
		visit(first)
		slices.Reverse(order[listed:])
	}
	return order
}

func (o *outline) neighbour(boxes []*box, b *box, d pane.Motion) *box {
	step := map[pane.Motion]int{pane.Up: -1, pane.Down: 1}[d]
	if step == 0 && o.columns > 1 {
		step = map[pane.Motion]int{pane.Left: -o.rows, pane.Right: o.rows}[d]
	}
	if i := b.row + step; 0 <= i && i < len(boxes) {
		return boxes[i]
	}
	return nil
}

func (p *painter) paintOutline() {
	for _, b := range p.layout.boxes {
		if p.meets(b.rect) {
			p.in(b.state.Scope).entry(b)
		}
	}
}

// entry paints a line of the outline: brackets, status and name, then as many details as have room.
func (p *painter) entry(b *box) {
	const leastName = 8
	visit := p.visit(b.state)
	look := p.look(b, visit)
	style, ground, glyph := p.nameStyles(b, look)
	if b == p.cursor {
		p.put(b.x-1, b.y, cursorMark, theme.Strong.With(theme.Active))
	}
	end := b.x + b.w
	x := p.write(b.x, b.y, draw.Ending(b.brackets, max(b.w-leastName, 0)), theme.Faint)
	p.fill(x, b.y, end-x, " ", ground)
	x = p.write(x, b.y, look.Glyph, glyph) + 1

	badges := slices.Concat(p.marks(b), p.repeats(b, visit))
	if b.folded {
		badges = append(badges, pane.Span{Text: foldMark})
	} else if b.state.Type == asl.Choice {
		badges = append(badges, pane.Span{Text: choiceMark, Style: theme.Faint})
	}
	room := end - x - badges.Width() - len(badges)
	x = p.write(x, b.y, draw.Middle(b.lines[0], max(room, min(leastName, end-x))), style)
	if of := p.progress(b.state, visit); of != nil {
		badges = append(badges, of.summary()...)
	}
	for _, detail := range p.details(b) {
		badges = append(badges, pane.Span{Text: " " + detail, Style: theme.Faint})
	}
	for _, span := range badges {
		if x+1+draw.Cells(span.Text) > end {
			continue
		}
		if b == p.selected {
			span.Style = theme.Selected
		}
		x = p.write(x+1, b.y, span.Text, span.Style)
	}
}

// details are where a state leads, unless that is the state after it, and its traits.
func (p *painter) details(b *box) (list []string) {
	var after *asl.State
	for _, later := range p.layout.boxes[b.row+1:] {
		if later.state.Scope == b.state.Scope {
			after = later.state
			break
		}
	}
	var targets []string
	for _, e := range b.state.Edges() {
		name := payload.Printable(e.To.Name)
		if e.Kind != asl.CatchEdge && (e.To != after || b.state.Type == asl.Choice) && !slices.Contains(targets, name) {
			targets = append(targets, name)
		}
	}
	if len(targets) > 0 {
		list = append(list, jumpMark+" "+strings.Join(targets, " | "))
	} else if b.state.Next == nil && after != nil {
		list = append(list, endMark)
	}
	return append(list, b.traits.phrases()...)
}
