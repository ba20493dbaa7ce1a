package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/history/payload"
)

// foundMachine is a machine in a file. If the file can't be read, ID is "", and loading it says why.
type foundMachine struct {
	load.Definition
	file  string
	alone bool // in its file
	entry *load.ProjectMachine
}

func (f foundMachine) name() string {
	if f.entry != nil {
		return f.entry.Name
	}
	return cmp.Or(f.ID, f.file)
}

// projectMachines are the machines that the project file lists. If it lists none that fits the name,
// or project is nil, they are those found in the project's folder.
func (s Spec) projectMachines(project *load.Project, name string) (all []foundMachine, err error) {
	if project == nil {
		return s.machinesAt(".", nil, nil)
	}
	wanted := slices.IndexFunc(project.Machines, func(m load.ProjectMachine) bool { return m.Name == name })
	for i := range project.Machines {
		if wanted < 0 || wanted == i {
			f, err := s.machineOf(project, &project.Machines[i])
			if err != nil {
				return nil, err
			}
			all = append(all, f)
		}
	}
	if len(named(all, name)) > 0 {
		return all, nil
	}
	others, err := s.machinesAt(placeOf(project, nil), project, nil)
	if pick := pickOf(project.Shared); name == "" && len(named(others, pick)) > 0 {
		others = named(others, pick)
	}
	others = slices.DeleteFunc(others, func(other foundMachine) bool { return slices.ContainsFunc(all, other.is) })
	if len(all) > 0 {
		err = nil
	}
	return append(all, others...), err
}

func (f foundMachine) is(other foundMachine) bool {
	return f.ID == other.ID && load.SameFile(f.file, other.file)
}

// machineOf is the machine that an entry of the project file is about.
func (s Spec) machineOf(project *load.Project, entry *load.ProjectMachine) (foundMachine, error) {
	place, pick := placeOf(project, entry.Settings), cmp.Or(pickOf(entry.Settings), entry.Name)
	all, err := s.machinesAt(place, project, entry.Settings)
	if err != nil {
		return foundMachine{}, fmt.Errorf("%s: the machine %q: %w", project.Path, entry.Name, err)
	}
	chosen := named(all, pick)
	if len(chosen) == 0 {
		chosen = all
	}
	if len(chosen) > 1 {
		return foundMachine{}, fmt.Errorf("%s: %q is not one machine of %s; give it `machine:` with one of %s", project.Path, pick, place, payload.Printable(strings.Join(namesOf(chosen), ", ")))
	}
	chosen[0].entry = entry
	return chosen[0], nil
}

// entryOf is the first entry about a machine, or nil. An entry whose machine can't be found is about none.
func (s Spec) entryOf(project *load.Project, f foundMachine) *load.ProjectMachine {
	if project == nil {
		return nil
	}
	var first *load.ProjectMachine
	for i := range project.Machines {
		entry := &project.Machines[i]
		if !isUnder(f.file, placeOf(project, entry.Settings)) || first != nil && entry.Name != s.Picked() {
			continue
		}
		if listed, err := s.machineOf(project, entry); err == nil && listed.is(f) {
			first = entry
		}
	}
	return first
}

// machinesAt lists the machines of a file or a folder. The project's placeholders may decide which there are.
func (s Spec) machinesAt(place string, project *load.Project, own load.Settings) (all []foundMachine, err error) {
	if project != nil {
		s.Placeholders = slices.Concat(project.Shared["set"], own["set"], s.Placeholders)
	}
	files := []string{place}
	if isFolder(place) {
		files = load.DefinitionFiles(place)
	}
	for _, file := range files {
		inFile, err := s.Candidates(file)
		if err != nil && (!isFolder(place) || !errors.Is(err, load.ErrNoMachine)) {
			all = append(all, foundMachine{file: file})
		}
		for _, d := range inFile {
			all = append(all, foundMachine{Definition: d, file: file, alone: len(inFile) == 1})
		}
	}
	if len(all) == 0 {
		return nil, &NoMachine{Folder: place, IsCDK: load.IsFile(filepath.Join(place, "cdk.json"))}
	}
	return all, nil
}

// placeOf is the file or the folder in which a machine with these settings is declared.
func placeOf(project *load.Project, own load.Settings) string {
	return slices.Concat(own["definition"], project.Shared["definition"], []string{filepath.Dir(project.Path)})[0]
}

func pickOf(settings load.Settings) string { return (&Spec{Machines: settings["machine"]}).Picked() }

func withoutPick(settings load.Settings) load.Settings {
	pick, kept := pickOf(settings), load.Settings{}
	for name, values := range settings {
		if name == "machine" {
			values = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == pick })
		}
		if len(values) > 0 {
			kept[name] = values
		}
	}
	return kept
}

func isUnder(file, place string) bool {
	file, _ = filepath.Abs(file) // without a working folder, nothing would have been found
	place, _ = filepath.Abs(place)
	inside, err := filepath.Rel(place, file)
	return err == nil && filepath.IsLocal(inside)
}
