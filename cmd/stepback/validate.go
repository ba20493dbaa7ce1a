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

// validation is what validate has found.
type validation struct {
	out        io.Writer // for the text
	found      error     // errFound, once a definition has a mistake
	unreadable []error

	machines, errors, warnings []payload.Value // for --json
}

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
			v := validation{out: stdout}
			if asJSON {
				v.out = io.Discard
			}
			if v.checkAll(spec, paths); asJSON {
				v.unreadable = append(v.unreadable, printIndented(v.value()))
			}
			return cmp.Or(errors.Join(v.unreadable...), v.found)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the machines, errors and warnings as JSON")
	registerDefinition(cmd, &spec)
	return cmd
}

func (v *validation) checkAll(spec app.Spec, paths []string) {
	if len(paths) == 0 {
		paths = []string{""}
	}
	var loaded []load.Definition
	var withoutMachine []error
	for _, spec.Definition = range paths {
		targets, err := spec.Targets()
		if err != nil {
			v.report(spec.Definition, err)
		}
		for _, target := range targets {
			all, mistakes := v.check(target)
			if loaded = append(loaded, all...); len(all) == 0 && errors.Is(mistakes[0], load.ErrNoMachine) {
				withoutMachine = append(withoutMachine, mistakes...)
			} else {
				v.report(spec.Definition, mistakes...)
			}
		}
	}
	if len(loaded) == 0 { // beside a template that has one, a template with no machine is no mistake
		v.report("", withoutMachine...) // each error names its own file
	}
	if len(v.errors) == 0 {
		v.warn("", inWords(spec.IdlePlaceholders(loaded)...))
	}
}

func (v *validation) report(file string, mistakes ...error) {
	for _, err := range mistakes {
		v.errors = append(v.errors, findings(file, err)...)
		if problems, ok := errors.AsType[asl.Problems](err); ok {
			sayLines(v.out, problems.Error())
			v.found = errFound
		} else {
			v.unreadable = append(v.unreadable, err)
		}
	}
}

// check validates the machines of one file, and says which are valid.
func (v *validation) check(target app.Target) (all []load.Definition, mistakes []error) {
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
		if len(all) > 1 || target.Name != "" && d.Path != "" && candidate.InTemplate {
			say(v.out, "%s: %s is valid, with %s", path, d.Name, with)
		} else {
			say(v.out, "%s: valid, with %s", path, with)
		}
	}
	return all, mistakes
}
