// Package app is what every front end shares. Resolve turns a Spec, which says what to run in the
// user's terms, into the interpreter's Config. A Source gives recorded runs. Nothing here prints.
package app

import (
	"slices"
	"strings"
	"time"

	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/recording"
	"stepback/runtime/redaction"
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
	// Mask, if set, hides values in the warnings about the Recording. With NoAnswers it also hides those that AnswersFrom lends.
	Mask *redaction.Paths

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
	EveryCase                // the mock file is only read, and a Test makes a Config for each case
	NoAnswers                // no mocks, stubs, real code or faults
)

// The defaults of a Repeatable Spec.
const (
	FixedSeed  = "1"
	FixedStart = "2026-01-01"
)

// Picked is the name of the template's machine to run: the first of Machines that has no file.
func (s *Spec) Picked() string {
	if at := slices.IndexFunc(s.Machines, func(m string) bool { return !strings.Contains(m, "=") }); at >= 0 {
		return s.Machines[at]
	}
	return ""
}

// HasInput reports whether an input was chosen, as text or as a file.
func (s *Spec) HasInput() bool { return s.Has("input") || s.Input != "" || s.InputFile != "" }

// overridesCases reports whether the input takes the place of each test case's own.
func (s *Spec) overridesCases() bool { return s.HasInput() && !s.projectInput }

// InputFromStdin reports whether the input is read from stdin, and so can't be read again.
func (s *Spec) InputFromStdin() bool { return s.Input == "-" || s.InputFile == "-" }

func (s *Spec) isRerun() bool { return s.Recording != nil && s.Sequel == runtime.ForRerun }
