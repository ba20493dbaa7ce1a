package main

import (
	"context"
	"fmt"
	"slices"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/suite"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/mock"
)

func (t *testRun) runCase(ctx context.Context, name string, mocks *mock.Case) suite.Result {
	for _, misfit := range t.setup.MockMisfits(mocks) {
		if !t.warned[misfit] {
			t.warned[misfit] = true
			warnOf(misfit)
		}
	}
	spec, want := t.setup.Spec, t.expected.Of(name)
	var input payload.Value // only if the command that reproduces the case has to spell it out
	if !spec.OverridesCases() {
		input = want.Input
	} else if spec.InputFromStdin() {
		input = t.setup.Config.Input.Value()
	}
	saved := app.CaseFlags(want.Flags).Without(spec.Given...)
	c, err := t.setup.ForCase(mocks, input, saved)
	var r suite.Result
	var got *suite.Expectation
	switch {
	case err != nil:
		r.Err = fmt.Errorf(`its "flags" in %s: %w`, t.expected.Path, err)
	case t.update:
		r, got = suite.Record(ctx, c, want, t.coverage)
	default:
		r = suite.Check(ctx, c, want, t.coverage)
	}
	own, _ := saved.Over(app.Spec{}) // ForCase has reported its error
	words := slices.Concat([]string{"--case", phrase.ShellWord(name)}, debugWords(spec, input, append(saved.Names(), "case")...), debugWords(own, nil))
	r.Name, r.Command = name, debugLine(spec.Definition, words...)
	word, details := "ok", []string(nil)
	switch {
	case r.Err != nil:
		word, details = "ERROR", r.Lines()
	case t.update:
		flags := append(saved, spec.CaseFlags()...)
		if len(r.MadeUp) == 0 {
			flags = flags.Without("stub") // the case did not use it
		}
		if len(r.MadeUp) == 0 && r.Faked.Input == nil && r.Faked.Placeholders == nil {
			flags = flags.Without("fake")
		}
		if got.Flags = flags; !got.Equal(want) {
			word, details = "saved", r.Differences
		}
		t.expected.Set(name, got)
		r.Checked, r.Differences, r.SentUnchecked = true, nil, false
	case len(r.Differences) > 0:
		word, details = "FAIL", r.Lines()
	case !r.Checked:
		word = "ran"
	}
	if r.Ending != "" {
		name += ": " + r.Ending
	}
	say(stdout, "%-5s  %s", word, name)
	for _, line := range append(r.Caveats(), details...) {
		say(stdout, "         %s", line)
	}
	if r.Breakage != nil && word == "saved" {
		warn(fmt.Sprintf("%s now expects a run in which the machine itself breaks, with %s", r.Name, r.Breakage.Error))
	}
	return r
}
