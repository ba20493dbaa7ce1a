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
)

// projectForms are the keys of a project file.
var projectForms = map[string]load.Form{
	"definition": load.AsPath, "machine": load.AsList, "type": load.AsText, "set": load.AsPairs,
	"input": load.AsJSON, "input-file": load.AsPath, "mocks": load.AsPath, "case": load.AsText, "s3": load.AsPath,
	"fake": load.AsSwitch, "stub": load.AsSwitch, "fail": load.AsList, "slow": load.AsList, "crash-at": load.AsText,
	"start-at": load.AsText, "variables": load.AsJSON, "seed": load.AsNumber, "start-time": load.AsText, "name": load.AsText, "no-limits": load.AsSwitch,
	"exec": load.AsPairs, "handler-env": load.AsPairs, "lambda-endpoint": load.AsText, "service-endpoint": load.AsText,
	"break": load.AsList, "callback-port": load.AsNumber, "callback-wait": load.AsText,
	"handlers": load.AsFlagOnly, "handler-credentials": load.AsFlagOnly, "debug-handler": load.AsFlagOnly,
}

// definitionSettings say how to read a machine. The others say how to run it.
var definitionSettings = []string{"machine", "type", "set"}

// findProject reads the project file in a folder or the nearest above it, and is nil if there is none.
// The search ends at the top of a repository, and before a folder that all users share, such as /tmp.
func findProject(dir string) (*load.Project, error) {
	for start := true; ; dir, start = filepath.Join(dir, ".."), false {
		info, err := os.Stat(dir)
		if err != nil || !start && info.Mode()&fs.ModeSticky != 0 {
			return nil, nil
		}
		if path := load.ProjectFileIn(dir); path != "" {
			return load.ReadProject(path, projectForms)
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || samePlace(dir, filepath.Join(dir, "..")) {
			return nil, nil
		}
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func samePlace(a, b string) bool {
	first, noFirst := os.Stat(a)
	second, noSecond := os.Stat(b)
	return noFirst == nil && noSecond == nil && os.SameFile(first, second)
}

// take fills in what the Spec leaves open from the settings of the project file at path.
func (s *Spec) take(path string, settings load.Settings) error {
	defaults := load.Settings{}
	s.projectFile, s.fromProject = path, append(slices.Clip(s.fromProject), settings)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		values, isCode := settings[name], slices.Contains(RealCode, name)
		switch {
		case name == "definition":
		case isCode && !s.Handlers:
			if name == "exec" || strings.HasSuffix(name, "-endpoint") {
				s.withheld = append(slices.Clip(s.withheld), name)
			}
		case (s.Recording != nil || s.Answers == NoAnswers) && !isCode && !slices.Contains(definitionSettings, name) && name != "s3" && name != "break":
			// A saved run has its own input and answers.
		case name == "set":
			s.Placeholders, s.Given = slices.Concat(values, s.Placeholders), append(slices.Clip(s.Given), name) // the last one counts
		case name == "handler-env":
			s.HandlerEnv, s.Given = slices.Concat(values, s.HandlerEnv), append(slices.Clip(s.Given), name)
		case name == "exec":
			s.Exec, s.Given = addPairs(s.Exec, values, func(command string) string { return worker.InFolder(filepath.Dir(path), command) }), append(slices.Clip(s.Given), name)
		case name == "machine":
			s.Machines, s.Given = addPairs(s.Machines, values, func(file string) string { return load.Beside(path, file) }), append(slices.Clip(s.Given), name)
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
