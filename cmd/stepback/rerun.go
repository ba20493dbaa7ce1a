package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/runtime"
)

func rerunCommand() *cobra.Command {
	var flags runFlags
	recording := recordingFlags{withChildren: true}
	var saving saveFlags
	cmd := &cobra.Command{
		Use:   "rerun HISTORY|ARN",
		Short: "Run a definition again on a recorded input and recorded answers",
		Long: `Runs a definition, edited or not, with the recorded input, and answers each Task from the
recording, by state, iteration and attempt. It says where the run departs from the recording.
--mocks, --stub or --exec answer the calls that were never recorded, and those whose timeout
has been raised since. --mocks also answers a call that had failed and is now made otherwise.
An ItemReader reads its object again, and a machine that --machine supplies really runs.`,
		Example: `  stepback rerun failed.json --definition fixed.asl.json
  stepback rerun failed.json --definition fixed.asl.json --stub --history fixed.json`,
		Args: takes(1, "one history: a file or an execution's ARN"),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := recording.read(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			d, err := recording.define(run, &flags.definitionFlags)
			if err != nil {
				return err
			}
			if d == nil {
				return fmt.Errorf("%s has no definition: give one with --definition", args[0])
			}
			c, warnings, err := flags.config(d)
			if err = cmp.Or(err, saving.prepare(outfile.Target{Source: inFile(args[0], run)})); err != nil {
				return err
			}
			warn(append(warnings, run.Missing...)...)
			if flags.startTime == "" {
				c.StartTime = time.Time{} // the recording's
			}
			if c, err = c.Inherit(run, runtime.ForRerun); errors.Is(err, runtime.ErrNoInput) {
				return fmt.Errorf("%s: %w: give it with --input or --input-file", args[0], err)
			} else if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			x, err := runtime.Start(c)
			if err != nil {
				return err
			}
			err = flags.finish(cmd.Context(), x, &saving)
			if ended := err == nil || errors.Is(err, errFound); ended && !slices.ContainsFunc(x.Run().Notes, func(n history.Note) bool { return n.Kind == history.NoteDeparture }) {
				if len(x.Assumptions()) == 0 {
					say(os.Stderr, "The run followed the recording.")
				} else {
					say(os.Stderr, "The run followed the recording, if what is assumed above is so.")
				}
			}
			return err
		},
	}
	recording.register(cmd)
	flags.register(cmd)
	saving.register(cmd)
	return cmd
}
