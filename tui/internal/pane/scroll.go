package pane

import (
	"slices"

	"stepback/tui/internal/theme"
)

// rows are a list that can be walked and need not be counted.
type rows[R comparable] interface {
	// edge is the first row, or the last.
	edge(last bool) R
	// step is the row after or before another, if there is one.
	step(row R, back bool) (R, bool)
}

// A window shows the rows round the selected one.
type window[R comparable] struct {
	selected R
	y        int // how far from the top the selected row would like to be
}

// sight is the rows that are in sight.
type sight[R comparable] struct {
	rows         []R
	y            int // of the selected row
	above, below bool
}

func walk[R comparable](list rows[R], from R, back bool, count int) []R {
	var found []R
	for len(found) < count {
		next, ok := list.step(from, back)
		if !ok {
			break
		}
		found, from = append(found, next), next
	}
	return found
}

func (w *window[R]) sight(list rows[R], height int) sight[R] {
	if height <= 0 {
		return sight[R]{}
	}
	margin := min(2, (height-1)/2)
	before, after := walk(list, w.selected, true, height), walk(list, w.selected, false, height)
	y := min(max(w.y, margin), height-1-margin)
	y = min(max(y, height-1-len(after)), len(before))
	s := sight[R]{rows: before[:y:y], y: y, above: len(before) > y, below: len(after) > height-1-y}
	slices.Reverse(s.rows)
	s.rows = append(append(s.rows, w.selected), after[:min(len(after), height-1-y)]...)
	return s
}

// move follows the motions that are the same in all panes.
func (w *window[R]) move(list rows[R], height int, m Motion) {
	w.y = w.sight(list, height).y
	switch m {
	case Top, Bottom:
		w.show(list, height, list.edge(m == Bottom))
	case Up, Down:
		if row, ok := list.step(w.selected, m == Up); ok {
			w.show(list, height, row)
		}
	case HalfPageUp, HalfPageDown:
		if passed := walk(list, w.selected, m == HalfPageUp, max(height/2, 1)); len(passed) > 0 {
			w.selected = passed[len(passed)-1]
		}
	}
}

// show selects a row. It scrolls no more than it must for a row in sight, and centres any other.
func (w *window[R]) show(list rows[R], height int, row R) {
	if w.y = slices.Index(w.sight(list, height).rows, row); w.y < 0 {
		w.y = height / 2
	}
	w.selected = row
}

// click selects the row at y, if there is one.
func (w *window[R]) click(list rows[R], height, y int) bool {
	s := w.sight(list, height)
	if y < 0 || y >= len(s.rows) {
		return false
	}
	w.selected, w.y = s.rows[y], y
	return true
}

// find selects the next row that matches, going round the end.
func (w *window[R]) find(f Frame, list rows[R], height int, back bool, matches func(R) bool) bool {
	for row, turns := w.selected, 0; turns < 2 && (f.Searching == nil || f.Searching()); {
		next, ok := list.step(row, back)
		if row = next; !ok {
			row, turns = list.edge(back), turns+1
		}
		if matches(row) {
			w.show(list, height, row)
			return true
		}
		if row == w.selected {
			break
		}
	}
	return false
}

// line is a row as it is shown: a gutter that marks the selection or says that there is more, then the row.
func (s sight[R]) line(f Frame, y int, row Line) Line {
	gutter := Span{Text: " "}
	switch {
	case y == s.y && f.Focused:
		gutter, row = Span{"›", theme.Selected}, row.styled(theme.Selected)
	case y == s.y:
		gutter = Span{"›", theme.Strong}
	case y == 0 && s.above:
		gutter = Span{"↑", theme.Faint}
	case y == len(s.rows)-1 && s.below:
		gutter = Span{"↓", theme.Faint}
	}
	return append(Line{gutter}, row.highlight(f.Query)...)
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

// headed is how many rows of a frame go to a list's heading: none if room is short.
func headed(f Frame) int {
	if f.Height < 4 {
		return 0
	}
	return 1
}
