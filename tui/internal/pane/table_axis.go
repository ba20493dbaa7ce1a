package pane

import (
	"sort"
	"time"

	"stepback/history"
	"stepback/history/timeline"
)

// An axis measures time from the run's start, leaving out the idle time before each redrive.
type axis struct {
	start        time.Time
	gaps         []gap
	length       time.Duration
	read, noted  int       // how many of the execution's own events, and notes, have been seen
	workersUntil time.Time // the latest end of an abandoned worker
}

// A gap is the idle time before a redrive. It begins when the run has ended, and its abandoned workers too.
type gap struct {
	from, to time.Time
	at       time.Duration // on the axis
	ended    time.Time     // when the run did
	outlived time.Duration // how long workers ran after the run had ended, before this gap and all earlier ones
}

func (a *axis) update(t *timeline.Timeline) {
	a.start = eventAt(t, 0).Time
	for own := t.Root().Events; a.read < len(own); a.read++ {
		if e := eventAt(t, own[a.read]); e.Type == history.ExecutionRedriven && own[a.read] > 0 {
			ended := eventAt(t, own[a.read]-1)
			a.readNotes(t.Run().Notes, ended.ID)
			from := later(ended.Time, a.workersUntil)
			if from.After(e.Time) {
				from = e.Time
			}
			outlived := from.Sub(ended.Time)
			if len(a.gaps) > 0 {
				outlived += a.gaps[len(a.gaps)-1].outlived
			}
			a.gaps = append(a.gaps, gap{from, e.Time, a.at(from), ended.Time, outlived})
		}
	}
	end := eventAt(t, t.Len()-1)
	a.readNotes(t.Run().Notes, end.ID)
	a.length = a.at(later(end.Time, a.workersUntil))
}

func (a *axis) readNotes(notes []history.Note, until int) {
	for ; a.noted < len(notes) && notes[a.noted].After <= until; a.noted++ {
		if note := &notes[a.noted]; note.Kind == history.NoteAbandoned {
			a.workersUntil = later(a.workersUntil, note.Time)
		}
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// at is where a time is on the axis.
func (a *axis) at(when time.Time) time.Duration {
	passed := sort.Search(len(a.gaps), func(i int) bool { return a.gaps[i].from.After(when) })
	if passed == 0 {
		return max(when.Sub(a.start), 0)
	}
	g := a.gaps[passed-1]
	return g.at + max(when.Sub(g.to), 0)
}

// running is how long the run had been running at the time of one of its events.
func (a *axis) running(when time.Time) time.Duration {
	passed := sort.Search(len(a.gaps), func(i int) bool { return a.gaps[i].to.After(when) })
	if passed == 0 {
		return a.at(when)
	}
	return a.at(when) - a.gaps[passed-1].outlived
}

// column is the cell of a place on the axis, with its fraction.
func (a *axis) column(at time.Duration, width int) float64 {
	if a.length <= 0 {
		return 0
	}
	return min(max(float64(at)/float64(a.length), 0), 1) * float64(width)
}

// breaks are the cells in which idle time was left out, with the first gap in each.
func (a *axis) breaks(width int) map[int]gap {
	found := map[int]gap{}
	for rest := a.gaps; len(rest) > 0; {
		cell := func(i int) int { return min(int(a.column(rest[i].at, width)), width-1) }
		found[cell(0)] = rest[0]
		rest = rest[max(sort.Search(len(rest), func(i int) bool { return cell(i) > cell(0) }), 1):]
	}
	return found
}
