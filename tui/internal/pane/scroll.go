package pane

import (
	"slices"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// rows are a list that can be walked and need not be counted.
type rows[R comparable] interface {
	// edge is the first row, or the last.
	edge(last bool) R
	// step is the row after or before another, if there is one.
	step(row R, back bool) (R, bool)
}

// A window shows the rows round the selected one. It has the part of a List that is the same in all panes.
type window[R comparable] struct {
	selected R
	y        int // how far from the top the selected row would like to be

	f           Frame
	rows        rows[R]
	top, height int  // the lines of the frame that the rows have
	unmarked    bool // the selection does not show
}

// place puts rows in a frame, with so many lines kept free above and below them.
func (w *window[R]) place(f Frame, list rows[R], above, below int) {
	w.f, w.rows, w.top, w.height = f, list, above, f.Height-above-below
}

// walk is up to so many rows after or before the selected one, the nearest first.
func (w *window[R]) walk(back bool, count int) (found []R) {
	for row, ok := w.rows.step(w.selected, back); ok && len(found) < count; row, ok = w.rows.step(row, back) {
		found = append(found, row)
	}
	return found
}

// sight is the rows that are in sight.
type sight[R comparable] struct {
	rows         []R
	y            int  // of the selected row
	above, below bool // there are more
}

func (w *window[R]) sight() sight[R] {
	if w.height <= 0 {
		return sight[R]{}
	}
	last, margin := w.height-1, min(2, (w.height-1)/2)
	before, after := w.walk(true, w.height), w.walk(false, w.height)
	y := draw.Clamp(w.y, margin, last-margin)
	y = min(max(y, last-len(after)), len(before))
	slices.Reverse(before[:y])
	shown := slices.Concat(before[:y], []R{w.selected}, after[:min(len(after), last-y)])
	return sight[R]{shown, y, len(before) > y, len(after) > last-y}
}

// lines draws the rows in sight, each after a gutter that marks the selection or says that there is more.
func (w *window[R]) lines(width int, lineOf func(R) Line) []Line {
	s := w.sight()
	lines := make([]Line, len(s.rows))
	for y, row := range s.rows {
		gutter, line := blank(1), lineOf(row).fit(width)
		switch marked := y == s.y && !w.unmarked; {
		case marked && w.f.Focused:
			gutter, line = Span{"›", theme.Selected}, line.styled(theme.Selected)
		case marked:
			gutter = Span{"›", theme.Strong}
		case y == 0 && s.above:
			gutter = Span{"↑", theme.Faint}
		case y == len(s.rows)-1 && s.below:
			gutter = Span{"↓", theme.Faint}
		}
		lines[y] = append(Line{gutter}, line.highlight(w.f.Query)...)
	}
	return lines
}

// Move follows the motions that go up and down.
func (w *window[R]) Move(m Motion) {
	w.y = w.sight().y
	switch m {
	case Top, Bottom:
		w.show(w.rows.edge(m == Bottom))
	case Up, Down:
		if row, ok := w.rows.step(w.selected, m == Up); ok {
			w.show(row)
		}
	case HalfPageUp, HalfPageDown:
		if passed := w.walk(m == HalfPageUp, max(w.height/2, 1)); len(passed) > 0 {
			w.selected = passed[len(passed)-1]
		}
	}
}

// show selects a row. It scrolls no more than it must for a row in sight, and centres any other.
func (w *window[R]) show(row R) {
	if w.y = slices.Index(w.sight().rows, row); w.y < 0 {
		w.y = w.height / 2
	}
	w.selected = row
}

// Click is for a pane that has no folds.
func (w *window[R]) Click(_, y int) { w.selectAt(y) }

// Follow is for a pane whose selection stays as time moves.
func (w *window[R]) Follow() {}

// selectAt selects the row on a line of the frame, if there is one.
func (w *window[R]) selectAt(y int) bool {
	shown := w.sight().rows
	if y -= w.top; y < 0 || y >= len(shown) {
		return false
	}
	w.selected, w.y = shown[y], y
	return true
}

// find selects the next row that matches, going round the end.
func (w *window[R]) find(back bool, matches func(R) bool) bool {
	for row, turns := w.selected, 0; turns < 2 && (w.f.Searching == nil || w.f.Searching()); {
		next, ok := w.rows.step(row, back)
		if row = next; !ok {
			row, turns = w.rows.edge(back), turns+1
		}
		if matches(row) {
			w.show(row)
			return true
		}
		if row == w.selected {
			break
		}
	}
	return false
}

// numbered is a list of so many rows.
type numbered int

func (n numbered) edge(last bool) int {
	if last {
		return int(n) - 1
	}
	return 0
}

func (n numbered) step(row int, back bool) (int, bool) {
	if back {
		return row - 1, row > 0
	}
	return row + 1, row+1 < int(n)
}
