package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/history/phrase"
	"stepback/runtime/debug"
	"stepback/runtime/triage"
	"stepback/tui"
)

func replayCommand() *cobra.Command {
	var f screenFlags
	var filter filterFlags
	cmd := &cobra.Command{
		Use:   "replay HISTORY|ARN|FOLDER|MACHINE_ARN",
		Short: "Open the debugger on a recorded run",
		Long: `Opens a recorded run at its last event, with the failed state selected. It reads stepback's own
files, get-execution-history output, SDK dumps and CloudWatch Logs records. Press R to redrive locally.

For a folder or a state machine it lists the runs by root cause, as triage does. Enter opens one, and esc returns.`,
		Example: `  stepback replay failed.json
  stepback replay last-night/
  stepback replay aws-history.json --definition template.yaml --stub
  stepback replay arn:aws:states:us-east-1:123456789012:execution:orders:A-1042`,
		Args: takesSome("a history, a folder of them, or an ARN"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if app.IsMany(args...) || filter.isGiven() {
				return f.replayMany(cmd.Context(), &filter, args)
			}
			return f.replay(cmd.Context(), args[0])
		},
	}
	filter.register(cmd)
	f.recording.register(cmd, &f.spec)
	f.register(cmd)
	return cmd
}

func (f *screenFlags) replay(ctx context.Context, source string) error {
	return f.open(ctx, source, nil)
}

// open shows a run of the source: the one that was chosen from a list, or with nil, its only one or the one that the user picks.
func (f *screenFlags) open(ctx context.Context, source string, listed *triage.Run) error {
	if err := cmp.Or(needTerminal("replay", "show"), f.refuse("a recorded run has its input, name and start", startOnly...), f.saving.parse()); err != nil {
		return err
	}
	from := app.Source{WithChildren: f.saving.path != ""} // --history saves when the screen has closed
	if err := signIn(ctx, source); err != nil {
		return err
	}
	var runs []*history.Run
	err := tui.Load(ctx, source, func(ctx context.Context, progress func(string)) (err error) {
		runs, err = from.Runs(ctx, source, progress)
		return err
	})
	if err != nil {
		return err
	}
	if listed != nil && listed.Index < len(runs) {
		runs = runs[listed.Index:][:1]
	}
	run, err := f.pickRun(ctx, source, runs)
	if err != nil {
		return err
	}
	f.spec.Recording, f.spec.DefinitionOptional = run, true
	setup, warnings, err := f.resolve()
	f.original = inFile(source, run)
	if err = cmp.Or(err, f.saving.prepare(outfile.Target{Source: f.original})); err != nil {
		return err
	}
	if run.Setup == nil {
		warnings = append(warnings, tooLate(run)...)
	}
	session := debug.Open(run, setup.Config)
	options, err := f.prepare(session, setup, warnings)
	if err != nil {
		return err
	}
	options.Title, options.Source = cmp.Or(run.Machine, filepath.Base(source)), phrase.ShellWord(source)
	session.Children().LoadFrom(from.Children(source))
	if listed != nil {
		return tui.DebugListed(ctx, session, options)
	}
	return f.show(ctx, session, options)
}

func (f *screenFlags) pickRun(ctx context.Context, source string, runs []*history.Run) (*history.Run, error) {
	if len(runs) == 1 || f.recording.execution != "" {
		return f.recording.choose(source, runs)
	}
	return pick(ctx, source, runs, func(run *history.Run) tui.Entry {
		detail := fmt.Sprintf("%s, %s, %s", outcomeOf(run), run.Events[0].Time.UTC().Format("Jan 2 15:04:05Z"), phrase.Count(len(run.Events), "event"))
		return tui.Entry{Group: "Executions", Name: run.Name, Detail: detail}
	})
}
