package debug

import (
	"fmt"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/drive"
	"stepback/runtime/fault"
)

// fork is one of the session's runs: the first, or one that an edit, a fault or a restart made from another.
// It remembers its own cursor and selection.
type fork struct {
	label     string
	parent    *fork
	at        int                // the id of the top execution's event at which it left its parent; 0 for a new start
	config    runtime.Config     // its Faults are those in force
	execution *runtime.Execution // nil for a recording
	driver    *drive.Driver      // of execution
	served    *attachment        // only for the execution of a server that the session is attached to
	recording *history.Run       // the opened run that it descends from, or nil
	levels    []*level           // the root first

	droppedFaults []fault.Fault // those that a redrive dropped; a restart brings them back
	redriveFaults []fault.Fault // those given along with a recording, which apply once it is redriven
	waited        time.Duration
	warnings      []string
	misfits       []analysis.Misfit
	unsaved       bool
	earlier       int // how many of the run's earlier attempts are listed as forks

	steps    int             // counts changes to the run, for Version
	children runningChildren // of execution, since it was attached
}

func (f *fork) top() *level   { return f.levels[0] }
func (f *fork) level() *level { return f.levels[len(f.levels)-1] }
func (f *fork) live() bool    { return f.execution != nil && !f.execution.Done() }

// atLiveEnd reports whether the cursor is on the last event of a run that can go on, so that moving forward runs the interpreter.
func (f *fork) atLiveEnd() bool {
	l := f.level()
	return f.live() && l.cursor == l.last() && !l.ended()
}

// attach makes x the execution of the fork, and shows its last event, or that of the child at hops.
func (f *fork) attach(x *runtime.Execution, hops []history.Hop) {
	f.execution, f.driver, f.children = x, drive.New(x), childrenSince(x.Now())
	f.show(x.Run(), hops)
}

// show puts the cursor on the last event of a run, and opens the child at hops.
func (f *fork) show(run *history.Run, hops []history.Hop) {
	f.levels = []*level{newLevel(timeline.New(run), f.config.Machine)}
	f.top().follow()
	f.openPath(hops)
}

// openPath opens the child at hops. If one on the way has no events, it stops at its parent.
func (f *fork) openPath(hops []history.Hop) {
	for !isPrefix(f.level().hops, hops) {
		f.leave()
	}
	for _, hop := range hops[len(f.level().hops):] {
		run := f.level().run.At(hop)
		if run == nil || len(run.Events) == 0 {
			return
		}
		f.enter(hop, run)
	}
}

func (f *fork) enter(hop history.Hop, run *history.Run) {
	child := f.level().child(hop, run)
	child.follow()
	f.levels = append(f.levels, child)
}

func (f *fork) leave() { f.levels = f.levels[:len(f.levels)-1] }

// refresh adds the interpreter's new events to the timelines. While a child is in view, its parents' cursors move to their last events.
func (f *fork) refresh() {
	f.steps++
	for i, l := range f.levels {
		l.timeline.Update()
		l.ranLive, l.moment = true, time.Time{}
		if i < len(f.levels)-1 && l.cursor != l.last() {
			l.cursor = l.last()
			if l.ended() || l.selection.Visit == nil || l.selection.Visit.EndAt(l.cursor) >= 0 {
				l.follow()
			}
		}
	}
}

func (s *Session) add(f *fork) {
	s.forks = append(s.forks, f)
	s.fork, s.move = f, nil
	s.listInterrupted()
}

// listInterrupted adds a fork for each attempt of an Express run that a crash cut short, so that it can be looked at and compared.
func (s *Session) listInterrupted() {
	f := s.fork
	for attempts := f.top().run.Earlier; f.earlier < len(attempts); f.earlier++ {
		if len(attempts[f.earlier].Events) == 0 {
			continue
		}
		attempt := &fork{label: fmt.Sprintf("attempt %d, interrupted", f.earlier+1), parent: f, config: f.config, recording: f.recording}
		attempt.show(attempts[f.earlier], nil)
		s.forks = append(s.forks, attempt)
	}
}

// forkAt copies the run in view up to a position, applies an edit there, and switches to the copy. why labels it.
func (s *Session) forkAt(position int, edit runtime.Edit, c runtime.Config, why string) error {
	if c.Machine == nil {
		return ErrNoDefinition
	}
	old, l := s.fork, s.level()
	now := c
	now.From = old.execution
	if len(s.Root().Earlier) > 0 || slices.ContainsFunc(s.Root().Notes, func(n history.Note) bool {
		return n.Kind == history.NoteCrash && !n.Time.After(l.run.Events[position].Time)
	}) {
		now.CrashAt = "" // the crash is in the copied part, and must not strike again
	}
	x, err := runtime.Fork(old.source(), runtime.Position{Hops: l.hops, Cursor: position}, edit, now)
	if err != nil {
		return err
	}
	f := &fork{
		label: fmt.Sprintf("%s at event %d", why, l.run.Events[position].ID), parent: old,
		config: c, recording: old.recording, earlier: len(x.Run().Earlier),
	}
	if f.at = l.run.Events[position].ID; len(l.hops) > 0 {
		f.at = s.Root().StartedBy(l.hops[0])
	}
	// A fork from before a redrive has the faults that the redrive dropped.
	f.config.Faults = x.Injected()
	f.droppedFaults = slices.DeleteFunc(slices.Clone(old.droppedFaults), func(fault fault.Fault) bool { return containsFault(f.config.Faults, fault) })
	f.attach(x, l.hops)
	if at := f.level(); len(at.hops) == len(l.hops) && position < at.last() {
		at.cursor = position // the interpreter's step wrote events past the position
		at.follow()
	}
	f.level().pinned = l.pinned
	s.add(f)
	return nil
}

// Fork describes one of the session's runs.
type Fork struct {
	Label   string
	From    int // the index of the fork that it came from, or -1
	Run     *history.Run
	Unsaved bool // it holds real calls or edits that no file has
}

// Forks are the session's runs, oldest first, and the index of the one in view.
func (s *Session) Forks() (forks []Fork, current int) {
	for _, f := range s.forks {
		forks = append(forks, Fork{f.label, slices.Index(s.forks, f.parent), f.top().run, f.unsaved})
	}
	return forks, slices.Index(s.forks, s.fork)
}

// Switch looks at another fork, where it was left.
func (s *Session) Switch(index int) error {
	if index < 0 || index >= len(s.forks) {
		return fmt.Errorf("there is no run %d: the session has %s", index+1, phrase.Count(len(s.forks), "run"))
	}
	s.Pause()
	s.fork = s.forks[index]
	return nil
}

// Saved tells the session that Root was written to a file.
func (s *Session) Saved() { s.fork.unsaved = false }
