package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// dialog is a box over the panes, which has the keys while it is on top.
type dialog interface {
	title() string
	// view is at most height lines.
	view(width, height int) []string
	update(m *model, msg tea.Msg)
	// keys are pairs of a key and what it does, for the footer.
	keys() []string
}

func (m *model) open(d dialog) { m.dialogs = append(m.dialogs, d) }

func (m *model) close(d dialog) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(open dialog) bool { return open == d })
}

// dialog is the one on top, or nil.
func (m *model) dialog() dialog {
	if len(m.dialogs) == 0 {
		return nil
	}
	return m.dialogs[len(m.dialogs)-1]
}

func (m *model) drawDialog(d dialog, area draw.Rect) []string {
	if area.Height < 3 {
		return nil
	}
	width := min(area.Width, max(80, area.Width*3/4))
	switch d.(type) {
	case *menu, *form:
		width = min(area.Width, max(80, area.Width*3/5))
	}
	if d.title() == helpHeading {
		width = min(area.Width, 170)
	}
	lines := d.view(width-4, area.Height-2)
	lines = draw.FitLines(lines, width-4, min(len(lines), area.Height-2))
	for i := range lines {
		lines[i] = " " + lines[i] + " "
	}
	return draw.Box(draw.Rect{Width: width, Height: len(lines) + 2}, theme.Strong.Paint(payload.Printable(d.title())), lines, true)
}

func keyName(msg tea.Msg) string {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		return key.String()
	}
	return ""
}

// motionOf is what a key means in something that scrolls.
func motionOf(key string) (pane.Motion, bool) {
	motion, ok := map[string]pane.Motion{
		"up": pane.Up, "k": pane.Up, "down": pane.Down, "j": pane.Down, "left": pane.Left, "h": pane.Left, "right": pane.Right, "l": pane.Right,
		"g": pane.Top, "home": pane.Top, "G": pane.Bottom, "end": pane.Bottom,
		"ctrl+u": pane.HalfPageUp, "pgup": pane.HalfPageUp, "ctrl+d": pane.HalfPageDown, "pgdown": pane.HalfPageDown,
	}[key]
	return motion, ok
}

// scrolled is a position after a motion, from 0 to last.
func scrolled(at, last, page int, motion pane.Motion) int {
	by := map[pane.Motion]int{pane.Up: -1, pane.Down: 1, pane.Top: -at, pane.Bottom: last, pane.HalfPageUp: -page, pane.HalfPageDown: page}
	return draw.Clamp(at+by[motion], 0, last)
}

// choice is a key of a dialog. It closes the dialog unless it stays.
type choice struct {
	key, label string
	do         func(*model) error
	stays      bool
}

func (m *model) choose(d dialog, c choice) {
	if !c.stays {
		m.close(d)
	}
	m.report(c.do(m))
}

func choiceKeys(choices []choice) (pairs []string) {
	for _, c := range choices {
		if c.label != "" {
			pairs = append(pairs, c.key, c.label)
		}
	}
	return pairs
}

// pager is text that scrolls, with some choices.
type pager struct {
	heading string
	text    func(width int) []string
	choices []choice

	lines              []string
	width, height, top int
}

func (p *pager) title() string { return p.heading }

func (p *pager) view(width, height int) []string {
	if p.width != width {
		p.lines = p.text(width)
	}
	if p.width, p.height = width, height; len(p.lines) <= height {
		return p.lines
	}
	p.height = max(height-1, 1)
	p.top = draw.Clamp(p.top, 0, len(p.lines)-p.height)
	more := "end"
	if below := len(p.lines) - p.top - p.height; below > 0 {
		more = "↓ " + phrase.Count(below, "more line")
	}
	return append(slices.Clip(p.lines[p.top:p.top+p.height]), theme.Faint.Paint(more))
}

func (p *pager) keys() []string {
	pairs := choiceKeys(p.choices)
	if len(p.lines) > p.height {
		pairs = append(pairs, "↑↓", "scroll")
	}
	if len(p.choices) > 0 {
		return append(pairs, "esc", "cancel")
	}
	return append(pairs, "esc", "close")
}

func (p *pager) update(m *model, msg tea.Msg) {
	key := keyName(msg)
	if i := slices.IndexFunc(p.choices, func(c choice) bool { return c.key == key }); i >= 0 {
		m.choose(p, p.choices[i])
	} else if motion, ok := motionOf(key); ok {
		p.top = scrolled(p.top, len(p.lines)-p.height, p.height/2, motion)
	} else if key == "space" {
		p.top += p.height
	} else if key == "esc" || key == "q" || key == "enter" || key == "?" {
		m.close(p)
	}
}

