package debug

import (
	"slices"

	"stepback/history"
	"stepback/history/remedy"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Restart begins a new execution, and keeps the old run in the list. Faults that a redrive dropped apply again.
// A name or a machine, if given, replaces the run's own. If the old run came from AWS, its answers are used.
func (s *Session) Restart(name string, machine *asl.Machine) error {
	c, err := s.fork.restartConfig(machine)
	if err != nil {
		return err
	}
	if machine != nil && c.Fake != nil && c.Fake.Answers != nil && s.faker != nil {
		c = s.faker.Fit(c) // the new definition may read other fields
	}
	return s.restart(name, c)
}

func (s *Session) restart(name string, c runtime.Config) error {
	old := s.fork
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
			return remedy.OtherName.Errorf("%w", err)
		}
		if running != nil {
			return remedy.OtherName.Errorf("%q is running with this input, so AWS answers with that execution and starts no other", c.Name)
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
	c.Faults = slices.Concat(f.droppedFaults, c.Faults, f.redriveFaults)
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
