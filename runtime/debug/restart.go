package debug

import (
	"cmp"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/remedy"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/mock"
)

// Files are what has been read again from files. What is left zero stays as it is.
type Files struct {
	Machine *asl.Machine
	Mocks   *mock.Case
	Input   payload.Text
}

// Restart begins a new execution, and keeps the old run in the list. Faults that a redrive dropped apply again, and so do answers given by hand.
// A name or files, if given, replace the run's own. If the old run came from AWS, its answers are used.
func (s *Session) Restart(name string, files Files) error {
	c, err := s.fork.restartConfig(files)
	if err != nil {
		return err
	}
	if files.Machine != nil && c.Fake != nil && c.Fake.Answers != nil && s.faker != nil {
		c = s.faker.Fit(c) // the new definition may read other fields
	}
	return s.restart(name, c)
}

// RestartAsking is Restart without the answers that were given by hand.
func (s *Session) RestartAsking() error {
	c, err := s.fork.restartConfig(Files{})
	if err != nil {
		return err
	}
	c.Typed = runtime.Typed{}
	return s.restart("", c)
}

// Remembered is how many answers the run in view has from before its restart, given by hand.
func (s *Session) Remembered() int { return s.fork.config.Typed.Count() }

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

func (f *fork) restartConfig(files Files) (runtime.Config, error) {
	c := f.config
	c.Faults = slices.Concat(f.droppedFaults, c.Faults, f.redriveFaults)
	c.Machine, c.Mocks = cmp.Or(files.Machine, c.Machine), cmp.Or(files.Mocks, c.Mocks)
	if !files.Input.IsZero() {
		if c.Input = files.Input; c.Fake != nil {
			fake := *c.Fake
			fake.Input, c.Fake = nil, &fake
		}
	}
	if f.execution != nil {
		c.Typed = f.execution.Typed()
	}
	if c.Machine == nil {
		return c, ErrNoDefinition
	}
	if f.recording == nil {
		return c, nil
	}
	return c.Inherit(f.recording, runtime.ForRestart)
}
