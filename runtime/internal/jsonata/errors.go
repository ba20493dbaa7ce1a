package jsonata

import (
	"fmt"

	"stepback/history/payload"
)

// Error is a failure to parse or to evaluate.
type Error struct {
	// Code is JSONata's own, or one of the U codes below.
	Code string
	// Position is the byte offset in the source, from 0, of the token at fault.
	Position int
	// Message says what was expected and what was there instead.
	Message string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// PastLimit reports whether the expression ran into one of stepback's limits.
func (e *Error) PastLimit() bool { return e.Code == codeLimit }

// Codes for what JSONata itself has no code for.
const (
	codeLimit       = "U1001" // JSONata's test suite uses it for runaway recursion
	codeResultType  = "U1002"
	codeUnsupported = "U1003"
	codeArgument    = "U1004" // a bad argument to one of AWS's functions
)

func failAt(position int, code, format string, args ...any) {
	panic(&Error{code, position, fmt.Sprintf(format, args...)})
}

// fail blames the operator or call that was reached last.
func (b *budget) fail(code, format string, args ...any) {
	failAt(b.position, code, format, args...)
}

// catch must be deferred.
func catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case *Error:
		*err = failure
	default:
		panic(failure)
	}
}

const briefLength = 60

// quote shows users' text in a message.
func quote(text string) string {
	return payload.Brief(payload.String(text[:min(len(text), 2*briefLength)]), briefLength)
}

// describe names a value in a message, at a cost that does not grow with its size.
func describe(v value) string {
	const showUpTo = 4 << 10
	switch v := v.(type) {
	case nil:
		return "nothing (undefined)"
	case payload.Null:
		return "null"
	case payload.String:
		return "the string " + quote(string(v))
	case *number:
		return "the number " + spell(v.float)
	case *function:
		return "a function"
	case *list:
		return fmt.Sprintf("an array of length %d", len(v.items))
	}
	if v.Size() > showUpTo {
		return "a large " + typeName(v)
	}
	return "the " + typeName(v) + " " + payload.Brief(v, briefLength)
}
