package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/runtime/analysis"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// Trail is a way back through a run, each of whose stops can be visited.
type Trail struct {
	heading string
	intro   Text   // may be nil
	note    string // under the stops; may be empty
	stops   []stop
	at      int
	visit   func(analysis.Place) error
	choices []Choice // other than enter
}

// stop is a place, with two painted lines about it.
type stop struct {
	place  analysis.Place
	depth  int
	value  string // follows the place's name
	detail string
}

// NewOriginTrail lists the hops from a value back to where it came from.
func NewOriginTrail(origin *analysis.Origin, visit func(analysis.Place) error) *Trail {
	t := &Trail{heading: "Where this came from", visit: visit}
	t.addOrigin(origin, 0)
	return t
}

func (t *Trail) addOrigin(o *analysis.Origin, depth int) {
	value, style := " "+payload.Printable(wording.OriginSpot(o)), theme.Faint
	if o.Value != nil {
		value += " = " + theme.Accent.Paint(payload.Printable(payload.Brief(o.Value, 120)))
	}
	if len(o.From) == 0 {
		style = theme.Good
	}
	if o.Inferred {
		t.intro = Styled(theme.Warning, wording.Inferred)
	}
	t.stops = append(t.stops, stop{o.Place, depth, value, style.Paint(payload.Printable(wording.OriginHow(o)))})
	if len(o.From) > 1 {
		depth++
	}
	for _, from := range o.From {
		t.addOrigin(from, depth)
	}
}

// NewCauseTrail lists the links from a failure back to its root cause. The user may have wanted a value's origin, so tab calls chooseValue.
func NewCauseTrail(cause *analysis.RootCause, visit func(analysis.Place) error, chooseValue Action) *Trail {
	t := &Trail{
		heading: "From the failure to its root cause",
		intro:   Join(Styled(theme.Bad, wording.RootCause(cause)), Styled(theme.Warning, strings.Join(wording.Caveats(cause), " "))),
		note:    "To follow a value to its origin: press tab, select it, and press O again.",
		at:      len(cause.Chain) - 1,
		visit:   visit,
		choices: []Choice{{Key: "tab", Label: "select a value", Do: chooseValue}},
	}
	for _, link := range cause.Chain {
		t.stops = append(t.stops, stop{place: link.Place, detail: payload.Printable(wording.Why(link))})
	}
	return t
}

// Title implements Dialog.
func (t *Trail) Title() string { return t.heading }

// Keys implements Dialog.
func (t *Trail) Keys() []string {
	return slices.Concat([]string{"enter", "go there", "↑↓", "move"}, choiceKeys(t.choices), []string{"esc", "close"})
}

func (t *Trail) view(width, height int) (lines []string) {
	if t.intro != nil {
		lines = t.intro(width)
		lines = append(lines[:min(len(lines), height/3)], "")
	}
	note := draw.Wrap(t.note, theme.Accent, width)
	room := max((height-len(lines)-len(note))/2, 1)
	top := draw.Clamp(t.at-room/2, 0, len(t.stops)-room)
	for i := top; i < min(len(t.stops), top+room); i++ {
		s, arrow := t.stops[i], "← "
		if i == 0 {
			arrow = "  "
		}
		indent, name := strings.Repeat("  ", min(s.depth, width/8)), theme.Strong.Paint(payload.Printable(wording.Place(s.place)))
		lines = append(lines, marker(i == t.at)+indent+theme.Faint.Paint(arrow)+name+s.value, "    "+indent+s.detail)
	}
	if note != nil && len(lines)+len(note) < height {
		lines = append(lines, "")
	}
	return append(lines, note...)
}

func (t *Trail) update(msg tea.Msg) outcome {
	key := draw.KeyName(msg)
	if o, ok := choose(t.choices, key); ok {
		return o
	} else if motion, ok := pane.Motions[key]; ok {
		t.at = scrolled(t.at, len(t.stops)-1, 5, motion)
	} else if key == "enter" {
		return outcome{closes: true, do: func() error { return t.visit(t.stops[t.at].place) }}
	}
	return outcome{closes: cancels(key) || key == "q"}
}
