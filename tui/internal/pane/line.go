package pane

import (
	"slices"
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
func (l Line) Wrap(width int) []string { return lists.Map(l.wrap(width, 0), Line.Paint) }

// wrap breaks the line at spaces and in Japanese, or else at punctuation, where it can. It indents all rows but the first.
func (l Line) wrap(width, indent int) (rows []Line) {
	text, room := l.text(), width
	for text != "" || rows == nil {
		size, skip := rowLength(text, room, width-indent)
		var row Line
		if row, l = l.split(size); rows != nil {
			row = row.indented(indent)
		}
		_, l = l.split(skip)
		rows, text, room = append(rows, row), text[size+skip:], width-indent
	}
	return rows
}

// split parts the line at a byte of its text.
func (l Line) split(at int) (head, tail Line) {
	for i, span := range l {
		if at < len(span.Text) {
			head, tail = l[:i:i], slices.Clone(l[i:])
			if tail[0].Text = span.Text[at:]; at > 0 {
				head = append(head, Span{span.Text[:at], span.Style})
			}
			return head, tail
		}
		at -= len(span.Text)
	}
	return slices.Clip(l), nil
}

// rowLength is how many bytes of a text go on a row of a width, and how many are then dropped: a space at the break.
func rowLength(text string, width, nextWidth int) (size, skip int) {
	fits, _ := draw.Head(text, width)
	if len(fits) == len(text) {
		return len(text), 0
	}
	if at := draw.LastBreak(text, len(fits)); at > len(fits)/3 {
		return at, strings.Count(text[at:at+1], " ")
	}
	// A long word breaks after punctuation, as in an ARN, if that wastes little room or the rest then fits on one row.
	at := strings.LastIndexAny(fits, ".,:/-") + 1
	rest, _, _ := strings.Cut(text[at:min(len(text), at+max(nextWidth, 0)+1)], " ")
	if at > 0 && (at > len(fits)*2/3 || len(rest) <= nextWidth) {
		return at, 0
	}
	first, _ := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return max(len(fits), len(first)), 0
}

// styled is the line in one style.
func (l Line) styled(style theme.Style) Line { return Line{{l.text(), style}} }

// indented is the line after so many blanks.
func (l Line) indented(by int) Line { return append(Line{blank(by)}, l...) }

// column adds spans to the line, cut or padded to a width. A column of no width is left out.
func (l Line) column(width int, spans ...Span) Line { return append(l, Line(spans).fit(width)...) }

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
	return slices.ContainsFunc(texts, func(text string) bool { return index(text, query) >= 0 })
}

// Paint is the line with its styles. Neighbours in one style share their codes.
func (l Line) Paint() string {
	var out strings.Builder
	style, before, after := theme.Plain, "", ""
	for _, span := range l {
		if span.Style != style && span.Text != "" {
			out.WriteString(after)
			style = span.Style
			before, after = style.Codes()
			out.WriteString(before)
		}
		out.WriteString(span.Text)
	}
	out.WriteString(after)
	return out.String()
}
