// Package dialog has the boxes that open over the panes. A dialog keeps its own state, and returns the Action that the user chose.
package dialog

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// Dialog is a Pager, a Viewer, a Menu, a Trail, a Form or an Editor.
type Dialog interface {
	Title() string
	// Keys are pairs of a key and what it does, for the footer.
	Keys() []string
	// view is the content. What does not fit is cut.
	view(width, height int) []string
	update(msg tea.Msg) outcome
}

// outcome is what a dialog asks for after a message.
type outcome struct {
	closes bool
	do     Action
	cmd    tea.Cmd
}

// Action is what the user chose. The error says why it could not be done.
type Action = func() error

// Just makes an Action of something that can't fail.
func Just(do func()) Action {
	return func() error {
		do()
		return nil
	}
}

// Choice is a key of a dialog. With no Label, the footer does not list it. With no Do, it only closes the dialog.
type Choice struct {
	Key, Label string
	Do         Action
	Stays      bool // the dialog stays open
}

// choose gives the outcome of the choice that has a key, if there is one.
func choose(choices []Choice, key string) (outcome, bool) {
	for _, c := range choices {
		if c.Key == key {
			return outcome{closes: !c.Stays, do: c.Do}, true
		}
	}
	return outcome{}, false
}

func choiceKeys(choices []Choice) (pairs []string) {
	for _, c := range choices {
		if c.Label != "" {
			pairs = append(pairs, c.Key, c.Label)
		}
	}
	return pairs
}

// Stack is the open dialogs. The last is on top, and has the keys.
type Stack []Dialog

// Open puts a dialog on top.
func (s *Stack) Open(d Dialog) { *s = append(*s, d) }

// Opens is an Action that opens a dialog.
func (s *Stack) Opens(d Dialog) Action { return Just(func() { s.Open(d) }) }

// Top is the dialog on top, or nil.
func (s *Stack) Top() Dialog {
	if len(*s) == 0 {
		return nil
	}
	return (*s)[len(*s)-1]
}

// Typing reports whether the dialog on top takes text.
func (s *Stack) Typing() bool {
	switch d := s.Top().(type) {
	case *Form, *Editor:
		return true
	case *Pager:
		return d.typing
	}
	return false
}

// Update gives a message to the dialog on top, and returns what that asks for. Either may be nil.
func (s *Stack) Update(msg tea.Msg) (Action, tea.Cmd) {
	d := s.Top()
	if d == nil {
		return nil, nil
	}
	o := d.update(msg)
	if o.closes {
		*s = slices.DeleteFunc(*s, func(open Dialog) bool { return open == d })
	}
	return o.do, o.cmd
}

// View draws the dialog on top, with its border, to fit an area.
func (s *Stack) View(areaWidth, areaHeight int) []string {
	if areaHeight < 3 {
		return nil
	}
	width := max(80, areaWidth*3/4)
	switch d := s.Top().(type) {
	case *Menu, *Form:
		width = max(80, areaWidth*3/5)
	case *Pager:
		width = cmp.Or(d.Width, width)
	}
	width = min(width, areaWidth)
	lines := s.Top().view(width-4, areaHeight-2)
	lines = draw.FitLines(lines, width-4, min(len(lines), areaHeight-2))
	for i := range lines {
		lines[i] = " " + lines[i] + " "
	}
	return draw.Box(draw.Rect{Width: width, Height: len(lines) + 2}, theme.Strong.Paint(payload.Printable(s.Top().Title())), lines, true)
}

// marker stands before a row of a list.
func marker(current bool) string {
	if current {
		return theme.Accent.With(theme.Strong).Paint("▶ ")
	}
	return "  "
}

// cancels reports whether a key closes any dialog.
func cancels(key string) bool { return key == "esc" || key == "ctrl+c" }

// scrolled is a position after a motion, from 0 to last.
func scrolled(at, last, page int, motion pane.Motion) int {
	by := map[pane.Motion]int{pane.Up: -1, pane.Down: 1, pane.Top: -at, pane.Bottom: last, pane.HalfPageUp: -page, pane.HalfPageDown: page}
	return draw.Clamp(at+by[motion], 0, last)
}
