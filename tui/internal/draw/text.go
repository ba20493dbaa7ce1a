// Package draw has the pieces that every component draws with: boxes, tabs, wrapped text and key hints.
package draw

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/list"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"golang.org/x/text/width"

	"stepback/tui/internal/theme"
)

// Clamp keeps n from low to high; low wins if they cross.
func Clamp(n, low, high int) int { return max(min(n, high), low) }

// FitLines cuts or pads lines to exactly a width and a height.
func FitLines(lines []string, width, height int) []string {
	fitted := make([]string, max(height, 0))
	for i := range fitted {
		line := ""
		if i < len(lines) {
			line = lines[i]
		}
		fitted[i] = theme.Fit(line, width)
	}
	return fitted
}

// FullScreen is a view of lines on the alternate screen.
func FullScreen(lines []string, width, height int) tea.View {
	view := tea.NewView(strings.Join(FitLines(lines, width, height), "\n"))
	view.AltScreen = true
	return view
}

// NewInput is a focused line of text in the terminal's own colours. Its cursor does not blink, so it needs no timer.
func NewInput(prompt, value string) textinput.Model {
	input := textinput.New()
	faint := theme.Faint.LipGloss()
	state := textinput.StyleState{Placeholder: faint, Suggestion: faint}
	input.SetStyles(textinput.Styles{Focused: state, Blurred: state})
	input.Prompt = prompt
	input.KeyMap.Paste.SetEnabled(false)
	input.SetValue(value)
	input.Focus()
	return input
}

// Hints shows keys, each followed by what it does: Hints("esc", "cancel", "q", "quit").
func Hints(pairs ...string) string {
	var bindings []key.Binding
	for pair := range slices.Chunk(pairs, 2) {
		bindings = append(bindings, key.NewBinding(key.WithKeys(pair[0]), key.WithHelp(pair[0], pair[1])))
	}
	return hintLine.ShortHelpView(bindings)
}

var hintLine = help.Model{ShortSeparator: "  ", Styles: help.Styles{ShortKey: theme.Strong.LipGloss(), ShortDesc: theme.Faint.LipGloss()}}

// KeyName is the name of a key that was pressed, or "" for any other message. A full-width character has its usual name.
func KeyName(msg tea.Msg) string {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		return width.Fold.String(key.String())
	}
	return ""
}

// NewList is an empty list that shows its rows and nothing around them.
func NewList(painter list.ItemDelegate) list.Model {
	rows := list.New(nil, painter, 0, 1)
	rows.SetShowTitle(false)
	rows.SetShowStatusBar(false)
	rows.SetShowHelp(false)
	rows.SetShowPagination(false)
	rows.SetFilteringEnabled(false)
	return rows
}
