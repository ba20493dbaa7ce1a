package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/cloud"
	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/clock"
	"stepback/runtime/service"
)

const keepsOldDefinition = "a redrive on AWS keeps the definition that the execution started with: a fix to the definition needs a new execution (try it with `stepback rerun`)"

type redriveFlags struct {
	runFlags
	recording          recordingFlags
	saving             endFlags
	dryRun, onAWS, yes bool
	after, pace        string
	maxRedrives        int
}

func redriveCommand() *cobra.Command {
	var f redriveFlags
	cmd := &cobra.Command{
		Use:   "redrive HISTORY|ARN...",
		Short: "Resume a failed run from its point of failure",
		Long: `Redrives a run locally, as AWS would: only what did not finish runs again.
It keeps the saved mocks, --stub and --s3, and drops the earlier --fail and --slow.
Only --on-aws changes anything on AWS.

With several ARNs, --on-aws shows one plan and asks once. It leaves out the executions for which a redrive
is futile or refused, and those that have been redriven, so it is safe to run again after an interruption.`,
		Example: `  stepback redrive failed.json --dry-run
  stepback redrive failed.json --history failed.json
  stepback redrive aws-history.json --definition template.yaml --stub
  stepback redrive arn:aws:states:us-east-1:123456789012:execution:orders:A-1042 --on-aws
  stepback redrive --on-aws $(stepback triage last-night/ --redrivable)`,
		Args: takesSome("a history, or the ARNs of executions"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if app.IsMany(args...) || f.onAWS && (f.saving.asJSON && !f.dryRun || cmd.Flags().Changed("max-redrives")) {
				return f.redriveMany(cmd.Context(), args)
			}
			return f.redrive(cmd, args[0])
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the verdict and the plan, and run nothing")
	flags.StringVar(&f.after, "after", "0s", "the `TIME` that passes between the run's end and the redrive, such as 15d")
	flags.BoolVar(&f.onAWS, "on-aws", false, "redrive the execution on AWS, after showing the plan and asking")
	flags.BoolVar(&f.yes, "yes", false, "with --on-aws, do not ask")
	flags.StringVar(&f.pace, "pace", "200ms", "with several ARNs, the `TIME` between one redrive and the next")
	flags.IntVar(&f.maxRedrives, "max-redrives", 1, "with several ARNs, leave out the executions that have had `N` redrives")
	f.recording.register(cmd, &f.spec)
	f.register(cmd)
	f.saving.register(cmd)
	return cmd
}

func (f *redriveFlags) redrive(cmd *cobra.Command, source string) error {
	after, err := clock.ParseDuration(f.after)
	switch {
	case err != nil:
		return fmt.Errorf("--after: %w", err)
	case f.saving.stopAt != "" && (f.onAWS || f.dryRun):
		return errors.New("--stop-at is for a local run, and can't go with --on-aws or --dry-run")
	case f.onAWS && !cloud.IsARN(source):
		return fmt.Errorf("--on-aws needs an execution's ARN, and %s is a file", source)
	}
	if err := cmp.Or(f.refuse("a redrive keeps the run's input, name and start", startOnly...), f.saving.parse()); err != nil {
		return err
	}
	f.recording.withChildren = !f.onAWS && !f.dryRun
	run, err := f.recording.read(cmd.Context(), source)
	if err != nil {
		return err
	}
	f.spec.Recording, f.spec.After, f.spec.Mask = run, after, f.saving.mask
	setup, warnings, err := f.resolve()
	if err != nil {
		return err
	}
	if given := history.Workflow(f.spec.Type); given != "" && given != run.Workflow {
		return fmt.Errorf("--type %s can't be used here: a redrive keeps the run's type, which is %s", given, run.Workflow)
	}
	target := outfile.Target{InPlace: true, Source: inFile(source, run)}
	if len(f.saving.redact) == 0 {
		target.Run = run
	}
	if f.dryRun && f.saving.path != "" {
		warn("--dry-run saves nothing, so " + f.saving.path + " is not written")
	} else if err := f.saving.prepare(target); err != nil {
		return err
	}
	c := setup.Config
	warn(run.Missing.Texts()...)
	warn(append(warnings, inWords(f.spec.Misfits(setup.Definition)...)...)...)
	if f.onAWS {
		return f.redriveOnAWS(cmd.Context(), source, run, c)
	}
	if _, refused := service.Redrivable(run, after); refused == "" {
		warn(tooLate(run)...)
	}
	if f.dryRun {
		return f.dryRunOf(source, run, c)
	}
	x, err := runtime.Redrive(run, f.saving.config(c))
	if err != nil {
		return notRedriven(source, err)
	}
	if f.spec.Definition != "" && !payload.Equal(run.Definition, c.Machine.Source) {
		note("%s", keepsOldDefinition)
	}
	return finish(cmd.Context(), setup, x, &f.saving)
}

func notRedriven(source string, err error) error {
	if errors.Is(err, service.ErrChildRedrive) {
		return fmt.Errorf("%s: %w. It is a child of a Map Run: redrive its parent", source, err)
	}
	return fmt.Errorf("%s: %w", source, err)
}

// tooLate warns that AWS would refuse by the real clock what the simulated one allows.
func tooLate(run *history.Run) []string {
	if reason := service.Expired(run, time.Now()); reason != "" {
		return []string{fmt.Sprintf("this run ended at %s, so AWS would now refuse: %s", timestamp(run.Last().Time), reason)}
	}
	return nil
}
