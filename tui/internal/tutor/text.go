package tutor

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
	"stepback/tui/internal/pane"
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

// spans are those of a paragraph. What stands between backticks is a key or code, and is set off.
func spans(text string, style theme.Style) (line pane.Line) {
	for i, piece := range strings.Split(strings.Join(strings.Fields(text), " "), "`") {
		if line = append(line, pane.Span{Text: payload.Printable(piece), Style: style}); i%2 == 1 {
			line[i].Style = style.With(theme.Active)
		}
	}
	return line
}

func marked(text string, style theme.Style, width int) (lines []string) {
	for paragraph := range strings.Lines(text) {
		if strings.TrimSpace(paragraph) != "" {
			lines = append(lines, spans(paragraph, style).Wrap(width)...)
		}
	}
	return lines
}

// gapAfter is the space that follows a sentence. Japanese has none.
func gapAfter(text string) string {
	if strings.HasSuffix(text, "。") {
		return ""
	}
	return " "
}

// lead is text that begins with a few words in a style of their own.
func lead(first string, style theme.Style, text string, width int) []string {
	paragraph, rest, _ := strings.Cut(text, "\n")
	lines := slices.Concat(spans(first, style), pane.Line{{Text: gapAfter(first)}}, spans(paragraph, theme.Plain)).Wrap(width)
	return append(lines, marked(rest, theme.Plain, width)...)
}