func prose(text string) func(int) []string {
	return func(width int) []string { return draw.Wrap(text, theme.Plain, width) }
}

const quitHeading = "Quit without saving?"

func confirmQuit(runs int) dialog {
	quit := just(func(m *model) { m.send(tea.Quit) })
	save := just(func(m *model) {
		m.openPrompt(commandPrompt)
		m.prompt.insert("save ")
	})
	return &pager{
		heading: quitHeading,
		text:    prose(fmt.Sprintf("Real calls, typed answers or edits in %s are not saved. :save FILE writes the run in view, and F lists them all.", phrase.Count(runs, "run"))),
		choices: []choice{
			{key: "y", label: "quit", do: quit}, {key: "q", do: quit}, {key: "enter", do: quit},
			{key: "s", label: "save", do: save}, {key: "n", do: just(func(*model) {})},
		},
	}
}

// menu is a list to choose from.
type menu struct {
	heading string
	intro   func(width int) []string // may be nil
	rows    func() []string          // painted, and read again for each frame
	// choices are the keys that act on a row.
	choices func(row int) []choice
	at      int
}

// menuOf is a menu whose rows are choices, each with its own key.
func menuOf(heading string, intro func(int) []string, options ...choice) *menu {
	rows := func() (rows []string) {
		for _, option := range options {
			rows = append(rows, theme.Strong.Paint(option.key)+"  "+payload.Printable(option.label))
		}
		return rows
	}
	return &menu{heading: heading, intro: intro, rows: rows, choices: func(row int) []choice {
		choices := []choice{{key: "enter", label: "choose", do: options[row].do, stays: options[row].stays}}
		for _, option := range options {
			option.label = ""
			choices = append(choices, option)
		}
		return choices
	}}
}

func (u *menu) title() string { return u.heading }

func (u *menu) view(width, height int) (lines []string) {
	rows := u.rows()
	if u.intro != nil && height > len(rows)+1 {
		lines = u.intro(width)
		lines = append(lines[:min(len(lines), height-len(rows)-1)], "")
	}
	top := draw.Clamp(u.at-height/2, 0, len(rows)-height)
	for i, row := range rows[top:min(len(rows), top+height)] {
		if top+i == u.at {
			lines = append(lines, theme.Accent.With(theme.Strong).Paint("▶ ")+row)
		} else {
			lines = append(lines, "  "+row)
		}
	}
	return lines
}

func (u *menu) keys() []string {
	return append(choiceKeys(u.choices(u.at)), "↑↓", "move", "esc", "close")
}

func (u *menu) update(m *model, msg tea.Msg) {
	key, choices := keyName(msg), u.choices(u.at)
	if i := slices.IndexFunc(choices, func(c choice) bool { return c.key == key }); i >= 0 {
		m.choose(u, choices[i])
	} else if motion, ok := motionOf(key); ok {
		u.at = scrolled(u.at, len(u.rows())-1, 5, motion)
	} else if key == "esc" || key == "q" {
		m.close(u)
	}
	if u.at = min(u.at, len(u.rows())-1); u.at < 0 {
		m.close(u)
	}
}

// viewer shows a value that is too long for the message line.
type viewer struct {
	heading  string
	document *pane.Document
	frame    pane.Frame
}

func newViewer(heading string, value payload.Value) *viewer {
	v := &viewer{heading: heading, document: pane.NewDocument()}
	v.document.Set(pane.JSON("Value", value))
	return v
}

func (v *viewer) title() string { return v.heading }
func (v *viewer) keys() []string {
	return keys("↑↓", "move", "←→", "fold", "y", "copy", "esc", "close")
}

func (v *viewer) view(width, height int) []string {
	v.frame = pane.Frame{Width: width, Height: height, Focused: true}
	lines := v.document.View(v.frame)
	for len(lines) > 1 && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func (v *viewer) update(m *model, msg tea.Msg) {
	key := keyName(msg)
	if motion, ok := motionOf(key); ok {
		v.document.Move(v.frame, motion)
	} else if key == "y" {
		m.report(m.copy(v.document.Selection(v.frame).Text))
	} else if key == "esc" || key == "q" || key == "enter" {
		m.close(v)
	} else if key == ":" {
		m.close(v)
		m.openPrompt(commandPrompt)
	}
}
