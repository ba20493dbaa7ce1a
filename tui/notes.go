package tui

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// notices are the notes that bear on a whole run, not on one state alone.
type notices struct {
	read    int            // how many of the run's notes
	workers []history.Note // abandoned, in the order in which they end
	turns   []history.Note // crashes, and departures from a recording
}

// notices are those of the execution in view.
func (m *model) notices() *notices {
	n, notes := &m.scene().notices, m.session.Run().Notes
	known := len(n.workers)
	for ; n.read < len(notes); n.read++ {
		switch note := notes[n.read]; note.Kind {
		case history.NoteAbandoned:
			n.workers = append(n.workers, note)
		case history.NoteCrash, history.NoteDeparture:
			n.turns = append(n.turns, note)
		}
	}
	if len(n.workers) > known {
		slices.SortStableFunc(n.workers, func(a, b history.Note) int { return a.Time.Compare(b.Time) })
	}
	return n
}

// outliving are the workers that had been abandoned by an event, and were still running then.
func (n *notices) outliving(e *history.Event) (workers []history.Note) {
	from := sort.Search(len(n.workers), func(i int) bool { return n.workers[i].Time.After(e.Time) })
	for _, note := range n.workers[from:] {
		if note.After < e.ID {
			workers = append(workers, note)
		}
	}
	return workers
}

func (m *model) noteOwner(note history.Note) string {
	position, _ := m.session.Run().Index(note.Event)
	owner := m.session.Timeline().Owner(position)
	return owner.Name + itemLabel(owner.Items())
}

func (m *model) workerNames(workers []history.Note) string {
	name := m.noteOwner(workers[len(workers)-1])
	if len(workers) > 1 {
		name += fmt.Sprintf(", the last of %d,", len(workers))
	}
	return name
}

func (m *model) sinceStart(when time.Time) string {
	return "t+" + pane.Duration(when.Sub(m.session.Run().Events[0].Time))
}

// describeRace says that a Task began while the worker of an abandoned one was still running.
func (m *model) describeRace(p *sections, visit *timeline.Node) {
	workers := m.notices().outliving(&m.session.Run().Events[visit.First()])
	if visit.Type == "Task" && len(workers) > 0 {
		p.add(pane.Text(theme.Warning, fmt.Sprintf("It races with the abandoned worker of %s, which runs until %s.", strings.TrimSuffix(m.workerNames(workers), ","), m.sinceStart(workers[len(workers)-1].Time))))
	}
}

// turnAt tells of a departure at an event, or of a crash at or just before it.
func (n *notices) turnAt(e *history.Event) string {
	for _, note := range slices.Backward(n.turns) {
		if note.Event == e.ID || note.Kind == history.NoteCrash && note.Event == e.ID-1 {
			return note.Text
		}
	}
	return ""
}

// notice is what the message line says of an event: a crash or a departure at it, or a worker that is still running.
func (m *model) notice(e *history.Event) string {
	n := m.notices()
	if turn := n.turnAt(e); turn != "" {
		return turn
	}
	if workers := n.outliving(e); len(workers) > 0 {
		return fmt.Sprintf("The abandoned worker of %s runs for %s more.", m.workerNames(workers), pane.Duration(workers[len(workers)-1].Time.Sub(e.Time)))
	}
	return ""
}

func (m *model) describeNotices(p *sections) {
	const most = 5
	n := m.notices()
	for _, note := range n.turns[:min(len(n.turns), most)] {
		p.add(pane.Text(theme.Warning, fmt.Sprintf("Event %d: %s", note.Event, note.Text)))
	}
	for _, note := range n.workers[:min(len(n.workers), most)] {
		p.add(pane.Text(theme.Warning, fmt.Sprintf("The abandoned worker of %s ends at %s. %s", m.noteOwner(note), m.sinceStart(note.Time), sentence(note.Text))))
	}
	if rest := max(len(n.turns)-most, 0) + max(len(n.workers)-most, 0); rest > 0 {
		p.add(faint("Events has " + phrase.Count(rest, "more note") + "."))
	}
}

func (m *model) describeNotes(p *sections, notes []history.Note) {
	now := &m.session.Run().Events[m.session.Cursor()]
	for _, note := range notes {
		switch {
		case note.After > now.ID || note.Text == "" || note.Kind == history.NoteError || note.Kind == history.NoteInjected:
		case note.Kind == history.NoteLog:
			p.part(pane.Heading("stderr"), pane.Text(theme.Plain, strings.TrimRight(note.Text, "\r\n")))
		case note.Kind != history.NoteAbandoned:
			p.add(pane.Text(theme.Warning, sentence(note.Text)))
		case now.Time.Before(note.Time) && now.Type.Outcome() == history.Running:
			p.add(pane.Text(theme.Warning, "Abandoned: its worker is still running, for "+pane.Duration(note.Time.Sub(now.Time))+" more."))
		default:
			p.add(pane.Text(theme.Warning, "Abandoned: its worker ran on until "+m.sinceStart(note.Time)+". "+sentence(note.Text)))
		}
	}
}
