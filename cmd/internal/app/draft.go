package app

import (
	"cmp"
	"context"
	"fmt"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/outfile"
	"stepback/cmd/internal/probe"
	"stepback/cmd/internal/suite"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/mock"
)

// DraftFile is the mock file that new test cases are added to. Their expectations go beside it.
type DraftFile struct {
	Path  string
	Flags CaseFlags // that each case keeps
	// These say that a file's old content goes, since it is of another kind.
	MocksAfresh, ExpectationsAfresh bool
}

// SaveDraft adds a draft's cases to a mock file, with the input of each, and how it ends, as its expectation.
func (s *Setup) SaveDraft(ctx context.Context, draft *suite.Draft, to DraftFile) (warnings []Warning, _ error) {
	unlock, err := outfile.Lock(to.Path)
	if err != nil {
		return nil, &BadValue{"output", to.Path, err}
	}
	defer unlock()
	var file payload.Value
	if load.IsFile(to.Path) && !to.MocksAfresh && load.KindOf(to.Path) != load.EmptyFile {
		if file, err = load.JSON(to.Path); err != nil {
			return nil, err
		}
	}
	file, machine, err := draft.AddTo(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", to.Path, err)
	}
	expected := suite.NewExpectations(suite.ExpectationsPath(to.Path), machine)
	if !to.ExpectationsAfresh {
		if err := expected.Refresh(); err != nil {
			return nil, err
		}
	}
	for _, added := range draft.Cases {
		mocks, err := mock.Parse(file, machine, added.Name)
		if err != nil {
			return warnings, err
		}
		want, broken := s.tryCase(ctx, mocks, added.Input)
		if broken != nil {
			want, warnings = nil, append(warnings, Warning{BrokenCase, added.Name, broken.Error})
		}
		want = cmp.Or(want, &suite.Expectation{})
		want.Input, want.Flags = added.Input, to.Flags
		expected.Set(added.Name, want)
	}
	if err := ctx.Err(); err != nil {
		return warnings, err
	}
	mode := outfile.Shared
	if s.Spec.Recording != nil {
		mode = outfile.Private
		if err := outfile.MakePrivate(to.Path, expected.Path); err != nil {
			return warnings, err
		}
	}
	if err := outfile.WriteJSON(to.Path, mode, file); err != nil {
		return warnings, err
	}
	return warnings, expected.Save(mode)
}

// tryCase says how a case ends, and with what error the machine itself breaks in it. With no definition, the Recording tells.
func (s *Setup) tryCase(ctx context.Context, mocks *mock.Case, input payload.Value) (*suite.Expectation, *history.Failure) {
	if s.Definition == nil {
		first := suite.FirstTry(s.Spec.Recording)
		return new(suite.ExpectationOf(first)), probe.Breakage(first, nil)
	}
	c, _ := s.forCase(mocks, input, nil) // only flags can be wrong
	result, got := suite.Record(ctx, c, suite.Expectation{}, suite.NewCoverage(c.Machine))
	return got, result.Breakage
}
