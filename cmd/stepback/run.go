package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/history/phrase"
	"stepback/history/redact"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/drive"
	"stepback/tui/wording"
)

func runCommand() *cobra.Command {
	var flags runFlags
	var saving endFlags
	cmd := &cobra.Command{
		Use:   "run [DEF]",
		Short: "Run a machine to its end, and print the output",
		Long:  "Runs a machine to its end in simulated time. The output JSON goes to stdout.\nThe exit code is 1 if the execution fails, times out or is aborted.",
		Example: `  stepback run orders
  stepback run machine.asl.json --fake
  stepback run machine.asl.json --input '{"id": 7}' --stub
  stepback run template.yaml --mocks MockConfigFile.json --case Happy \
      --fail 'state=Charge card,error=Gateway.Busy' --history failed.json`,
		Args:              takesDefinition,
		ValidArgsFunction: completeDefinition,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.spec.Definition = definitionIn(args)
			setup, warnings, err := flags.resolve()
			if err = cmp.Or(err, saving.prepare(outfile.Target{})); err != nil {
				return err
			}
			warn(warnings...)
			sayCaseInput(setup)
			x, err := runtime.Start(saving.config(setup.Config))
			if err != nil {
				return err
			}
			return finish(cmd.Context(), setup, x, &saving)
		},
	}
	flags.register(cmd)
	saving.register(cmd)
	return cmd
}

// finish runs an execution to its end, saves it, and reports how it ended.
func finish(ctx context.Context, setup *app.Setup, x *runtime.Execution, saving *endFlags) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	line, known := newProgress(), len(x.Run().Notes)
	var calledBefore map[string]int
	if len(setup.Spec.Exec) > 0 {
		calledBefore = x.Run().Tally().Calls
	}
	steps := 0
	err := drive.Finish(ctx, x, func() error {
		// Reading the clock costs as much as a step. But a call of real code may have taken any time.
		if steps++; steps%1024 == 0 || setup.Config.Worker != nil {
			line.update(func() string { return progressOf(x.Run()) })
		}
		return nil
	})
	if err != nil {
		x.Abort()
	}
	if _, asked := errors.AsType[*runtime.Stopped](err); asked {
		err = nil
	}
	run := x.Run()
	if saving.path != "" {
		line.update(func() string { return "saving " + saving.path })
	}
	shown, keepErr := saving.keep(run)
	if line.clear(); shown != nil {
		sayNotes(shown, known)
	}
	if err = errors.Join(err, keepErr); err != nil {
		return saving.scrubbed(run, err)
	}
	warnOfIdleFlags(setup.Spec, x, calledBefore)
	assumed := slices.Clone(x.Assumptions())
	for i := 0; i < len(assumed) && len(saving.redact) > 0; i++ {
		assumed[i].Recorded = redact.Masked // it may be any piece of a masked value
	}
	sayAssumptions(assumed)
	sayMadeUp(shown)
	if saving.stopAt != "" && x.Stopped() == nil {
		warn(fmt.Sprintf("--stop-at: the run never left %q", saving.stopAt))
	}
	if err := saving.printResult(shown, x.Stopped()); err != nil || run.Status() == history.Succeeded || x.Stopped() != nil {
		return err
	}
	machine := setup.Config.Machine
	if shown != run {
		machine = nil // its literals may repeat a masked value
	}
	if cause := analysis.RootCauseOf(shown, machine); cause != nil {
		describeFailure(os.Stderr, shown, cause)
		sayLack(setup.Lack(ctx, run, cause))
	}
	return errFound
}

func progressOf(run *history.Run) string {
	if last := len(run.MapRuns) - 1; last >= 0 && run.MapRuns[last].Status == history.Running {
		record := run.MapRuns[last]
		counts := record.Executions
		failed := counts.Failed + counts.TimedOut + counts.Aborted
		return fmt.Sprintf("%s: %d of %d children ended, %d failed, %d running", record.State, counts.Succeeded+failed, counts.Total, failed, counts.Running)
	}
	return fmt.Sprintf("%s, %s of simulated time", phrase.Count(len(run.Events), "event"), elapsed(run.Events[0].Time, run.Last().Time))
}

// sayNotes prints a run's departures, crashes and handlers' logs. It skips the first known notes, which a redrive began with.
func sayNotes(run *history.Run, known int) {
	for _, attempt := range run.Earlier {
		sayNotes(attempt, 0)
	}
	for _, note := range run.Notes[min(known, len(run.Notes)):] {
		switch note.Kind {
		case history.NoteDeparture:
			say(os.Stderr, "departure at event %d: %s", note.Event, wording.Note(note))
		case history.NoteCrash:
			say(os.Stderr, "crash after event %d: %s", note.Event, note.Text)
		case history.NoteLog:
			sayLines(os.Stderr, wording.Note(note))
		}
	}
}
