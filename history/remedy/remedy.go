// Package remedy lets the core say what a user could do about an error or a note, without naming
// a flag or a key. Package wording adds those.
package remedy

import "fmt"

// Kind is what would help. A saved note may hold one, so the values must not change.
type Kind string

// The kinds of remedy.
const (
	Definition      Kind = "definition"        // which the history lacks
	ExplainWith     Kind = "explain-with"      // the definition
	ReopenWith      Kind = "reopen-with"       // the definition, to act in the debugger
	CarryOnWith     Kind = "carry-on-with"     // the definition, past the recording's end
	SetPlaceholder  Kind = "set-placeholder"   // Subject is its key
	ChooseMachine   Kind = "choose-machine"    // Subject lists them
	ChooseCase      Kind = "choose-case"       // Subject lists them
	OtherAnswer     Kind = "other-answer"      // in place of the recorded one
	FetchChildren   Kind = "fetch-children"    // of a Map Run, from AWS
	ReaderFolder    Kind = "reader-folder"     // a folder for S3 that has the bucket Subject
	WriterFolder    Kind = "writer-folder"     // a folder for S3
	OwnWriterFolder Kind = "own-writer-folder" // in place of the one that a saved run names
	LiftLimits      Kind = "lift-limits"
	RedriveOnAWS    Kind = "redrive-on-aws"
	OtherName       Kind = "other-name"    // for the execution
	ListChildren    Kind = "list-children" // of a Map Run
	ListAttempts    Kind = "list-attempts" // of an Express run that started again
)

// Error is an error that the user can mend.
type Error struct {
	error
	Kind    Kind
	Subject string // see the kinds
}

func (e *Error) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error that this kind of remedy would mend.
func (k Kind) Errorf(format string, args ...any) *Error {
	return &Error{error: fmt.Errorf(format, args...), Kind: k}
}

// About sets the error's Subject.
func (e *Error) About(subject string) *Error {
	e.Subject = subject
	return e
}
