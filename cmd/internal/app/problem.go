package app

import (
	"cmp"
	"errors"
	"fmt"

	"stepback/history/lists"
	"stepback/history/phrase"
)

// Warning is something that is probably a mistake, but does not stop the run. Front ends put it into words.
type Warning struct {
	Kind            WarningKind
	Subject, Detail string
}

// WarningKind says what a Warning is about, and what its Subject and Detail are.
type WarningKind uint8

// The kinds of warning.
const (
	IdlePlaceholder    WarningKind = iota // no placeholder is called Subject; Detail is one with a similar name, if any
	UndecidedCondition                    // the machine Subject depends on a template's condition; Detail says which
	InvalidDefinition                     // the recording's own definition can't be used; Detail says why
	Misfit                                // the mocks or the recording do not fit the definition; Detail says where
	UnreadCaseInput                       // the expectations, which may have the case's input, can't be read; Detail says why
	FunctionNotRun                        // the Lambda function Subject can't be run; Detail says why
	TerraformFunction                     // the function Subject, which the Task Detail calls, is not read
	AwaitsDebugger                        // the function Subject waits for a debugger; Detail says which, and where
	NoCallbackPort                        // the endpoint of the setting Detail would take the callback Task Subject, if there were a CallbackPort
	BrokenCase                            // the machine itself breaks in the new test case Subject, with the error Detail
	WithheldSetting                       // the project's setting Subject would run code or reach an endpoint, and Handlers is not set
)

func misfits(details []string) []Warning {
	return lists.Map(details, func(detail string) Warning { return Warning{Kind: Misfit, Detail: detail} })
}

// BadValue is the error for a setting of a Spec that can't be used.
type BadValue struct {
	Setting, Value string
	Err            error
}

func (e *BadValue) Error() string {
	return fmt.Sprintf("--%s %s: %v", e.Setting, phrase.ShellWord(e.Value), e.Err)
}

func (e *BadValue) Unwrap() error { return e.Err }

// SeveralMachines is the error for a template that leaves the choice of a machine open.
type SeveralMachines struct {
	Path   string
	Wanted string // the name that none of them has, if one was given
	Names  []string
}

func (e *SeveralMachines) Error() string {
	place := cmp.Or(e.Path, "this project")
	text := fmt.Sprintf("%s has %d state machines", place, len(e.Names))
	if e.Wanted != "" {
		text = fmt.Sprintf("%s has no state machine %q", place, e.Wanted)
	}
	text += "; choose one with --machine:"
	for _, name := range e.Names {
		text += "\n  --machine " + phrase.ShellWord(name)
	}
	return text
}

// NoMachine is the error for a folder in which no state machine is declared.
type NoMachine struct {
	Folder string
	IsCDK  bool
}

func (e *NoMachine) Error() string {
	text := "there is no state machine in " + e.Folder
	if e.Folder == "." {
		text = "there is no state machine in this folder"
	}
	if e.IsCDK {
		return text + ": run `cdk synth` first"
	}
	return text + ": name a definition's file, a project's folder or a sample"
}

// ErrNoDefinition refuses to rerun a recording when neither it nor the Spec has a definition.
var ErrNoDefinition = errors.New("there is no definition")
