package app

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"iter"

	"stepback/cmd/internal/outfile"
	"stepback/cmd/internal/suite"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/mock"
)

// TestOptions say which of a mock file's cases run, and what becomes of their expectations.
type TestOptions struct {
	Only         string // the one case to run, or ""
	Expectations string // the file's path
	Update       bool   // record how each case ends, in place of checking it
	Afresh       bool   // the file's old content goes, since it is of another kind
}

// Test runs the cases of a mock file against their expectations.
type Test struct {
	TestOptions
	Setup    *Setup
	Machine  string // as the mock file names it
	Coverage *suite.Coverage

	expected *suite.Expectations
	names    []string
	mocks    []*mock.Case // for each of names
}

// TestedCase is what came of one case.
type TestedCase struct {
	suite.Result
	Warnings []Warning // those that no earlier case had
	Saved    bool      // Update gave it a new expectation
	Changes  []string  // how that differs from the old one
	// Input, unless it is nil, and Flags are what the case ran with in place of the Spec's.
	Input payload.Value
	Flags CaseFlags
}

// NewTest reads the expectations and the cases, so that a mistake in either shows before any case runs.
// strays are the cases that only the expectations have. An Update of all cases drops those instead.
func (s *Setup) NewTest(o TestOptions) (t *Test, strays []string, err error) {
	t = &Test{TestOptions: o, Setup: s, Machine: s.mockMachine(o.Only), Coverage: suite.NewCoverage(s.Config.Machine)}
	if t.expected = suite.NewExpectations(o.Expectations, t.Machine); !o.Afresh {
		if err := t.expected.Refresh(); err != nil {
			return nil, nil, err
		}
	}
	file := cmp.Or(s.Spec.Mocks, "the mock file")
	if t.names, err = mock.Cases(s.MockFile.Value, t.Machine); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", file, err)
	}
	for _, stray := range t.expected.Strays(t.names) {
		if o.Update && o.Only == "" {
			t.expected.Set(stray, nil)
		} else {
			strays = append(strays, stray)
		}
	}
	if o.Only != "" {
		t.names = []string{o.Only}
	}
	for _, name := range t.names {
		mocks, err := mock.Parse(s.MockFile.Value, t.Machine, name)
		if err != nil {
			return nil, strays, fmt.Errorf("%s: %w", file, err)
		}
		t.mocks = append(t.mocks, mocks)
	}
	return t, strays, nil
}

// HasExpectations reports whether their file exists.
func (t *Test) HasExpectations() bool { return t.expected.Exists }

// Run runs one case after the other, until ctx ends.
func (t *Test) Run(ctx context.Context) iter.Seq[TestedCase] {
	return func(yield func(TestedCase) bool) {
		var warned []Warning
		for i, name := range t.names {
			c, before := t.runCase(ctx, name, t.mocks[i]), len(warned)
			warned = lists.Union(warned, t.Setup.mockMisfits(t.mocks[i])...)
			if c.Name, c.Warnings = name, warned[before:]; !yield(c) || ctx.Err() != nil {
				return
			}
		}
	}
}

func (t *Test) runCase(ctx context.Context, name string, mocks *mock.Case) (c TestedCase) {
	spec, want := &t.Setup.Spec, t.expected.Of(name)
	if !spec.overridesCases() {
		c.Input = want.Input
	} else if spec.InputFromStdin() {
		c.Input = t.Setup.Config.Input.Value()
	}
	c.Flags = CaseFlags(want.Flags).Without(spec.Given...)
	config, err := t.Setup.forCase(mocks, c.Input, c.Flags)
	if err != nil {
		c.Err = fmt.Errorf(`its "flags" in %s: %w`, t.Expectations, err)
		return c
	}
	if !t.Update {
		c.Result = suite.Check(ctx, config, want, t.Coverage)
		return c
	}
	var got *suite.Expectation
	if c.Result, got = suite.Record(ctx, config, want, t.Coverage); c.Err != nil {
		return c
	}
	flags := append(c.Flags, spec.CaseFlags()...)
	if len(c.MadeUp) == 0 {
		flags = flags.Without("stub") // the case did not use it
	}
	if len(c.MadeUp) == 0 && c.Faked.Input == nil && c.Faked.Placeholders == nil {
		flags = flags.Without("fake")
	}
	if got.Flags = flags; !got.Equal(want) {
		c.Saved, c.Changes = true, c.Differences
	}
	t.expected.Set(name, got)
	c.Checked, c.Differences, c.SentUnchecked = true, nil, false
	return c
}

// SaveExpectations keeps the cases that another stepback has saved meanwhile.
func (t *Test) SaveExpectations() error {
	unlock, err := outfile.Lock(t.Expectations)
	if err != nil {
		return err
	}
	defer unlock()
	if !t.Afresh {
		if err := t.expected.Refresh(); err != nil {
			return err
		}
	}
	if t.Mode() == outfile.Private {
		if err := outfile.MakePrivate(t.Expectations); err != nil {
			return err
		}
	}
	return t.expected.Save(t.Mode())
}

// Mode gives the permissions of a new file that holds the cases' data. Borrowed answers are production data.
func (t *Test) Mode() fs.FileMode {
	if t.Setup.Spec.AnswersFrom != "" {
		return outfile.Private
	}
	return outfile.Like(t.Setup.MockFile.Path)
}
