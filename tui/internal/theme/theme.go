// Package theme names the screen's styles and glyphs by their role.
//
// Colours come from the terminal's own palette, so they suit light and dark
// backgrounds without asking the terminal. Nothing is told by colour alone.
package theme

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/timeline"
)

// Style is the parameters of an SGR sequence. The zero Style is plain text.
type Style string

// The styles.
const (
	Plain    Style = ""
	Strong   Style = "1"
	Faint    Style = "2"
	Selected Style = "7"
	Match    Style = "4;1"
	Bad      Style = "31"
	Good     Style = "32"
	Warning  Style = "33"
	Accent   Style = "94" // plain blue is too dark to read on many dark backgrounds
	Special  Style = "35"
	Active   Style = "36"
	Key      Style = "36"  // of a JSON object
	Literal  Style = "35"  // a number, a boolean or null
	Tab      Style = "1;4" // the current one of a row of tabs
)

// With combines two styles.
func (s Style) With(other Style) Style {
	if s == Plain || other == Plain {
		return s + other
	}
	return s + ";" + other
}

// Paint styles text that holds no styles of its own.
func (s Style) Paint(text string) string {
	if s == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// Look is how a status is shown.
type Look struct {
	Glyph, Word string
	Style       Style
}

var looks = [...]Look{
	timeline.NotReached: {"·", "not reached", Faint},
	timeline.Running:    {"●", "running", Active},
	timeline.Succeeded:  {"✓", "succeeded", Good},
	timeline.Caught:     {"!", "caught", Warning},
	timeline.Failed:     {"✗", "failed", Bad},
	timeline.TimedOut:   {"◷", "timed out", Bad},
	timeline.Aborted:    {"⊘", "aborted", Special},
}

// Of is the look of a status.
func Of(status timeline.Status) Look { return looks[status] }

// Fit cuts or pads a line, styled or not, to exactly width cells.
func Fit(line string, width int) string {
	if width <= 0 {
		return ""
	}
	cells := ansi.StringWidth(line)
	if cells > width {
		line = ansi.Truncate(line, width, "…")
		cells = ansi.StringWidth(line)
	}
	return line + strings.Repeat(" ", max(width-cells, 0))
}
