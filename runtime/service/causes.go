package service

import (
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/lazy"
)

// An event holds only an error's name and its cause, so what raised the error can only be read from the cause.
// This file writes causes in AWS's words, and reads them back, from AWS's histories and ours alike.

// StateCause is the cause of an error that a state's own fields raised.
type StateCause struct {
	State  string // "" if the cause is of another kind
	Reason string // the cause without AWS's opening
	Field  string // such as "Catch[0]/ResultPath", if the reason names one
}

var (
	stateOpening = lazy.Regexp(`^An error occurred while executing the state '((?s).*?)' \(entered at the event id #[^)]*\)\. ?`)
	namedField   = lazy.Regexp(`field '([^']*)'`)
)

// CauseInState gives a reason the opening that AWS gives it.
func CauseInState(state string, entered int, reason string) string {
	return fmt.Sprintf("An error occurred while executing the state '%s' (entered at the event id #%d). %s", state, entered, reason)
}

// ReadCause takes a cause apart.
func ReadCause(cause string) StateCause {
	c := StateCause{Reason: cause}
	if match := stateOpening().FindStringSubmatch(cause); match != nil {
		c.State, c.Reason = match[1], cause[len(match[0]):]
	}
	if match := namedField().FindStringSubmatch(c.Reason); match != nil {
		c.Field = match[1]
	}
	return c
}

const (
	eventLimitOpening = "The execution reached the maximum number of history events"
	dataLimitOpening  = "The state/task '"
)

// EventLimit is the failure of an execution that has used up its events.
func EventLimit() *history.Failure {
	return &history.Failure{Error: errname.Runtime, Cause: fmt.Sprintf("%s (%d).", eventLimitOpening, MaxEvents)}
}

// IsEventLimit reports whether a failure, which may be nil, is EventLimit.
func IsEventLimit(f *history.Failure) bool {
	return f != nil && f.Error == errname.Runtime && strings.Contains(f.Cause, eventLimitOpening)
}

// DataLimit is the failure of a state whose data, such as its "output", is over a quota.
func DataLimit(state, what string, size, quota int) history.Failure {
	return history.Failure{Error: errname.DataLimitExceeded, Cause: fmt.Sprintf(
		"%s%s' returned a result with a size exceeding the maximum number of bytes service limit. Size of its %s: %d bytes, of %d allowed.", dataLimitOpening, state, what, size, quota)}
}

// IsDataLimit reports whether a failure, which may be nil, is DataLimit. A mock that throws the same error has another cause.
func IsDataLimit(f *history.Failure) bool {
	return f != nil && f.Error == errname.DataLimitExceeded && strings.HasPrefix(f.Cause, dataLimitOpening)
}
