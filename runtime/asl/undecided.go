package asl

import (
	"strings"

	"stepback/history/lists"
	"stepback/history/payload"
)

// Undecided is what a machine's shape depends on, and its template leaves open. Each condition was
// taken to hold, so the machine can be drawn and checked. A run would be a guess, and stops with this error.
type Undecided []OpenKey

// OpenKey is a key whose value would decide a condition.
type OpenKey struct {
	Key string
	// Condition is set if the key names the condition itself, and so takes true or false.
	Condition bool
}

func (u Undecided) Error() string {
	keys := lists.Map(u, func(open OpenKey) string { return open.Key })
	return payload.Printable("the definition depends on " + strings.Join(keys, " and ") + ", which the template does not decide")
}
