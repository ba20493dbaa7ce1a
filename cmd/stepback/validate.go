package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/load"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/asl"
)

func validateCommand() *cobra.Command {
	var spec app.Spec
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "validate [DEF...]",
		Short: "Report every mistake in a definition",
		Long:  "Refuses what AWS refuses when a state machine is created, and reports every mistake as\nfile:line:column. In a template it checks every machine. The exit code is 1 if there is a mistake.\nWhat looks wrong or is sure to fail, but that AWS may accept, gets a warning, which leaves the exit code alone.",
		Example: `  stepback validate machine.asl.json
  stepback validate    # every machine of the project here
  stepback validate statemachine/*.asl.yaml --type express`,
		ValidArgsFunction: completeDefinition,
		RunE: func(_ *cobra.Command, paths []string) error {
			var v validation
			var out io.Writer = stdout
			if asJSON {
				out = io.Discard
			}
			var unreadable []error
			var found error
			var loaded []load.Definition
			var withoutMachine []error
			report := func(mistakes ...error) {
				for _, err := range mistakes {
					if err != nil {
						v.errors = append(v.errors, findings(spec.Definition, err)...)
					}
					if problems, ok := errors.AsType[asl.Problems](err); ok {
						sayLines(out, problems.Error())
						found = errFound
					} else if err != nil {
						unreadable = append(unreadable, err)
					}
				}
			}
			if len(paths) == 0 {
				paths = []string{""}
			}
			for _, path := range paths {
				spec.Definition = path
				targets, err := spec.Targets()
				report(err)
				for _, target := range targets {
					all, mistakes := v.validate(out, target)
					if loaded = append(loaded, all...); len(all) == 0 && errors.Is(mistakes[0], load.ErrNoMachine) {
						withoutMachine = append(withoutMachine, mistakes...)
					} else {
						report(mistakes...)
					}
				}
			}
			if len(loaded) == 0 { // beside a template that has one, a template with no machine is no mistake
				spec.Definition = "" // each error names its own file
				report(withoutMachine...)
			}
			if found == nil && unreadable == nil {
				v.warn("", inWords(spec.IdlePlaceholders(loaded)...))
			}
			if asJSON {
				unreadable = append(unreadable, printJSON(stdout, payload.Indented(v.value())))
			}
			return cmp.Or(errors.Join(unreadable...), found)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the machines, errors and warnings as JSON")
	registerDefinition(cmd, &spec)
	return cmd
}

// validate checks the machines of one file, and says which are valid.
func (v *validation) validate(out io.Writer, target app.Target) (all []load.Definition, mistakes []error) {
	spec, path := target.Spec, target.Spec.Definition
	all, err := spec.Candidates(path)
	if err == nil && spec.Picked() != "" {
		var chosen load.Definition
		chosen, err = app.Choose(path, all, spec.Picked())
		all = []load.Definition{chosen}
	}
	if err != nil {
		return nil, []error{err}
	}
	for _, candidate := range all {
		candidate.Source.SizeQuota = true
		d, err := spec.Parse(candidate)
		if v.addMachine(path, candidate.Name, err == nil); err != nil {
			mistakes = append(mistakes, err)
			continue
		}
		with := phrase.Count(len(d.States), "state")
		warnings := asl.Warnings(candidate.Source)
		if len(warnings) > 0 {
			sayLines(os.Stderr, warnings.Error())
			v.warnings = append(v.warnings, findings(path, warnings)...)
		}
		assumed := inWords(d.Assumptions()...)
		if v.warn(path, assumed); len(warnings)+len(assumed) > 0 {
			with += " and " + phrase.Count(len(warnings)+len(assumed), "warning")
		}
		if len(all) > 1 || target.Name != "" && d.Path != "" && candidate.Source.Declared != nil {
			say(out, "%s: %s is valid, with %s", path, d.Name, with)
		} else {
			say(out, "%s: valid, with %s", path, with)
		}
	}
	return all, mistakes
}
