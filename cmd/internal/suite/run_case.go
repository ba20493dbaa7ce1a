package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/drive"
)

// MachineIn is the name under which a mock file has a machine: its own, or else the only one that fits.
func MachineIn(file payload.Value, machine, testCase string) string {
	machines, _ := payload.Field(file, "StateMachines").(*payload.Object)
	var fitting []string
	for _, m := range machines.Members() {
		if machines.Len() == 1 || payload.Field(m.Value, "TestCases", testCase) != nil {
			fitting = append(fitting, m.Key)
		}
	}
	if machines.Get(machine) == nil && len(fitting) == 1 {
		return fitting[0]
	}
	return machine
}

// Check runs a case, adds it to the coverage, and compares it with what is expected.
func Check(ctx context.Context, c runtime.Config, want Expectation, coverage *Coverage) Result {
	r, _ := runCase(ctx, probe.ReadOnly(c), want, coverage, true)
	return r
}

// Record runs a case as Check does, and gives the expectation that it meets on every run, or nil if it had no end.
func Record(ctx context.Context, c runtime.Config, was Expectation, coverage *Coverage) (Result, *Expectation) {
	c = probe.ReadOnly(c)
	real := newTape(c.Worker)
	c.Worker = real
	r, got := runCase(ctx, c, was, coverage, false)
	if got == nil {
		return r, nil
	}
	return r, new(withWildcards(ctx, c, *got, real).cutTo(was))
}

// runCase also counts it as a difference, if strict is set, that the machine itself breaks where no expectation says so.
func runCase(ctx context.Context, c runtime.Config, want Expectation, coverage *Coverage, strict bool) (Result, *Expectation) {
	r := Result{Checked: want.Checks()}
	x, err := runtime.Start(c)
	if err == nil {
		err = drive.Finish(ctx, x, nil)
		coverage.Add(x.Run())
	}
	if ctx.Err() != nil {
		err = errors.New("it was interrupted")
	}
	if r.Err = err; err != nil {
		return r, nil
	}
	run := x.Run()
	got, failure := Observe(run, c.Machine), cmp.Or(run.Last().Failure, &history.Failure{})
	if r.Faked, r.Unanswered = run.Faked(), x.Unanswered(); r.Faked.Input == nil { // a made-up input is made anew, and so is marked each time
		got.Input = cmp.Or[payload.Value](c.Input.Value(), payload.NewObject())
	}
	if want.Cause != nil && got.Error != nil {
		got.Cause = &failure.Cause
	}
	r.Ending = strings.TrimSpace(string(run.Status()) + " " + failure.Error)
	r.Differences, r.Breakage = append(want.unknownNames(c), want.Compare(got)...), probe.Breakage(run, &c)
	explained := false
	if strict && r.Breakage != nil && !want.admits(r.Breakage) {
		r.Differences = append(r.Differences, fmt.Sprintf("the machine itself breaks, and no expectation says so: %s: %s", r.Breakage.Error, r.Breakage.Cause))
		explained = r.Breakage.Cause == failure.Cause
	}
	if !explained && (failure.Error == errname.Runtime || failure.Error == errname.QueryEvaluation || failure.Error == errname.ReferencePathConflict) {
		r.Ending += ": " + failure.Cause // the definition or the mocks are at fault, and the name alone does not say how
	}
	r.MadeUp, r.Borrowed = run.StandIns()
	r.SentUnchecked = r.Checked && want.Sent == nil && len(got.Sent) > 0
	return r, &got
}
