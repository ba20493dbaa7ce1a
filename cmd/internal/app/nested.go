package app

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

// nested loads what states:startExecution may run: each NAME=FILE of Machines, and the template's further machines that it names.
func (s *Spec) nested(main *Definition) (map[string]*asl.Machine, error) {
	machines := map[string]*asl.Machine{}
	for _, given := range s.Machines {
		if given == s.Picked() {
			continue
		}
		if err := s.addNested(given, main, machines); err != nil {
			return nil, &BadValue{"machine", given, err}
		}
	}
	if main != nil && (s.Handlers || s.Fake && s.Recording == nil) {
		addSiblings(main, machines)
	}
	return machines, nil
}

// addNested adds to machines the one that NAME=FILE supplies, or that NAME picks from main's template.
func (s *Spec) addNested(given string, main *Definition, machines map[string]*asl.Machine) (err error) {
	own := Spec{Placeholders: s.Placeholders, madeUp: s.madeUp, texts: s.texts}
	name, path, hasFile := strings.Cut(given, "=")
	var all []load.Definition
	switch {
	case hasFile && (name == "" || path == ""):
		return errors.New("it must be NAME or NAME=FILE")
	case hasFile:
		if all, err = own.Candidates(path); err != nil {
			return err
		}
	case main == nil || !slices.ContainsFunc(main.siblings, func(d load.Definition) bool { return d.Is(name) || d.Resembles(name) }):
		return errors.New("the template has no such machine; supply one as NAME=FILE")
	default:
		all = main.siblings
	}
	chosen, err := Choose(path, all, name)
	if err != nil {
		return err
	}
	d, err := own.Parse(chosen)
	if err != nil {
		return err
	}
	if machines[name] = d.Machine; len(all) > 1 {
		machines[chosen.Name], machines[chosen.ID] = d.Machine, d.Machine
	}
	return nil
}

// nestedFiles are those that Machines name.
func (s *Spec) nestedFiles() (paths []string) {
	for _, given := range s.Machines {
		if _, path, hasFile := strings.Cut(given, "="); hasFile {
			paths = append(paths, path)
		}
	}
	return paths
}

// addSiblings adds to machines those of main's template that it starts, directly or not.
// One that can't be compiled is left out, so that its Task goes to the next source of answers.
func addSiblings(main *Definition, machines map[string]*asl.Machine) {
	left := slices.DeleteFunc(slices.Clone(main.siblings), func(d load.Definition) bool { return d.Is(main.Name) || machines[d.ID] != nil })
	callers := slices.AppendSeq([]*asl.Machine{main.Machine}, maps.Values(machines))
	for i := 0; i < len(callers); i++ {
		left = slices.DeleteFunc(left, func(sibling load.Definition) bool {
			if !slices.ContainsFunc(callers[i].States, func(state *asl.State) bool { return mayStart(state, sibling) }) {
				return false
			}
			if d, err := new(Spec).Parse(sibling); err == nil {
				machines[sibling.Name], machines[sibling.ID], callers = d.Machine, d.Machine, append(callers, d.Machine)
			}
			return true
		})
	}
}

func mayStart(state *asl.State, machine load.Definition) bool {
	if state.Type != asl.Task || !integration.StartsExecution(state.Resource) {
		return false
	}
	arn := payload.StringOf(payload.Field(requestOf(state), "StateMachineArn"))
	if arn == "" || strings.HasPrefix(arn, "{%") {
		return true // the data decides
	}
	return integration.MachineAt(arn, map[string]*asl.Machine{machine.Name: nil, machine.ID: nil}) != ""
}

// requestOf is what a Task sends, as it is written.
func requestOf(state *asl.State) payload.Value {
	return cmp.Or(payload.Field(state.Source, "Parameters"), payload.Field(state.Source, "Arguments"))
}
