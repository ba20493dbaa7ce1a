package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/samples"
)

// definitionFlags say how to take a machine out of a file.
type definitionFlags struct {
	workflow string
	machines []string
	set      []string

	setChecked bool
}

var workflows = []string{string(history.Standard), string(history.Express), string(history.ExpressSync)}

func (f *definitionFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.workflow, "type", "", "`TYPE` of workflow: standard, express or express-sync (default: what the file says, else standard)")
	flags.Var((*repeated)(&f.machines), "machine", "pick a machine of a template by `NAME`; NAME=FILE supplies a nested one")
	flags.Var((*repeated)(&f.set), "set", "fill a ${placeholder}: `KEY=VALUE`")
	completeWith(cmd, "type", workflows...)
}

func completeWith(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag was just defined
}

// definition is a machine, with what its file says about it.
type definition struct {
	*asl.Machine
	name     string
	workflow history.Workflow // "" if neither a flag nor the file says
	path     string           // the file that holds the states; "" for a sample
	siblings []load.Definition
	sample   *samples.Sample
}

// picked is the name given to --machine with no file.
func (f *definitionFlags) picked() string {
	if at := slices.IndexFunc(f.machines, func(m string) bool { return !strings.Contains(m, "=") }); at >= 0 {
		return f.machines[at]
	}
	return ""
}

// sampleAt is the sample that a path names, unless there is such a file.
func sampleAt(path string) *samples.Sample {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil
	}
	if sample, ok := samples.Find(path); ok {
		return &sample
	}
	return nil
}

// candidates are the machines in a file or a sample, not yet parsed.
func (f *definitionFlags) candidates(path string) ([]load.Definition, error) {
	if f.workflow != "" && !slices.Contains(workflows, f.workflow) {
		return nil, fmt.Errorf("--type %s: the types are %s", f.workflow, strings.Join(workflows, ", "))
	}
	if sample := sampleAt(path); sample != nil {
		text, err := fs.ReadFile(sample.Files, "machine.asl.json")
		return []load.Definition{{Name: sample.Name, Source: asl.Source{File: path, JSON: string(text)}}}, err
	}
	text, err := load.Text(path)
	if err != nil {
		return nil, err
	}
	return f.candidatesIn(path, text)
}

func (f *definitionFlags) candidatesIn(path, text string) ([]load.Definition, error) {
	set, err := f.settings()
	if err != nil {
		return nil, err
	}
	return load.Definitions(path, text, set)
}

// fill applies --set to a definition that was saved in a history.
func (f *definitionFlags) fill(saved *definition) (*definition, error) {
	all, err := f.candidatesIn("the history's definition", payload.Indented(saved.Source))
	if err != nil {
		return nil, err
	}
	all[0].Name, all[0].Path = saved.name, ""
	f.warnOfIdleSettings(all)
	return f.parse(all[0])
}

func (f *definitionFlags) parse(d load.Definition) (*definition, error) {
	if d.Err != nil {
		return nil, d.Err
	}
	d.Source.Workflow = cmp.Or(history.Workflow(f.workflow), d.Workflow)
	machine, err := asl.Parse(d.Source)
	return &definition{Machine: machine, name: d.Name, workflow: d.Source.Workflow, path: d.Path}, err
}

// load gives the one machine that a command works on. hint is a name to go by if --machine gives none.
func (f *definitionFlags) load(path, hint string) (*definition, error) {
	all, err := f.candidates(path)
	if err != nil {
		return nil, err
	}
	name := f.picked()
	if name == "" && slices.ContainsFunc(all, func(d load.Definition) bool { return d.Is(hint) }) {
		name = hint
	}
	chosen, err := choose(path, all, name)
	if err != nil {
		return nil, err
	}
	d, err := f.parse(chosen)
	if err != nil {
		return nil, err
	}
	f.warnOfIdleSettings(all)
	d.siblings, d.sample = all, sampleAt(path)
	return d, nil
}

// severalMachines is the error for a template that leaves the choice open.
type severalMachines struct {
	why   string
	names []string
}

func (e *severalMachines) Error() string {
	text := e.why + "; choose one with --machine:"
	for _, name := range e.names {
		text += "\n  --machine " + phrase.ShellWord(name)
	}
	return text
}

func choose(path string, all []load.Definition, name string) (load.Definition, error) {
	if at := slices.IndexFunc(all, func(d load.Definition) bool { return d.Is(name) }); at >= 0 && name != "" {
		return all[at], nil
	}
	if len(all) == 1 {
		return all[0], nil // the name may be for the mock file
	}
	several := &severalMachines{why: fmt.Sprintf("%s has %d state machines", path, len(all))}
	if name != "" {
		several.why = fmt.Sprintf("%s has no state machine %q", path, name)
	}
	for _, d := range all {
		several.names = append(several.names, cmp.Or(d.ID, d.Name))
	}
	return load.Definition{}, several
}

// nested loads what states:startExecution may run: each --machine NAME=FILE, and the template's further machines that --machine names.
func (f *definitionFlags) nested(main *definition) (map[string]*asl.Machine, error) {
	machines := map[string]*asl.Machine{}
	own := definitionFlags{set: f.set}
	for _, given := range f.machines {
		name, path, hasFile := strings.Cut(given, "=")
		var all []load.Definition
		var err error
		switch {
		case hasFile && (name == "" || path == ""):
			err = errors.New("it must be NAME or NAME=FILE")
		case hasFile:
			all, err = own.candidates(path)
		case given == f.picked():
			continue
		case main == nil || !slices.ContainsFunc(main.siblings, func(d load.Definition) bool { return d.Is(name) }):
			err = errors.New("the template has no such machine; supply one as NAME=FILE")
		default:
			all = main.siblings
		}
		var chosen load.Definition
		if err == nil {
			chosen, err = choose(path, all, name)
		}
		var d *definition
		if err == nil {
			d, err = own.parse(chosen)
		}
		if err != nil {
			return nil, fmt.Errorf("--machine %s: %w", given, err)
		}
		machines[name] = d.Machine
		if len(all) > 1 {
			machines[chosen.Name], machines[chosen.ID] = d.Machine, d.Machine
		}
	}
	return machines, nil
}

// nestedAdvice is a further line for a call with no answer, if it starts a machine that --machine could supply.
func nestedAdvice(call *runtime.Call) string {
	name := probe.StartedMachine(call)
	if name == "" {
		return ""
	}
	return fmt.Sprintf("\nTo run the machine that it starts, add a second --machine %s if that is in the same template, or else --machine %s", phrase.ShellWord(name), phrase.ShellWord(name+"=FILE"))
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
