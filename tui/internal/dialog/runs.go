package dialog

import (
	tea "charm.land/bubbletea/v2"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/runlist"
)

// Runs is the list of many runs, as a dialog.
type Runs struct {
	Heading string
	List    *runlist.Model
	Open    func(id string) error
}

// Title implements Dialog.
func (r *Runs) Title() string { return r.Heading }

// Keys implements Dialog.
func (r *Runs) Keys() []string {
	return []string{"↑↓", "move", "enter", "open", "←→", "fold", "esc", "close"}
}

func (r *Runs) view(width, height int) []string { return r.List.ViewBody(width, height) }

func (r *Runs) update(msg tea.Msg) outcome {
	switch key := draw.KeyName(msg); key {
	case "esc", "ctrl+c", "q":
		return outcome{closes: true}
	case "/", "f", "F", "tab", "shift+tab": // for the search and the filters, which are not shown
	default:
		r.List.Update(msg)
	}
	if id := r.List.Chosen; id != "" {
		return outcome{closes: true, do: func() error { return r.Open(id) }}
	}
	return outcome{}
}
