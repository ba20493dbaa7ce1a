// Package theme names the screen's styles and glyphs by their role.
//
// Colours come from the terminal's own palette, so they suit light and dark
// backgrounds without asking the terminal. Nothing is told by colour alone.
package theme

import (
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/history/timeline"
)

// Style is a set of roles. The zero Style is plain text. It is small and comparable because the graph keeps one in every cell.
type Style uint16

// The roles. Where two that are combined both have a colour, the earlier wins.
const (
	Active Style = 1 << iota
	Bad
	Good
	Warning
	Accent
	Special
	Strong
	Faint
	Selected
	underlined

	Plain   Style = 0
	Key           = Active              // of a JSON object
	Literal       = Special             // a number, a boolean or null
	Match         = Strong | underlined // of a search
	Tab           = Strong | underlined // the current one of a row of tabs
)

var roles = map[Style]lipgloss.Style{
	Active:     lipgloss.NewStyle().Foreground(lipgloss.Cyan),
	Bad:        lipgloss.NewStyle().Foreground(lipgloss.Red),
	Good:       lipgloss.NewStyle().Foreground(lipgloss.Green),
	Warning:    lipgloss.NewStyle().Foreground(lipgloss.Yellow),
	Accent:     lipgloss.NewStyle().Foreground(lipgloss.BrightBlue), // plain blue is too dark on many dark backgrounds
	Special:    lipgloss.NewStyle().Foreground(lipgloss.Magenta),
	Strong:     lipgloss.NewStyle().Bold(true),
	Faint:      lipgloss.NewStyle().Faint(true),
	Selected:   lipgloss.NewStyle().Reverse(true),
	underlined: lipgloss.NewStyle().Underline(true),
}

// With combines two styles.
func (s Style) With(other Style) Style { return s | other }

// LipGloss is the style as Lip Gloss and Bubbles take it.
func (s Style) LipGloss() (style lipgloss.Style) {
	for role := Active; role <= s; role <<= 1 {
		if s&role != 0 {
			style = style.Inherit(roles[role])
		}
	}
	return style
}

// codes has the result of Codes for each style that was used. A frame paints hundreds of spans, too many to render each.
var codes sync.Map

// Codes are what Lip Gloss writes before and after text in the style.
func (s Style) Codes() (before, after string) {
	sample, ok := codes.Load(s)
	if !ok {
		sample = s.LipGloss().Render("x")
		codes.Store(s, sample)
	}
	before, after, _ = strings.Cut(sample.(string), "x")
	return before, after
}

// Paint styles text that holds no styles of its own.
func (s Style) Paint(text string) string {
	if s == Plain || text == "" {
		return text
	}
	before, after := s.Codes()
	return before + text + after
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

// OfRun is PAUSED until a run ends, and then AWS's word.
func OfRun(status history.Status) (string, Style) {
	switch status {
	case history.Running:
		return "PAUSED", Warning
	case history.Succeeded:
		return string(status), Good
	case history.Aborted:
		return string(status), Special
	}
	return string(status), Bad
}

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

// OfPlanStep is the style of a step's action in a redrive plan.
func OfPlanStep(action string) Style {
	switch action {
	case "keep":
		return Good
	case "restart":
		return Warning
	case "fail again", "refuse":
		return Bad
	}
	return Active
}

// childStatuses gives the status of a state that an execution is drawn like.
var childStatuses = map[history.Status]timeline.Status{
	history.Running: timeline.Running, history.Succeeded: timeline.Succeeded, history.Failed: timeline.Failed,
	history.TimedOut: timeline.TimedOut, history.Aborted: timeline.Aborted,
}

// OfExecution is the look of an execution's status, or of a Map Run's or its child's.
func OfExecution(status history.Status) Look {
	if like, ok := childStatuses[status]; ok {
		return Of(like)
	} else if status == history.PendingRedrive {
		return Look{Glyph: "↻", Word: string(status), Style: Warning}
	}
	return Look{Glyph: "·", Word: "pending", Style: Faint}
}
