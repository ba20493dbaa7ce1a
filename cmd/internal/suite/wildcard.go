package suite

import (
	"regexp"
	"slices"
	"strings"

	"stepback/history/lazy"
	"stepback/history/lists"
	"stepback/history/payload"
)

// A wildcard stands in an expectation for a value that each execution generates anew.
type wildcard struct {
	text    string
	pattern string
	whole   func() *regexp.Regexp
}

func newWildcard(kind, pattern string) wildcard {
	return wildcard{"<generated " + kind + ">", pattern, lazy.Regexp(`^(?:` + pattern + `)$`)}
}

var (
	anyToken  = newWildcard("token", `[A-Za-z0-9+/]{200,}={0,2}|AQ[A-Za-z0-9+/]{86}`) // AWS's, and stepback's
	anyUUID   = newWildcard("uuid", `[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
	anyTime   = newWildcard("time", `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?`)
	anyNumber = newWildcard("number", `-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?`)
	anyValue  = newWildcard("value", `(?s:.*)`)
	wildcards = []wildcard{anyToken, anyUUID, anyTime, anyNumber, anyValue}

	// identifiers are known by their form alone.
	anyIdentifier = anyToken.pattern + "|" + anyUUID.pattern + "|" + anyTime.pattern
	identifiers   = lazy.Regexp(anyIdentifier)
	// pieces cuts a text so that a generated value is one piece, whatever its digits are.
	pieces = lazy.Regexp(anyIdentifier + `|[0-9a-f]{8,}(?:\.\d+)?\b|\d+(?:\.\d+)?|\pL+|(?s:.)`)
)

// wildcardFor is the narrowest wildcard that stands for all the texts.
func wildcardFor(texts ...string) string {
	return wildcards[slices.IndexFunc(wildcards, func(w wildcard) bool { return all(texts, w.whole().MatchString) })].text
}

func all[T any](values []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return !holds(v) })
}

// fits reports whether a value is one that an expected text with wildcards stands for.
func fits(want, got payload.Value) bool {
	pattern := payload.StringOf(want)
	if got == nil || !strings.Contains(pattern, "<generated ") {
		return false
	}
	actual, isText := got.(payload.String)
	if !isText {
		return pattern == anyValue.text || pattern == anyNumber.text && payload.Kind(got) == "number"
	}
	pattern = regexp.QuoteMeta(pattern)
	for _, w := range wildcards {
		pattern = strings.ReplaceAll(pattern, w.text, "(?:"+w.pattern+")")
	}
	matches, _ := regexp.MatchString("^"+pattern+"$", string(actual)) // a pattern too large to compile matches nothing
	return matches
}

// generalise is the first of several forms of one value, with a wildcard wherever they differ.
func generalise(forms []payload.Value) payload.Value {
	first := forms[0]
	if all(forms, func(v payload.Value) bool { return payload.Equal(v, first) }) {
		return first
	}
	if !all(forms, func(v payload.Value) bool { return sameOutline(first, v) }) {
		return payload.String(anyValue.text)
	}
	switch first := first.(type) {
	case *payload.Object:
		return payload.MapChildren(first, func(_ int, key string, _ payload.Value) payload.Value {
			return generalise(lists.Map(forms, func(v payload.Value) payload.Value { return payload.Field(v, key) }))
		})
	case *payload.Array:
		return payload.MapChildren(first, func(i int, _ string, _ payload.Value) payload.Value {
			return generalise(lists.Map(forms, func(v payload.Value) payload.Value { return payload.ItemsOf(v)[i] }))
		})
	case payload.Number:
		return payload.String(anyNumber.text)
	case payload.String:
		return payload.String(generaliseText(lists.Map(forms, func(v payload.Value) []string { return pieces().FindAllString(payload.StringOf(v), -1) })))
	}
	return payload.String(anyValue.text)
}

// sameOutline reports whether two values are of one kind, with the same keys or the same length.
func sameOutline(a, b payload.Value) bool {
	switch a := a.(type) {
	case *payload.Object:
		b, ok := b.(*payload.Object)
		return ok && a.Len() == b.Len() && all(a.Members(), func(m payload.Member) bool { return b.Get(m.Key) != nil })
	case *payload.Array:
		b, ok := b.(*payload.Array)
		return ok && a.Len() == b.Len()
	}
	return b != nil && payload.Kind(a) == payload.Kind(b)
}

// generaliseText keeps the pieces that all the forms share. Where they do not line up, it keeps the start and the end.
func generaliseText(forms [][]string) string {
	first := slices.Clone(forms[0])
	shortest := slices.Min(lists.Map(forms, func(form []string) int { return len(form) }))
	if all(forms, func(form []string) bool { return len(form) == shortest }) {
		for i := range first {
			if column := lists.Map(forms, func(form []string) string { return form[i] }); slices.Min(column) != slices.Max(column) {
				first[i] = wildcardFor(column...)
			}
		}
		return strings.Join(first, "")
	}
	head, tail := 0, 0
	for head < shortest && all(forms, func(form []string) bool { return form[head] == first[head] }) {
		head++
	}
	for head+tail < shortest && all(forms, func(form []string) bool { return form[len(form)-1-tail] == first[len(first)-1-tail] }) {
		tail++
	}
	return strings.Join(slices.Concat(first[:head], []string{anyValue.text}, first[len(first)-tail:]), "")
}

// identifierSet holds tokens, UUIDs and times.
type identifierSet map[string]bool

func (s identifierSet) add(v payload.Value) {
	for _, found := range identifiers().FindAllString(payload.JSON(v), -1) {
		s[found] = true
	}
}

// wildcardReplacer is a function that puts a wildcard in the place of each token, UUID or time of a text that is generated.
func wildcardReplacer(generated func(identifier string) bool) func(string) string {
	return func(text string) string {
		return identifiers().ReplaceAllStringFunc(text, func(found string) string {
			if generated(found) {
				return wildcardFor(found)
			}
			return found
		})
	}
}

// rewrite is a value with each of its strings changed.
func rewrite(v payload.Value, change func(string) string) payload.Value {
	if text, ok := v.(payload.String); ok {
		return payload.String(change(string(text)))
	}
	return payload.MapChildren(v, func(_ int, _ string, child payload.Value) payload.Value { return rewrite(child, change) })
}
