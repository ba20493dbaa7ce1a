package pane

import (
	"sort"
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

func (p *Table) sync(f Frame) bool {
	if p.t != f.Timeline {
		*p = Table{t: f.Timeline, folds: map[*timeline.Node]bool{}, revealed: map[*timeline.Node]bool{}}
	}
	if p.cursor = f.cursor(); p.cursor < 0 || p.t.Root().ChildAt(p.cursor) == nil {
		return false
	}
	p.axis.update(p.t)
	if p.selected == nil {
		p.reveal(p.target(f))
		p.selected, p.y = p.target(f), f.Height
	}
	p.selected = p.rowOf(p.selected)
	return true
}

// children are the rows under a node. An only attempt has no row of its own.
func (p *Table) children(n *timeline.Node) []*timeline.Node {
	begun := n.Begun(p.cursor)
	if n.Kind == timeline.Visit && len(begun) == 1 {
		return begun[0].Begun(p.cursor)
	}
	return begun
}

func (p *Table) merged(n *timeline.Node) bool {
	return n.Kind == timeline.Attempt && len(n.Parent.Begun(p.cursor)) == 1
}

func (p *Table) parent(n *timeline.Node) *timeline.Node {
	if p.merged(n.Parent) {
		return n.Parent.Parent
	}
	return n.Parent
}

// folded reports whether a node hides its rows. If a Map has many iterations, those that succeeded start folded.
func (p *Table) folded(n *timeline.Node) bool {
	const few = 4
	if p.revealed[n] || n.Kind == timeline.Execution {
		return false
	}
	if folded, chosen := p.folds[n]; chosen {
		return folded
	}
	return n.Kind == timeline.Iteration && len(n.Parent.Children) > few && n.StatusAt(p.cursor) == timeline.Succeeded
}

func (p *Table) shown(n *timeline.Node) []*timeline.Node {
	if p.folded(n) {
		return nil
	}
	return p.children(n)
}

// rowOf is the row that stands for a node which may be folded away, or not begun.
func (p *Table) rowOf(n *timeline.Node) *timeline.Node {
	for n.First() > p.cursor && n.Parent != nil {
		n = n.Parent
	}
	if n.Kind == timeline.Execution {
		return n.ChildAt(p.cursor)
	}
	if p.merged(n) {
		n = n.Parent
	}
	for above := p.parent(n); above.Kind != timeline.Execution; above = p.parent(above) {
		if p.folded(above) {
			n = above
		}
	}
	return n
}

// tree is the table's rows under some rule of folding.
type tree struct {
	*Table
	under func(*timeline.Node) []*timeline.Node
}

func (p *Table) rows() tree { return tree{p, p.shown} }

func (t tree) deepest(n *timeline.Node) *timeline.Node {
	for below := t.under(n); len(below) > 0; below = t.under(n) {
		n = below[len(below)-1]
	}
	return n
}

func (t tree) edge(last bool) *timeline.Node {
	if last {
		return t.deepest(t.t.Root())
	}
	return t.t.Root().Children[0]
}

func (t tree) step(n *timeline.Node, back bool) (*timeline.Node, bool) {
	if below := t.under(n); !back && len(below) > 0 {
		return below[0], true
	}
	for ; n.Kind != timeline.Execution; n = t.parent(n) {
		siblings := n.Parent.Begun(t.cursor)
		i := sort.Search(len(siblings), func(i int) bool { return siblings[i].First() >= n.First() })
		switch {
		case back && i > 0:
			return t.deepest(siblings[i-1]), true
		case back:
			return t.parent(n), n.Parent.Kind != timeline.Execution
		case i+1 < len(siblings):
			return siblings[i+1], true
		}
	}
	return nil, false
}

// height is how many rows are left between the heading and the legend.
func (p *Table) height(f Frame) int {
	if f.Height >= 12 {
		return f.Height - 2
	}
	return f.Height - headed(f)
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

func (p *Table) indent(n *timeline.Node, width int) int {
	depth := 0
	for n = p.parent(n); n.Kind != timeline.Execution; n = p.parent(n) {
		depth++
	}
	if width >= 60 {
		depth *= 2
	}
	label, _, _ := tableColumns(width)
	return min(depth, max(label-12, 0))
}

// View implements Pane.
func (p *Table) View(f Frame) []string {
	if !p.sync(f) {
		return f.empty("No state has been entered yet.")
	}
	label, kind, bar := tableColumns(f.Width)
	b := newBars(f, &p.axis, bar)
	var lines []Line
	if headed(f) > 0 {
		heading := append(Line{{Text: "     state"}}.fit(label+1), Line{{Text: " type"}}.fit(kind)...)
		lines = append(lines, append(append(heading, Span{Text: "   took "}).styled(theme.Faint), b.heading()...))
	}
	s := p.sight(p.rows(), p.height(f))
	for y, n := range s.rows {
		row := p.label(n, p.indent(n, f.Width), label).fit(label)
		if kind > 0 && n.Kind == timeline.Visit {
			row = append(row, Line{{" " + opening(n.Type, kind), theme.Faint}}.fit(kind)...)
		} else {
			row = append(row, blank(kind))
		}
		began, ended := b.times(n)
		row = append(row, right(Duration(p.axis.running(ended)-p.axis.running(began)), 7, theme.Faint))
		lines = append(lines, append(append(s.line(f, y, row), blank(1)), b.draw(n)...))
	}
	if p.height(f) < f.Height-1 {
		lines = append(append(lines, make([]Line, f.Height-1-len(lines))...), b.legend())
	}
	return f.screen(lines)
}

func (p *Table) label(n *timeline.Node, indent, width int) Line {
	status, marker := StatusOf(p.t, n, p.cursor), "  "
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

func (p *Table) fold(n *timeline.Node, folded bool) {
	delete(p.revealed, n)
	p.folds[n] = folded
}

// Move implements Pane.
func (p *Table) Move(f Frame, m Motion) {
	if !p.sync(f) {
		return
	}
	p.move(p.rows(), p.height(f), m)
	n := p.selected
	open := len(p.shown(n)) > 0
	switch {
	case open && (m == Left || m == Toggle):
		p.fold(n, true)
	case open && m == Right:
		p.move(p.rows(), p.height(f), Down)
	case m == Right || m == Toggle:
		p.fold(n, false)
	case m == Left && n.Parent.Kind != timeline.Execution:
		p.show(p.rows(), p.height(f), p.parent(n))
	}
}

// Click implements Pane.
func (p *Table) Click(f Frame, x, y int) {
	if p.sync(f) && p.click(p.rows(), p.height(f), y-headed(f)) {
		if x -= 1 + p.indent(p.selected, f.Width); x == 0 || x == 1 {
			p.Move(f, Toggle)
		}
	}
}

func (p *Table) target(f Frame) *timeline.Node {
	top := f.Selected
	for top != nil && top.Parent != nil {
		top = top.Parent
	}
	if top == p.t.Root() {
		return f.Selected
	}
	if visit := p.t.VisitAt(p.cursor); visit != nil {
		return visit
	}
	return p.t.Root()
}

// reveal unfolds the ancestors of a node, and folds again those that were unfolded for the last one.
func (p *Table) reveal(n *timeline.Node) {
	clear(p.revealed)
	for n = n.Parent; n != nil; n = n.Parent {
		p.revealed[n] = true
	}
}

func (p *Table) jump(f Frame, n *timeline.Node) {
	p.reveal(n)
	p.selected = p.rowOf(p.selected)
	p.show(p.rows(), p.height(f), p.rowOf(n))
}

// Follow implements Pane.
func (p *Table) Follow(f Frame) {
	if p.sync(f) {
		p.jump(f, p.target(f))
	}
}

// Find implements Pane. It looks in names and errors, also of rows that are folded away.
func (p *Table) Find(f Frame, query string, backwards bool) bool {
	if !p.sync(f) {
		return false
	}
	seeker := p.window
	found := seeker.find(f, tree{p, p.children}, 0, backwards, func(n *timeline.Node) bool {
		if n.Kind == timeline.Iteration {
			return query == "#"+strconv.Itoa(n.Index)
		}
		return n.Kind == timeline.Visit && holds(query, n.Name) || len(p.children(n)) == 0 && failureHolds(query, p.t.Failure(n, p.cursor))
	})
	if found {
		p.jump(f, seeker.selected)
	}
	return found
}

// Row implements Pane.
func (p *Table) Row(f Frame) Selection {
	s := nothing()
	if !p.sync(f) {
		return s
	}
	n := p.selected
	s.Node, s.Position, s.MapRun = n, n.First(), p.t.MapRun(n)
	if attempt := n.ChildAt(p.cursor); n.Kind == timeline.Visit && attempt != nil {
		s.MapRun = p.t.MapRun(attempt)
	}
	return s
}

// Selection implements Pane. The payload is the row's output, or its input if it has none.
func (p *Table) Selection(f Frame) Selection {
	s := p.Row(f)
	if s.Node == nil {
		return s
	}
	s.Text = s.Node.Name
	if output := p.t.Output(s.Node, p.cursor); !output.IsZero() {
		return s.holding(output)
	}
	return s.holding(p.t.Input(s.Node))
}
