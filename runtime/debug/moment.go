package debug

import (
	"slices"
	"strings"
	"time"

	"stepback/history"
)

// Scrubber moves the cursor by time and by marks, and tells what was so at a moment between two events.
type Scrubber struct {
	session *Session
}

// Scrubber moves the session's cursor by time.
func (s *Session) Scrubber() *Scrubber { return &Scrubber{s} }

// A parent has no events while its Map Run's children work. So the cursor can also stand at a moment between two events.

// watchFrames is the most stops that a watching move makes between two events.
const watchFrames = 20

// mapRunPast is what has been worked out about the past of one Map Run.
type mapRunPast struct {
	history.MapRunPast
	version Version
	known   bool
}

// between is the cursor's moment, or zero. A move to another event forgets it.
func (l *level) between() time.Time {
	if l.momentAfter != l.cursor {
		l.moment = time.Time{}
	}
	return l.moment
}

// InPast reports whether the cursor is behind the end of Run. One step of the interpreter may write several events, so in a
// live run the end is the furthest event that the cursor has reached. InPast itself keeps track of that.
func (s *Session) InPast() bool {
	l := s.level()
	l.reached = max(l.reached, l.cursor)
	return l.cursor < l.reached || l.cursor < l.last() && l.ended() || !l.between().IsZero()
}

// Gap is the time from the event at a position to the next, or to the interpreter's clock.
func (sc *Scrubber) Gap(position int) (from, to time.Time) {
	l := sc.session.level()
	from = l.run.Events[position].Time
	switch {
	case position < l.last():
		return from, l.run.Events[position+1].Time
	case sc.session.fork.live() && !l.ended() && sc.session.fork.execution.Now().After(from):
		return from, sc.session.fork.execution.Now()
	}
	return from, from
}

// SeekMoment puts the cursor at a time in the Gap after a position.
func (sc *Scrubber) SeekMoment(position int, when time.Time) {
	sc.session.Seek(position)
	sc.setMoment(when)
}

func (sc *Scrubber) setMoment(when time.Time) {
	l := sc.session.level()
	l.moment = time.Time{}
	if from, to := sc.Gap(l.cursor); when.Before(to) && (when.After(from) || l.cursor == l.last()) {
		l.moment, l.momentAfter = when, l.cursor
	}
}

// Nudge moves the cursor one event on or back, or to the next change among a Map Run's children if that is nearer.
func (sc *Scrubber) Nudge(backwards bool) error {
	sc.session.Pause()
	switch l := sc.session.level(); {
	case sc.shiftMoment(backwards):
	case !backwards && l.cursor == l.last():
		return errAtEnd
	case !backwards:
		sc.session.Seek(l.cursor + 1)
	case l.cursor == 0:
		return errAtStart
	default:
		sc.session.Seek(l.cursor - 1)
		sc.endOfGap()
	}
	return nil
}

// ChildrenAtWork reports whether the cursor is at the end of Run while one of its Map Runs has yet to end.
func (sc *Scrubber) ChildrenAtWork() bool {
	l := sc.session.level()
	return sc.session.fork.atLiveEnd() && l.cursor == l.last() && !sc.session.InPast() &&
		slices.ContainsFunc(l.run.MapRuns, func(m *history.MapRun) bool { return m.Status == history.Running })
}

// shiftMoment moves within the Gap after the cursor's event, and reports whether it did.
func (sc *Scrubber) shiftMoment(backwards bool) bool {
	l, now := sc.session.level(), sc.session.Now()
	from, to := sc.Gap(l.cursor)
	stride := max(to.Sub(from)/watchFrames, time.Millisecond)
	if backwards {
		if !now.After(from) {
			return false
		}
		// The change before the one that made what is shown now.
		shown, _ := sc.changes(now)
		last, _ := sc.changes(slices.MinFunc([]time.Time{shown.Add(-time.Millisecond), now.Add(-stride)}, time.Time.Compare))
		if !shown.After(from) && l.between().IsZero() {
			return false
		}
		sc.setMoment(slices.MaxFunc([]time.Time{last, from}, time.Time.Compare))
		return true
	}
	if !sc.session.InPast() {
		return false
	}
	_, next := sc.changes(now.Add(stride - time.Millisecond))
	if next.IsZero() || !next.Before(to) {
		next = time.Time{}
	}
	l.moment, l.momentAfter = next, l.cursor
	return !next.IsZero() || l.cursor == l.last()
}

// endOfGap moves to the last change in the Gap after the cursor's event, and reports whether there is one.
func (sc *Scrubber) endOfGap() bool {
	from, to := sc.Gap(sc.session.Cursor())
	last, _ := sc.changes(to.Add(-time.Millisecond))
	if last.After(from) {
		sc.setMoment(last)
	}
	return last.After(from)
}

