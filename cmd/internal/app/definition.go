package app

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/spell"
	"stepback/samples"
	"stepback/tui/wording"
)

// Types are the values of Spec.Type.
var Types = []string{string(history.Standard), string(history.Express), string(history.ExpressSync)}

// Definition is a machine, with what its file says about it.
type Definition struct {
	*asl.Machine
	Name string
	Type history.Workflow // "" if neither the Spec nor the file says
	Path string           // the file that holds the states; "" for a sample, or a recording's own

	siblings []load.Definition // all the machines of its file
}

// Assumptions warn that the machine is only one of the shapes that its template can give it.
func (d *Definition) Assumptions() []Warning {
	if d.Undecided == nil {
		return nil
	}
	return []Warning{{UndecidedCondition, d.Name, wording.Error(d.Undecided)}}
}

// SampleAt is the sample that a path names, unless there is such a file.
func SampleAt(path string) *samples.Sample {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil
	}
	if sample, ok := samples.Find(path); ok {
		return &sample
	}
	return nil
}

// Define loads the machine of a Spec, for a command that runs nothing. It is nil for a Recording that has none.
// A Recording that does not say its workflow type is given the definition's.
func Define(s Spec) (d *Definition, warnings []Warning, err error) {
	if s, err = s.Located(); err != nil {
		return nil, nil, err
	}
	run := s.Recording
	switch {
	case run == nil:
		return s.load("")
	case s.Definition != "":
		d, warnings, err = s.load(run.Machine)
	case run.Definition != nil:
		if d, warnings, err = s.recorded(); err != nil && s.DefinitionOptional {
			run.Definition = nil
			return nil, []Warning{{Kind: InvalidDefinition, Detail: wording.Error(err)}}, nil
		}
	default:
		run.Workflow = cmp.Or(run.Workflow, history.Workflow(s.Type))
		return nil, nil, nil
	}
	if err != nil {
		return nil, warnings, err
	}
	run.Workflow = cmp.Or(run.Workflow, d.Type)
	d.Name, d.Type = cmp.Or(run.Machine, d.Name), cmp.Or(history.Workflow(s.Type), run.Workflow)
	return d, warnings, nil
}

// Misfits warn where a definition that stepback did not run itself does not fit the Recording's events. d may be nil.
func (s *Spec) Misfits(d *Definition) []Warning {
	if d == nil || s.Definition == "" && s.Recording.Setup != nil {
		return nil
	}
	ofStates, ofData := d.Misfits(timeline.New(s.Recording)), lists.Map(analysis.Misfits(d.Machine, s.Recording), wording.Misfit)
	return slices.Concat(d.Assumptions(), misfits(ofStates), misfits(s.Mask.Scrub(s.Recording, ofData...)))
}

// load reads one machine from the Spec's file. hint is a name to go by if the Spec picks none.
func (s *Spec) load(hint string) (*Definition, []Warning, error) {
	all, err := s.Candidates(s.Definition)
	if err != nil {
		return nil, nil, err
	}
	name := s.Picked()
	if name == "" && slices.ContainsFunc(all, func(d load.Definition) bool { return d.Is(hint) }) {
		name = hint
	}
	chosen, err := Choose(s.Definition, all, name)
	if err != nil && name == "" {
		if fitting, found := bestFit(s.Recording, all, s.Parse); found {
			chosen, err = fitting, nil
		}
	}
	if err != nil {
		return nil, nil, err
	}
	d, err := s.Parse(chosen)
	if err != nil {
		return nil, nil, err
	}
	d.siblings = all
	return d, s.IdlePlaceholders(all), nil
}

// recorded is the Recording's own definition, with the Spec's placeholders filled in.
func (s *Spec) recorded() (*Definition, []Warning, error) {
	run, given := s.Recording, history.Workflow(s.Type)
	machine, err := asl.FromValue(run.Definition, cmp.Or(given, run.Workflow))
	if err != nil || len(s.Placeholders) == 0 {
		return &Definition{Machine: machine, Type: given}, nil, err
	}
	all, err := s.candidatesIn("the history's definition", payload.Indented(machine.Source))
	if err != nil {
		return nil, nil, err
	}
	all[0].Name, all[0].Path = run.Machine, ""
	d, err := s.Parse(all[0])
	return d, s.IdlePlaceholders(all), err
}

