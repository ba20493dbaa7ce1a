package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/spell"
)

// Target is one machine of a folder or a project: a Spec that names its file and has the project's settings.
type Target struct {
	Name string // "" if the Spec named a file or a sample that no project has settings for
	Spec Spec
}

func (t Target) define() (*Definition, error) {
	d, _, err := t.Spec.load("")
	return d, err
}

// Located is the Spec with its one Target's file and settings.
func (s Spec) Located() (Spec, error) {
	targets, err := s.Targets()
	if err != nil {
		return s, err
	}
	if len(targets) == 1 {
		return targets[0].Spec, nil
	}
	if fitting, found := bestFit(s.Recording, targets, Target.define); found {
		return fitting.Spec, nil
	}
	return s, &SeveralMachines{Path: s.Definition, Names: lists.Map(targets, func(t Target) string { return t.Name })}
}

// Targets are the machines that the Spec's Definition stands for, and at least one. That may be a file, a sample,
// a folder, the name of a machine of the project here, or "" for that whole project.
func (s Spec) Targets() ([]Target, error) {
	place, name := s.Definition, s.Picked()
	_, missing := os.Stat(place)
	isName := place != "" && errors.Is(missing, fs.ErrNotExist) && place != "-" && filepath.Base(place) == place
	sample := SampleAt(place) != nil
	asGiven := []Target{{Spec: s}}
	asGiven[0].Spec.located = true
	if s.located || place == "" && s.Recording != nil || place != "" && !isName && !load.IsFile(place) && !isFolder(place) {
		return asGiven, nil
	}
	start := cmp.Or(place, ".")
	if !isFolder(start) {
		start = filepath.Dir(start)
	}
	project, err := findProject(start)
	if project == nil && err == nil && start != "." {
		project, err = findProject(".") // it may name a definition outside its folder
	}
	// A folder of a machine's name, with its code in it, does not hide the machine.
	listed := project != nil && slices.ContainsFunc(project.Machines, func(m load.ProjectMachine) bool { return m.Name == place })
	switch {
	case listed && !load.IsFile(place):
		isName = true
	case sample, project == nil && err == nil && (load.IsFile(place) || isName && !load.IsProject(".")):
		return asGiven, nil
	case err != nil:
		return nil, err
	}

	var all []foundMachine
	switch {
	case isName:
		name = place
		fallthrough
	case place == "", project != nil && load.SameFile(place, filepath.Dir(project.Path)):
		all, err = s.projectMachines(project, name)
	default:
		all, err = s.machinesAt(place, project, nil)
		for i := range all {
			all[i].entry = s.entryOf(project, all[i])
		}
	}
	if name == "" && s.Recording != nil && len(named(all, s.Recording.Machine)) == 1 {
		name = s.Recording.Machine
	}
	chosen := named(all, name)
	if picked := named(chosen, s.Picked()); isName && len(chosen) > 1 && len(picked) == 1 {
		chosen, isName = picked, false
	}
	switch {
	case isName && len(chosen) == 0 && (filepath.Ext(place) != "" || err != nil):
		return asGiven, nil // it is a file that is not there
	case err != nil:
		return nil, err
	case len(chosen) == 0 && len(all) == 1 && (!isName || all[0].ID == ""):
		chosen = all // the name may be meant for the mock file
	case len(chosen) == 0 && isName:
		return nil, unknownName(place, all)
	case len(chosen) == 0:
		return nil, &SeveralMachines{Path: place, Wanted: name, Names: namesOf(all)}
	}
	var targets []Target
	for i, label := range namesOf(chosen) {
		spec, err := s.aimedAt(chosen[i], project, !isName)
		if err != nil {
			return nil, err
		}
		targets = append(targets, Target{label, spec})
	}
	return targets, nil
}

// aimedAt is the Spec for one machine, with the project's settings for it.
// picked says that the machine was chosen by the Spec's Picked name, if it has one, and not by its Definition.
func (s Spec) aimedAt(f foundMachine, project *load.Project, picked bool) (Spec, error) {
	s.Definition, s.located = f.file, true
	pick := f.ID
	if f.entry != nil && (f.alone || f.Is(f.entry.Name) || f.Resembles(f.entry.Name)) {
		pick = cmp.Or(pickOf(f.entry.Settings), f.entry.Name) // the mock file may go by it
	}
	switch own := s.Picked(); {
	case picked && own != "" && (f.Is(own) || f.Resembles(own) || f.alone && own != f.file+":"+f.ID):
	case picked && own != "":
		s.Machines = slices.Clone(s.Machines)
		s.Machines[slices.Index(s.Machines, own)] = pick
	case pick != "" && (!f.alone || f.entry != nil || own != ""):
		s.setList("machine", append([]string{pick}, s.Machines...))
	}
	if f.entry != nil {
		if err := s.takeSettings(project.Path, withoutPick(f.entry.Settings)); err != nil {
			return s, err
		}
	}
	if f.entry != nil || project != nil && isUnder(f.file, placeOf(project, nil)) {
		return s, s.takeSettings(project.Path, withoutPick(project.Shared))
	}
	return s, nil
}

// named are the machines that a name fits best, and all of them for "".
func named(all []foundMachine, name string) []foundMachine {
	for _, fits := range []func(foundMachine) bool{
		func(f foundMachine) bool { return name == "" || f.name() == name || f.file+":"+f.ID == name },
		func(f foundMachine) bool { return f.Is(name) },
		func(f foundMachine) bool { return f.Resembles(name) },
	} {
		if fitting := slices.DeleteFunc(slices.Clone(all), func(f foundMachine) bool { return !fits(f) }); len(fitting) > 0 {
			return fitting
		}
	}
	return nil
}

// namesOf puts the file before a name that several machines have.
func namesOf(all []foundMachine) (names []string) {
	uses := map[string]int{}
	for _, f := range all {
		uses[f.name()]++
	}
	for _, f := range all {
		if uses[f.name()] > 1 {
			names = append(names, f.file+":"+f.ID)
		} else {
			names = append(names, f.name())
		}
	}
	return names
}

func unknownName(name string, all []foundMachine) error {
	names := namesOf(all)
	advice := cmp.Or(load.OtherCase(name), "; the project here has "+strings.Join(names, ", "))
	if near := spell.Nearest(name, names); near != "" {
		advice = "; did you mean " + near + "?"
	}
	return errors.New(payload.Printable(fmt.Sprintf("%q is no file, folder, sample or machine%s", name, advice)))
}
