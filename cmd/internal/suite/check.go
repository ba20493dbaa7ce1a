package suite

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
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

// Check runs a case, adds it to the coverage, and holds it against what is expected.
// It also gives the expectation that the run meets, or nil if it had no end.
func Check(ctx context.Context, c runtime.Config, want Expectation, coverage *Coverage) (Result, *Expectation) {
	r := Result{Checked: want.Checks()}
	x, err := runtime.Start(probe.ReadOnly(c))
	if err == nil {
		err = x.Finish(ctx, nil)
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
	if got.Input = cmp.Or[payload.Value](c.Input.Value(), payload.NewObject()); want.Cause != nil && got.Error != nil {
		got.Cause = &failure.Cause
	}
	r.Ending = strings.TrimSpace(string(run.Status()) + " " + failure.Error)
	if failure.Error == probe.Runtime || failure.Error == probe.Query || failure.Error == probe.PathConflict {
		r.Ending += ": " + failure.Cause // the definition or the mocks are at fault, and the name alone does not say how
	}
	r.Differences, r.Breakage = append(want.misnamed(c), want.Compare(got)...), probe.Breakage(run)
	return r, &got
}
