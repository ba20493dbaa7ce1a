package main

import (
	"github.com/spf13/cobra"

	"stepback/history"
	"stepback/history/timeline"
)

func diffCommand() *cobra.Command {
	var executions []string
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Show where two runs part, and what differs after",
		Long:  "Compares two runs state by state. Timestamps, ids, ARNs (a called function's too) and the\ninterleaving of branches are no difference. The exit code is 0 if they are the same, and 1 if they differ.",
		Example: `  stepback diff good.json failed.json
  stepback diff logs.json logs.json --execution monday --execution tuesday`,
		Args: takes(2, "two histories"),
		RunE: func(cmd *cobra.Command, args []string) error {
			var runs [2]*history.Run
			for i, source := range args {
				recording := recordingFlags{withChildren: true}
				if len(executions) > 0 {
					recording.execution = executions[min(i, len(executions)-1)]
				}
				var err error
				if runs[i], err = recording.read(cmd.Context(), source); err != nil {
					return err
				}
				for _, missing := range runs[i].Missing.Texts() {
					warn(source + ": " + missing)
				}
			}
			difference := timeline.Diff(runs[0], runs[1])
			if !difference.Same() {
				say(stdout, "- %s", args[0])
				say(stdout, "+ %s", args[1])
			}
			sayLines(stdout, difference.String())
			if difference.Same() {
				return nil
			}
			return errFound
		},
	}
	cmd.Flags().StringArrayVar(&executions, "execution", nil, "the `NAME` of a run in a file that holds several; give it twice for A and B")
	return cmd
}
