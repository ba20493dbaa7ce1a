package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/theme"
)

// Hang wraps text after a lead, which may be painted. The later lines are indented to the lead's width.
func Hang(lead, text string, style theme.Style, width int) []string {
	indent := strings.Repeat(" ", ansi.StringWidth(lead))
	lines := Wrap(text, style, width-len(indent))
	for i := range lines {
		lines[i], lead = lead+lines[i], indent
	}
	return lines
}
