package main

import (
	"context"
	"fmt"
	"slices"

	"stepback/cmd/internal/suite"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/mock"
)

func (t *testRun) runCase(ctx context.Context, name string, mocks *mock.Case) suite.Result {
	c, want := t.base, t.expected.Of(name)
	c.Mocks = mocks
	for _, misfit := range mocks.Misfits(c.Machine) {
		if len(c.Machines) == 0 && !t.warned[misfit] {
			t.warned[misfit] = true
			warn(misfit)
		}
	}
	var spelled payload.Value
	if want.Input != nil && !t.inputGiven() {
		c.Input, spelled = payload.Of(want.Input), want.Input
	} else if t.inputFromStdin() {
		spelled = c.Input.Value()
	}
	saved := caseFlags(want.Flags).without(t.given)
	words, err := saved.apply(&c)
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
	r.Name, r.Command = name, debugLine(t.path, slices.Concat([]string{"--case", phrase.ShellWord(name)}, t.debugWords(spelled, append(saved.names(), "case")...), words)...)
	word, details := "ok", []string(nil)
	switch {
	case r.Err != nil:
		word, details = "ERROR", r.Lines()
	case t.update:
		if got.Flags = append(saved, t.given...).neededFor(r); !got.Equal(want) {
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
