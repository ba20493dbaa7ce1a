package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/runtime/debug"
	"stepback/tui"
)

// screenFlags are those of the commands that open the debugger.
type screenFlags struct {
	runFlags
	recording recordingFlags
	saving    saveFlags
	original  *history.Run // the run that was opened from a file, if any
}

func (f *screenFlags) register(cmd *cobra.Command) {
	f.runFlags.register(cmd)
	f.registerBreak(cmd)
	f.saving.register(cmd)
}

func debugCommand() *cobra.Command {
	var f screenFlags
	cmd := &cobra.Command{
		Use:   "debug [DEF]",
		Short: "Open the debugger, paused before the first state",
		Long:  "Opens the debugger on a new run. Press s to step, c to continue and ? for all the keys.",
		Example: `  stepback debug orders
  stepback debug machine.asl.json --input-file input.json --mocks MockConfigFile.json --case Happy
  stepback debug template.yaml --machine Checkout --fake`,
		Args:              takesDefinition,
		ValidArgsFunction: completeDefinition,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.debug(cmd.Context(), definitionIn(args)) },
	}
	f.register(cmd)
	return cmd
}

func (f *screenFlags) debug(ctx context.Context, path string) error {
	noTerminal := needTerminal("debug", "run")
	f.spec.Definition = path
	setup, warnings, err := f.resolve()
	if several, ok := errors.AsType[*app.SeveralMachines](err); ok && noTerminal == nil && several.Path == path && f.spec.Picked() == "" {
		name, err := pick(ctx, cmp.Or(path, "This project"), several.Names, func(name string) tui.Entry { return tui.Entry{Group: "State machines", Name: name} })
		if err != nil {
			return err
		}
		f.spec.Machines = append(f.spec.Machines, name)
		return f.debug(ctx, path)
	}
	if err = cmp.Or(err, f.saving.prepare(outfile.Target{}), noTerminal); err != nil {
		return err
	}
	session, err := debug.Start(setup.Config)
	if err != nil {
		return err
	}
	if setup.InputFrom != "" {
		warnings = append(warnings, "The input is the case's, from "+setup.InputFrom)
	}
	options, err := f.prepare(session, setup, warnings)
	if err != nil {
		return err
	}
	return f.show(ctx, session, options)
}

// prepare sets a session's breakpoints, and gives what the screen needs to save its run and to follow its files.
func (f *screenFlags) prepare(session *debug.Session, setup *app.Setup, warnings []string) (tui.Options, error) {
	session.SetFaker(setup)
	for _, spec := range setup.Spec.Break {
		switch b, err := session.Breakpoints().Set(spec); {
		case err != nil && len(f.spec.Break) > 0:
			return tui.Options{}, fmt.Errorf("--break %q: %w", spec, err)
		case err != nil: // it may be meant for another of the project's machines
			warnings = append(warnings, fmt.Sprintf("The project's breakpoint %q is not set: %v", spec, err))
		case session.Breakpoints().Doubt(b) != "":
			warnings = append(warnings, session.Breakpoints().Doubt(b))
		}
	}
	options := tui.Options{Files: newScreenFiles(&f.saving.redactFlag, f.original), Warnings: warnings, Store: setup.Remembered(), LacksInput: setup.LacksInput()}
	if options.Watched = setup.Files(); len(options.Watched) > 0 {
		options.Reload = func(run *history.Run) (debug.Files, []string, error) {
			files, warnings, err := setup.Reload(run)
			return files, inWords(warnings...), err
		}
	}
	return options, nil
}

func (f *screenFlags) show(ctx context.Context, session *debug.Session, options tui.Options) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	return errors.Join(tui.Debug(ctx, session, options), f.saving.save(session.Root()))
}
