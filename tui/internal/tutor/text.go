package tutor

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
	"stepback/tui/internal/theme"
)

// flow puts painted parts on as few lines as it can, and breaks only one that is too long for a line.
func flow(parts []string, gap string, width int) (lines []string) {
	for _, part := range parts {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+gap+part) <= width {
			lines[last] += gap + part
		} else {
			lines = append(lines, strings.Split(ansi.Hardwrap(part, max(width, 2), true), "\n")...)
		}
	}
	return lines
}

// words are those of a paragraph, painted. What stands between backticks is a key or code, and is set off.
func words(text string, style theme.Style) (painted []string) {
	code := false
	for word := range strings.FieldsSeq(text) {
		var out strings.Builder
		for i, piece := range strings.Split(word, "`") {
			if code = code != (i > 0); code {
				out.WriteString(style.With(theme.Active).Paint(payload.Printable(piece)))
			} else {
				out.WriteString(style.Paint(payload.Printable(piece)))
			}
		}
		painted = append(painted, out.String())
	}
	return painted
}

func marked(text string, style theme.Style, width int) (lines []string) {
	for paragraph := range strings.Lines(text) {
		lines = append(lines, flow(words(paragraph, style), " ", width)...)
	}
	return lines
}

// lead is text that begins with a few words in a style of their own.
func lead(first string, style theme.Style, text string, width int) []string {
	paragraph, rest, _ := strings.Cut(text, "\n")
	lines := flow(append(words(first, style), words(paragraph, theme.Plain)...), " ", width)
	return append(lines, marked(rest, theme.Plain, width)...)
}
