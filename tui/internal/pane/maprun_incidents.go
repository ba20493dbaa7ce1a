package pane

import (
	"slices"
	"time"

	"stepback/history"
	"stepback/tui/internal/theme"
)

// Incidents are what happened to a child of a Map Run that its status does not show.
type Incidents struct {
	Crashed   bool // the service was interrupted while it ran
	Restarted bool // it began again from its first state
	Abandoned bool // it left a worker running
}

// IncidentsOf reads a child's history, if that is at hand.
func IncidentsOf(m *history.MapRun, index int) (a Incidents) {
	run := m.Open(index)
	if run == nil {
		return a
	}
	a.Restarted = len(run.Earlier) > 0
	for _, attempt := range append(slices.Clip(run.Earlier), run) {
		for _, note := range attempt.Notes {
			a.Crashed = a.Crashed || note.Kind == history.NoteCrash
			a.Abandoned = a.Abandoned || note.Kind == history.NoteAbandoned
		}
	}
	return a
}

func (a Incidents) marks(roomy bool) (line Line) {
	add := func(short, long string) {
		if roomy {
			short = long
		}
		line = append(line, Span{short, theme.Warning}, Span{" · ", theme.Faint})
	}
	switch {
	case a.Crashed && a.Restarted:
		add("↻ crash", "↻ restarted by a crash")
	case a.Restarted:
		add("↻ restart", "↻ restarted")
	case a.Crashed:
		add("crash", "met a crash")
	}
	if a.Abandoned {
		add("░ worker", "░ worker left running")
	}
	return line
}

// incidentCache keeps the Incidents of the children on the screen, because reading them unpacks a whole history.
type incidentCache map[int]keptIncidents

type keptIncidents struct {
	Incidents
	stop time.Time
}

func (kept *incidentCache) of(m *history.MapRun, index int, stop time.Time) Incidents {
	const most = 1024
	if known, ok := (*kept)[index]; ok && !stop.IsZero() && known.stop.Equal(stop) {
		return known.Incidents
	}
	if *kept == nil || len(*kept) > most {
		*kept = incidentCache{}
	}
	a := IncidentsOf(m, index)
	(*kept)[index] = keptIncidents{a, stop}
	return a
}
