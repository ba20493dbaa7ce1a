package app

import (
	"cmp"
	"slices"

	"stepback/cmd/internal/suite"
	"stepback/history"
	"stepback/runtime/debug"
)

// Files are those that Reload reads.
func (s *Setup) Files() []string {
	files := []string{s.Spec.InputFile}
	if s.Definition != nil {
		files = append(files, s.Definition.Path)
	}
	if s.MockFile.OnDisk {
		files = append(files, s.MockFile.Path)
		if !s.Spec.overridesCases() && s.Spec.Recording == nil {
			files = append(files, suite.ExpectationsPath(s.MockFile.Path))
		}
	}
	return slices.DeleteFunc(files, func(path string) bool { return !namesFile(path) })
}

func namesFile(path string) bool { return path != "" && path != "-" }

// Reload reads the definition, the mocks and the input again, where they came from files. Its warnings are of mocks that do not fit.
// Only the placeholders that were made up for run are made up again.
func (s *Setup) Reload(run *history.Run) (read debug.Files, warnings []Warning, err error) {
	s.Spec.texts = nil
	again := *s
	again.Spec.madeUp = run.Faked().PlaceholderTexts()
	if s.Definition != nil && namesFile(s.Definition.Path) {
		d, _, err := again.Spec.load(s.Definition.Name)
		if err != nil {
			return read, nil, err
		}
		read.Machine, again.Config.Machine = d.Machine, d.Machine
	}
	if s.MockFile.OnDisk {
		if err := cmp.Or(again.readMockFile(), again.chooseCase()); err != nil {
			return read, nil, err
		}
		again.InputFrom = ""
		read.Mocks, warnings = again.Config.Mocks, append(again.mockMisfits(again.Config.Mocks), again.useCaseInput()...)
		if again.InputFrom != "" {
			read.Input = again.Config.Input
		}
	}
	if namesFile(s.Spec.InputFile) {
		read.Input, err = s.readInput()
	}
	return read, warnings, err
}
