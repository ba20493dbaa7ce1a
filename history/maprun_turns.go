package history

import (
	"slices"
	"sort"
	"time"

	"stepback/history/internal/pack"
)

// turn is a child's taking a status.
type turn struct {
	at     int64 // in Unix milliseconds
	status Status
}

// turnsOf appends the starts, redrives and ends of child i. It appends none if they are not known.
func (p *MapRunPast) turnsOf(i int, turns []turn) []turn {
	m := p.m
	if row := m.child(i).row; row != "" {
		// Most rows hold one attempt, whose times can be read without unpacking its events.
		var buf [8]string
		r := pack.Split(row, buf[:])
		if s := m.packer.shapes[r.Shape]; len(r.Texts) == s.texts {
			if p.turns[s] == nil {
				p.turns[s] = turningEvents(s.events)
			}
			start, offsets, _ := r.Clock()
			for _, at := range p.turns[s] {
				turns = append(turns, turn{m.packer.origin + start + s.offset(offsets, at), s.events[at].Type.Outcome()})
			}
			return turns
		}
	}
	if run := m.Load(i); run != nil && len(run.Events) > 0 {
		for _, attempt := range append(slices.Clip(run.Earlier), run) {
			for _, at := range turningEvents(attempt.Events) {
				turns = append(turns, turn{attempt.Events[at].Time.UnixMilli(), attempt.Events[at].Type.Outcome()})
			}
		}
	} else if c := m.remote[i]; c != nil && !c.Start.IsZero() && c.Redrives == 0 && (m.RedriveCount == 0 || !m.Workflow.IsExpress()) {
		if turns = append(turns, turn{c.Start.UnixMilli(), Running}); !c.Stop.IsZero() {
			turns = append(turns, turn{c.Stop.UnixMilli(), c.Status})
		}
	}
	return turns
}

func turningEvents(events []Event) (positions []int) {
	for i := range events {
		if t := events[i].Type; i == 0 || t == ExecutionRedriven || t.Outcome() != Running {
			positions = append(positions, i)
		}
	}
	return positions
}

// withWaits adds the times that a child spent in PENDING_REDRIVE, of which its own events say nothing.
func (p *MapRunPast) withWaits(turns []turn, now Status) []turn {
	for i, round := range p.rounds[1:] {
		start, stop := round.Start.UnixMilli(), round.Stop.UnixMilli()
		// A start in the redrive's own millisecond follows the redrive.
		at := sort.Search(len(turns), func(i int) bool { return turns[i].at >= start })
		if at == 0 || turns[at-1].status == Running || turns[at-1].status == Succeeded {
			continue
		}
		waits := turn{start, PendingRedrive}
		switch open := round.Stop.IsZero(); {
		case at < len(turns) && (open || turns[at].at <= stop), now == PendingRedrive && i == len(p.rounds)-2:
			turns = slices.Insert(turns, at, waits)
		case !open && round.Status != Succeeded && p.m.Executions.FailuresNotRedrivable == 0: // the round ended before its turn came
			turns = slices.Insert(turns, at, waits, turn{stop, turns[at-1].status})
		}
	}
	return turns
}

// Until is the attempt of a run that had begun last by a time, with the events that had happened by then. It is nil if none had.
func (r *Run) Until(when time.Time) *Run {
	attempts := append(slices.Clip(r.Earlier), r)
	for i, attempt := range slices.Backward(attempts) {
		if n := sort.Search(len(attempt.Events), func(i int) bool { return attempt.Events[i].Time.After(when) }); n > 0 {
			then := *attempt
			then.Events, then.Earlier = slices.Clip(attempt.Events[:n]), attempts[:i]
			then.Notes = slices.DeleteFunc(slices.Clone(then.Notes), func(note Note) bool { return note.After > then.Last().ID })
			return &then
		}
	}
	return nil
}

// childThen is the summary of child i in a Map Run's past, given its latest.
func (m *MapRun) childThen(i int, latest Child) Child {
	if !latest.Stop.IsZero() && !latest.Stop.After(*m.until) {
		return latest
	}
	var then Child
	if run := m.Load(i); run != nil {
		then = summarise(run.Events[0].Time, run.Last(), len(run.Events), run.Redrives())
		then.Restarts = run.Restarts()
	} else if latest.Status != Pending {
		then.Start = latest.Start
	}
	then.Status, then.Items, then.Input = latest.Status, latest.Items, latest.Input
	return then
}
