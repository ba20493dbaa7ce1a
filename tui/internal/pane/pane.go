// Package pane draws the lists and trees of the screen: Events, Table, Calls,
// MapRun and the inspector's Document.
//
// A pane keeps only its selection and folds. It draws just the rows in sight,
// so a key costs the same on a run of any length. Given another Timeline, it starts afresh.
package pane

import (
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/debug"
	"stepback/tui/internal/theme"
)

// Frame is all that a pane is drawn from.
type Frame struct {
	Timeline      *timeline.Timeline // a Document and a MapRun do without
	Cursor        int
	Now           time.Time // at the cursor, which may be between two events; zero for its event's time
	InPast        bool
	MapRunAt      MapRunAt
	Version       debug.Version  // changes when the run does, in its children too
	Selected      *timeline.Node // where Follow goes in the Table and in Calls; nil for the cursor
	Width, Height int
	Focused       bool
	Query         string      // the search to highlight
	Searching     func() bool // if set, Find asks it at each row whether to go on
}

// MapRunAt gives a Map Run as it was at the cursor, as debug.Session.MapRunAt does.
type MapRunAt func(index int) (m *history.MapRun, exact bool)

// Of is the Map Run at an index of a run. With no function, that is its latest state.
func (at MapRunAt) Of(run *history.Run, index int) (m *history.MapRun, exact bool) {
	if at == nil {
		return run.MapRuns[index], true
	}
	return at(index)
}

// Motion is a key's meaning in a pane.
type Motion uint8

// The motions. Left folds or goes to the parent, and Right unfolds. In a MapRun they
// change the filter; in Events they follow the links; in Calls they go from repeat to repeat.
const (
	Up Motion = iota
	Down
	Left
	Right
	Top
	Bottom
	HalfPageUp
	HalfPageDown
	Toggle // fold or unfold
)

// Selection is what the selected row stands for.
type Selection struct {
	Node     *timeline.Node // or nil
	Position int            // of the row's event, or the first of its node; or -1
	MapRun   int            // on a row of a Map Run, its index in the run's MapRuns; or -1
	Child    int            // in a MapRun, the child's index; or -1
	Earlier  EarlierCall    // in Calls, a row from before a restart, which has no Node
	Value    payload.Value  // the row's payload, or nil
	Path     string         // in a Document, the JSONPath of Value
	Text     string         // what to copy: Value as indented JSON, or else the row's words
}

// EarlierCall is a call in an attempt at an execution before the one in view or, with no Call, that attempt's end.
type EarlierCall struct {
	Timeline *timeline.Timeline
	Call     *timeline.Node
}

// Pane is what all panes do.
type Pane interface {
	// View is Height lines, each exactly Width cells wide.
	View(f Frame) []string
	Move(f Frame, m Motion)
	// Click selects the row at a cell of the pane. On a fold's marker, it folds or unfolds.
	Click(f Frame, x, y int)
	// Follow selects the cursor's row, or that of f.Selected. Call it when either has moved.
	Follow(f Frame)
	// Find selects the next row that holds the query, in any case, going round the end.
	Find(f Frame, query string, backwards bool) (found bool)
	// Selection is for copying: it parses and encodes the row's payload.
	Selection(f Frame) Selection
	// Row is the Selection without Value, Path and Text, at no cost.
	Row(f Frame) Selection
}

func nothing() Selection { return Selection{Position: -1, MapRun: -1, Child: -1} }

// holding gives a selection a payload to copy, if there is one.
func (s Selection) holding(text payload.Text) Selection {
	if s.Value = text.Value(); s.Value != nil {
		s.Text = payload.Indented(s.Value)
	} else if !text.IsZero() {
		s.Text = text.String()
	}
	return s
}

// screen draws lines to fill a frame.
func (f Frame) screen(lines []Line) []string {
	out := make([]string, max(f.Height, 0))
	for y := range out {
		var line Line
		if y < len(lines) {
			line = lines[y]
		}
		out[y] = line.fit(f.Width).paint()
	}
	return out
}

func (f Frame) empty(message string) []string {
	var lines []Line
	for _, line := range (Line{{message, theme.Faint}}).wrap(f.Width-2, f.Width-2) {
		lines = append(lines, append(Line{{Text: " "}}, line...))
	}
	return f.screen(lines)
}

// cursor is the frame's cursor, kept within the events. It is -1 if there are none.
func (f Frame) cursor() int {
	if f.Timeline == nil {
		return -1
	}
	return min(max(f.Cursor, 0), f.Timeline.Len()-1)
}

// Detail is the row of the left pane that the inspector describes in place of the selected state.
type Detail struct {
	Event   int // a position, in Events; or -1
	Child   int // on the page of MapRun; or -1
	MapRun  *history.MapRun
	Earlier EarlierCall // in Calls
}

// Motions are what keys mean in anything that scrolls.
var Motions = map[string]Motion{
	"up": Up, "k": Up, "down": Down, "j": Down, "left": Left, "h": Left, "right": Right, "l": Right, "g": Top, "home": Top, "G": Bottom, "end": Bottom,
	"ctrl+u": HalfPageUp, "pgup": HalfPageUp, "ctrl+d": HalfPageDown, "pgdown": HalfPageDown,
}