// changes gives the last time up to when, and the first after it, at which a child changed its status.
// It looks at the Map Runs that are running after the cursor's event.
func (sc *Scrubber) changes(when time.Time) (last, next time.Time) {
	return sc.nearest(sc.session.Cursor(), func(index int) (_, _ time.Time) {
		if past := sc.pastOf(index); past.known {
			return past.Changes(when)
		}
		return
	})
}

// ChildFailures are the last failure of a Map Run's child at or before a time, and the first after it.
// Either is zero unless it is inside the Gap after a position.
func (sc *Scrubber) ChildFailures(position int, when time.Time) (last, next time.Time) {
	last, next = sc.nearest(position, func(index int) (_, _ time.Time) {
		m := sc.session.Run().MapRuns[index]
		if m.RedriveCount+m.Executions.Failed+m.Executions.TimedOut > 0 && sc.pastOf(index).known {
			return sc.pastOf(index).Failures(when)
		}
		return
	})
	from, to := sc.Gap(position)
	if !last.After(from) {
		last = time.Time{}
	}
	if !next.Before(to) {
		next = time.Time{}
	}
	return last, next
}

// nearest is the latest and the earliest of the times that the Map Runs at work after a position give.
func (sc *Scrubber) nearest(position int, around func(index int) (last, next time.Time)) (last, next time.Time) {
	l := sc.session.level()
	e := &l.run.Events[position]
	for i, m := range l.run.MapRuns {
		if m.Event > e.ID || m.Status != history.Running && !m.Stop.After(e.Time) {
			continue
		}
		before, after := around(i)
		if before.After(last) {
			last = before
		}
		if next.IsZero() || !after.IsZero() && after.Before(next) {
			next = after
		}
	}
	return last, next
}

// MapRunAt is a Map Run of Run as it was at the cursor. If that can't be told, it is the Map Run as it is now, and exact is false.
func (sc *Scrubber) MapRunAt(index int) (m *history.MapRun, exact bool) {
	l, now := sc.session.level(), sc.session.Now()
	if m = l.run.MapRuns[index]; !sc.session.InPast() {
		return m, true
	}
	own := l.mapRunEvents(index)
	ahead := slices.IndexFunc(own, func(position int) bool { return position > l.cursor })
	if ahead < 0 && m.Status != history.Running && !m.Stop.After(now) {
		return m, true
	}
	past := sc.pastOf(index)
	if !past.known {
		return m, false
	}
	if ahead >= 0 { // an event that is still to come may have the cursor's time
		if e := &l.run.Events[own[ahead]]; opensRound(e.Type) && !e.Time.After(now) {
			now = e.Time.Add(-time.Millisecond)
		}
	}
	return past.At(now), true
}

func (sc *Scrubber) pastOf(index int) *mapRunPast {
	l := sc.session.level()
	past := l.pasts[index]
	if past == nil {
		past = &mapRunPast{}
		l.pasts[index] = past
	}
	if past.version != sc.session.Version() {
		past.version, past.known = sc.session.Version(), past.Read(l.run.MapRuns[index], l.rounds(index))
	}
	return past
}

func opensRound(t history.Type) bool {
	return t == history.MapRunStarted || t == history.MapRunRedriven
}

// mapRunEvents are the positions of a Map Run's MapRun… events.
func (l *level) mapRunEvents(index int) []int {
	started, ok := l.run.Index(l.run.MapRuns[index].Event)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.timeline.Owner(started).Events), func(position int) bool {
		return !strings.HasPrefix(string(l.run.Events[position].Type), "MapRun")
	})
}

var roundOutcomes = map[history.Type]history.Status{
	history.MapRunSucceeded: history.Succeeded, history.MapRunFailed: history.Failed, history.MapRunAborted: history.Aborted,
}

func (l *level) rounds(index int) (rounds []history.Round) {
	for _, position := range l.mapRunEvents(index) {
		e, last := &l.run.Events[position], len(rounds)-1
		if last >= 0 && rounds[last].Stop.IsZero() { // an error that has no MapRunFailed ends a round too
			rounds[last].Stop, rounds[last].Status = l.stopOf(position), history.Failed
			if status, ok := roundOutcomes[e.Type]; ok {
				rounds[last].Status = status
			}
		}
		if opensRound(e.Type) {
			rounds = append(rounds, history.Round{Start: e.Time})
		}
	}
	if m, last := l.run.MapRuns[index], len(rounds)-1; last >= 0 && rounds[last].Stop.IsZero() && m.Status != history.Running {
		rounds[last].Stop, rounds[last].Status = m.Stop, m.Status
	}
	return rounds
}

// stopOf is when the round before a MapRun… event ended: at that event or, before a redrive, with the execution.
func (l *level) stopOf(position int) time.Time {
	for redriven := opensRound(l.run.Events[position].Type); redriven && position > 0 && l.run.Events[position].Type.Outcome() == history.Running; {
		position--
	}
	return l.run.Events[position].Time
}
