package debug

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/analysis"
)

// Wait lets time pass between the run's end and a redrive or a restart.
func (s *Session) Wait(d time.Duration) error {
	if d <= 0 || d > math.MaxInt64-s.fork.waited {
		return errors.New("the time to wait must be above zero, and under 290 years in all")
	}
	s.fork.waited += d
	return nil
}

// runToRedrive is usually the whole run. But if the cursor is back on a failure that was later
// redriven, it is the run cut off at that failure, and behind is true.
func (f *fork) runToRedrive() (run *history.Run, behind bool, err error) {
	top := f.top()
	if f.config.Machine == nil {
		return nil, false, ErrNoDefinition
	}
	// A run with a Map Run can't be cut off, since a Map Run keeps only its latest state.
	if top.cursor == top.last() || top.outcome() == history.Running || len(top.run.MapRuns) > 0 {
		return f.source(), false, nil
	}
	then := *f.source()
	then.Events = slices.Clip(then.Events[:top.cursor+1])
	id := then.Last().ID
	then.Notes = slices.DeleteFunc(slices.Clone(then.Notes), func(n history.Note) bool { return n.After > id })
	then.Nested = slices.DeleteFunc(slices.Clone(then.Nested), func(n history.Nested) bool { return n.Event > id })
	return &then, true, nil
}

func (f *fork) redriveConfig() runtime.Config {
	c := f.config
	c.Faults, c.After, c.CrashAt, c.Recording, c.From = f.redriveFaults, f.waited, "", nil, f.execution
	return c
}

// Plan says what Redrive would do, or why it would be refused.
func (s *Session) Plan() (*analysis.Plan, error) {
	run, _, err := s.fork.runToRedrive()
	if err != nil {
		return nil, err
	}
	return analysis.PlanRedrive(run, s.fork.redriveConfig())
}

// Redrive redrives the root execution without its faults, and leaves it paused.
func (s *Session) Redrive() error {
	run, behind, err := s.fork.runToRedrive()
	if err != nil {
		return err
	}
	f, c := s.fork, s.fork.redriveConfig()
	x, err := runtime.Redrive(run, c)
	if err != nil {
		return err
	}
	s.Pause()
	behind = behind || f.served != nil // only a client redrives the execution itself
	droppedFaults, selected := slices.Concat(f.droppedFaults, f.config.Faults), f.top().timeline.FailedVisit(len(run.Events)-1)
	if behind {
		f = &fork{label: fmt.Sprintf("redriven at event %d", run.Last().ID), parent: f, at: run.Last().ID, config: f.config, recording: f.recording}
	}
	f.config.Faults, f.droppedFaults, f.redriveFaults, f.waited = c.Faults, droppedFaults, nil, 0
	f.attach(x, nil)
	f.redriveMapRun()
	if behind {
		s.add(f)
	}
	if selected != nil {
		s.Selector().Select(s.Timeline().Owner(selected.First()))
	}
	return nil
}

// redriveMapRun steps on to the MapRunRedriven event, if the redrive resumes a Map Run.
// Without this step, the screen would still show the Map Run's children as failed.
func (f *fork) redriveMapRun() {
	top := f.top()
	if len(top.run.MapRuns) == 0 {
		return
	}
	position, _ := top.run.Index(top.run.MapRuns[len(top.run.MapRuns)-1].Event)
	if visit := top.timeline.Owner(position).Visit(); visit == nil || visit.StatusAt(top.cursor) != timeline.Running {
		return
	}
	// An error here comes again at the next move, where it can be shown.
	for top.cursor == top.last() && f.live() && f.execution.Step() == nil {
	}
	f.refresh()
	top.cursor, top.entered = top.last(), top.last()
	top.follow()
}
