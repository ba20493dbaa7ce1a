package pane

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/lists"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Span is text in one style. It holds no escape sequences: any are shown as text.
type Span struct {
	Text  string
	Style theme.Style
}

// Line is a row of spans.
type Line []Span

func blank(width int) Span { return Span{Text: strings.Repeat(" ", max(width, 0))} }

// right is text at the right of a column.
func right(text string, width int, style theme.Style) Span {
	return Span{blank(width-draw.Cells(text)).Text + text, style}
}

// Width is in cells.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += draw.Cells(span.Text)
	}
	return width
}

func (l Line) text() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// cut is as much of the line as fits, its cells, and whether that is all of it.
func (l Line) cut(width int) (kept Line, used int, whole bool) {
	kept = make(Line, 0, len(l)+2)
	for _, span := range l {
		text, w := draw.Head(span.Text, width-used)
		kept, used = append(kept, Span{text, span.Style}), used+w
		if len(text) < len(span.Text) {
			return kept, used, false
		}
	}
	return kept, used, true
}

// fit cuts or pads the line to a width.
func (l Line) fit(width int) Line {
	if width <= 0 {
		return nil
	}
	kept, used, whole := l.cut(width)
	if !whole {
		kept, used, _ = l.cut(width - 1)
		kept, used = append(kept, Span{"…", kept[len(kept)-1].Style}), used+1
	}
	return append(kept, blank(width-used))
}

// Wrap breaks the line into painted rows of at most a width.
func (l Line) Wrap(width int) []string { return lists.Map(l.wrap(width, width), Line.paint) }

// wrap breaks the line at spaces and in Japanese, or else at punctuation, where it can. The first row has its own width.
func (l Line) wrap(first, rest int) []Line {
	var rows []Line
	text, start, index, offset := l.text(), 0, 0, 0
	for width := first; start < len(text) || rows == nil; width = rest {
		fits, _ := draw.Head(text[start:], width)
		size, skip := len(fits), 0
		if start+size < len(text) {
			if at := draw.LastBreak(text[start:], size); at > size/3 {
				if size = at; text[start+at] == ' ' {
					skip = 1
				}
			} else if joint := joint(text[start:], size, rest); joint > 0 {
				size = joint
			} else if size == 0 {
				cluster, _ := ansi.FirstGraphemeCluster(text[start:], ansi.GraphemeWidth)
				size = len(cluster)
			}
		}
		var row Line
		for end := start + size; index < len(l) && offset < end; {
			span := l[index]
			row = append(row, Span{span.Text[min(max(start-offset, 0), len(span.Text)):min(end-offset, len(span.Text))], span.Style})
			if offset+len(span.Text) > end {
				break
			}
			index, offset = index+1, offset+len(span.Text)
		}
		rows, start = append(rows, row), start+size+skip
	}
	return rows
}

// joint is where to break a word that is too long for its row, or 0 for anywhere. It prefers a place after
// punctuation, as in an ARN, if that wastes little room or the rest then fits on one row.
func joint(text string, fits, width int) int {
	at := strings.LastIndexAny(text[:fits], ".,:/-") + 1
	rest, _, _ := strings.Cut(text[at:min(len(text), at+max(width, 0)+1)], " ")
	if at > fits*2/3 || len(rest) <= width {
		return at
	}
	return 0
}

// styled is the line in one style.
func (l Line) styled(style theme.Style) Line {
	return Line{{l.text(), style}}
}

// highlight marks where the query is.
func (l Line) highlight(query string) Line {
	if query == "" {
		return l
	}
	var marked Line
	for _, span := range l {
		for at := index(span.Text, query); at >= 0; at = index(span.Text, query) {
			end := at + len(query)
			marked = append(marked, Span{span.Text[:at], span.Style}, Span{span.Text[at:end], span.Style.With(theme.Match)})
			span.Text = span.Text[end:]
		}
		marked = append(marked, span)
	}
	return marked
}

// index is where a text holds a query, in any case, or -1.
func index(text, query string) int {
	if query == "" {
		return -1
	}
	for at := 0; at+len(query) <= len(text); at++ {
		if c := text[at]; (c|0x20 == query[0]|0x20 || c >= 0xC0) && strings.EqualFold(text[at:at+len(query)], query) {
			return at
		}
	}
	return -1
}

func holds(query string, texts ...string) bool {
	for _, text := range texts {
		if index(text, query) >= 0 {
			return true
		}
	}
	return false
}

func (l Line) paint() string {
	var out strings.Builder
	for _, span := range l {
		out.WriteString(span.Style.Paint(span.Text))
	}
	return out.String()
}
