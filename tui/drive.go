package tui

import (
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// driver works a model with no terminal, for lessons and tests. It runs every
// command that a message leads to, and timers fire at once.
type driver struct {
	*model
	exited bool
}

func drive(m *model, width, height int) *driver {
	m.jobs.Instant = true
	d := &driver{model: m}
	d.feed(tea.WindowSizeMsg{Width: width, Height: height})
	return d
}

// feed gives the model a message, and then all that follow from it.
func (d *driver) feed(msg tea.Msg) {
	for queue := []tea.Cmd{func() tea.Msg { return msg }}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == nil {
			continue
		}
		switch msg := queue[0]().(type) {
		case tea.BatchMsg:
			queue = append(queue, msg...)
		case tea.QuitMsg:
			d.exited = true
		default:
			_, cmd := d.Update(msg)
			queue = append(queue, cmd)
		}
	}
}

// keyPresses are those of a key's name ("s", "enter", "ctrl+s"), or else of
// typing the text. A whole command or search (":save x", "/x") ends with enter.
func keyPresses(name string) (presses []tea.KeyPressMsg) {
	named := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace,
		"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
		"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	}
	if code, ok := named[name]; ok {
		return append(presses, tea.KeyPressMsg{Code: code})
	}
	if name == "space" {
		name = " "
	}
	for prefix, mod := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "shift+": tea.ModShift} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && rest != "" {
			return append(presses, tea.KeyPressMsg{Code: keyPresses(rest)[0].Code, Mod: mod})
		}
	}
	for _, r := range name {
		presses = append(presses, tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	if utf8.RuneCountInString(name) > 1 && (name[0] == ':' || name[0] == '/') {
		presses = append(presses, tea.KeyPressMsg{Code: tea.KeyEnter})
	}
	return presses
}
