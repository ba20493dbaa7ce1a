package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/cloud"
	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// recordingFlags say which run to take from a file, and which definition it follows.
type recordingFlags struct {
	execution  string
	definition string
	// withChildren also fetches the children of a run on AWS, which otherwise load when they are opened.
	withChildren bool
}

func (f *recordingFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.definition, "definition", "", "the `FILE` with the run's definition (default: the one in the history)")
	f.registerExecution(cmd)
}

func (f *recordingFlags) registerExecution(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.execution, "execution", "", "the `NAME` or ARN of the run, in a file that holds several")
}

// readRuns gives every run of a file, or the one at an ARN.
func (f *recordingFlags) readRuns(ctx context.Context, source string, progress func(string)) ([]*history.Run, error) {
	if cloud.IsARN(source) {
		run, err := cloud.Fetch(ctx, source, progress)
		if err == nil && f.withChildren {
			err = cloud.LoadChildren(ctx, run, progress)
		}
		return []*history.Run{run}, err
	}
	progress("reading " + source)
	return load.History(source)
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
	runs, err := f.readRuns(ctx, source, func(text string) { line.update(func() string { return text }) })
	if err != nil {
		return nil, err
	}
	return f.choose(source, runs)
}

func (f *recordingFlags) choose(source string, runs []*history.Run) (*history.Run, error) {
	named := slices.DeleteFunc(slices.Clone(runs), func(run *history.Run) bool {
		return f.execution != "" && run.ARN+run.Name != "" && run.Name != f.execution && run.ARN != f.execution && !strings.HasSuffix(run.ARN, ":"+f.execution)
	})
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
	return nil, errors.New(text)
}

func runDetail(run *history.Run) string {
	return fmt.Sprintf("%s, %s, %d events", run.Status(), timestamp(run.Events[0].Time), len(run.Events))
}

// define gives the definition that goes with a run: that of --definition, or else its own, or else nil.
func (f *recordingFlags) define(run *history.Run, flags *definitionFlags) (*definition, error) {
	d := &definition{name: run.Machine, workflow: history.Workflow(flags.workflow)}
	var err error
	switch {
	case f.definition != "":
		d, err = flags.load(f.definition, run.Machine)
	case run.Definition != nil:
		if d.Machine, err = asl.FromValue(run.Definition, cmp.Or(d.workflow, run.Workflow)); err == nil && len(flags.set) > 0 {
			d, err = flags.fill(d)
		}
	default:
		run.Workflow = cmp.Or(run.Workflow, d.workflow)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	run.Workflow = cmp.Or(run.Workflow, d.workflow)
	d.name, d.workflow, d.sample = cmp.Or(run.Machine, d.name), cmp.Or(history.Workflow(flags.workflow), run.Workflow), nil
	return d, nil
}

// misfits warn where a definition that stepback did not run itself does not fit the run's events.
func (f *recordingFlags) misfits(run *history.Run, d *definition) []string {
	if d == nil || f.definition == "" && run.Setup != nil {
		return nil
	}
	return append(d.assumptions(), runtime.DefinitionWarnings(d.Machine, timeline.New(run))...)
}
