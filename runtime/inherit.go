package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/mock"
)

// Sequel is a way to go on from a saved run.
type Sequel int

const (
	// ForRedrive carries on the same execution, as a fork does too. Redrive and Fork inherit by themselves.
	ForRedrive Sequel = iota
	// ForRestart is a new execution, set up as the saved one was.
	ForRestart
	// ForRerun is a new execution that the saved one's events answer.
	ForRerun
)

// ErrNoInput refuses to start again from a history that lacks the execution's input.
var ErrNoInput = errors.New("the history does not have the execution's input")

// inherited is what came from a saved run and is trusted less than the same thing given now.
type inherited struct {
	stub, fake, mocks, machines bool
	s3                          string
}

// Inherit is the one rule for what a saved run hands on. What c has already comes first.
//
//	                                            redrive  restart  rerun
//	seed, S3 folder, limits, start state          yes      yes     yes
//	mocks, stubbing, nested machines              yes      yes     no
//	made-up answers                               yes      yes     no
//	input, start time                             kept     yes     yes
//	answers in its events                         kept     some    yes
//	faults, real code                             no       no      no
//
// A restart takes the answers only if the run had some that its setup could not give again.
// What is inherited does not answer a Task that real code had answered: see mayStandIn.
func (c Config) Inherit(run *history.Run, sequel Sequel) (Config, error) {
	if sequel == ForRedrive {
		return c.withSetup(run.Setup)
	}
	if sequel == ForRestart {
		c.Input, c.StartTime, c.Name = payload.Text{}, time.Time{}, ""
		c.MachineName, c.Workflow = run.Machine, run.Workflow
	}
	first := run.Events[0]
	if c.Input.IsZero() {
		if first.Type != history.ExecutionStarted || first.Payload.Value() == nil {
			return c, ErrNoInput
		}
		c.Input = first.Payload
	}
	if c.StartTime.IsZero() {
		c.StartTime = first.Time
	}
	if run.Setup == nil {
		if sequel == ForRerun || c.Mocks == nil {
			c.Recording = run
		}
		return c, nil
	}
	setup := *run.Setup
	if sequel == ForRerun {
		c.Recording, setup.Mocks, setup.Stub, setup.Machines = run, nil, false, nil
		if setup.Fake != nil {
			setup.Fake = withAnswers(setup.Fake, nil)
		}
	} else if outside := run.Tally().AnsweredOutside(); c.Mocks == nil && len(outside) > 0 {
		c.Recording = run
		if hasState(setup.Machines, outside) {
			setup.Machines = nil // a nested run has no recording, so the Task that started it is answered instead
		}
	}
	return c.withSetup(&setup)
}

// hasState reports whether one of the saved machines has a state with one of the names.
func hasState(machines *payload.Object, names []string) bool {
	return slices.ContainsFunc(machines.Members(), func(saved payload.Member) bool {
		machine, err := asl.FromValue(saved.Value, history.Standard)
		return err == nil && slices.ContainsFunc(names, func(name string) bool { return machine.State(name) != nil })
	})
}

func (c Config) withSetup(setup *history.Setup) (_ Config, err error) {
	if setup == nil {
		return c, nil
	}
	if !c.SeedGiven {
		c.Seed = setup.Seed
	}
	c.inheritFake(setup.Fake)
	c.StartAt, c.Variables = cmp.Or(c.StartAt, setup.StartAt), cmp.Or(c.Variables, setup.Variables)
	c.NoLimits, c.inherited.stub, c.inherited.s3 = c.NoLimits || setup.NoLimits, setup.Stub, setup.S3
	c.inherited.machines = c.inherited.machines || len(c.Machines) == 0 && setup.Machines.Len() > 0
	if c.Mocks == nil && setup.Mocks != nil {
		if c.Mocks, err = mock.Parse(setup.Mocks, "", ""); err != nil {
			return c, fmt.Errorf("the saved mocks: %w", err)
		}
		c.Mocks.File, c.inherited.mocks = setup.Mocks, true
	}
	machines := map[string]*asl.Machine{}
	maps.Copy(machines, c.Machines)
	for _, saved := range setup.Machines.Members() {
		if machines[saved.Key] != nil {
			continue
		}
		if machines[saved.Key], err = asl.FromValue(saved.Value, history.Standard); err != nil {
			return c, fmt.Errorf("the saved machine %q: %w", saved.Key, err)
		}
	}
	c.Machines = machines
	return c, nil
}

// record writes into a run's setup what Inherit will hand on.
func (c Config) record(setup *history.Setup) {
	setup.Seed, setup.NoLimits, setup.Fake = c.Seed, c.NoLimits, c.Fake
	setup.Stub, setup.S3 = c.Stub || c.inherited.stub, cmp.Or(c.S3, c.inherited.s3)
	if c.Mocks != nil && !payload.Equal(c.Mocks.File, setup.Mocks) {
		setup.Mocks, setup.Used = c.Mocks.File, nil
	}
	if setup.Used == nil {
		setup.Used = map[string]int{}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Machines)) {
		setup.Machines = setup.Machines.With(name, c.Machines[name].Source)
	}
}

// withAnswers is a copy of saved, which may be nil, with other answers.
func withAnswers(saved *history.Fake, answers *payload.Object) *history.Fake {
	fake := *cmp.Or(saved, &history.Fake{})
	fake.Answers = answers
	return &fake
}

// inheritFake takes what a saved run made up. Answers that are made up now come first.
func (c *Config) inheritFake(saved *history.Fake) {
	switch {
	case saved == nil:
	case c.Fake == nil:
		c.Fake, c.inherited.fake = saved, saved.Answers != nil
	case c.Fake.Input == nil:
		c.Fake = &history.Fake{Input: saved.Input, Placeholders: cmp.Or(c.Fake.Placeholders, saved.Placeholders), Answers: c.Fake.Answers}
	}
}
