package jsonpath

import (
	"fmt"
	"strings"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/spell"
)

// NotFound is the error for a path that leads nowhere.
type NotFound struct {
	Path    string
	Nearest string        // the longest prefix of Path that exists
	Found   payload.Value // the value at Nearest, or nil if the root itself is absent

	// PastEnd is set if all that is missing is the last step, an index past the end of its array.
	PastEnd bool

	missing *Step
}

func (p *Path) notFound(at gap) *NotFound {
	e := &NotFound{Path: p.text, Nearest: p.before(at.step), Found: at.in}
	if at.in != nil {
		e.missing = &p.steps[at.step]
		e.PastEnd = at.step == len(p.steps)-1 && e.missing.Kind == IndexStep && e.missing.Index >= 0 && e.missing.fits(at.in)
	}
	return e
}

// Error names the missing step, and what is there instead.
func (e *NotFound) Error() string {
	return fmt.Sprintf("%s matches nothing: %s %s", e.Path, e.Nearest, e.reason())
}

func (e *NotFound) reason() string {
	switch {
	case e.Found == nil:
		return "has no value"
	case e.missing.pitfall != nil:
		return fmt.Sprintf("is %s, but %v", Describe(e.Found), e.missing.pitfall)
	case !e.missing.fits(e.Found):
		return fmt.Sprintf("is %s, not %s", Describe(e.Found), e.missing.needs())
	case e.missing.Kind == KeyStep:
		return lacksKey(e.Found.(*payload.Object), e.missing.Keys[0])
	case e.missing.Index < 0:
		return fmt.Sprintf("is %s, so it has no [(@.length%d)]", Describe(e.Found), e.missing.Index)
	}
	return fmt.Sprintf("is %s, so it has no [%d]", Describe(e.Found), e.missing.Index)
}

// needs names the type in which the step can look.
func (s *Step) needs() string {
	switch {
	case s.Keys != nil:
		return "an object with the key " + quoted(s.Keys[0])
	case s.Kind == FilterStep:
		return "an array or object to filter"
	}
	return "an array"
}

func lacksKey(o *payload.Object, key string) string {
	const mostListed = 8
	if o.Len() == 0 {
		return "is an empty object, with no key " + quoted(key)
	}
	keys := o.Keys()
	listed := lists.Map(keys[:min(len(keys), mostListed)], quoted)
	reason := fmt.Sprintf("has no key %s, only %s", quoted(key), strings.Join(listed, ", "))
	if more := len(keys) - len(listed); more > 0 {
		reason += fmt.Sprintf(" and %d more", more)
	}
	if near := spell.Nearest(key, keys); near != "" {
		reason += fmt.Sprintf("; did you mean %s?", quoted(near))
	}
	return reason
}

const briefLength = 60

func quoted(text string) string { return payload.Brief(payload.String(text), briefLength) }

// Describe says what a value is, for a message: `the string "a"`, `an array of 3 elements`.
func Describe(v payload.Value) string {
	switch v := v.(type) {
	case nil, payload.Null:
		return payload.Kind(v)
	case *payload.Array:
		return counted("array", v.Len(), "element")
	case *payload.Object:
		return counted("object", v.Len(), "key")
	}
	return "the " + payload.Kind(v) + " " + payload.Brief(v, briefLength)
}

func counted(container string, n int, part string) string {
	if n == 0 {
		return "an empty " + container
	}
	return "an " + container + " of " + phrase.Count(n, part)
}
