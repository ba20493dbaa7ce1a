package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
)

func rerunCommand() *cobra.Command {
	var flags runFlags
	recording := recordingFlags{withChildren: true}
	var saving endFlags
	var many rerunManyFlags
	cmd := &cobra.Command{
		Use:   "rerun HISTORY|ARN|FOLDER...",
		Short: "Run a definition again on a recorded input and recorded answers",
		Long: `Runs a definition, edited or not, with the recorded input, and answers each Task from the
recording, by state, iteration and attempt. It says where the run departs from the recording.
--answers-from, --mocks, --stub or --exec answer the calls that were never recorded, and those whose
timeout has been raised since. --mocks also answers a call that had failed and is now made otherwise.
An ItemReader reads its object again, and a machine that --machine supplies really runs.

With several histories, or a folder, it says how many now pass, still fail, newly fail or send
different calls. The exit code is 1 if any fails, or else 2 if any could not be run to its end.`,
		Example: `  stepback rerun failed.json --definition fixed.asl.json
  stepback rerun failed.json --definition fixed.asl.json --stub --history fixed.json
  stepback rerun last-night/ --definition fixed.asl.json --answers-from last-night/ --skip-redrivable`,
		Args: takesSome("histories: files, folders or ARNs"),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case flags.spec.Definition != "" || !app.InProject():
			case flags.spec.Handlers:
				flags.spec.Definition = "."
				note("--handlers takes the code and the definition of the project here")
			default:
				note("a history is rerun with its own definition; --definition . tries that of the project here")
			}
			if app.IsMany(args...) || many.isGiven() || many.skipRedrivable {
				return many.rerun(cmd.Context(), &flags, args, saving.asJSON)
			}
			run, err := recording.read(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			flags.spec.Recording, flags.spec.Sequel = run, runtime.ForRerun
			setup, warnings, err := flags.resolve()
			warn(append(warnings, run.Missing.Texts()...)...)
			switch {
			case errors.Is(err, app.ErrNoDefinition):
				return fmt.Errorf("%s has no definition: give one with --definition", args[0])
			case errors.Is(err, runtime.ErrNoInput):
				return fmt.Errorf("%s: %w: give it with --input or --input-file", args[0], err)
			}
			if err = cmp.Or(err, saving.prepare(outfile.Target{Source: inFile(args[0], run)})); err != nil {
				return err
			}
			saving.mask.Recording = run
			x, err := runtime.Start(saving.config(setup.Config))
			if err != nil {
				return err
			}
			outcome := sync.OnceValue(func() app.Rerun { return app.Compared(x, run) })
			saving.amend = func(described *payload.Object) *payload.Object {
				if !isUnproven(outcome()) {
					return described
				}
				return described.With("unproven", arrayOf(outcome().Unproven, textJSON))
			}
			if err = finish(cmd.Context(), setup, x, &saving); err == nil || errors.Is(err, errFound) {
				sayOutcome(x, outcome())
			}
			return err
		},
	}
	many.register(cmd)
	recording.register(cmd, &flags.spec)
	flags.register(cmd)
	saving.register(cmd)
	return cmd
}

// sayOutcome is the last word on the rerun of one recording.
func sayOutcome(x *runtime.Execution, r app.Rerun) {
	if len(r.Departures) == 0 {
		text := "The run followed the recording"
		if x.Stopped() != nil {
			text += " as far as it went"
		}
		if len(r.Assumed) > 0 {
			text += ", if what is assumed above is so"
		}
		say(os.Stderr, "%s.", text)
	}
	switch doubts := doubtsOf(r); {
	case x.Run().Status() != history.Succeeded || r.Was.Cause == nil:
	case isUnproven(r):
		say(os.Stderr, "The run now passes, but that is %s.", doubts[0])
	default:
		say(os.Stderr, "%s.", strings.Join(append([]string{"The run now passes"}, doubts...), ", "))
	}
}
