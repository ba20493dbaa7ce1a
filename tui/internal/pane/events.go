package pane

import (
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Events lists the run's events, with stepback's own notes between them.
type Events struct {
	window[eventRow]
	t       *timeline.Timeline
	notes   map[int][]noteRow // by the position that they follow
	briefs  briefs
	noted   int       // how many notes have been placed
	workers []noteRow // ends of abandoned workers that no event has come after yet, in order of time
}

// An eventRow is an event, or a line of the nth note after it, counting from 1.
type eventRow struct{ position, note, line int }

// In implements Pane.
func (p *Events) In(f Frame) List {
	if f.cursor() < 0 {
		return empty{f, "No events yet."}
	}
	if p.t != f.Timeline {
		*p = Events{t: f.Timeline, notes: map[int][]noteRow{}}
		p.selected.position, p.y = f.cursor(), f.Height
	}
	p.place(f, p, f.headingRows(), 0)
	p.placeNotes()
	p.selected.note = min(p.selected.note, p.count(p.selected.position))
	p.selected.line = min(p.selected.line, p.lastLine(p.selected.position, p.selected.note).line)
	return p
}

func (p *Events) lastLine(position, note int) eventRow {
	return eventRow{position, note, len(p.noteLines(eventRow{position, note, 0})) - 1}
}

func (p *Events) edge(last bool) eventRow {
	if last {
		return p.lastLine(p.t.Len()-1, p.count(p.t.Len()-1))
	}
	return eventRow{}
}

func (p *Events) step(row eventRow, back bool) (eventRow, bool) {
	switch {
	case back && row.line > 0:
		return eventRow{row.position, row.note, row.line - 1}, true
	case back && row.note > 0:
		return p.lastLine(row.position, row.note-1), true
	case back && row.position > 0:
		return p.lastLine(row.position-1, p.count(row.position-1)), true
	case back:
		return row, false
	case row != p.lastLine(row.position, row.note):
		return eventRow{row.position, row.note, row.line + 1}, true
	case row.note < p.count(row.position):
		return eventRow{row.position, row.note + 1, 0}, true
	}
	return eventRow{position: row.position + 1}, row.position+1 < p.t.Len()
}

// eventColumns are widths. A column of 0 is left out.
type eventColumns struct{ id, link, time, kind, state, detail int }

func (p *Events) columns() eventColumns {
	width := p.f.Width
	c := eventColumns{id: max(len(strconv.Itoa(eventAt(p.t, p.t.Len()-1).ID)), 2)}
	if width >= 40 {
		c.time = 7
	}
	if width >= 76 {
		c.link = c.id + 2
	}
	room := width - 3 - c.id - c.link - c.time
	c.kind = min(max(room-16, min(room, 17)), 24)
	c.state = room - c.kind
	if width >= 76 {
		c.state = min(c.state/2, 28)
		c.detail = room - c.kind - c.state
	}
	return c
}

// View implements List.
func (p *Events) View() []string {
	c := p.columns()
	heading := c.row(blank(1), "id", "", "time", Span{Text: "event"}, Line{{Text: "state"}}, Span{Text: "data"})
	lines := p.lines(p.f.Width-1, func(row eventRow) (line Line) {
		if row.note > 0 {
			line = p.noteLines(row)[row.line]
		} else {
			line = p.eventLine(c, row.position)
		}
		if row.position > p.f.cursor() {
			return line.styled(theme.Faint)
		}
		return line
	})
	return p.f.screen(append([]Line{heading.styled(theme.Faint).indented(1)}[:p.top], lines...))
}

func (c eventColumns) row(marker Span, id, link, time string, kind Span, state Line, detail Span) Line {
	line := Line{marker, right(id, c.id, theme.Plain)}.column(c.link, Span{link, theme.Faint})
	if c.time > 0 {
		line = append(line, right(time, c.time, theme.Faint))
	}
	line = append(line, blank(1)).column(c.kind, kind)
	if c.state > 1 {
		line = append(line, blank(1)).column(c.state-1, state...)
	}
	if c.detail > 0 {
		line = append(line, blank(1), detail)
	}
	return line
}

func (p *Events) eventLine(c eventColumns, position int) Line {
	e, owner := eventAt(p.t, position), p.t.Owner(position)
	if owner.Kind == timeline.Execution {
		c.kind, c.state = c.kind+c.state, 0
	}
	marker, kind := Span{Text: " "}, Span{shortType(e.Type, c.kind), typeStyle(e.Type)}
	if position == p.f.cursor() {
		marker, kind.Style = Span{"▶", theme.Active}, kind.Style.With(theme.Strong)
	}
	var detail Span
	switch {
	case c.detail == 0:
	case e.Failure != nil:
		detail = Span{failureWords(e.Failure, c.detail), theme.Bad}
	case e.Type == history.MapStateStarted && e.Number > 0:
		detail = Span{Count(e.Number, "item"), theme.Faint}
	case strings.HasSuffix(string(e.Type), "Redriven"):
		detail = Span{"redrive " + strconv.Itoa(e.Number), theme.Faint}
	case e.Source != history.FromAWS:
		detail = Span{"answer: " + e.Source.String(), theme.Faint}
	default:
		detail = Span{p.briefs.of(position, e.Payload, payload.Text.String), theme.Faint}
	}
	return c.row(marker, strconv.Itoa(e.ID), " ←"+strconv.Itoa(e.Previous), stamp(p.t, position, e.Time), kind, stateLabel(owner, c.state-1), detail)
}

// shortType drops the words of an event's type that say least, until it fits.
func shortType(kind history.Type, width int) string {
	name := opening(string(kind), width)
	for _, swap := range [...][2]string{{"LambdaFunction", "Lambda"}, {"MapIteration", "Iteration"}, {"State", ""}, {"Iteration", "Iter"}} {
		if len(name) > width {
			name = strings.Replace(name, swap[0], swap[1], 1)
		}
	}
	return draw.Middle(name, width)
}

func typeStyle(kind history.Type) theme.Style {
	switch name := string(kind); {
	case strings.HasSuffix(name, "Failed"), strings.HasSuffix(name, "TimedOut"), name == "FailStateEntered":
		return theme.Of(timeline.Failed).Style
	case strings.HasSuffix(name, "Aborted"):
		return theme.Of(timeline.Aborted).Style
	case strings.HasSuffix(name, "Succeeded"):
		return theme.Of(timeline.Succeeded).Style
	case strings.HasSuffix(name, "Redriven"):
		return theme.Accent
	}
	return theme.Plain
}

// Move implements List.
func (p *Events) Move(m Motion) {
	p.window.Move(m)
	switch e := eventAt(p.t, p.selected.position); m {
	case Left:
		p.show(eventRow{position: max(positionOf(p.t, e.Previous), 0)})
	case Right:
		for at := p.selected.position + 1; at < p.t.Len(); at++ {
			if next := eventAt(p.t, at); next.Previous == e.ID || next.Previous == 0 && e.Type == history.ExecutionStarted {
				p.show(eventRow{position: at})
				break
			}
		}
	}
}

// Follow implements List.
func (p *Events) Follow() { p.show(eventRow{position: p.f.cursor()}) }

// Find implements List. It looks in types, states, errors, payloads and notes.
func (p *Events) Find(query string, backwards bool) bool {
	return p.find(backwards, func(row eventRow) bool {
		if row.note > 0 {
			return row.line == 0 && holds(query, p.words(p.noteAt(row)))
		}
		e := eventAt(p.t, row.position)
		return holds(query, string(e.Type), p.t.Owner(row.position).Name) || failureHolds(query, e.Failure) || holds(query, e.Payload.String())
	})
}

// Row implements List. A note's node is the one that it is about.
func (p *Events) Row() Row {
	row := noRow
	if row.Position, row.Node = p.selected.position, p.t.Owner(p.selected.position); p.selected.note > 0 {
		row.Node = p.t.Owner(positionOf(p.t, p.noteAt(p.selected).note.Event))
	} else {
		row.MapRun = p.t.MapRun(row.Node)
	}
	return row
}

// Selection implements List.
func (p *Events) Selection() Selection {
	if p.selected.note > 0 {
		return Selection{Text: p.words(p.noteAt(p.selected))}
	}
	e := eventAt(p.t, p.selected.position)
	if e.Failure != nil {
		failure := payload.ObjectOf("Error", payload.String(e.Failure.Error)).With("Cause", payload.String(e.Failure.Cause))
		return selectionOf(payload.Of(failure), "")
	}
	return selectionOf(e.Payload, string(e.Type))
}
