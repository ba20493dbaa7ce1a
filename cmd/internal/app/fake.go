package app

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"stepback/cmd/internal/fake"
	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/analysis"
)

// withMadeUp adds the Spec's made-up placeholders to those of a run.
func (s *Spec) withMadeUp(placeholders *payload.Object) *payload.Object {
	for _, name := range slices.Sorted(maps.Keys(s.madeUp)) {
		placeholders = placeholders.With(name, payload.String(s.madeUp[name]))
	}
	return placeholders
}

// makeUpPlaceholders loads the definition again, with values for the placeholders that are left in it.
func (s *Setup) makeUpPlaceholders() {
	const mostRounds = 4 // a value may complete an expression or settle a template's condition, and so bring up others
	for range mostRounds {
		nested, _ := s.Spec.nested(s.Definition) // its error comes when the Config is made
		filled := s.Spec
		if filled.madeUp = fake.Placeholders(runtime.Config{Machine: s.Definition.Machine, Machines: nested}); len(filled.madeUp) == 0 {
			return
		}
		maps.Copy(filled.madeUp, s.Spec.madeUp)
		d, _, err := Define(filled)
		if err != nil {
			return // the run will say which placeholder it needs
		}
		s.Definition, s.Spec = d, filled
	}
}

// Fill is c with made-up placeholders, as Spec.Fake would have given it, if its machine is still the Spec's own.
func (s *Setup) Fill(c runtime.Config) runtime.Config {
	if s.Spec.Fake || s.Spec.Recording != nil || c.Machine != s.Config.Machine {
		return c
	}
	filled := Setup{Spec: s.Spec}
	filled.Spec.Fake = true
	if _, err := filled.define(); err != nil || len(filled.Spec.madeUp) == 0 {
		return c
	}
	if nested, err := filled.Spec.nested(filled.Definition); err == nil {
		made := *cmp.Or(c.Fake, &history.Fake{})
		made.Placeholders = filled.Spec.withMadeUp(nil)
		c.Machine, c.Machines, c.Fake = filled.Definition.Machine, nested, &made
	}
	return c
}

// LacksInput reports whether a new run's machine reads an input, and has none.
func (s *Setup) LacksInput() bool {
	c := s.Config
	return s.Spec.Recording == nil && c.Input.IsZero() && c.Fake == nil && fake.ReadsInput(c)
}

// Fit is c with made-up data for whatever it lacks. A Config that has some already gets it anew, for a definition that has changed.
func (s *Setup) Fit(c runtime.Config) runtime.Config {
	if c.Machine == nil {
		return c
	}
	run, start := s.Spec.Recording, c
	if run != nil && c.Input.IsZero() {
		if inherited, err := c.Inherit(run, runtime.ForRestart); err == nil { // otherwise the answers do without the input
			start = inherited
		}
	}
	if c.Fake = fake.Happy(context.Background(), start).Saved(); run != nil {
		c.Fake.Input, c.Fake.Placeholders = run.Faked().Input, run.Faked().Placeholders
	} else {
		c.Fake.Placeholders = s.Spec.withMadeUp(cmp.Or(start.Fake, &history.Fake{}).Placeholders)
	}
	return c
}

// Lack is what a run seems to have failed for want of.
type Lack struct {
	Input   bool // none was given
	Answers bool // its Tasks were stubbed
}

// Lack says whether a run failed on the default input or on stubs. It says so only where the run succeeds with made-up data.
func (s *Setup) Lack(ctx context.Context, run *history.Run, cause *analysis.RootCause) (lack Lack) {
	c := probe.ReadOnly(s.Config)
	// An injected fault explains the failure, unless a state's own fields failed on the way.
	injected := c.Faults != nil && !slices.ContainsFunc(cause.Chain, func(link analysis.Link) bool { return link.Kind == analysis.StateError })
	stubbed, tally := len(run.MadeUp()) > 0, run.Tally()
	if c.Fake != nil || s.Spec.Recording != nil || run.Status() == history.Aborted || !c.Input.IsZero() && !stubbed ||
		len(tally.AnsweredBy(history.FromWorker)) > 0 || injected {
		return lack
	}
	c = s.Fill(c)
	data := fake.Happy(ctx, c)
	if !data.Succeeds {
		return lack
	}
	if input := data.Saved().Input; input != nil {
		c.Input, c.Worker = payload.Of(input), nil
		other, _ := probe.Run(ctx, c, fake.TrialEvents) // a call with no answer is another ending too
		if other == nil {
			return lack
		}
		before, after := cmp.Or(run.Last().Failure, &history.Failure{}), other.Last().Failure
		lack.Input = after == nil || after.Error != before.Error || len(other.Events) != len(run.Events)
		stubbed = stubbed && other.Status() != history.Succeeded
	}
	lack.Answers = stubbed
	return lack
}
