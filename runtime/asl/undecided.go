package asl

import (
	"strings"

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
	var keys, settings []string
	for _, open := range u {
		setting := "--set " + open.Key + "=VALUE"
		if open.Condition {
			setting = "--set " + open.Key + "=true (or false)"
		}
		keys, settings = append(keys, open.Key), append(settings, setting)
	}
	return payload.Printable("the definition depends on " + strings.Join(keys, " and ") + ", which the template does not decide: a run needs " + strings.Join(settings, " and "))
}
