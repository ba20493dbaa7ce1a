package pane

import (
	"cmp"
	"strconv"

	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Table shows visits, attempts and iterations as a tree with time bars, as of the cursor.
type Table struct {
	window[*timeline.Node]
	t        *timeline.Timeline
	cursor   int
	folds    map[*timeline.Node]bool // the user's choices
	revealed map[*timeline.Node]bool // open only to show the row that was followed or found
	axis     axis
}

// In implements Pane.
func (p *Table) In(f Frame) List {
	if p.t != f.Timeline {
		*p = Table{t: f.Timeline, folds: map[*timeline.Node]bool{}, revealed: map[*timeline.Node]bool{}}
	}
	if p.cursor = f.cursor(); p.cursor < 0 || p.t.Root().ChildAt(p.cursor) == nil {
		return empty{f, "No state has been entered yet."}
	}
	legendRows := 0
	if f.Height >= 12 {
		legendRows = 1
	}
	p.place(f, tree{p, p.shown}, f.headingRows(), legendRows)
	p.axis.update(p.t)
	if p.selected == nil {
		p.selected, p.y = p.target(), f.Height
		p.reveal(p.selected)
	}
	p.selected = p.rowOf(p.selected)
	return p
}

// tableColumns are the widths of the label, the type and the bars. A duration takes 8 cells.
func tableColumns(width int) (label, kind, bar int) {
	room := width - 1 - 8
	switch {
	case width < 34:
		return max(room, 0), 0, 0
	case width < 76:
		label = min(room*2/3, 34)
		return label, 0, room - label
	}
	label = min(room*2/5, 48)
	return label, 9, room - label - 9
}

func (p *Table) indent(n *timeline.Node) int {
	depth := 0
	for n = p.parent(n); n.Kind != timeline.Execution; n = p.parent(n) {
		depth++
	}
	if p.f.Width >= 60 {
		depth *= 2
	}
	label, _, _ := tableColumns(p.f.Width)
	return min(depth, max(label-12, 0))
}

// View implements List.
func (p *Table) View() []string {
	label, kind, bar := tableColumns(p.f.Width)
	b := newBars(p.f, &p.axis, bar)
	var drawn []Line // the bars, which keep their colours on the selected row
	rows := p.lines(label+kind+7, func(n *timeline.Node) Line {
		var stateType Span
		if n.Kind == timeline.Visit {
			stateType = Span{" " + opening(n.Type, kind), theme.Faint}
		}
		began, ended := b.times(n)
		drawn = append(drawn, b.draw(n).indented(1))
		took := right(Duration(p.axis.running(ended)-p.axis.running(began)), 7, theme.Faint)
		return append(p.label(n, label).fit(label).column(kind, stateType), took)
	})
	heading := Line{{Text: "     state"}}.fit(label+1).column(kind, Span{Text: " type"}).column(8, Span{Text: "   took"})
	lines := []Line{append(heading.styled(theme.Faint), b.heading()...)}[:p.top]
	for y, row := range rows {
		lines = append(lines, append(row, drawn[y]...))
	}
	lines = append(lines, make([]Line, max(p.height-len(rows), 0))...)
	return p.f.screen(append(lines, b.legend())) // a low pane has no row left for the legend
}

func (p *Table) label(n *timeline.Node, width int) Line {
	status, indent, marker := StatusOf(p.t, n, p.cursor), p.indent(n), "  "
	if len(p.children(n)) > 0 {
		if marker = "▾ "; p.folded(n) {
			marker = "▸ "
		}
	}
	line, room := Line{blank(indent), {marker, theme.Faint}, glyph(status)}, width-indent-4
	var name, extra Span
	switch n.Kind {
	case timeline.Visit:
		name.Text = payload.Printable(n.Name)
		if attempts := len(n.Begun(p.cursor)); attempts > 1 {
			extra = Span{" ↻" + strconv.Itoa(attempts-1), theme.Warning}
		}
		name.Text = draw.Middle(name.Text, room-draw.Cells(extra.Text))
	case timeline.Attempt:
		name = Span{"try " + strconv.Itoa(n.Index+1), theme.Faint}
		if n.Index > 0 && n.Redrive > n.Parent.Children[n.Index-1].Redrive {
			extra = Span{" redrive " + strconv.Itoa(n.Redrive), theme.Accent}
		}
	case timeline.Iteration:
		name = Span{"#" + strconv.Itoa(n.Index), theme.Accent}
	default:
		name = Span{"branch " + strconv.Itoa(n.Index+1), theme.Accent}
	}
	line = append(line, name, extra)
	if len(p.shown(n)) == 0 && status > timeline.Succeeded && width-line.Width() > 5 {
		if failure := p.t.Failure(n, p.cursor); failure != nil {
			line = append(line, Span{" " + opening(failure.Error, width), theme.Of(status).Style})
		}
	}
	return line
}

// Move implements List.
func (p *Table) Move(m Motion) {
	p.window.Move(m)
	n := p.selected
	open := len(p.shown(n)) > 0
	switch {
	case open && (m == Left || m == Toggle):
		p.fold(n, true)
	case open && m == Right:
		p.window.Move(Down)
	case m == Right || m == Toggle:
		p.fold(n, false)
	case m == Left && n.Parent.Kind != timeline.Execution:
		p.show(p.parent(n))
	}
}

// Click implements List.
func (p *Table) Click(x, y int) {
	if p.selectAt(y) && onMarker(x, p.indent(p.selected)) {
		p.Move(Toggle)
	}
}

// onMarker reports whether a column is on the fold's marker of a row, which has two cells after the gutter and the indentation.
func onMarker(x, indent int) bool { return x == indent+1 || x == indent+2 }

// target is the selected node if it is of this timeline, or else the cursor's.
func (p *Table) target() *timeline.Node {
	top := p.f.Selected
	for top != nil && top.Parent != nil {
		top = top.Parent
	}
	if top == p.t.Root() {
		return p.f.Selected
	}
	return cmp.Or(p.t.VisitAt(p.cursor), p.t.Root())
}

func (p *Table) jump(n *timeline.Node) {
	p.reveal(n)
	p.selected = p.rowOf(p.selected)
	p.show(p.rowOf(n))
}

// Follow implements List.
func (p *Table) Follow() { p.jump(p.target()) }

// Find implements List. It looks in names and errors, also of rows that are folded away.
func (p *Table) Find(query string, backwards bool) bool {
	seeker := window[*timeline.Node]{selected: p.selected, f: p.f, rows: tree{p, p.children}}
	found := seeker.find(backwards, func(n *timeline.Node) bool {
		if n.Kind == timeline.Iteration {
			return query == "#"+strconv.Itoa(n.Index)
		}
		return n.Kind == timeline.Visit && holds(query, n.Name) || len(p.children(n)) == 0 && failureHolds(query, p.t.Failure(n, p.cursor))
	})
	if found {
		p.jump(seeker.selected)
	}
	return found
}

// Row implements List.
func (p *Table) Row() Row {
	n, attempt := p.selected, p.selected
	if n.Kind == timeline.Visit {
		attempt = cmp.Or(n.ChildAt(p.cursor), n)
	}
	return Row{Node: n, Position: n.First(), MapRun: p.t.MapRun(attempt), Child: -1}
}

// Selection implements List. The payload is the row's output, or its input if it has none.
func (p *Table) Selection() Selection {
	return selectionOf(cmp.Or(p.t.Output(p.selected, p.cursor), p.t.Input(p.selected)), p.selected.Name)
}
