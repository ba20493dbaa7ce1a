package dialog

import (
	tea "charm.land/bubbletea/v2"

	"stepback/runtime/triage"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/runlist"
)

// Runs is the list of many runs, as a dialog.
type Runs struct {
	Heading string
	List    *runlist.Model
	Open    func(triage.Run) error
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
	if run := r.List.Chosen; run != nil {
		return outcome{closes: true, do: func() error { return r.Open(*run) }}
	}
	return outcome{}
}
