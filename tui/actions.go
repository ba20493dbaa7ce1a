package tui

import (
	"cmp"

	"stepback/tui/internal/prompt"
)

// actions name what the keys do, so that the prompt can find and run it. With no help of its own, an action has its key's.
// A key that is not here has a command of its own, or only moves the selection.
var actions = []struct{ name, key, help string }{
	{"step", "s", ""}, {"back", "S", ""}, {"over", "n", ""}, {"out", "o", ""}, {"continue", "c", ""}, {"rewind", "C", ""}, {"play", "space", ""},
	{"next", "n", "Step over, as :over does"},
	{"next-event", ">", "Go one event on"}, {"previous-event", "<", "Go one event back"},
	{"next-mark", ")", "Go to the timeline's next mark"}, {"previous-mark", "(", "Go to the timeline's previous mark"},
	{"next-item", "]", "Go to the next iteration or child"}, {"previous-item", "[", "Go to the previous iteration or child"},
	{"next-visit", "}", "Go to the selected state's next visit"}, {"previous-visit", "{", "Go to the selected state's previous visit"},
	{"go-to-selection", ".", ""}, {"failure", "!", ""}, {"origin", "O", ""},
	{"toggle-breakpoint", "b", ""}, {"breakpoints", "B", ""}, {"inject", "f", ""}, {"answer", "a", ""}, {"edit", "e", ""},
	{"graph", "1", "Show the Graph"}, {"table", "2", "Show the Table"}, {"events", "3", "Show the Events"}, {"calls", "4", "Show the Calls"},
	{"data", "5", "Show the inspector's Data"}, {"why", "6", "Show why the state did what it did"}, {"variables", "7", "Show the variables"},
	{"definition", "8", "Show the state's definition"}, {"run", "9", "Show the run's summary and cost"},
	{"next-tab", "t", "Show the inspector's next tab"}, {"previous-tab", "T", "Show the inspector's previous tab"}, {"pane", "tab", ""},
	{"top", "g", "Select the first row or state"}, {"bottom", "G", "Select the last row or state"},
	{"open", "enter", ""}, {"map-run", "m", ""}, {"fold", "x", ""}, {"compact", "v", ""}, {"outline", "V", ""}, {"zoom", "z", ""},
	{"grow", "+", "Give the pane more room"}, {"shrink", "_", "Give the pane less room"},
	{"search", "/", ""}, {"copy", "y", ""}, {"copy-path", "Y", "Copy the selected value's path"}, {"suspend", "ctrl+z", ""},
}

// actionCommands are the actions, as commands that press their keys.
func (m *model) actionCommands() (commands prompt.Commands) {
	for _, a := range actions {
		if b := m.keymap.Usual(a.key); b != nil {
			commands = append(commands, prompt.Command{
				Name: a.name, Key: a.key, Help: cmp.Or(a.help, b.Help), WhileMoving: true,
				Run: func(string) error { return m.dispatch(m.keymap.Bound(a.key)) },
			})
		}
	}
	return commands
}
