package pane

import (
	"slices"
	"time"

	"stepback/history"
	"stepback/tui/internal/theme"
)

// An Incident is something that happened to a child of a Map Run, and that its status does not show.
type Incident struct{ short, long, Sentence string }

// IncidentsOf reads a child's history, if that is at hand.
func IncidentsOf(m *history.MapRun, index int) (found []Incident) {
	run := m.Open(index)
	if run == nil {
		return nil
	}
	noted := func(kind history.NoteKind) bool {
		return slices.ContainsFunc(append(slices.Clip(run.Earlier), run), func(attempt *history.Run) bool {
			return slices.ContainsFunc(attempt.Notes, func(note history.Note) bool { return note.Kind == kind })
		})
	}
	switch crashed, restarted := noted(history.NoteCrash), len(run.Earlier) > 0; {
	case crashed && restarted:
		found = append(found, Incident{"↻ crash", "↻ restarted by a crash", "A crash restarted it from its first state."})
	case restarted:
		found = append(found, Incident{"↻ restart", "↻ restarted", "It was restarted from its first state."})
	case crashed:
		found = append(found, Incident{"crash", "met a crash", "The service crashed while it ran."})
	}
	if noted(history.NoteAbandoned) {
		found = append(found, Incident{"░ worker", "░ worker left running", "It left a worker running."})
	}
	return found
}

// childEnd is one end of a child, which a redrive can give another.
type childEnd struct {
	index int
	stop  time.Time
}

func (p *MapRun) incidentMarks(index int, stop time.Time, roomy bool) (line Line) {
	var found []Incident
	if stop.IsZero() { // more may yet happen to it
		found = IncidentsOf(p.m, index)
	} else {
		found = p.incidents.Get(childEnd{index, stop}, func() []Incident { return IncidentsOf(p.m, index) })
	}
	for _, incident := range found {
		words := incident.short
		if roomy {
			words = incident.long
		}
		line = append(line, Span{words, theme.Warning}, Span{" · ", theme.Faint})
	}
	return line
}
