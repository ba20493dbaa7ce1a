package tui

import tea "charm.land/bubbletea/v2"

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

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
	"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
}

// keyPress is that of a key's name, such as "enter", or of one character.
func keyPress(name string) tea.KeyPressMsg {
	if code, ok := namedKeys[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}
