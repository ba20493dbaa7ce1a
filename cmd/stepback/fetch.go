package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/cloud"
	"stepback/cmd/internal/outfile"
)

func fetchCommand() *cobra.Command {
	var saving saveFlags
	cmd := &cobra.Command{
		Use:   "fetch ARN --history OUT",
		Short: "Save a run from AWS as a file",
		Long:  "Gets an execution's whole history, the definition that it ran, and its Map Runs.\nIt uses the usual AWS profiles and variables, and only reads.",
		Example: `  stepback fetch arn:aws:states:us-east-1:123456789012:execution:orders:A-1042 --history failed.json
  AWS_PROFILE=prod stepback fetch "$ARN" --history ticket.json --redact '$.card'`,
		Args: takes(1, "one execution's ARN"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cloud.IsARN(args[0]) {
				return fmt.Errorf("%s is not an ARN such as arn:aws:states:REGION:ACCOUNT:execution:MACHINE:NAME", args[0])
			}
			if saving.path == "" {
				return usageError(cmd, errors.New("fetch needs --history OUT"))
			}
			// Whether a recording would be lost is known only once the run is here.
			err := saving.prepare(outfile.Target{})
			if refusal, ok := errors.AsType[*outfile.Refusal](err); err != nil && (!ok || refusal.Reason != outfile.IsRecording) {
				return err
			}
			run, err := (&recordingFlags{withChildren: true}).read(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			warn(run.Missing.Texts()...)
			if _, err := saving.copy(run, nil); err != nil {
				return err
			}
			say(os.Stderr, "Saved %s: %s", saving.path, runDetail(run))
			return nil
		},
	}
	saving.register(cmd)
	return cmd
}
