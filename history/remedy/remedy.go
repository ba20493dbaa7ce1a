// Package remedy lets the core say what a user could supply to get past an error, without naming
// a flag or a key. The front ends add those, in package wording.
package remedy

import "fmt"

// Kind is what would help. A saved note may hold one, so the values must not change.
type Kind string

// The kinds of remedy.
const (
	Definition       Kind = "definition"         // the definition, which the history lacks
	ReopenDefinition Kind = "reopen-definition"  // the same, for a run that is open in the debugger
	ExplainWith      Kind = "explain-definition" // the same, for more detail
	DrawWith         Kind = "draw-definition"    // the same, for the whole graph
	PlaceholderValue Kind = "placeholder-value"  // a value for the key in Names
	OtherAnswer      Kind = "other-answer"       // an answer in place of the recorded one
	FetchChildren    Kind = "fetch-children"     // the run with its Map Runs' children
	ChooseMachine    Kind = "choose-machine"     // one of Names
	ChooseCase       Kind = "choose-case"        // one of Names
	ReaderFolder     Kind = "reader-folder"      // an S3 folder that holds the path in Names
	WriterFolder     Kind = "writer-folder"      // an S3 folder for results
	LiftLimits       Kind = "lift-limits"
	RedriveOnAWS     Kind = "redrive-on-aws"
	OtherName        Kind = "other-name"    // for the execution
	ListChildren     Kind = "list-children" // to find those that were redriven
)

// Error is an error that the user can mend.
type Error struct {
	error
	Kind  Kind
	Names []string // see the kinds
}

func (e *Error) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error that this kind of remedy would mend.
func (k Kind) Errorf(format string, args ...any) *Error {
	return &Error{error: fmt.Errorf(format, args...), Kind: k}
}

// With sets the error's Names.
func (e *Error) With(names ...string) *Error {
	e.Names = names
	return e
}
