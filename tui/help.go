package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

const helpHeading = "Keys and commands"

func helpDialog() dialog { return &pager{heading: helpHeading, text: helpLines} }

// helpLines sets the keys beside the commands where there is room, and otherwise above them.
func helpLines(width int) []string {
	const gap, twoColumns = 4, 110
	column := width
	if width >= twoColumns {
		column = (width - gap) / 2
	}
	var left, right []string
	for i, group := range keyTable() {
		lines := []string{theme.Accent.With(theme.Strong).Paint(group.title)}
		for _, b := range group.bindings {
			if b.help != "" {
				lines = append(lines, helpEntry(b.shown(), b.help, column)...)
			}
		}
		if lines = append(lines, ""); i < len(keyTable())-1 {
			left = append(left, lines...)
		} else {
			right = lines
		}
	}
	right = append(right, theme.Accent.With(theme.Strong).Paint("Commands"))
	for _, c := range commandTable() {
		right = append(right, helpEntry(c.synopsis(), c.help, column)...)
	}
	if column == width {
		return append(left, right...)
	}
	lines := draw.FitLines(left, column+gap, max(len(left), len(right)))
	for i, line := range right {
		lines[i] += line
	}
	return lines
}

func helpEntry(name, help string, width int) (lines []string) {
	indent := min(17, width/3)
	lead := theme.Fit(theme.Strong.Paint(name), indent)
	if ansi.StringWidth(name) >= indent {
		lines, lead = draw.Wrap(name, theme.Strong, width), strings.Repeat(" ", indent)
	}
	for _, line := range draw.Wrap(help, theme.Plain, width-indent) {
		lines, lead = append(lines, lead+line), strings.Repeat(" ", indent)
	}
	return lines
}
