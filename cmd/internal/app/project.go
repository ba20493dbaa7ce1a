package app

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/worker"
	"stepback/history/lists"
)

// findProject reads the project file in a folder or the nearest above it, and is nil if there is none.
// The search ends at the top of a repository, and before a folder that all users share, such as /tmp.
func findProject(dir string) (*load.Project, error) {
	for start := true; ; dir, start = filepath.Join(dir, ".."), false {
		info, err := os.Stat(dir)
		if err != nil || !start && info.Mode()&fs.ModeSticky != 0 {
			return nil, nil
		}
		if path := load.ProjectFileIn(dir); path != "" {
			return readProject(path)
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || load.SameFile(dir, filepath.Join(dir, "..")) {
			return nil, nil
		}
	}
}

// InProject reports whether the working folder is a project's, so that "." stands for its machines.
func InProject() bool {
	project, _ := findProject(".") // its error comes when it is used
	return project != nil || load.IsProject(".")
}

func readProject(path string) (*load.Project, error) {
	forms := map[string]load.Form{"definition": load.AsPath}
	for _, setting := range new(Spec).Settings() {
		if setting.Form != 0 {
			forms[setting.Name] = setting.Form
		}
	}
	return load.ReadProject(path, forms)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// takeSettings fills in what the Spec leaves open from the settings of the project file at path.
func (s *Spec) takeSettings(path string, settings load.Settings) error {
	defaults := load.Settings{}
	s.projectFile, s.fromProject = path, append(slices.Clip(s.fromProject), settings)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		values, isCode := settings[name], slices.Contains(RealCode, name)
		switch {
		case name == "definition":
		case isCode && !s.Handlers:
			if name == "exec" || strings.HasSuffix(name, "-endpoint") {
				s.withheld = lists.Union(s.withheld, name)
			}
		case (s.Recording != nil || s.Answers == NoAnswers) && !isCode && !slices.Contains(DefinitionSettings, name) && name != "s3" && name != "break":
			// A saved run has its own input and answers.
		case name == "set":
			s.setList(name, slices.Concat(values, s.Placeholders)) // the last one counts
		case name == "handler-env":
			s.setList(name, slices.Concat(values, s.HandlerEnv))
		case name == "exec":
			s.setList(name, addPairs(s.Exec, values, func(command string) string { return worker.InFolder(filepath.Dir(path), command) }))
		case name == "machine":
			s.setList(name, addPairs(s.Machines, values, func(file string) string { return load.Beside(path, file) }))
		case name == "input" || name == "input-file":
			if !s.HasInput() {
				defaults[name], s.projectInput = values, s.Case != "" || s.Answers == EveryCase
			}
		case name == "type" && s.Type != "", name == "fake" && s.Stub:
		default:
			defaults[name] = values
		}
	}
	if defaults["s3"] != nil && !s.Has("s3") && !s.Handlers {
		s.readOnlyS3 = true
	}
	return s.SetDefaults(defaults)
}

func (s *Spec) withheldWarnings() []Warning {
	return lists.Map(slices.Sorted(slices.Values(s.withheld)), func(name string) Warning { return Warning{Kind: WithheldSetting, Subject: name} })
}

// blame puts the project file's name before the error for a value that is written there.
func (s *Spec) blame(err error) error {
	bad, ok := errors.AsType[*BadValue](err)
	if ok && slices.ContainsFunc(s.fromProject, func(settings load.Settings) bool { return slices.Contains(settings[bad.Setting], bad.Value) }) {
		return fmt.Errorf("%s: %w", s.projectFile, err)
	}
	return err
}

// addPairs adds each KEY=VALUE whose key is new, with its value adapted, and each new word that is no pair.
func addPairs(given, more []string, adapt func(string) string) []string {
	all := slices.Clone(given)
	for _, pair := range more {
		key, value, isPair := strings.Cut(pair, "=")
		switch {
		case slices.ContainsFunc(given, func(other string) bool { return other == key || strings.HasPrefix(other, key+"=") }):
		case isPair && value != "":
			all = append(all, key+"="+adapt(value))
		default:
			all = append(all, pair)
		}
	}
	return all
}
