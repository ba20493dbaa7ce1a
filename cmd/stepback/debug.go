package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/outfile"
	"stepback/history"
	"stepback/runtime/asl"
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

func debugCommand() *cobra.Command {
	var f screenFlags
	cmd := &cobra.Command{
		Use:   "debug DEF",
		Short: "Open the debugger, paused before the first state",
		Long:  "Opens the debugger on a new run. Press s to step, c to continue and ? for all the keys.",
		Example: `  stepback debug orders
  stepback debug machine.asl.json --input-file input.json --mocks MockConfigFile.json --case Happy
  stepback debug template.yaml --machine Checkout --stub`,
		Args:              takes(1, "one definition: a file or a sample's name"),
		ValidArgsFunction: completeDefinition,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.debug(cmd.Context(), args[0]) },
	}
	f.register(cmd)
	f.saving.register(cmd)
	return cmd
}

func (f *screenFlags) debug(ctx context.Context, path string) error {
	plain := needTerminal("debug", "run")
	d, err := f.define(path)
	if several, ok := errors.AsType[*severalMachines](err); ok && plain == nil && f.picked() == "" {
		d, err = f.pickMachine(ctx, path, several.names)
	}
	if err != nil {
		return err
	}
	c, warnings, err := f.config(d)
	if err = cmp.Or(err, f.saving.prepare(outfile.Target{}), plain); err != nil {
		return err
	}
	session, err := debug.Start(c)
	if err != nil {
		return err
	}
	return f.show(ctx, session, f.options(path, d, warnings))
}

func (f *screenFlags) pickMachine(ctx context.Context, path string, names []string) (*definition, error) {
	entries := make([]tui.Entry, len(names))
	for i, name := range names {
		entries[i] = tui.Entry{Group: "State machines", Name: name}
	}
	chosen, err := tui.Pick(ctx, path, entries)
	if err != nil {
		return nil, err
	}
	f.machines = append(f.machines, names[chosen])
	return f.define(path)
}

// options are what the screen needs to save a run, and to follow its definition's file.
func (f *screenFlags) options(path string, d *definition, warnings []string) tui.Options {
	options := tui.Options{Files: newScreenFiles(&f.saving.redactFlag, f.original), Warnings: warnings}
	if d == nil || d.path == "" || d.path == "-" {
		return options
	}
	options.DefinitionPath = d.path
	options.Reload = func() (*asl.Machine, error) {
		again, err := f.load(path, d.name)
		if err != nil {
			return nil, err
		}
		return again.Machine, nil
	}
	return options
}

func (f *screenFlags) show(ctx context.Context, session *debug.Session, options tui.Options) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	return errors.Join(tui.Debug(ctx, session, options), f.saving.save(session.Root()))
}
