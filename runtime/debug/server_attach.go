package debug

import (
	"slices"
	"time"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/fault"
	"stepback/runtime/snapshot"
)

// attachment is what a session knows of a Target. The session has only copies of its history, so
// neither a move backwards nor a fork can touch the execution.
type attachment struct {
	*Target
	progress progress
	seen     *Halt
	faults   []fault.Fault
	now      time.Time // by the interpreter's clock

	shared []Trap // the session's breakpoints, as the Traps spell them
	own    []Trap // and as the session did then
}

// progress changes whenever the execution does.
type progress struct{ steps, events int }

// Attach opens a server's execution where it is now. Forward moves at its end, and faults injected there,
// act on the execution itself. All else that changes a run makes a fork. Call Follow to keep up with it.
func Attach(t *Target) *Session {
	a := &attachment{Target: t}
	copied, halt := a.look()
	run := &history.Run{}
	absorb(run, copied)
	s := Open(run, t.config)
	s.fork.label, s.fork.served, s.fork.recording = "the client's execution", a, copied
	a.shared = s.breakpoints.take(t.traps.Breakpoints())
	a.own = s.breakpoints.traps()
	s.arriveAt(halt, true)
	return s
}

// look gives a copy of the history, or nil if it has not changed, and the halt that goes with it.
func (a *attachment) look() (copied *history.Run, halt *Halt) {
	a.process.View(func(x *runtime.Execution) {
		if a.faults, a.now = x.Injected(), x.Now(); a.Shown(x).Status() == history.Running {
			halt = a.Halt()
		}
		if now := (progress{a.steps, len(x.Run().Events)}); now != a.progress {
			a.progress, copied = now, snapshot.Take(x.Run())
		}
	})
	return copied, halt
}

// absorb gives a run the content of a later copy. It and its Map Runs keep their addresses, which timelines and views hold.
func absorb(run, later *history.Run) {
	records := slices.Clip(run.MapRuns)
	for i, record := range later.MapRuns {
		if i == len(records) {
			records = append(records, &history.MapRun{})
		}
		*records[i] = *record
	}
	*run = *later
	run.MapRuns = records
}

// IsAttached reports whether the session began with Attach.
func (s *Session) IsAttached() bool { return s.forks[0].served != nil }

// IsServed reports whether the run in view is the one that clients see, and not a fork of it.
func (s *Session) IsServed() bool { return s.fork.served != nil }

// Halt is where the served execution in view is held. It is nil if it runs or has ended, and for any other run.
func (s *Session) Halt() *Halt {
	if !s.IsServed() {
		return nil
	}
	return s.fork.served.seen
}

// RunsFree reports whether the run in view is a served execution that is going on by itself.
func (s *Session) RunsFree() bool { return s.IsServed() && s.Halt() == nil && !s.fork.top().ended() }

// HoldServed stops the execution that RunsFree.
func (s *Session) HoldServed() {
	s.fork.served.Hold()
	s.follow()
}

// ShareBreakpoints gives the server the changes to an attached session's breakpoints.
func (s *Session) ShareBreakpoints() {
	if a := s.forks[0].served; a != nil {
		if now := s.breakpoints.traps(); !slices.Equal(now, a.own) {
			a.traps.replace(slices.Concat(a.shared, now), now)
			a.shared, a.own = now, now
		}
	}
}

// Follow catches up with the served execution, if that is in view. The cursor goes along unless it is in the past.
// The stop is Hit at a new breakpoint, Arrived if the cursor or the halt has changed, and otherwise Moving.
func (s *Session) Follow() Stop {
	if !s.IsServed() || s.move != nil {
		return Stop{}
	}
	return s.follow()
}

func (s *Session) follow() (stop Stop) {
	f, l := s.fork, s.level()
	along := !s.InPast()
	copied, halt := f.served.look()
	if copied != nil {
		f.recording = copied
		for i, l := range f.levels {
			later := copied.At(l.hops...)
			if later == nil || len(later.Events) < len(l.run.Events) || !later.Events[0].Time.Equal(l.run.Events[0].Time) {
				f.levels = f.levels[:i] // an Express child that a redrive has started anew
				break
			}
			absorb(l.run, later)
			l.timeline.Update()
		}
		if f.steps++; along {
			f.refresh()
		}
		if now := s.level(); now != l || along && l.cursor != l.last() {
			now.cursor, now.entered, stop.Reason = now.last(), now.last(), Arrived
			now.follow()
		}
	}
	if halt != f.served.seen {
		return s.arriveAt(halt, along)
	}
	return stop
}

// arriveAt takes note of a new halt, which may be nil, and shows it if the cursor goes along.
func (s *Session) arriveAt(halt *Halt, along bool) Stop {
	f := s.fork
	if f.served.seen = halt; halt != nil && along {
		f.openPath(halt.at.Hops)
		if l := f.level(); len(l.hops) == len(halt.at.Hops) {
			l.cursor, l.reached, l.entered, l.ranLive = halt.at.Cursor, halt.at.Cursor, halt.at.Cursor, true
			l.follow()
		}
	}
	for _, b := range s.breakpoints.list {
		if halt != nil && b.String() == halt.Breakpoint {
			return b.hit()
		}
	}
	return Stop{Reason: Arrived}
}

// atServedEnd is atLiveEnd for a served execution.
func (f *fork) atServedEnd() bool {
	l := f.level()
	if f.served == nil || l.cursor < l.last() {
		return false
	}
	return !l.ended() && !f.top().ended() || l == f.top() && f.served.seen != nil
}

// release hands the rest of a move to the server, which may take real time over it. Follow sees it end.
func (m *move) release() Stop {
	s, to := m.s, goal{kind: m.kind, hops: m.s.level().hops, from: -1}
	if m.from != nil {
		to.from = m.from.First()
	}
	s.ShareBreakpoints()
	s.level().reached = s.Cursor()
	s.fork.served.release(s.fork.served.seen, to)
	if stop := s.follow(); stop.Reason == Hit {
		return stop
	} else if s.fork.top().ended() {
		return Stop{Reason: Ended}
	}
	return Stop{Reason: Arrived}
}

// inject gives a fault to the execution, and to those to come.
func (a *attachment) inject(f fault.Fault) error {
	return a.process.Do(func(x *runtime.Execution) error {
		err := x.Inject(f)
		if a.faults = x.Injected(); err == nil {
			a.traps.Inject(f)
		}
		return err
	})
}

func (a *attachment) clearFaults() {
	a.faults = nil
	a.traps.ClearFaults()
	_ = a.process.Do(func(x *runtime.Execution) error {
		x.ClearFaults()
		return nil
	})
}

// source is the run that forks and redrives begin from. That of a served execution is a copy that stays as it is.
func (f *fork) source() *history.Run {
	if f.served != nil {
		return f.recording
	}
	return f.top().run
}
