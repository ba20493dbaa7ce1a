package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/explore"
	"stepback/cmd/internal/fake"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/asl"
)

type exploreFlags struct {
	runFlags
	asJSON             bool
	maxRuns, maxEvents int
}

func exploreCommand() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use:   "explore [DEF]",
		Short: "Try every single failure, and report what it leads to",
		Long: `Runs a machine as it is, then once for each failure that could befall each Task, and redrives
the runs that fail. It finds handlers that break, calls that had succeeded and are made again,
and retriers and catchers that can never match. The exit code is 1 if it finds any,
and 2 if it could try no failure.`,
		Example: `  stepback explore orders
  stepback explore machine.asl.json --stub --input '{"id": 7}'
  stepback explore template.yaml --mocks MockConfigFile.json --case HappyPath --json`,
		Args:              takesDefinition,
		ValidArgsFunction: completeDefinition,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.explore(cmd.Context(), definitionIn(args)) },
	}
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the report as JSON")
	cmd.Flags().IntVar(&f.maxRuns, "max-runs", 5000, "try at most `N` failures")
	cmd.Flags().IntVar(&f.maxEvents, "max-events", 100_000, "stop a run at `N` events, its children's included")
	f.registerRepeatable(cmd)
	f.hide(app.RealCode...)
	return cmd
}

func (f *exploreFlags) explore(ctx context.Context, path string) error {
	if err := f.refuse("explore would call the real code hundreds of times; save one run with `run --history`, and turn that into mocks with `stepback mocks`", app.RealCode...); err != nil {
		return err
	}
	if f.maxRuns < 1 || f.maxEvents < 1 {
		return errors.New("--max-runs and --max-events must be at least 1")
	}
	f.spec.Definition = path
	setup, warnings, err := f.resolve()
	if err != nil {
		return err
	}
	warn(warnings...)
	o := explore.Options{Config: setup.Config, MaxRuns: f.maxRuns, MaxEvents: f.maxEvents}
	words := debugWords(setup.Spec, chooseInput(ctx, setup, &o))
	o.Command = func(r explore.Replay) string {
		var own []string
		for _, fault := range r.Faults {
			own = append(own, "--fail", phrase.ShellWord(fault.String()))
		}
		if r.Stub && !setup.Spec.Stub && !setup.Spec.Fake {
			own = append(own, "--stub")
		}
		return debugLine(setup.Spec.Definition, slices.Concat(own, words)...)
	}
	line := newProgress()
	o.Progress = func(done, planned int) {
		line.update(func() string { return fmt.Sprintf("tried %d of %d failures", done, planned) })
	}
	report, err := explore.Explore(ctx, o)
	line.clear()
	if call, ok := errors.AsType[*runtime.Call](err); ok {
		cure := "give it one with --mocks FILE, which `stepback mocks` writes"
		if call.HasMocks {
			cure = "add it to the mock file's test case"
		}
		return fmt.Errorf("the Task %q has no answer: %s, or pass --fake or --stub%s", call.State.Name, cure, nestedAdvice(call))
	}
	if err == nil {
		err = f.print(report)
	}
	switch {
	case err != nil:
		return err
	case len(report.Findings) > 0:
		return errFound
	case len(report.Trials) > 0:
		return nil
	case slices.ContainsFunc(setup.Definition.States, func(s *asl.State) bool { return s.Type == asl.Task }):
		return fmt.Errorf("no failure could be tried, since the run calls no Task (%s): mend the definition, or give it an input that reaches one", payload.Printable(report.Baseline.Outcome))
	}
	return errors.New("no failure could be tried, since the machine has no Task")
}

// chooseInput finds an input where the user gave none. It gives the one that a command has to spell out, or nil.
func chooseInput(ctx context.Context, setup *app.Setup, o *explore.Options) payload.Value {
	if sayCaseInput(setup); setup.Spec.InputFromStdin() {
		return o.Config.Input.Value()
	}
	if o.MadeUpInput = o.Config.Input.IsZero(); !o.MadeUpInput {
		return nil
	}
	if made := o.Config.Fake; made != nil {
		sayFaked(*made)
		return nil
	}
	input := fake.Happy(ctx, o.Config).Input
	if !explore.Helps(ctx, *o, input) {
		return nil
	}
	note("the machine does not get far on {}, so the input is made up from the paths that it reads; --input gives a real one")
	o.Config.Input = payload.Of(input)
	return input
}

func (f *exploreFlags) print(report *explore.Report) error {
	if !f.asJSON {
		_, err := fmt.Fprint(stdout, report.Text(terminalWidth()))
		return err
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	return printJSON(stdout, strings.TrimSpace(text.String()))
}
