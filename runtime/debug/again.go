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
	"stepback/runtime/asl"
)

// Wait lets time pass between the run's end and a redrive or a restart.
func (s *Session) Wait(d time.Duration) error {
	if d <= 0 || d > math.MaxInt64-s.fork.waited {
		return errors.New("the time to wait must be above zero, and under 290 years in all")
	}
	s.fork.waited += d
	return nil
}

// redriven is the run that a redrive carries on. With the cursor on a failure
// that was already redriven, that is the run as it was then.
func (s *Session) redriven() (run *history.Run, behind bool, err error) {
	f, top := s.fork, s.fork.top()
	if f.config.Machine == nil {
		return nil, false, ErrNoDefinition
	}
	if top.cursor == top.last() || top.run.Events[top.cursor].Type.Outcome() == history.Running {
		return top.run, false, nil
	}
	if len(top.run.MapRuns) > 0 {
		return top.run, false, nil // a Map Run keeps only its latest state
	}
	then := *top.run
	then.Events = slices.Clip(then.Events[:top.cursor+1])
	id := then.Last().ID
	then.Notes = slices.DeleteFunc(slices.Clone(then.Notes), func(n history.Note) bool { return n.After > id })
	then.Nested = slices.DeleteFunc(slices.Clone(then.Nested), func(n history.Nested) bool { return n.Event > id })
	return &then, true, nil
}

func (f *fork) redriveConfig() runtime.Config {
	c := f.config
	c.Faults, c.After, c.CrashAt, c.Recording, c.From = f.forRedrive, f.waited, "", nil, f.execution
	return c
}

// Plan says what Redrive would do, or why it would be refused.
func (s *Session) Plan() (*analysis.Plan, error) {
	run, _, err := s.redriven()
	if err != nil {
		return nil, err
	}
	return analysis.PlanRedrive(run, s.fork.redriveConfig())
}

// Redrive redrives the root execution without its faults, and leaves it paused.
func (s *Session) Redrive() error {
	run, behind, err := s.redriven()
	if err != nil {
		return err
	}
	f, c := s.fork, s.fork.redriveConfig()
	x, err := runtime.Redrive(run, c)
	if err != nil {
		return err
	}
	s.Pause()
	lifted, selected := slices.Concat(f.lifted, f.config.Faults), f.top().timeline.FailedVisit(len(run.Events)-1)
	if behind {
		f = &fork{label: fmt.Sprintf("redriven at event %d", run.Last().ID), parent: f, config: f.config, recording: f.recording}
	}
	f.config.Faults, f.lifted, f.forRedrive, f.waited = c.Faults, lifted, nil, 0
	f.run(x, nil)
	f.redriveMapRun()
	if behind {
		s.add(f)
	}
	if selected != nil {
		s.Select(s.Timeline().Owner(selected.First()))
	}
	return nil
}

// redriveMapRun goes on to MapRunRedriven if the redrive resumes a Map Run,
// which until then would still show its children as they failed.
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
	f.catchUp()
	top.cursor, top.entered = top.last(), top.last()
	top.follow()
}

// Restart begins a new execution, with the faults that a redrive had dropped.
// A name or a machine, if given, replaces the run's own. A recording from AWS
// answers the new run's Tasks. The old run stays in the list.
func (s *Session) Restart(name string, machine *asl.Machine) error {
	old := s.fork
	c, err := old.restartConfig(machine)
	if err != nil {
		return err
	}
	if c.Name != "" {
		s.names.Add(old.top().run)
	}
	if name != "" {
		c.Name = name
	}
	now := old.top().run.Last().Time.Add(old.waited)
	if c.Name != "" || old.waited > 0 {
		c.StartTime = now
	}
	if c.Name != "" {
		running, err := s.names.Claim(c.Name, c.Workflow, c.Input, now)
		if err != nil {
			return fmt.Errorf("%w (:restart NAME takes another name)", err)
		}
		if running != nil {
			return fmt.Errorf("%q is running with this input, so AWS answers with that execution and starts no other (:restart NAME takes another name)", c.Name)
		}
	}
	f, err := start(c)
	if err != nil {
		return err
	}
	if f.label, f.parent = "restarted", old; c.Recording != nil {
		f.label = "restarted on the recorded answers"
	} else if old.recording != nil && len(old.recording.Tally().AnsweredBy(history.FromFault)) > 0 {
		f.label = "restarted without the recording's injected failures"
	}
	s.add(f)
	return nil
}

func (f *fork) restartConfig(machine *asl.Machine) (runtime.Config, error) {
	c := f.config
	c.Faults = slices.Concat(f.lifted, c.Faults, f.forRedrive)
	if machine != nil {
		c.Machine = machine
	}
	if c.Machine == nil {
		return c, ErrNoDefinition
	}
	if f.recording == nil {
		return c, nil
	}
	return c.Inherit(f.recording, runtime.ForRestart)
}
