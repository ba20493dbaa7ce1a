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
	// Saved is set in a definition that is no longer in its template, where no value can decide it.
	Saved bool
}

// undecidedField lists the open keys in a Machine's Source, so that a saved or exported copy does not pass for the real definition.
const undecidedField = "stepback:undecided"

// keepUndecided writes the template's open keys into the machine's Source, or reads those of a saved definition.
func (c *compiler) keepUndecided(root *payload.Object) {
	m := c.machine
	if m.Undecided != nil {
		m.Source = root.With(undecidedField, payload.NewArray(lists.Map(m.Undecided, func(open OpenKey) payload.Value { return payload.String(open.Key) })...))
	} else if keys, ok := root.Get(undecidedField).(*payload.Array); ok && keys.Len() > 0 {
		m.Undecided = lists.Map(keys.Items(), func(key payload.Value) OpenKey { return OpenKey{Key: payload.StringOf(key), Saved: true} })
	}
}

func (u Undecided) Error() string {
	keys := lists.Map(u, func(open OpenKey) string { return open.Key })
	return payload.Printable("the definition depends on " + strings.Join(keys, " and ") + ", which the template does not decide")
}
