package draw

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/theme"
)

// Rect is a part of the screen, in cells.
type Rect struct{ X, Y, Width, Height int }

// Inside is the part within a border.
func (r Rect) Inside() Rect { return Rect{r.X + 1, r.Y + 1, max(r.Width-2, 0), max(r.Height-2, 0)} }

// Has reports whether a cell is in the Rect.
func (r Rect) Has(x, y int) bool {
	return x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height
}

// KeyedTabs is a row of tabs with one marked, and the column at which each ends. Their keys are the digits from firstKey on.
// It takes the first names and gap that fit a width. At the narrowest, only the current tab has a name beside its key.
func KeyedTabs(firstKey, current, width int, gaps []string, namings ...[]string) (line string, ends []int) {
	narrowest := make([]string, len(namings[0]))
	if current >= 0 {
		narrowest[current] = namings[0][current]
	}
	for _, names := range append(namings, narrowest) {
		keyed := make([]string, len(names))
		for i, name := range names {
			keyed[i] = strings.TrimSpace(strconv.Itoa(firstKey+i) + " " + name)
		}
		for _, gap := range gaps {
			if line, ends = tabs(keyed, current, gap); ends[len(ends)-1] <= width {
				return line, ends
			}
		}
	}
	return line, ends
}

func tabs(names []string, current int, gap string) (line string, ends []int) {
	x := 0
	for i, name := range names {
		if i > 0 {
			line, x = line+theme.Faint.Paint(gap), x+ansi.StringWidth(gap)
		}
		style := theme.Plain
		if i == current {
			style = theme.Tab
		}
		if key, word, ok := strings.Cut(name, " "); ok && i != current {
			line += theme.Faint.Paint(key) + " " + word
		} else {
			line += style.Paint(name)
		}
		x += len(name)
		ends = append(ends, x)
	}
	return line, ends
}

// TabAt is the tab at a column, or -1.
func TabAt(ends []int, x int) int {
	return slices.IndexFunc(ends, func(end int) bool { return x <= end })
}

// Box draws a border round lines that already have the inside's size.
func Box(r Rect, title string, content []string, focused bool) []string {
	return Border{Title: title, Focused: focused}.Round(r, content)
}

// Border is what the edges of a box show.
type Border struct {
	Title, Caption string   // on the top and on the foot
	Scrollbar      []string // a cell for each line, in place of the right side; or nil
	Focused        bool
}

// Round draws the border round lines that already have the inside's size.
func (b Border) Round(r Rect, content []string) []string {
	if r.Height < 2 || r.Width < 4 {
		return FitLines(nil, r.Width, r.Height)
	}
	style := theme.Faint
	if b.Focused {
		style = theme.Accent
	}
	level := func(near, text, far string) string {
		if text != "" {
			text = " " + ansi.Truncate(text, r.Width-4, "…") + " "
		}
		return style.Paint(near) + text + style.Paint(strings.Repeat("─", max(r.Width-2-ansi.StringWidth(text), 0))+far)
	}
	lines := append(make([]string, 0, r.Height), level("╭", b.Title, "╮"))
	side := style.Paint("│")
	for y, line := range content {
		far := side
		if y < len(b.Scrollbar) {
			far = b.Scrollbar[y]
		}
		lines = append(lines, side+line+far)
	}
	return append(lines, level("╰", b.Caption, "╯"))
}

// Overlay dims lines of a width, and puts a box in their middle.
func Overlay(lines []string, width int, box []string) {
	top := (len(lines) - len(box)) / 2
	for y, line := range lines {
		under := ansi.Strip(line)
		if y < top || y >= top+len(box) {
			lines[y] = theme.Faint.Paint(under)
			continue
		}
		left := (width - ansi.StringWidth(box[0])) / 2
		end := left + ansi.StringWidth(box[0])
		after := ansi.TruncateLeft(under, end, "")
		if ansi.StringWidth(after) > width-end { // the box's edge cuts a wide character
			after = " " + ansi.TruncateLeft(under, end+1, "")
		}
		lines[y] = theme.Faint.Paint(theme.Fit(ansi.Truncate(under, left, ""), left)) + box[y-top] + theme.Faint.Paint(theme.Fit(after, width-end))
	}
}
