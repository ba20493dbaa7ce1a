package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/cloud"
	"stepback/history"
	"stepback/history/phrase"
	"stepback/runtime/asl"
)

// recordingFlags say which run to take from a file.
type recordingFlags struct {
	execution string
	// withChildren also fetches the children of a run on AWS, which otherwise load when they are opened.
	withChildren bool
}

// register adds --execution, and --definition, which goes into spec.
func (f *recordingFlags) register(cmd *cobra.Command, spec *app.Spec) {
	cmd.Flags().StringVar(&spec.Definition, "definition", "", "the `FILE` with the run's definition (default: the one in the history)")
	cmd.Flags().StringVar(&f.execution, "execution", "", "the `NAME` or ARN of the run, in a file that holds several")
}

// inFile is the run, if source is the file that holds it.
func inFile(source string, run *history.Run) *history.Run {
	if cloud.IsARN(source) {
		return nil
	}
	return run
}

// read gives the one run that a plain command works on.
func (f *recordingFlags) read(ctx context.Context, source string) (*history.Run, error) {
	if err := signIn(ctx, source); err != nil {
		return nil, err
	}
	line := newProgress()
	defer line.clear()
	runs, err := app.Source{WithChildren: f.withChildren}.Runs(ctx, source, func(text string) { line.update(func() string { return text }) })
	if err != nil {
		return nil, err
	}
	return f.choose(source, runs)
}

// readDefined is read, with the definition that the spec names in place of the run's own. The machine is nil if it names none.
func (f *recordingFlags) readDefined(ctx context.Context, source string, spec app.Spec) (*history.Run, *asl.Machine, error) {
	run, err := f.read(ctx, source)
	if err != nil || spec.Definition == "" {
		return run, nil, err
	}
	spec.Recording = run
	d, err := define(spec)
	if err != nil {
		return nil, nil, err
	}
	warnOf(spec.Misfits(d)...)
	run.Definition = d.Source
	return run, d.Machine, nil
}

func (f *recordingFlags) choose(source string, runs []*history.Run) (*history.Run, error) {
	named := app.Named(runs, f.execution)
	if len(named) == 1 {
		return named[0], nil
	}
	text := fmt.Sprintf("%s holds %d executions", source, len(named))
	if len(named) == 0 {
		text, named = fmt.Sprintf("%s has no execution %q", source, f.execution), runs
	}
	uses := map[string]int{}
	for _, run := range named {
		uses[run.Name]++
	}
	text += "; choose one with --execution:"
	const listed = 40
	for _, run := range named[:min(len(named), listed)] {
		name := run.Name
		if uses[name] > 1 {
			name = run.ARN
		}
		text += fmt.Sprintf("\n  --execution %s  # %s", phrase.ShellWord(name), runDetail(run))
	}
	if len(named) > listed {
		text += fmt.Sprintf("\n  and %d more", len(named)-listed)
	}
	return nil, severalRuns(text)
}

// severalRuns is the error for a file of which it is not clear which run is meant.
type severalRuns string

func (e severalRuns) Error() string { return string(e) }

func runDetail(run *history.Run) string {
	return fmt.Sprintf("%s, %s, %s", run.Status(), timestamp(run.Events[0].Time), phrase.Count(len(run.Events), "event"))
}

// signIn asks for an MFA code if the source is on AWS and the profile needs one.
func signIn(ctx context.Context, source string) error {
	if !cloud.IsARN(source) {
		return nil
	}
	return cloud.SignIn(ctx, source, func(serial string) (string, error) {
		say(os.Stderr, "Enter the MFA code for %s:", serial)
		if code := strings.ReplaceAll(readLine(ctx), " ", ""); code != "" { // apps show it as 123 456
			return code, nil
		}
		return "", errors.New("the profile has an mfa_serial, and no code was entered")
	})
}
