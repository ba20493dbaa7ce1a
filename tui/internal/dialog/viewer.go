package dialog

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
)

// Viewer shows a value that is too long for the message line.
type Viewer struct {
	heading    string
	document   *pane.Document
	frame      pane.Frame
	copyText   func(string) error
	openPrompt Action
}

// NewViewer makes a Viewer. y calls copyText, and a colon closes it and calls openPrompt.
func NewViewer(heading string, value payload.Value, copyText func(string) error, openPrompt Action) *Viewer {
	v := &Viewer{heading: heading, document: new(pane.Document), copyText: copyText, openPrompt: openPrompt}
	v.document.Set(pane.JSON("Value", value))
	return v
}

// Title implements Dialog.
func (v *Viewer) Title() string { return v.heading }

// Keys implements Dialog.
func (v *Viewer) Keys() []string {
	return []string{"↑↓", "move", "←→", "fold", "y", "copy", "esc", "close"}
}

func (v *Viewer) view(width, height int) []string {
	v.frame = pane.Frame{Width: width, Height: height, Focused: true}
	lines := v.document.In(v.frame).View()
	for len(lines) > 1 && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func (v *Viewer) update(msg tea.Msg) outcome {
	key := draw.KeyName(msg)
	if motion, ok := pane.Motions[key]; ok {
		v.document.In(v.frame).Move(motion)
	} else if key == "y" {
		return outcome{do: func() error { return v.copyText(v.document.In(v.frame).Selection().Text) }}
	} else if key == ":" {
		return outcome{closes: true, do: v.openPrompt}
	}
	return outcome{closes: cancels(key) || key == "q" || key == "enter"}
}
