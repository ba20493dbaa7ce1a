package dialog

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// Trail is a way back through a run, each of whose stops can be visited.
type Trail struct {
	Heading string
	Intro   func(width int) []string // may be nil
	Stops   []Stop
	At      int
}

// Stop is two painted lines of a Trail.
type Stop struct {
	Depth         int
	Title, Detail string
	Do            Action
}

// Title implements Dialog.
func (t *Trail) Title() string { return t.Heading }

// Keys implements Dialog.
func (t *Trail) Keys() []string {
	return []string{"enter", "go there", "↑↓", "move", "esc", "close"}
}

func (t *Trail) view(width, height int) (lines []string) {
	if t.Intro != nil {
		lines = t.Intro(width)
		lines = append(lines[:min(len(lines), height/3)], "")
	}
	room := max((height-len(lines))/2, 1)
	top := draw.Clamp(t.At-room/2, 0, len(t.Stops)-room)
	for i := top; i < min(len(t.Stops), top+room); i++ {
		stop, mark, arrow := t.Stops[i], "  ", "← "
		if i == t.At {
			mark = theme.Accent.With(theme.Strong).Paint("▶ ")
		}
		if i == 0 {
			arrow = "  "
		}
		indent := strings.Repeat("  ", min(stop.Depth, width/8))
		lines = append(lines, ansi.Truncate(mark+indent+theme.Faint.Paint(arrow)+stop.Title, width, "…"), ansi.Truncate("    "+indent+stop.Detail, width, "…"))
	}
	return lines[:min(len(lines), height)]
}

func (t *Trail) update(msg tea.Msg) outcome {
	key := draw.KeyName(msg)
	if motion, ok := pane.Motions[key]; ok {
		t.At = scrolled(t.At, len(t.Stops)-1, 5, motion)
	} else if key == "enter" {
		return outcome{closes: true, do: t.Stops[t.At].Do}
	}
	return outcome{closes: cancels(key) || key == "q"}
}
