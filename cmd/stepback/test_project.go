package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"stepback/cmd/internal/app"
)

// testEach tests the machine that was named, or each one of a project that has mocks.
func (f *testFlags) testEach(ctx context.Context, definition string) error {
	f.spec.Definition, f.spec.Answers = definition, app.EveryCase
	only := f.spec.Case // as the user gave it: a default case is for the commands that run just one
	targets, err := f.spec.Targets()
	if err != nil {
		return err
	}
	hasMocks := func(t app.Target) bool { return t.Spec.Mocks != "" }
	if len(targets) == 1 || f.spec.Mocks != "" || only != "" || f.expect != "" || !slices.ContainsFunc(targets, hasMocks) {
		if f.spec, err = f.spec.Located(); err != nil {
			return err
		}
		return f.test(ctx, only)
	}
	var found error
	var broken []error
	for _, target := range targets {
		if !hasMocks(target) {
			note("%s is not tested, since stepback.yaml gives it no mocks", target.Name)
			continue
		}
		say(stdout, "== %s", target.Name)
		f.spec = target.Spec
		if err := f.test(ctx, ""); errors.Is(err, errFound) {
			found = err
		} else if err != nil {
			broken = append(broken, fmt.Errorf("%s: %w", target.Name, err))
		}
		fmt.Fprintln(stdout)
	}
	return cmp.Or(errors.Join(broken...), found)
}
