package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stepback/cmd/internal/app"
	"stepback/samples"
)

// runFlags are shared by whatever runs a machine. They fill in a Spec.
type runFlags struct {
	spec app.Spec
	cmd  *cobra.Command
}

// register adds a flag for each of the Spec's settings, but for --break.
func (f *runFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.PreRun = func(*cobra.Command, []string) {
		cmd.Flags().Visit(func(flag *pflag.Flag) { f.spec.Given = append(f.spec.Given, flag.Name) })
	}
	registerSettings(cmd, &f.spec, func(name string) bool { return name != "break" })
	completeWith(cmd, "type", app.Types...)
	_ = cmd.MarkFlagDirname("s3") // the flag was just defined
}

func registerSettings(cmd *cobra.Command, spec *app.Spec, wanted func(name string) bool) {
	for _, s := range spec.Settings() {
		if !wanted(s.Name) {
			continue
		}
		switch field := s.Field.(type) {
		case *string:
			cmd.Flags().StringVar(field, s.Name, "", s.Help)
		case *[]string:
			cmd.Flags().Var((*repeated)(field), s.Name, s.Help)
		case *bool:
			cmd.Flags().BoolVar(field, s.Name, false, s.Help)
		case *int64:
			cmd.Flags().Int64Var(field, s.Name, 0, s.Help)
		}
	}
}

// repeated is a flag that may be given many times. pflag's own takes a 4 kB buffer for each, which was 5% of start-up.
type repeated []string

func (r *repeated) Set(value string) error { *r = append(*r, value); return nil }
func (r *repeated) String() string         { return strings.Join(*r, ",") }
func (*repeated) Type() string             { return "stringArray" }

func (f *runFlags) registerBreak(cmd *cobra.Command) {
	registerSettings(cmd, &f.spec, func(name string) bool { return name == "break" })
}

// registerRepeatable is register, for a command that must give the same result every time.
func (f *runFlags) registerRepeatable(cmd *cobra.Command) {
	f.register(cmd)
	f.spec.Repeatable = true
	cmd.Flags().Lookup("seed").Usage = "the number `N` that all randomness derives from (default " + app.FixedSeed + ")"
	cmd.Flags().Lookup("start-time").Usage = "the simulated `TIME` of the start (default " + app.FixedStart + ")"
}

// registerDefinition adds the flags that say how to take a machine out of a file.
func registerDefinition(cmd *cobra.Command, spec *app.Spec) {
	registerSettings(cmd, spec, func(name string) bool { return slices.Contains(app.DefinitionSettings, name) })
	completeWith(cmd, "type", app.Types...)
}

// startOnly are the flags that mean nothing to a run that has already started.
var startOnly = []string{"input", "input-file", "start-at", "variables", "start-time", "name"}

// hide leaves out of the help the flags that a command always refuses.
func (f *runFlags) hide(names ...string) {
	for _, name := range names {
		_ = f.cmd.Flags().MarkHidden(name) // the flag was just defined
	}
}

func (f *runFlags) refuse(why string, names ...string) error {
	for _, name := range names {
		if f.cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s can't be used here: %s", name, why)
		}
	}
	return nil
}

// resolve is app.Resolve, with its warnings in words. The caller shows those, on stderr or on the screen.
// A slip in --set may be what caused an error, so that is printed here and now.
func (f *runFlags) resolve() (setup *app.Setup, texts []string, err error) {
	setup, warnings, err := app.Resolve(f.spec)
	for _, w := range warnings {
		if w.Kind == app.IdlePlaceholder {
			warnOf(w)
		} else {
			texts = append(texts, inWords(w)...)
		}
	}
	return setup, texts, err
}

// define is app.Define, with its warnings printed.
func define(spec app.Spec) (*app.Definition, error) {
	d, warnings, err := app.Define(spec)
	warnOf(warnings...)
	return d, err
}

func completeWith(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag was just defined
}

// completeDefinition offers files and the samples' names.
func completeDefinition(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, sample := range samples.All() {
		if typed != "" && strings.HasPrefix(sample.Name, typed) {
			names = append(names, cobra.CompletionWithDesc(sample.Name, sample.Title))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// takesSome is takes, for a command that wants one argument or more.
func takesSome(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error { return takes(max(len(args), 1), what)(cmd, args) }
}