// Candidates are the machines in a file or a sample, not yet parsed.
func (s *Spec) Candidates(path string) ([]load.Definition, error) {
	if s.Type != "" && !slices.Contains(Types, s.Type) {
		return nil, &BadValue{"type", s.Type, errors.New("the types are " + strings.Join(Types, ", "))}
	}
	if sample := SampleAt(path); sample != nil {
		return candidatesOf(sample)
	}
	text, err := s.text(path)
	if err != nil {
		return nil, err
	}
	return s.candidatesIn(path, text)
}

func candidatesOf(sample *samples.Sample) ([]load.Definition, error) {
	text, err := fs.ReadFile(sample.Files, "machine.asl.json")
	return []load.Definition{{Name: sample.Name, Source: asl.Source{File: sample.Name, JSON: string(text)}}}, err
}

func (s *Spec) candidatesIn(path, text string) ([]load.Definition, error) {
	values, err := s.placeholderValues()
	if err != nil {
		return nil, err
	}
	return load.Definitions(path, text, values)
}

func (s *Spec) placeholderValues() (map[string]string, error) {
	values := map[string]string{}
	maps.Copy(values, s.madeUp)
	for _, pair := range s.Placeholders {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return nil, &BadValue{"set", pair, errors.New("it must be KEY=VALUE")}
		}
		values[key] = value
	}
	return values, nil
}

// Choose is the candidate of that name, or else the only one: then the name may be meant for the mock file.
func Choose(path string, all []load.Definition, name string) (load.Definition, error) {
	if at := slices.IndexFunc(all, func(d load.Definition) bool { return d.Is(name) }); at >= 0 && name != "" {
		return all[at], nil
	}
	if alike := slices.DeleteFunc(slices.Clone(all), func(d load.Definition) bool { return !d.Resembles(name) }); len(alike) == 1 {
		return alike[0], nil
	}
	if len(all) == 1 {
		return all[0], nil
	}
	names := lists.Map(all, func(d load.Definition) string { return cmp.Or(d.ID, d.Name) })
	return load.Definition{}, &SeveralMachines{Path: path, Wanted: name, Names: names}
}

// Parse compiles a candidate, as a workflow of the Spec's type.
func (s *Spec) Parse(d load.Definition) (*Definition, error) {
	if d.Err != nil {
		return nil, d.Err
	}
	d.Source.Workflow = cmp.Or(history.Workflow(s.Type), d.Workflow)
	machine, err := asl.Parse(d.Source)
	return &Definition{Machine: machine, Name: d.Name, Type: d.Source.Workflow, Path: d.Path}, err
}

// IdlePlaceholders warns of each of Placeholders that fills nothing in the machines loaded, or in the nested ones.
func (s *Spec) IdlePlaceholders(loaded []load.Definition) (warnings []Warning) {
	if len(s.Placeholders) == 0 {
		return nil
	}
	for _, path := range s.nestedFiles() {
		if SampleAt(path) == nil && !load.IsFile(path) {
			return nil // a pipe can be read only once
		}
		nested, _ := s.Candidates(path) // its error comes when it is needed
		loaded = slices.Concat(loaded, nested)
	}
	fillable := map[string]bool{}
	for _, d := range loaded {
		maps.Copy(fillable, d.Fillable)
	}
	for _, pair := range s.Placeholders {
		if key, _, _ := strings.Cut(pair, "="); !fillable[key] {
			warnings = append(warnings, Warning{IdlePlaceholder, key, spell.Nearest(key, slices.Sorted(maps.Keys(fillable)))})
		}
	}
	return warnings
}

// text is a definition's file. It is read once, since it may be a pipe, and made-up placeholders have it loaded again.
func (s *Spec) text(path string) (text string, err error) {
	text, known := s.texts[path]
	if !known {
		if text, err = load.Text(path); err == nil && s.texts != nil {
			s.texts[path] = text
		}
	}
	return text, err
}
