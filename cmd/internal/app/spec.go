// Package app is what every front end shares. Resolve turns a Spec, which says what to run in the
// user's terms, into the interpreter's Config. A Source gives recorded runs. Nothing here prints.
package app

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/recording"
)

// Spec says what to run. Its settings are the shared flags, as the user wrote them.
type Spec struct {
	// Definition is a file, a folder, a sample's name or that of a project's machine.
	// Empty, it is the Recording's own, or else the project here.
	Definition string
	// Recording is the saved run to go on from, or nil. Sequel says how.
	Recording *history.Run
	Sequel    runtime.Sequel
	// DefinitionOptional makes it a warning, not an error, when the Recording's own definition is invalid.
	DefinitionOptional bool
	Answers            Answers
	// Repeatable gives Seed and StartTime fixed defaults, so that the result is the same every time.
	Repeatable bool
	After      time.Duration // between the Recording's end and its redrive

	Type               string
	Machines           []string // NAME picks one of a template; NAME=FILE supplies a nested one
	Placeholders       []string // KEY=VALUE
	Input, InputFile   string
	Mocks, Case        string
	AnswersFrom        string
	Fake, Stub         bool
	Fail, Slow, Exec   []string
	LambdaEndpoint     string
	ServiceEndpoint    string
	Handlers           bool
	HandlerEnv         []string // NAME=VALUE, or NAME for the user's own
	HandlerCredentials bool
	DebugHandler       string // FUNCTION or FUNCTION:PORT
	CallbackPort       int64
	CallbackWait       string
	S3                 string
	CrashAt            string
	StartAt, Variables string
	Seed               int64
	StartTime          string
	Name               string
	NoLimits           bool
	Break              []string // for the debugger

	// Given names the settings that were chosen. Defaults, such as a sample's, leave these alone, even if they are zero.
	Given []string

	madeUp map[string]string // placeholders, which Placeholders outrank
	loans  *recording.Lender // of AnswersFrom, once it has been read
	texts  map[string]string // the definitions that have been read, by path

	located      bool     // Definition is a file or a sample, and the project's settings have been taken
	withheld     []string // the project's settings that wait for Handlers
	projectInput bool     // the input is the project's, which a test case's own outranks
	projectFile  string
	fromProject  []load.Settings
	readOnlyS3   bool
}

// Answers says how much of answering Tasks Resolve sets up.
type Answers uint8

// The ways to set up answers.
const (
	OneCase   Answers = iota // everything, with the mock file's chosen case
	EveryCase                // the mock file is only read, and Setup.ForCase gives a Config for each case
	NoAnswers                // no mocks, stubs, real code or faults
)

// The defaults of a Repeatable Spec.
const (
	FixedSeed  = "1"
	FixedStart = "2026-01-01"
)

// setting points to the field that a flag's name stands for: a *string, *[]string, *bool or *int64. It is nil for any other name.
func (s *Spec) setting(name string) any {
	return map[string]any{
		"type": &s.Type, "machine": &s.Machines, "set": &s.Placeholders, "input": &s.Input, "input-file": &s.InputFile,
		"mocks": &s.Mocks, "case": &s.Case, "answers-from": &s.AnswersFrom, "fake": &s.Fake, "stub": &s.Stub, "fail": &s.Fail, "slow": &s.Slow, "exec": &s.Exec,
		"lambda-endpoint": &s.LambdaEndpoint, "s3": &s.S3, "crash-at": &s.CrashAt, "start-at": &s.StartAt,
		"variables": &s.Variables, "seed": &s.Seed, "start-time": &s.StartTime, "name": &s.Name, "no-limits": &s.NoLimits,
		"service-endpoint": &s.ServiceEndpoint, "handlers": &s.Handlers, "handler-env": &s.HandlerEnv,
		"handler-credentials": &s.HandlerCredentials, "debug-handler": &s.DebugHandler,
		"break": &s.Break, "callback-port": &s.CallbackPort, "callback-wait": &s.CallbackWait,
	}[name]
}

// Has reports whether a setting was chosen.
func (s *Spec) Has(name string) bool { return slices.Contains(s.Given, name) }

// Set replaces a setting, by its flag's name. One that is not a list takes the last of the values.
func (s *Spec) Set(name string, values ...string) (err error) {
	last := ""
	if len(values) > 0 {
		last = values[len(values)-1]
	}
	switch field := s.setting(name).(type) {
	case *[]string:
		*field = values
	case *string:
		*field = last
	case *bool:
		*field, err = strconv.ParseBool(last)
	case *int64:
		*field, err = strconv.ParseInt(last, 0, 64)
	default:
		err = errors.New("there is no such setting")
	}
	if err != nil {
		return &BadValue{name, last, err}
	}
	s.Given = append(slices.Clip(s.Given), name)
	return nil
}

// SetDefaults sets those of the settings that were not chosen.
func (s *Spec) SetDefaults(settings map[string][]string) error {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if s.Has(name) || name == "case" && s.Mocks != "" { // the default case belongs to another mock file
			continue
		}
		if err := s.Set(name, settings[name]...); err != nil {
			return err
		}
	}
	return nil
}

// Pinned is the Spec with the defaults of Repeatable spelled out.
func (s Spec) Pinned() Spec {
	if s.Repeatable {
		_ = s.SetDefaults(map[string][]string{"seed": {FixedSeed}, "start-time": {FixedStart}}) // both are valid
	}
	return s
}

// Values are those of a chosen setting, as Set takes them. isSwitch is true of one whose flag takes no value.
func (s *Spec) Values(name string) (values []string, isSwitch bool) {
	if !s.Has(name) {
		return nil, false
	}
	switch field := s.setting(name).(type) {
	case *[]string:
		return *field, false
	case *string:
		return []string{*field}, false
	case *bool:
		return []string{strconv.FormatBool(*field)}, true
	case *int64:
		return []string{strconv.FormatInt(*field, 10)}, false
	}
	return nil, false
}

// Picked is the name of the template's machine to run: the first of Machines that has no file.
func (s *Spec) Picked() string {
	if at := slices.IndexFunc(s.Machines, func(m string) bool { return !strings.Contains(m, "=") }); at >= 0 {
		return s.Machines[at]
	}
	return ""
}

// HasInput reports whether an input was chosen, as text or as a file.
func (s *Spec) HasInput() bool { return s.Has("input") || s.Input != "" || s.InputFile != "" }

// OverridesCases reports whether the input takes the place of each test case's own.
func (s *Spec) OverridesCases() bool { return s.HasInput() && !s.projectInput }

// InputFromStdin reports whether the input is read from stdin, and so can't be read again.
func (s *Spec) InputFromStdin() bool { return s.Input == "-" || s.InputFile == "-" }
