package pane

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// A noteRow is a note's place in the list. An abandoned worker has a second one, where it ends.
type noteRow struct {
	note *history.Note
	end  bool
}

// placeNotes files the notes that are new under the events that they follow.
func (p *Events) placeNotes() {
	run, waiting := p.t.Run(), len(p.workers)
	events := run.Events[:p.t.Len()]
	for ; p.noted < len(run.Notes); p.noted++ {
		note := &run.Notes[p.noted]
		at := max(positionOf(p.t, max(note.After, note.Event)), 0)
		p.notes[at] = append(p.notes[at], noteRow{note: note})
		if note.Kind == history.NoteAbandoned {
			p.workers = append(p.workers, noteRow{note, true})
		}
	}
	if len(p.workers) > waiting {
		slices.SortStableFunc(p.workers, func(a, b noteRow) int { return a.note.Time.Compare(b.note.Time) })
	}
	for len(p.workers) > 0 && events[len(events)-1].Time.After(p.workers[0].note.Time) {
		note := p.workers[0].note
		at := sort.Search(len(events), func(i int) bool { return events[i].Time.After(note.Time) }) - 1
		at = max(at, positionOf(p.t, note.After), 0)
		p.notes[at], p.workers = append(p.notes[at], p.workers[0]), p.workers[1:]
	}
}

// positionOf is the position of the event with an id, or of the last one before it, or -1.
func positionOf(t *timeline.Timeline, id int) int {
	return sort.Search(t.Len(), func(i int) bool { return eventAt(t, i).ID > id }) - 1
}

// count is how many notes follow an event. Workers that outlive the run end after its last one.
func (p *Events) count(position int) int {
	if _, over := clock(p.t, position); over {
		return len(p.notes[position]) + len(p.workers)
	}
	return len(p.notes[position])
}

func (p *Events) noteAt(row eventRow) noteRow {
	placed := p.notes[row.position]
	if row.note <= len(placed) {
		return placed[row.note-1]
	}
	return p.workers[row.note-1-len(placed)]
}

// noteLines are the lines of a note, which wraps onto a few. An event has one row, and no lines here.
func (p *Events) noteLines(row eventRow) []Line {
	const most = 3
	if row.note == 0 {
		return make([]Line, 1)
	}
	c, a := p.columns(), p.noteAt(row)
	lead := Line{blank(1), right("┆", c.id, theme.Warning), blank(c.link + 1)}
	if c.detail > 0 {
		lead = append(lead, blank(c.time))
	}
	text := opening(p.words(a), most*p.f.Width)
	if a.end {
		text = "at " + stamp(p.t, row.position+1, a.note.Time) + ", " + text
	}
	lines := clipped(Line{{"note ", theme.Faint}, {text, theme.Warning}}, max(p.f.Width-1-lead.Width(), 1), most)
	for i, line := range lines {
		lines[i] = slices.Concat(lead, line)
	}
	return lines
}

func (p *Events) words(a noteRow) string {
	note, state := a.note, ""
	if owner := p.t.Owner(positionOf(p.t, note.Event)); owner.Name != "" {
		state = owner.Name + draw.ItemLabel(owner.Items())
	}
	text := wording.Note(*note)
	if note.Failure != nil && text == "" {
		text = strings.TrimSuffix(note.Failure.Error+": "+note.Failure.Cause, ": ")
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), " | ") // a row is one line
	switch text = strings.ReplaceAll(text, "\t", " "); {
	case note.Kind == history.NoteAbandoned && !a.end:
		return state + " is abandoned, and its worker still runs"
	case note.Kind == history.NoteAbandoned:
		return "the worker of " + state + " ends: " + text
	case note.Kind == history.NoteError:
		return state + " raised " + text
	case note.Kind == history.NoteLog:
		return state + " logged: " + text
	}
	return string(note.Kind) + ": " + cmp.Or(text, state)
}
