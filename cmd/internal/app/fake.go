package app

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"stepback/cmd/internal/fake"
	"stepback/cmd/internal/load"
	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
)

// text is a definition's file. It is read once, since it may be a pipe, and made-up placeholders have it loaded again.
func (s *Spec) text(path string) (text string, err error) {
	text, known := s.texts[path]
	if !known {
		if text, err = load.Text(path); err == nil && s.texts != nil {
			s.texts[path] = text
		}
	}
	return text, err
}

// madeUpIn are the placeholders that were made up for a run.
func madeUpIn(run *history.Run) map[string]string {
	values := map[string]string{}
	for _, m := range run.Faked().Placeholders.Members() {
		values[m.Key] = payload.StringOf(m.Value)
	}
	return values
}

// marked adds the Spec's made-up placeholders to those of a run.
func (s *Spec) marked(placeholders *payload.Object) *payload.Object {
	for _, name := range slices.Sorted(maps.Keys(s.madeUp)) {
		placeholders = placeholders.With(name, payload.String(s.madeUp[name]))
	}
	return placeholders
}

// define is Define, with the placeholders that are made up: now, or for the Recording when it ran.
func (s *Setup) define() (*Definition, []Warning, error) {
	spec := &s.Spec
	if spec.madeUp = map[string]string{}; spec.texts == nil {
		spec.texts = map[string]string{}
	}
	if spec.Recording != nil {
		spec.madeUp = madeUpIn(spec.Recording)
	}
	d, warnings, err := Define(*spec)
	const mostRounds = 4 // a value may complete an expression or settle a template's condition, and so bring up others
	for round := 0; round < mostRounds && err == nil && spec.Fake && spec.Recording == nil; round++ {
		nested, _ := spec.nested(d) // its error comes when the Config is made
		values := fake.Placeholders(runtime.Config{Machine: d.Machine, Machines: nested})
		if len(values) == 0 {
			break
		}
		filled := *spec
		maps.Copy(values, spec.madeUp)
		filled.madeUp = values
		again, _, unfit := Define(filled)
		if unfit != nil {
			break // the run will say which placeholder it needs
		}
		d, *spec = again, filled
	}
	return d, warnings, err
}

// Fill is c with made-up placeholders, as Spec.Fake would have given it, if its machine is still the Spec's own.
func (s *Setup) Fill(c runtime.Config) runtime.Config {
	if s.Spec.Fake || s.Spec.Recording != nil || c.Machine != s.Config.Machine {
		return c
	}
	filled := Setup{Spec: s.Spec}
	filled.Spec.Fake = true
	d, _, err := filled.define()
	if err != nil || len(filled.Spec.madeUp) == 0 {
		return c
	}
	if nested, err := filled.Spec.nested(d); err == nil {
		made := *cmp.Or(c.Fake, &history.Fake{})
		made.Placeholders = filled.Spec.marked(nil)
		c.Machine, c.Machines, c.Fake = d.Machine, nested, &made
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
	start := c
	if run := s.Spec.Recording; run != nil && c.Input.IsZero() {
		var err error
		if start, err = c.Inherit(run, runtime.ForRestart); err != nil {
			start = c // the answers can do without the input
		}
	}
	c.Fake = fake.Happy(context.Background(), start).Saved()
	if run := s.Spec.Recording; run != nil {
		c.Fake.Input, c.Fake.Placeholders = run.Faked().Input, run.Faked().Placeholders
		return c
	}
	c.Fake.Placeholders = s.Spec.marked(cmp.Or(start.Fake, &history.Fake{}).Placeholders)
	return c
}

// Lack is what a run seems to have failed for want of.
type Lack struct {
	Input   bool // none was given
	Answers bool // its Tasks were stubbed
}

// Lack says whether a run failed on the default input or on stubs. It says so only where the run succeeds with made-up data.
func (s *Setup) Lack(ctx context.Context, run *history.Run) (lack Lack) {
	c := probe.ReadOnly(s.Config)
	stubbed, tally := len(run.MadeUp()) > 0, run.Tally()
	if c.Fake != nil || s.Spec.Recording != nil || run.Status() == history.Aborted || !c.Input.IsZero() && !stubbed ||
		len(tally.AnsweredBy(history.FromWorker)) > 0 || c.Faults != nil && probe.Breakage(run, nil) == nil {
		return lack
	}
	c = s.Fill(c)
	data := fake.Happy(ctx, c)
	if !data.Succeeds {
		return lack
	}
	if input := data.Saved().Input; input != nil {
		c.Input, c.Worker = payload.Of(input), nil
		x, err := runtime.Start(c)
		if err != nil {
			return lack
		}
		_ = probe.Finish(ctx, x, fake.TrialEvents) // a call with no answer is another ending too
		before, after := cmp.Or(run.Last().Failure, &history.Failure{}), x.Run().Last().Failure
		lack.Input = after == nil || after.Error != before.Error || len(x.Run().Events) != len(run.Events)
		stubbed = stubbed && x.Run().Status() != history.Succeeded
	}
	lack.Answers = stubbed
	return lack
}
