// Package scrub draws the timeline: the whole run on one row, with the cursor and the marks on it.
//
// Events are spaced evenly, so a long Wait does not squeeze the rest. A Map Run, whose parent has no events
// while its children work, gets a stretch of its own that is spaced by time.
package scrub

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/debug"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

var marks = [...]theme.Look{
	debug.FailureMark:    {Glyph: "✗", Word: "a failure", Style: theme.Bad},
	debug.RetryMark:      {Glyph: "↻", Word: "a retry", Style: theme.Warning},
	debug.RedriveMark:    {Glyph: "»", Word: "a redrive", Style: theme.Special},
	debug.BreakpointMark: {Glyph: "◆", Word: "a breakpoint holds", Style: theme.Bad},
	debug.ForkMark:       {Glyph: "┳", Word: "a fork", Style: theme.Special},
}

var (
	cursor      = theme.Look{Glyph: "█", Word: "the cursor; yellow in the past", Style: theme.Active}
	behind      = theme.Look{Glyph: "━", Word: "events up to the cursor", Style: theme.Accent}
	ahead       = theme.Look{Glyph: "─", Word: "events after it", Style: theme.Faint}
	stretch     = theme.Look{Glyph: "═", Word: "a Map Run's children at work", Style: theme.Accent}
	childFailed = theme.Look{Glyph: "×", Word: "one of those children failed", Style: theme.Bad}
	goesOn      = theme.Look{Glyph: "┄", Word: "the run has not ended", Style: theme.Faint}
)

// Legend explains the timeline's glyphs.
func Legend() []theme.Look {
	return append([]theme.Look{cursor, behind, ahead, stretch, childFailed, goesOn}, marks[:]...)
}

// Bar is the timeline of the run in view, at one width. It is valid until the session changes.
type Bar struct {
	session      *facts.Session
	marks        debug.Marks
	last         int     // the last position
	weight, span float64 // of a stretch and of the whole run, in events
	cells, label int     // widths
}

const openEnd = 3 // cells after a run that has not ended

// New lays the timeline out. Its first cell is at column 0.
func New(s *facts.Session, width int) *Bar {
	b := &Bar{session: s, marks: s.Scrubber().Marks(), last: len(s.Run().Events) - 1}
	if width >= 60 {
		b.label = min(width/3, 30)
	}
	if b.cells = width - b.label; s.Run().Status() == history.Running {
		b.cells -= openEnd
	}
	if n := len(b.marks.Stretches); n > 0 { // together they take up to two thirds of the row
		b.weight = min(2*float64(b.last)/float64(n), 40)
	}
	b.span = max(float64(b.last)+b.weight*float64(len(b.marks.Stretches)), 1)
	return b
}

// place is how far along the run an event is, in events.
func (b *Bar) place(position int) float64 {
	return float64(position) + b.weight*float64(sort.SearchInts(b.marks.Stretches, position))
}

func (b *Bar) cell(place float64) int { return int(math.Round(place / b.span * float64(b.cells-1))) }

// stretchAfter is the room that a Map Run takes after an event, or 0.
func (b *Bar) stretchAfter(position int) float64 {
	return b.place(position+1) - b.place(position) - 1
}

func (b *Bar) cursorCell() int {
	s := b.session
	if !s.InPast() && s.Cursor() == b.last {
		return b.cells - 1
	}
	return b.momentCell(s.Cursor(), s.Now())
}

// momentCell is the cell of a time in the past, from the event at a position to the next.
func (b *Bar) momentCell(position int, when time.Time) int {
	place := b.place(position)
	if from, to := b.session.Scrubber().Gap(position); to.After(from) {
		place += b.stretchAfter(position) * float64(when.Sub(from)) / float64(to.Sub(from))
	}
	return min(b.cell(place), b.cells-2) // only the present is at the very end
}

// eachCell visits the first of some positions in each cell, so thousands cost no more than a few.
func (b *Bar) eachCell(positions []int, visit func(cell, position int)) {
	for len(positions) > 0 {
		cell := b.cell(b.place(positions[0]))
		visit(cell, positions[0])
		positions = positions[sort.Search(len(positions), func(i int) bool { return b.cell(b.place(positions[i])) > cell }):]
	}
}

