package facts

import (
	"fmt"
	"slices"
	"sort"

	"stepback/history"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/wording"
)

// Notices are the notes that bear on a whole run, not on one state alone.
type Notices struct {
	read        int            // how many of the run's notes have been sorted into the lists
	Workers     []history.Note // abandoned, in the order in which they end
	Disruptions []history.Note // crashes, and departures from a recording
}

// Notices are those of the execution in view.
func (s *Session) Notices() *Notices {
	n, notes := &s.level().notices, s.Run().Notes
	known := len(n.Workers)
	for ; n.read < len(notes); n.read++ {
		switch note := notes[n.read]; note.Kind {
		case history.NoteAbandoned:
			n.Workers = append(n.Workers, note)
		case history.NoteCrash, history.NoteDeparture:
			n.Disruptions = append(n.Disruptions, note)
		}
	}
	if len(n.Workers) > known {
		slices.SortStableFunc(n.Workers, func(a, b history.Note) int { return a.Time.Compare(b.Time) })
	}
	return n
}

// StillRunning are the workers that had been abandoned by an event, and were still running then.
func (n *Notices) StillRunning(e *history.Event) (workers []history.Note) {
	from := sort.Search(len(n.Workers), func(i int) bool { return n.Workers[i].Time.After(e.Time) })
	for _, note := range n.Workers[from:] {
		if note.After < e.ID {
			workers = append(workers, note)
		}
	}
	return workers
}

// NoteOwner names the state and the iteration that a note is about.
func (s *Session) NoteOwner(note history.Note) string {
	position, _ := s.Run().Index(note.Event)
	owner := s.Timeline().Owner(position)
	return owner.Name + draw.ItemLabel(owner.Items())
}

// WorkerNames names the last of some abandoned workers, and says how many there are.
func (s *Session) WorkerNames(workers []history.Note) string {
	name := s.NoteOwner(workers[len(workers)-1])
	if len(workers) > 1 {
		name += fmt.Sprintf(", the last of %d,", len(workers))
	}
	return name
}

// DisruptionAt tells of a departure at an event, or of a crash at or just before it.
func (n *Notices) DisruptionAt(e *history.Event) string {
	for _, note := range slices.Backward(n.Disruptions) {
		if note.Event == e.ID || note.Kind == history.NoteCrash && note.Event == e.ID-1 {
			return wording.Note(note)
		}
	}
	return ""
}

// Notice is what the message line says of an event: a crash or a departure at it, or a worker that is still running.
func (s *Session) Notice(e *history.Event) string {
	n := s.Notices()
	if disruption := n.DisruptionAt(e); disruption != "" {
		return disruption
	}
	if workers := n.StillRunning(e); len(workers) > 0 {
		return fmt.Sprintf("The abandoned worker of %s runs for %s more.", s.WorkerNames(workers), pane.Duration(workers[len(workers)-1].Time.Sub(e.Time)))
	}
	return ""
}
