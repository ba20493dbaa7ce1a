// Package wording puts the core's values into words, for the command line and the screen alike.
// The core names no flag and no key; they are added here.
package wording

import (
	"cmp"
	"errors"
	"strings"

	"stepback/history/remedy"
	"stepback/runtime"
)

// remedies follow the text of an error or a note.
var remedies = map[remedy.Kind]string{
	remedy.ExplainWith:      ". Give one with --definition",
	remedy.PlaceholderValue: ": give it with --set {names}=VALUE",
}

// Error is an error's text, followed by the flag or the key that would mend it. It is "" for nil.
func Error(err error) string {
	if err == nil {
		return ""
	}
	if e, ok := errors.AsType[*remedy.Error](err); ok {
		return err.Error() + strings.ReplaceAll(remedies[e.Kind], "{names}", strings.Join(e.Names, ", "))
	}
	return err.Error()
}

// Problem says why a field could not be evaluated.
func Problem(p *runtime.Problem) string { return cmp.Or(Error(p.Stuck), p.Reason()) }

// Lack is one of an explanation's Lacks, as a sentence.
func Lack(err error) string {
	text := Error(err)
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
