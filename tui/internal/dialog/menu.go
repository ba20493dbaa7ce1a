package dialog

import (
	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// Menu is a list to choose from.
type Menu struct {
	Heading string
	Intro   Text            // may be nil
	Rows    func() []string // painted, and read again for each frame
	// Choices are the keys that act on a row.
	Choices func(row int) []Choice
	At      int
}

// MenuOf is a menu whose rows are choices, each with its own key.
func MenuOf(heading string, intro Text, options ...Choice) *Menu {
	rows := func() (rows []string) {
		for _, option := range options {
			rows = append(rows, theme.Strong.Paint(option.Key)+"  "+payload.Printable(option.Label))
		}
		return rows
	}
	return &Menu{Heading: heading, Intro: intro, Rows: rows, Choices: func(row int) []Choice {
		choices := []Choice{{Key: "enter", Label: "choose", Do: options[row].Do, Stays: options[row].Stays}}
		for _, option := range options {
			option.Label = ""
			choices = append(choices, option)
		}
		return choices
	}}
}

// Title implements Dialog.
func (u *Menu) Title() string { return u.Heading }

func (u *Menu) view(width, height int) (lines []string) {
	rows := u.Rows()
	if u.Intro != nil && height > len(rows)+1 {
		lines = u.Intro(width)
		lines = append(lines[:min(len(lines), height-len(rows)-1)], "")
	}
	top := draw.Clamp(u.row()-height/2, 0, len(rows)-height)
	for i, row := range rows[top:min(len(rows), top+height)] {
		lines = append(lines, marker(top+i == u.row())+row)
	}
	return lines
}

// Keys implements Dialog.
func (u *Menu) Keys() []string {
	return append(choiceKeys(u.Choices(u.row())), "↑↓", "move", "esc", "close")
}

func (u *Menu) update(msg tea.Msg) outcome {
	key := draw.KeyName(msg)
	if o, ok := choose(u.Choices(u.row()), key); ok {
		return o
	} else if motion, ok := pane.Motions[key]; ok {
		u.At = scrolled(u.row(), len(u.Rows())-1, 5, motion)
	}
	return outcome{closes: cancels(key) || key == "q"}
}

// row is At, or the last row if a choice has deleted rows.
func (u *Menu) row() int { return min(u.At, len(u.Rows())-1) }
