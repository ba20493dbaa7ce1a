package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/load"
	"stepback/history/phrase"
	"stepback/runtime/asl"
)

func validateCommand() *cobra.Command {
	var spec app.Spec
	cmd := &cobra.Command{
		Use:   "validate DEF...",
		Short: "Report every mistake in a definition",
		Long:  "Refuses what AWS refuses when a state machine is created, and reports every mistake as\nfile:line:column. In a template it checks every machine. The exit code is 1 if there is a mistake.\nWhat looks wrong or is sure to fail, but that AWS may accept, gets a warning, which leaves the exit code alone.",
		Example: `  stepback validate machine.asl.json
  stepback validate statemachine/*.asl.yaml --type express`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, errors.New("validate takes one or more definitions"))
			}
			return nil
		},
		ValidArgsFunction: completeDefinition,
		RunE: func(_ *cobra.Command, paths []string) error {
			var unreadable []error
			var found error
			var loaded []load.Definition
			for _, path := range paths {
				all, mistakes := validate(spec, path)
				loaded = append(loaded, all...)
				for _, err := range mistakes {
					if problems, ok := errors.AsType[asl.Problems](err); ok {
						sayLines(stdout, problems.Error())
						found = errFound
					} else {
						unreadable = append(unreadable, err)
					}
				}
			}
			if len(unreadable) > 0 {
				return errors.Join(unreadable...)
			}
			if found == nil {
				warn(inWords(spec.IdlePlaceholders(loaded)...)...)
			}
			return found
		},
	}
	registerDefinition(cmd, &spec)
	return cmd
}

// validate checks the machines of one file, and says which are valid.
func validate(spec app.Spec, path string) (all []load.Definition, mistakes []error) {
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
		if err != nil {
			mistakes = append(mistakes, err)
			continue
		}
		with := phrase.Count(len(d.States), "state")
		warnings := asl.Warnings(candidate.Source)
		if len(warnings) > 0 {
			sayLines(os.Stderr, warnings.Error())
		}
		assumed := inWords(d.Assumptions()...)
		if warn(assumed...); len(warnings)+len(assumed) > 0 {
			with += " and " + phrase.Count(len(warnings)+len(assumed), "warning")
		}
		if len(all) > 1 {
			say(stdout, "%s: %s is valid, with %s", path, d.Name, with)
		} else {
			say(stdout, "%s: valid, with %s", path, with)
		}
	}
	return all, mistakes
}
