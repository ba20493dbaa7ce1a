package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/suite"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/mock"
)

// MockFile is a Step Functions Local mock file. Value is nil if none is in use.
type MockFile struct {
	Path   string // or the sample's name
	OnDisk bool   // it is not a sample's, nor read from stdin
	Value  payload.Value
}

func (s *Setup) readMockFile() (err error) {
	file := &s.MockFile
	switch path := cmp.Or(s.Spec.Mocks, os.Getenv("SFN_MOCK_CONFIG")); {
	case s.Spec.Answers == NoAnswers:
		return nil
	case s.sample != nil && s.Spec.Mocks == "":
		file.Path = s.sample.Name
		file.Value, err = s.sampleJSON("mocks.json")
	case path != "":
		file.Path, file.OnDisk = path, path != "-"
		file.Value, err = load.JSON(path)
	}
	if file.Value == nil && err == nil && s.Spec.Case != "" {
		err = errors.New("--case needs a mock file: give one with --mocks")
	}
	return err
}

func (s *Setup) chooseCase() (err error) {
	if s.Spec.Answers != OneCase || s.MockFile.Value == nil {
		return nil
	}
	if s.Config.Mocks, err = mock.Parse(s.MockFile.Value, s.machineName(), s.Spec.Case); err != nil {
		return fmt.Errorf("%s: %w", s.MockFile.Path, err)
	}
	return nil
}

func (s *Setup) machineName() string { return cmp.Or(s.Spec.Picked(), s.Config.MachineName) }

// mockMachine is the mock file's name for the machine. testCase, if not empty, helps to tell which that is.
func (s *Setup) mockMachine(testCase string) string {
	return suite.MachineIn(s.MockFile.Value, s.machineName(), testCase)
}

// mockMisfits warn of mocks that do not fit the machine. mocks may be nil.
func (s *Setup) mockMisfits(mocks *mock.Case) []Warning {
	if mocks == nil || !s.hasOneMachine() {
		return nil
	}
	return misfits(mocks.Misfits(s.Config.Machine))
}

// useCaseInput takes, where the Spec has no input, the one that the expectations beside the mock file give the chosen case.
func (s *Setup) useCaseInput() []Warning {
	if !s.MockFile.OnDisk || s.Spec.Answers != OneCase || s.Spec.overridesCases() || s.Spec.Recording != nil {
		return nil
	}
	machine := s.mockMachine(s.Spec.Case)
	expected, err := suite.ReadExpectations(suite.ExpectationsPath(s.MockFile.Path), machine)
	if err != nil {
		return []Warning{{Kind: UnreadCaseInput, Detail: err.Error()}}
	}
	cases, _ := mock.Cases(s.MockFile.Value, machine) // chooseCase has reported its errors
	if input := expected.Of(cmp.Or(append([]string{s.Spec.Case}, cases...)...)).Input; input != nil {
		s.Config.Input, s.InputFrom = payload.Of(input), expected.Path
	}
	return nil
}

// forCase is the Config for one test case. Its input, unless that is nil, and its flags replace the Spec's.
func (s *Setup) forCase(mocks *mock.Case, input payload.Value, flags CaseFlags) (runtime.Config, error) {
	c := s.Config
	if c.Mocks = mocks; input != nil {
		c.Input = payload.Of(input)
	}
	spec, err := flags.Over(s.Spec)
	if err == nil && len(flags) > 0 {
		err = s.applySettings(spec, &c)
	}
	if err == nil && spec.Fake {
		c = s.Fit(c)
	}
	return c, err
}

// CaseFlags are the settings that a test case keeps in its expectations, each as --name or --name=value.
type CaseFlags []string

// savable are the settings that a case may keep. None of them runs code or names a file, since the expectations may be anyone's.
var savable = []string{"fake", "stub", "fail", "slow", "crash-at", "start-at", "variables", "name", "no-limits", "seed", "start-time"}

// CaseFlags are the chosen settings that a case may keep.
func (s *Spec) CaseFlags() (flags CaseFlags) {
	for _, name := range savable {
		values, isSwitch := s.Values(name)
		for _, value := range values {
			if isSwitch && value == "true" {
				flags = append(flags, "--"+name)
			} else {
				flags = append(flags, "--"+name+"="+value)
			}
		}
	}
	return flags
}

func flagName(word string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(word, "--"), "=")
	return name
}

// Names are those of the flags, without their dashes.
func (f CaseFlags) Names() []string { return lists.Map(f, flagName) }

// Without leaves out the flags of these names.
func (f CaseFlags) Without(names ...string) CaseFlags {
	return slices.DeleteFunc(slices.Clone(f), func(word string) bool { return slices.Contains(names, flagName(word)) })
}

// Over is spec, with the flags in place of its own settings of the same names.
func (f CaseFlags) Over(spec Spec) (Spec, error) {
	values := map[string][]string{}
	for _, word := range f {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(word, "--"), "=")
		if !strings.HasPrefix(word, "--") || !slices.Contains(savable, name) {
			return spec, fmt.Errorf("%s can't be kept there; these can, as --name or --name=value: --%s", phrase.ShellWord(word), strings.Join(savable, ", --"))
		}
		if _, isSwitch := spec.field(name).(*bool); !hasValue && !isSwitch {
			return spec, fmt.Errorf("%s needs a value, as %[1]s=value", word)
		} else if !hasValue {
			value = "true"
		}
		values[name] = append(values[name], value)
		if err := spec.Set(name, values[name]...); err != nil {
			return spec, err
		}
	}
	return spec, nil
}