// eachMark visits the marks in sight. Of those in one cell, the one that wins comes last.
// The time is zero unless the mark is between two events.
func (b *Bar) eachMark(visit func(look theme.Look, cell, position int, when time.Time)) {
	b.eachCell(b.marks.Stretches, func(_, position int) {
		b.eachChildFailure(position, func(cell int, when time.Time) { visit(childFailed, cell, position, when) })
	})
	for kind := len(b.marks.Of) - 1; kind >= 0; kind-- {
		b.eachCell(b.marks.Of[kind], func(cell, position int) { visit(marks[kind], cell, position, time.Time{}) })
	}
}

// eachChildFailure visits the first failure in each cell of the stretch after a position.
func (b *Bar) eachChildFailure(position int, visit func(cell int, when time.Time)) {
	scrubber := b.session.Scrubber()
	from, to := scrubber.Gap(position)
	for _, when := scrubber.ChildFailures(position, from); !when.IsZero(); _, when = scrubber.ChildFailures(position, when) {
		cell := b.momentCell(position, when)
		visit(cell, when)
		inCell := sort.Search(int(to.Sub(when).Milliseconds()), func(ms int) bool {
			return b.momentCell(position, when.Add(time.Duration(ms+1)*time.Millisecond)) > cell
		})
		when = when.Add(time.Duration(inCell) * time.Millisecond)
	}
}

// View draws the row.
func (b *Bar) View() string {
	at := b.cursorCell()
	row := slices.Concat(repeat(behind, at+1), repeat(ahead, b.cells-at-1))
	b.eachCell(b.marks.Stretches, func(cell, position int) {
		for end := b.cell(b.place(position) + b.weight); cell <= end; cell++ {
			row[cell].Text = stretch.Glyph
		}
	})
	here := pane.Span{Text: cursor.Glyph, Style: cursor.Style}
	if b.session.InPast() {
		here.Style = theme.Warning
	}
	b.eachMark(func(look theme.Look, cell, _ int, _ time.Time) {
		row[cell] = pane.Span{Text: look.Glyph, Style: look.Style.With(theme.Strong)}
	})
	if mark := row[at]; mark.Style&theme.Strong != 0 {
		here = pane.Span{Text: mark.Text, Style: here.Style.With(theme.Selected)}
	}
	row[at] = here
	if b.session.Run().Status() == history.Running {
		row = append(row, repeat(goesOn, openEnd)...)
	}
	return row.Paint() + theme.Fit(b.caption(), b.label)
}

func repeat(look theme.Look, cells int) pane.Line {
	return slices.Repeat(pane.Line{{Text: look.Glyph, Style: look.Style}}, cells)
}

// caption names the cursor's event.
func (b *Bar) caption() string {
	s := b.session
	e := &s.Run().Events[s.Cursor()]
	text, style := payload.Printable(string(e.Type)), theme.Plain
	if strings.HasPrefix(text, "MapIteration") {
		text += " #" + strconv.Itoa(e.Number)
	}
	if e.Failure != nil || strings.HasSuffix(string(e.Type), "Failed") {
		style = theme.Bad
	}
	if since := s.Now().Sub(e.Time); since > 0 && b.stretchAfter(s.Cursor()) > 0 {
		return " " + style.Paint(text) + theme.Faint.Paint(" +"+pane.Duration(since))
	}
	return " " + style.Paint(text)
}

// Holds reports whether a column is on the line, and not on its caption.
func (b *Bar) Holds(x int) bool { return x <= b.cells+openEnd-1 || b.label == 0 }

// Seek moves the cursor to a column: to its mark, if it has one.
func (b *Bar) Seek(x int) {
	s, marked, moment := b.session, -1, time.Time{}
	b.eachMark(func(_ theme.Look, cell, position int, when time.Time) {
		if cell == x {
			marked, moment = position, when
		}
	})
	place := float64(max(x, 0)) / float64(b.cells-1) * b.span
	position := sort.Search(b.last+1, func(p int) bool { return b.place(p) > place }) - 1
	switch into, room := place-b.place(position), b.stretchAfter(position); {
	case x >= b.cells-1:
		s.Seek(b.last)
	case !moment.IsZero():
		s.Scrubber().SeekMoment(marked, moment)
	case marked >= 0:
		s.Seek(marked)
	case into < room:
		from, to := s.Scrubber().Gap(position)
		s.Scrubber().SeekMoment(position, from.Add(time.Duration(float64(to.Sub(from))*into/room).Truncate(time.Millisecond)))
	default:
		s.Seek(position + int(math.Round(into-room)))
	}
}
