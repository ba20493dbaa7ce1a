package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
)

// endFlags say where a run without a screen ends, and what is then saved and printed.
type endFlags struct {
	saveFlags
	stopAt string
	asJSON bool
	// amend, if set, adds a command's own members to the JSON.
	amend func(*payload.Object) *payload.Object
}

func (f *endFlags) register(cmd *cobra.Command) {
	f.saveFlags.register(cmd)
	cmd.Flags().StringVar(&f.stopAt, "stop-at", "", "stop the run when it first leaves this `STATE`, and print that state's output")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the result as JSON; for one run, what show --json prints")
}

// config is c, with the state to stop at.
func (f *endFlags) config(c runtime.Config) runtime.Config {
	c.StopAt = f.stopAt
	return c
}

// keep saves a run that has ended, and returns it masked, for printing. It fails if --redact has a wrong path,
// and was given for what is printed and not only for the file.
func (f *endFlags) keep(run *history.Run) (shown *history.Run, err error) {
	shown, warnings, mistaken := f.redacted(run)
	warn(warnings...)
	if err = f.write(shown); mistaken && (f.asJSON || f.path == "") {
		return nil, errors.Join(err, fmt.Errorf("the run ended as %s, but its result is not printed: correct --redact", run.Status()))
	}
	return shown, err
}

// printResult prints what a script reads: the description of the run, or else its output if it has one. stopped may be nil.
func (f *endFlags) printResult(run *history.Run, stopped *runtime.Stopped) error {
	if stopped != nil && run.Status() == history.Aborted {
		note("%s, so the run counts as ABORTED", stopped)
	}
	switch {
	case f.asJSON:
		described := describe(run)
		if stopped != nil {
			where := payload.ObjectOf("state", payload.String(stopped.State))
			if len(f.redact) == 0 {
				where = where.With("output", stopped.Output)
			}
			described = described.With("stoppedAt", where)
		}
		if f.amend != nil {
			described = f.amend(described)
		}
		return printIndented(described)
	case stopped != nil && len(f.redact) > 0:
		note("with --redact, the output of %q is not printed; --history saves it, masked", stopped.State)
	case stopped != nil:
		return printJSON(stdout, payload.JSON(stopped.Output))
	case run.Status() == history.Succeeded:
		return printJSON(stdout, run.Last().Payload.String())
	}
	return nil
}
