package debug

import (
	"fmt"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime"
)

// fork is one of the session's runs, with the place where it is being looked at.
type fork struct {
	label     string
	parent    *fork
	config    runtime.Config     // its Faults are those in force
	execution *runtime.Execution // nil for a recording
	recording *history.Run       // what it goes back to, if not to Start
	levels    []*level           // the root first

	lifted     []runtime.Fault // dropped by a redrive; a restart brings them back
	forRedrive []runtime.Fault // given with a recording
	waited     time.Duration
	warnings   []string
	unsaved    bool
	earlier    int // how many of the run's earlier attempts are listed as forks

	steps    int                       // that the interpreter has taken
	since    time.Time                 // when the execution took over
	children map[*history.Run]*tracker // the running executions that it has stepped
}

func (f *fork) top() *level   { return f.levels[0] }
func (f *fork) level() *level { return f.levels[len(f.levels)-1] }
func (f *fork) live() bool    { return f.execution != nil && !f.execution.Done() }

// atEdge reports whether the next thing to happen in view is up to the interpreter.
func (f *fork) atEdge() bool {
	l := f.level()
	return f.live() && l.cursor == l.last() && !l.ended()
}

// run hands the fork to an execution.
func (f *fork) run(x *runtime.Execution, hops []history.Hop) {
	f.execution, f.since, f.children = x, x.Now(), map[*history.Run]*tracker{}
	f.show(x.Run(), hops)
}

// show looks at the end of a run, or of the child that the hops lead to.
func (f *fork) show(run *history.Run, hops []history.Hop) {
	f.levels = []*level{newLevel(timeline.New(run), f.config.Machine)}
	f.top().follow()
	f.reach(hops)
}

// reach opens the child that the hops lead to, as far as they lead.
func (f *fork) reach(hops []history.Hop) {
	for len(f.level().hops) > len(hops) || !slices.Equal(f.level().hops, hops[:len(f.level().hops)]) {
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

// catchUp folds in what the interpreter wrote. The levels above the one in view stay at their ends.
func (f *fork) catchUp() {
	f.steps++
	for i, l := range f.levels {
		l.timeline.Update()
		l.ranLive = true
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
	s.listEarlier()
}

// listEarlier lists the interrupted attempts of an Express run as forks, so that they can be looked at and compared.
func (s *Session) listEarlier() {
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

// branch forks at a position of the run in view, and keeps the old run.
func (s *Session) branch(position int, edit runtime.Edit, c runtime.Config, why string) error {
	if c.Machine == nil {
		return ErrNoDefinition
	}
	old, l := s.fork, s.level()
	now := c
	now.From = old.execution
	if len(s.Root().Earlier) > 0 || slices.ContainsFunc(s.Root().Notes, func(n history.Note) bool {
		return n.Kind == history.NoteCrash && !n.Time.After(l.run.Events[position].Time)
	}) {
		now.CrashAt = "" // it has happened
	}
	x, err := runtime.Fork(s.Root(), runtime.Position{Hops: l.hops, Cursor: position}, edit, now)
	if err != nil {
		return err
	}
	f := &fork{
		label: fmt.Sprintf("%s at event %d", why, l.run.Events[position].ID), parent: old,
		config: c, recording: old.recording, earlier: len(x.Run().Earlier),
	}
	// A fork from before a redrive has the faults that the redrive dropped.
	f.config.Faults = x.Injected()
	f.lifted = slices.DeleteFunc(slices.Clone(old.lifted), func(fault runtime.Fault) bool { return holdsFault(f.config.Faults, fault) })
	f.run(x, l.hops)
	if at := f.level(); len(at.hops) == len(l.hops) && position < at.last() {
		at.cursor = position // its step wrote more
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
