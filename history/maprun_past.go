package history

import (
	"slices"
	"sort"
	"time"

	"stepback/history/internal/pack"
)

// Round is a Map Run's work from its start, or from a redrive, until it ended. The parent's events tell of it.
type Round struct {
	Start, Stop time.Time // Stop is zero while it runs
	Status      Status
}

// MapRunPast gives a Map Run as it was at any time, worked out from its children's events. The zero value is ready for Read.
type MapRunPast struct {
	m        *MapRun
	rounds   []Round
	children pack.Past
	view     MapRun
}

// Read brings the past up to date with a Map Run, and reports whether it can be told.
// It can't if children are missing, or were redriven and their events are not loaded.
func (p *MapRunPast) Read(m *MapRun, rounds []Round) bool {
	if p.m != m || !slices.Equal(p.rounds, rounds) {
		*p = MapRunPast{m: m, rounds: rounds}
		p.children.Redriven = len(rounds) > 1
		p.children.Turns = func(i int, turns []pack.Turn) []pack.Turn { return p.withWaits(m.turnsOf(i, turns), m.StatusOf(i)) }
	}
	return m.Len() == m.Executions.Total && len(rounds) > 0 && p.children.Read(m.children)
}

// At is the Map Run as it was at a time, for reading only. It holds until the next call of At or Changes.
func (p *MapRunPast) At(when time.Time) *MapRun {
	v := &p.view
	*v = *p.m
	v.until = &when
	v.children, _, _ = p.children.At(when.UnixMilli())
	v.Items, v.Executions = Counts{Total: v.Items.Total}, Counts{Total: v.Executions.Total}
	executions, items := v.children.Counts()
	for code, status := range childStatuses {
		*v.Executions.counter(status), *v.Items.counter(status) = executions[code], items[code]
	}
	v.Status, v.Stop, v.Redriven, v.RedriveCount = Pending, time.Time{}, time.Time{}, 0
	if begun := sort.Search(len(p.rounds), func(i int) bool { return p.rounds[i].Start.After(when) }); begun > 0 {
		round := p.rounds[begun-1]
		if v.Status, v.RedriveCount = Running, begun-1; begun > 1 {
			v.Redriven = round.Start
		}
		if !round.Stop.IsZero() && !round.Stop.After(when) {
			v.Status, v.Stop = round.Status, round.Stop
		}
	}
	return v
}

// Changes are the times of the last change of a child's status at or before a time, and of the first after it. Either may be zero.
func (p *MapRunPast) Changes(when time.Time) (last, next time.Time) {
	_, before, after := p.children.At(when.UnixMilli())
	if before != pack.Earliest {
		last = time.UnixMilli(before)
	}
	if after != pack.Latest {
		next = time.UnixMilli(after)
	}
	return last, next
}

// Failures is Changes for the children's failures and timeouts alone.
func (p *MapRunPast) Failures(when time.Time) (last, next time.Time) {
	times := p.children.Failures()
	passed, _ := slices.BinarySearch(times, when.UnixMilli()+1)
	if passed > 0 {
		last = time.UnixMilli(times[passed-1])
	}
	if passed < len(times) {
		next = time.UnixMilli(times[passed])
	}
	return last, next
}

func turn(at time.Time, status Status) pack.Turn {
	return pack.Turn{At: at.UnixMilli(), Status: status.code()}
}

// turnsOf appends the starts, redrives and ends of child i. It appends none if they are not known.
func (m *MapRun) turnsOf(i int, turns []pack.Turn) []pack.Turn {
	if row := m.children.At(i).Row; row != "" {
		return m.packer.appendTurns(turns, row)
	}
	if run := m.attached[i]; run != nil && len(run.Events) > 0 {
		for _, attempt := range append(slices.Clip(run.Earlier), run) {
			for _, at := range turningEvents(attempt.Events) {
				turns = append(turns, turn(attempt.Events[at].Time, attempt.Events[at].Type.Outcome()))
			}
		}
	} else if c := m.remote[i]; c != nil && !c.Start.IsZero() && c.Redrives == 0 && (m.RedriveCount == 0 || !m.Workflow.IsExpress()) {
		if turns = append(turns, turn(c.Start, Running)); !c.Stop.IsZero() {
			turns = append(turns, turn(c.Stop, c.Status))
		}
	}
	return turns
}

// turningEvents are the positions at which an execution changes its status.
func turningEvents(events []Event) (positions []int) {
	for i := range events {
		if t := events[i].Type; i == 0 || t == ExecutionRedriven || t.Outcome() != Running {
			positions = append(positions, i)
		}
	}
	return positions
}

// withWaits adds the times that a child spent in PENDING_REDRIVE, of which its own events say nothing.
func (p *MapRunPast) withWaits(turns []pack.Turn, now Status) []pack.Turn {
	for i, round := range p.rounds[1:] {
		waits, stop := turn(round.Start, PendingRedrive), round.Stop.UnixMilli()
		// A start in the redrive's own millisecond follows the redrive.
		at := sort.Search(len(turns), func(i int) bool { return turns[i].At >= waits.At })
		if at == 0 || turns[at-1].Status == pack.Running || turns[at-1].Status == pack.Succeeded {
			continue
		}
		switch open := round.Stop.IsZero(); {
		case at < len(turns) && (open || turns[at].At <= stop), now == PendingRedrive && i == len(p.rounds)-2:
			turns = slices.Insert(turns, at, waits)
		case !open && round.Status != Succeeded && p.m.Executions.FailuresNotRedrivable == 0: // the round ended before its turn came
			turns = slices.Insert(turns, at, waits, pack.Turn{At: stop, Status: turns[at-1].Status})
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
		then = run.summary()
	} else if latest.Status != Pending {
		then.Start = latest.Start
	}
	then.Status, then.Items, then.Input = latest.Status, latest.Items, latest.Input
	return then
}
