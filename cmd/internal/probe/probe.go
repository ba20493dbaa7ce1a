// Package probe holds what explore, mocks and test share: bounded runs, a
// walk over every execution of a run, and the failures that they make up.
package probe

import (
	"cmp"
	"context"
	"errors"
	"os"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/drive"
	"stepback/runtime/service"
)

// ErrCut is the error of a run that was stopped at its bound.
var ErrCut = errors.New("the run was cut short")

// Run starts an execution and finishes it. The run is nil if it could not start.
func Run(ctx context.Context, c runtime.Config, maxEvents int) (*history.Run, error) {
	x, err := runtime.Start(c)
	if err != nil {
		return nil, err
	}
	err = Finish(ctx, x, maxEvents)
	return x.Run(), err
}

// Finish runs an execution to its end, or until it and its children have written maxEvents events.
func Finish(ctx context.Context, x *runtime.Execution, maxEvents int) error {
	events, known := 0, map[*history.Run]int{x.Run(): len(x.Run().Events)}
	err := drive.Finish(ctx, x, func() error {
		_, run := x.Stepped()
		events += len(run.Events) - known[run]
		if known[run] = len(run.Events); run.Status() != history.Running && run != x.Run() {
			delete(known, run)
		}
		if events >= maxEvents && !x.Done() {
			return ErrCut
		}
		return nil
	})
	return cmp.Or(ctx.Err(), err)
}

// Endless reports whether a run ended only because AWS allows it no more events or time.
func Endless(run *history.Run) bool {
	return service.IsEventLimit(run.Last().Failure)
}

// ReadOnly is c with its S3 folder only read, so that a ResultWriter leaves no files there.
func ReadOnly(c runtime.Config) runtime.Config {
	if c.S3 == "" {
		return c
	}
	// Unlike os.DirFS, a root follows no link out of the folder. If it can't be opened, neither can a writer.
	if root, err := os.OpenRoot(c.S3); err == nil {
		c.S3, c.Files = "", root.FS()
	}
	return c
}
