package pane

import (
	"slices"
	"time"

	"stepback/history"
	"stepback/tui/internal/theme"
)

// Aftermath is what befell a child of a Map Run that its status does not tell.
type Aftermath struct {
	Crashed   bool // the service was interrupted while it ran
	Restarted bool // it began again from its first state
	Abandoned bool // it left a worker running
}

// AftermathOf reads a child's history, if that is at hand.
func AftermathOf(m *history.MapRun, index int) (a Aftermath) {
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

func (a Aftermath) marks(roomy bool) (line Line) {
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

// aftermaths keeps those of the children in sight, since to read one unpacks its whole history.
type aftermaths map[int]keptAftermath

type keptAftermath struct {
	Aftermath
	stop time.Time
}

func (kept *aftermaths) of(m *history.MapRun, index int, stop time.Time) Aftermath {
	const most = 1024
	if known, ok := (*kept)[index]; ok && !stop.IsZero() && known.stop.Equal(stop) {
		return known.Aftermath
	}
	if *kept == nil || len(*kept) > most {
		*kept = aftermaths{}
	}
	a := AftermathOf(m, index)
	(*kept)[index] = keptAftermath{a, stop}
	return a
}
