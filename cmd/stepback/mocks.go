package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/load"
	"stepback/cmd/internal/outfile"
	"stepback/cmd/internal/suite"
	"stepback/history/payload"
)

type mocksFlags struct {
	runFlags
	recording recordingFlags
	output    app.DraftFile
	force     force
	redactFlag
}

// answerFlags have no use in mocks, which is where the answers come from.
var answerFlags = append([]string{"mocks", "fake", "stub", "fail", "slow", "crash-at"}, app.RealCode...)

func mocksCommand() *cobra.Command {
	f := mocksFlags{recording: recordingFlags{withChildren: true}}
	cmd := &cobra.Command{
		Use:   "mocks DEF | [DEF] HISTORY|ARN",
		Short: "Write a mock file to start from, or one that replays a history",
		Long: `Prints a Step Functions Local mock file. From a definition, it has a happy case and a case for
each catcher, with results that hold the fields that the machine reads. From a history, it has
one case with the recorded answers.

--output FILE adds the cases to that file instead, and puts their inputs and expectations
beside it, ready for stepback test.`,
		Example: `  stepback mocks machine.asl.json
  stepback mocks machine.asl.json --output mocks.json
  stepback mocks machine.asl.json incident.json --case Incident42 --output mocks.json`,
		Args: func(cmd *cobra.Command, args []string) error {
			return takes(min(max(len(args), 1), 2), "a definition, a history, or both")(cmd, args)
		},
		ValidArgsFunction: completeDefinition,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.mocksOf(cmd.Context(), args) },
	}
	cmd.Flags().StringVarP(&f.output.Path, "output", "o", "", "add the cases to the mock `FILE`, and write their inputs and expectations beside it")
	f.redactFlag.register(cmd)
	f.force.register(cmd)
	f.recording.register(cmd, &f.spec)
	f.registerRepeatable(cmd)
	cmd.Flags().Lookup("case").Usage = "the `NAME` of the case that a history becomes (default Recorded)"
	f.hide(answerFlags...)
	return cmd
}

func (f *mocksFlags) mocksOf(ctx context.Context, args []string) error {
	if err := cmp.Or(f.refuse("mocks writes the answers itself; --output names its file", answerFlags...), f.parse()); err != nil {
		return err
	}
	if err := f.readArguments(ctx, args); err != nil {
		return err
	}
	f.spec.Answers, f.spec.Mask = app.NoAnswers, f.mask
	setup, _, err := f.resolve()
	if err = cmp.Or(err, f.checkOutput()); err != nil {
		return err
	}
	run, c := f.spec.Recording, setup.Config
	var draft *suite.Draft
	if run == nil {
		draft, err = suite.Starter(ctx, c)
	} else {
		warn(append(inWords(f.spec.Misfits(setup.Definition)...), run.Missing.Texts()...)...)
		draft, err = suite.Recorded(ctx, run, cmp.Or(f.spec.Case, "Recorded"), c)
	}
	if err != nil {
		return err
	}
	if len(draft.Unrecorded) > 0 {
		warn("the recording lacks some answers, so these are made up: " + strings.Join(draft.Unrecorded, "; ") + ". Their responses have MadeUp in their names; put real answers there.")
	}
	if warn(draft.Warnings...); f.output.Path != "" {
		return f.write(ctx, draft, setup)
	}
	if input := draft.Cases[0].Input; !f.spec.HasInput() && !payload.Equal(input, payload.NewObject()) {
		note("%s needs the input %s; --output FILE saves each case's input beside the mocks", draft.Cases[0].Name, payload.Brief(input, 200))
	}
	return printIndented(draft.File())
}

// readArguments puts the definition, the history or both into the Spec. It tells them apart by their content.
func (f *mocksFlags) readArguments(ctx context.Context, args []string) (err error) {
	if len(args) == 1 && !app.IsHistory(args[0]) {
		f.spec.Definition = args[0]
		return f.refuse("it is for a history, and "+args[0]+" is none", "definition", "execution", "case", "redact", "answers-from")
	}
	if len(args) == 2 {
		if app.IsHistory(args[0]) {
			args = []string{args[1], args[0]}
		}
		if err := f.refuse("the definition is already given as "+args[0], "definition"); err != nil {
			return err
		}
		f.spec.Definition = args[0]
	}
	run, err := f.recording.read(ctx, args[len(args)-1])
	if err == nil {
		f.spec.Recording, err = f.redactedStrictly(run)
	}
	return err
}

func (f *mocksFlags) checkOutput() error {
	if f.output.Path == "" {
		return nil
	}
	if info, err := os.Stat(f.output.Path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("--output %s: it is not a plain file; without --output the mocks are printed", f.output.Path)
	}
	var mocks, expectations error
	f.output.MocksAfresh, mocks = f.force.check("--output", outfile.Target{Path: f.output.Path, Extends: load.MockFile})
	f.output.ExpectationsAfresh, expectations = f.force.check("--output:", outfile.Target{Path: suite.ExpectationsPath(f.output.Path), Extends: load.ExpectationsFile})
	return cmp.Or(mocks, expectations)
}

func (f *mocksFlags) write(ctx context.Context, draft *suite.Draft, setup *app.Setup) error {
	f.output.Flags = setup.Spec.CaseFlags().Without(answerFlags...)
	warnings, err := setup.SaveDraft(ctx, draft, f.output)
	if warnOf(warnings...); err == nil {
		say(os.Stderr, "The mocks are in %s, and the inputs and expectations in %s.", f.output.Path, suite.ExpectationsPath(f.output.Path))
	}
	return err
}
