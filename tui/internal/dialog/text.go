package dialog

import (
	"errors"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// Text is the painted lines that a dialog shows at a width.
type Text = func(width int) []string

// Prose is plain paragraphs.
func Prose(text string) Text { return Styled(theme.Plain, text) }

// Styled is paragraphs in a style. An empty text has no lines.
func Styled(style theme.Style, text string) Text {
	return func(width int) []string { return draw.Wrap(text, style, width) }
}

// Join is one text under another.
func Join(texts ...Text) Text {
	return func(width int) (lines []string) {
		for _, text := range texts {
			lines = append(lines, text(width)...)
		}
		return lines
	}
}

// Mistakes shows an error. One about a definition has each mistake's line of source, with a caret under the place.
func Mistakes(err error) Text {
	problems, ok := errors.AsType[asl.Problems](err)
	if !ok {
		return Styled(theme.Bad, wording.Error(err))
	}
	const indent = "    "
	return func(width int) (lines []string) {
		for _, p := range problems {
			lines = append(lines, draw.Wrap(p.Heading(), theme.Bad, width)...)
			if p.SourceLine != "" {
				lines = append(lines, quote(indent+p.SourceLine, len(indent)+p.Caret, width)...)
			}
			lines = append(lines, draw.Hang(indent, p.Suggestion, theme.Bad, width)...)
		}
		return lines
	}
}

// quote is a line of source and a caret under it. A long line is clipped round the caret, since wrapping would part the two.
func quote(source string, caret, width int) []string {
	if over := min(caret-width*2/3, ansi.StringWidth(source)-width); over > 0 {
		clipped := "…" + ansi.TruncateLeft(source, over+2, "")
		source, caret = clipped, caret-ansi.StringWidth(source)+ansi.StringWidth(clipped)
	}
	return []string{theme.Bad.Paint(ansi.Truncate(source, width, "…")), theme.Bad.Paint(strings.Repeat(" ", max(caret, 0)) + "^")}
}
