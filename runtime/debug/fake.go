package debug

import (
	"cmp"
	"errors"

	"stepback/history"
	"stepback/runtime"
)

// Faker makes up data for a session.
type Faker interface {
	// Fit is c with made-up data for the input, answers and items that it lacks.
	Fit(c runtime.Config) runtime.Config
	// Fill is c with made-up values for its machines' placeholders.
	Fill(c runtime.Config) runtime.Config
}

// SetFaker lets the session make up data.
func (s *Session) SetFaker(f Faker) { s.faker = f }

// CanFake reports whether the session can make up data.
func (s *Session) CanFake() bool { return s.faker != nil && s.fork.config.Machine != nil }

// RestartFaked begins a new execution with made-up data for all that it lacks, and keeps the old run in the list.
func (s *Session) RestartFaked() error {
	c, err := s.fork.restartConfig(Files{})
	if err != nil {
		return err
	}
	if !s.CanFake() {
		return errors.New("no data can be made up here")
	}
	if err = s.restart("", s.faker.Fit(s.faker.Fill(c))); err == nil {
		s.fork.label = "restarted on made-up data"
	}
	return err
}

// FakeAnswers gives made-up answers, from now on, to the Tasks that have no other. They fit the input that the run has.
func (s *Session) FakeAnswers() {
	f, c := s.fork, s.fork.config
	first := &s.Root().Events[0]
	c.Input, c.StartTime = first.Payload, first.Time
	fake := *cmp.Or(f.config.Fake, &history.Fake{})
	fake.Answers = s.faker.Fit(c).Fake.Answers
	f.execution.FakeAll(fake.Answers)
	f.config.Fake = &fake
}
