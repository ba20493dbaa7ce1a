package debug

import (
	"errors"
	"slices"
	"sort"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/timeline"
)

var (
	errAtStart = errors.New("this is the start of the run")
	errAtEnd   = errors.New("nothing has happened after this")
)

// MarkKind is a reason for an event to stand out on the timeline.
type MarkKind uint8

// The kinds. The rarer come first, and win where several share a place.
const (
	ForkMark MarkKind = iota
	RedriveMark
	FailureMark
	BreakpointMark
	RetryMark
	markKinds
)

// Marks are the notable positions of a run, each list in order.
type Marks struct {
	Of [markKinds][]int
	// Stretches are the events after which a Map Run's children work for a while, with no event in the parent.
	Stretches []int
}

// marker finds a level's marks, and reads each event once.
type marker struct {
	Marks
	read, mapRuns int    // how many events have been read, and how many Map Runs are at work after them
	searched      int    // how many have been searched for breakpoints
	breakpoints   string // those that they were searched for
}

// Marks are those of Run. The lists are valid until the session changes.
func (sc *Scrubber) Marks() Marks {
	l := sc.session.level()
	m, p := &l.marker, l.place(sc.session.Root())
	for ; m.read < len(l.run.Events); m.read++ {
		m.readEvent(p, m.read)
	}
	sc.markBreakpoints(m, p)
	marks := m.Marks
	if from, to := sc.Gap(l.last()); m.mapRuns > 0 && to.After(from) {
		marks.Stretches = append(marks.Stretches, l.last())
	}
	for _, f := range sc.session.forks {
		if position, ok := l.run.Index(f.at); ok && len(l.hops) == 0 && (f == sc.session.fork || f.parent == sc.session.fork) {
			marks.Of[ForkMark] = append(marks.Of[ForkMark], position)
		}
	}
	slices.Sort(marks.Of[ForkMark])
	return marks
}

func (m *marker) readEvent(p *place, position int) {
	e, owner := &p.run.Events[position], p.folded.Owner(position)
	if m.mapRuns > 0 && e.Time.Sub(p.run.Events[position-1].Time).Milliseconds() > 1 {
		m.Stretches = append(m.Stretches, position-1)
	}
	switch _, closes := roundOutcomes[e.Type]; {
	case opensRound(e.Type) && len(p.run.MapRuns) > 0:
		m.mapRuns++
	case closes:
		m.mapRuns = max(m.mapRuns-1, 0)
	case e.Type.Outcome() != history.Running:
		m.mapRuns = 0
	}
	switch {
	case e.Type == history.ExecutionRedriven:
		m.Of[RedriveMark] = append(m.Of[RedriveMark], position)
	case failed(e.Type.Outcome()) || raisedAt(p, position) != nil:
		m.Of[FailureMark] = append(m.Of[FailureMark], position)
	case owner.Kind == timeline.Attempt && owner.First() == position && owner.Index > 0 && owner.Parent.Children[owner.Index-1].Redrive == owner.Redrive:
		m.Of[RetryMark] = append(m.Of[RetryMark], position)
	}
}

func (sc *Scrubber) markBreakpoints(m *marker, p *place) {
	var on strings.Builder
	for _, b := range sc.session.breakpoints.list {
		if !b.Off {
			on.WriteString(b.String() + "\n")
		}
	}
	if on.String() != m.breakpoints {
		m.breakpoints, m.searched, m.Of[BreakpointMark] = on.String(), 0, nil
	}
	for ; m.breakpoints != "" && m.searched < m.read; m.searched++ {
		if sc.session.breakpoints.holdingAt(p, m.searched) != nil {
			m.Of[BreakpointMark] = append(m.Of[BreakpointMark], m.searched)
		}
	}
}

// SeekMark moves the cursor to the next or the previous mark. Its first state and its end count as marks.
func (sc *Scrubber) SeekMark(backwards bool) error {
	l := sc.session.level()
	before, after, at := l.firstStop(), l.last(), l.cursor
	if !l.between().IsZero() {
		at++ // the cursor's own event is behind it
	}
	marks := sc.Marks()
	for _, positions := range marks.Of {
		if i := sort.SearchInts(positions, at); i > 0 {
			before = max(before, positions[i-1])
		}
		if i := sort.SearchInts(positions, l.cursor+1); i < len(positions) {
			after = min(after, positions[i])
		}
	}
	switch {
	case backwards && sc.seekFailureBack(marks.Stretches, before), !backwards && sc.seekFailure(marks.Stretches, after):
	case backwards && at <= l.firstStop():
		return errAtStart
	case backwards:
		sc.session.Seek(before)
	case l.cursor == l.last() && !sc.session.InPast():
		return errAtEnd
	default:
		sc.session.Seek(after)
	}
	return nil
}

// seekFailure moves on to the next failure of a Map Run's child, if there is one before the mark at a position.
func (sc *Scrubber) seekFailure(stretches []int, mark int) bool {
	l, now := sc.session.level(), sc.session.Now()
	for _, position := range stretches[sort.SearchInts(stretches, l.cursor):] {
		if position >= mark && mark < l.last() {
			break
		}
		when := slices.MaxFunc([]time.Time{now, l.run.Events[position].Time}, time.Time.Compare)
		if _, next := sc.ChildFailures(position, when); !next.IsZero() {
			sc.SeekMoment(position, next)
			return true
		}
	}
	return false
}

// seekFailureBack is seekFailure backwards.
func (sc *Scrubber) seekFailureBack(stretches []int, mark int) bool {
	now := sc.session.Now()
	for _, position := range slices.Backward(stretches[:sort.SearchInts(stretches, sc.session.Cursor()+1)]) {
		if position < mark {
			break
		}
		_, to := sc.Gap(position)
		when := slices.MinFunc([]time.Time{now, to}, time.Time.Compare).Add(-time.Millisecond)
		if last, _ := sc.ChildFailures(position, when); !last.IsZero() {
			sc.SeekMoment(position, last)
			return true
		}
	}
	return false
}
