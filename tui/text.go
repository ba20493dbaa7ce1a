package tui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
	"stepback/tui/internal/theme"
)

// clamp keeps n from low to high; low wins if they cross.
func clamp(n, low, high int) int { return max(min(n, high), low) }

// fitLines cuts or pads lines to exactly a width and a height.
func fitLines(lines []string, width, height int) []string {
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

func fullScreen(lines []string, width, height int) tea.View {
	view := tea.NewView(strings.Join(fitLines(lines, width, height), "\n"))
	view.AltScreen = true
	return view
}

// wrap breaks users' text into painted lines of at most a width.
func wrap(text string, style theme.Style, width int) (lines []string) {
	for paragraph := range strings.Lines(text) {
		paragraph = payload.Printable(strings.ReplaceAll(strings.TrimRight(paragraph, "\r\n"), "\t", "    "))
		// Wrap always breaks after a hyphen, which would split flags and names.
		const unbreakable = "\u2011"
		for line := range strings.SplitSeq(ansi.Wrap(strings.ReplaceAll(paragraph, "-", unbreakable), max(width, 2), ""), "\n") {
			lines = append(lines, style.Paint(strings.ReplaceAll(line, unbreakable, "-")))
		}
	}
	return lines
}

// hints shows keys, each followed by what it does.
func hints(pairs ...string) string {
	var parts []string
	for i := 0; i < len(pairs); i += 2 {
		parts = append(parts, theme.Strong.Paint(pairs[i])+" "+theme.Faint.Paint(pairs[i+1]))
	}
	return strings.Join(parts, "  ")
}

// sentence makes an error's text fit to stand alone.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); size == 0 || strings.ContainsAny(word, "./") {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// newInput is a focused line of text in the terminal's own colours. Its cursor does not blink, so it needs no timer.
func newInput(prompt, value string) textinput.Model {
	input := textinput.New()
	faint := lipgloss.NewStyle().Faint(true)
	state := textinput.StyleState{Placeholder: faint, Suggestion: faint}
	input.SetStyles(textinput.Styles{Focused: state, Blurred: state})
	input.Prompt = prompt
	input.KeyMap.Paste.SetEnabled(false)
	input.SetValue(value)
	input.Focus()
	return input
}
