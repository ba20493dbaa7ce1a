// Package pane draws the lists and trees of the screen: Events, Table, Calls,
// MapRun and the inspector's Document.
//
// A pane keeps only its selection and folds. It draws just the rows in sight,
// so a key costs the same on a run of any length. Given another Timeline, it starts afresh.
package pane

import (
	"cmp"
	"time"

	"stepback/history"
	"stepback/history/lists"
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

// Row is what the selected row stands for in the run.
type Row struct {
	Node     *timeline.Node // or nil
	Position int            // of the row's event, or the first of its node; or -1
	MapRun   int            // on a row of a Map Run, its index in the run's MapRuns; or -1
	Child    int            // in a MapRun, the child's index; or -1
	Earlier  EarlierCall    // in Calls, a row from before a restart, which has no Node
}

var noRow = Row{Position: -1, MapRun: -1, Child: -1}

// Selection is what the selected row has to copy.
type Selection struct {
	Value payload.Value // the row's payload, or nil
	Path  string        // in a Document, the JSONPath of Value
	Text  string        // Value as indented JSON, or else the row's words
}

// selectionOf is a payload to copy or, if there is none, some words.
func selectionOf(text payload.Text, words string) Selection {
	if value := text.Value(); value != nil {
		return Selection{Value: value, Text: payload.Indented(value)}
	}
	return Selection{Text: cmp.Or(text.String(), words)}
}

// EarlierCall is a call from before an Express execution started again. With a nil Call, it stands for the end of that attempt.
type EarlierCall struct {
	Timeline *timeline.Timeline
	Call     *timeline.Node
}

// Pane is a list or a tree, with the state that it keeps from frame to frame.
type Pane interface {
	// In brings the pane up to date with a frame. The List is valid until the run or the frame changes.
	In(f Frame) List
}

// List is a pane in a frame.
type List interface {
	// View is Height lines, each exactly Width cells wide.
	View() []string
	Move(m Motion)
	// Click selects the row at a cell of the pane. On a fold's marker, it folds or unfolds.
	Click(x, y int)
	// Follow selects the cursor's row, or that of Frame.Selected. Call it when either has moved.
	Follow()
	// Find selects the next row that holds the query, in any case, going round the end.
	Find(query string, backwards bool) (found bool)
	Row() Row
	// Selection parses and encodes the row's payload, so it costs more than Row.
	Selection() Selection
}

// empty is a List with no rows, and a message in their place.
type empty struct {
	f       Frame
	message string
}

func (e empty) View() []string {
	lines := Line{{e.message, theme.Faint}}.wrap(e.f.Width-2, 0)
	return e.f.screen(lists.Map(lines, func(line Line) Line { return line.indented(1) }))
}

func (empty) Move(Motion)            {}
func (empty) Click(_, _ int)         {}
func (empty) Follow()                {}
func (empty) Find(string, bool) bool { return false }
func (empty) Row() Row               { return noRow }
func (empty) Selection() Selection   { return Selection{} }

// screen draws lines to fill a frame.
func (f Frame) screen(lines []Line) []string {
	out := make([]string, max(f.Height, 0))
	for y := range out {
		var line Line
		if y < len(lines) {
			line = lines[y]
		}
		out[y] = line.fit(f.Width).Paint()
	}
	return out
}

// cursor is the frame's cursor, kept within the events. It is -1 if there are none.
func (f Frame) cursor() int {
	if f.Timeline == nil {
		return -1
	}
	return min(max(f.Cursor, 0), f.Timeline.Len()-1)
}

// headingRows is how many rows of the frame go to a list's heading: none if room is short.
func (f Frame) headingRows() int {
	if f.Height < 4 {
		return 0
	}
	return 1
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
