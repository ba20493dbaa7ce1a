// Package placeholder watches what an expression does with an unfilled ${placeholder}.
//
// One travels through a run as text. That does no harm until something tests it or takes it apart,
// after which it can't be recognised. If a Choice may rest on the outcome, the interpreter stops there.
package placeholder

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/internal/jsonata"
	"stepback/runtime/recording"
)

// Machines are the definitions of a run.
type Machines struct {
	Root   *asl.Machine
	Nested map[string]*asl.Machine
}

// Watch follows one expression.
type Watch struct {
	Own   *asl.Machine // the expression's
	Run   *Machines
	Needs string // a placeholder that it has tested or taken apart
}

// machines yields the definitions that the run's data can have come from.
func (w *Watch) machines(yield func(*asl.Machine) bool) {
	more := func(m *asl.Machine) bool { return m == nil || yield(m) }
	if more(w.Own) && (w.Run.Root == w.Own || more(w.Run.Root)) {
		for _, m := range w.Run.Nested {
			if m != w.Own && !more(m) {
				return
			}
		}
	}
}

// placeholderIn is the first placeholder of a definition that the text holds, in any case of letters, or "".
func (w *Watch) placeholderIn(text string) string {
	for found := range asl.EachPlaceholder(text) {
		for m := range w.machines {
			if i := slices.IndexFunc(m.Placeholders, func(own string) bool { return strings.EqualFold(own, found) }); i >= 0 {
				return m.Placeholders[i]
			}
		}
	}
	return ""
}

// IfNeeded is nil where there is nothing to watch for, so that most runs pay nothing.
func (w *Watch) IfNeeded() jsonata.Watcher {
	for m := range w.machines {
		if len(m.Placeholders) > 0 {
			return w
		}
	}
	return nil
}

// ExamineText is Examined for a text.
func (w *Watch) ExamineText(text string) {
	if w.Needs == "" && strings.IndexByte(text, '{') >= 0 {
		w.Needs = w.placeholderIn(text)
	}
}

// Examined notes a placeholder in a text on which a result depends.
func (w *Watch) Examined(v payload.Value) { w.ExamineText(payload.StringOf(v)) }

// Compared notes a placeholder whose value decides whether a equals b.
func (w *Watch) Compared(a, b payload.Value) {
	for _, pair := range [...][2]payload.Value{{a, b}, {b, a}} {
		pattern, other := payload.StringOf(pair[0]), pair[1]
		if !strings.Contains(pattern, "${") || other == nil || other == (payload.Null{}) {
			continue
		}
		// A placeholder that stands alone may have had no quotes, and become any type.
		if text := payload.StringOf(other); text != pattern && (recording.CouldFill(text, pattern) || strings.Contains(text, "${")) {
			w.ExamineText(pattern)
		}
	}
}

// NamesAgain reports whether the definitions mention, a second time, the key that a field's value is put under.
func (w *Watch) NamesAgain(location string) bool {
	key := strings.TrimSuffix(location[strings.LastIndexByte(location, '/')+1:], ".$")
	if _, err := strconv.Atoi(key); err == nil || !strings.Contains(location, "/") {
		return true
	}
	mentions := 0
	for m := range w.machines {
		for word := range strings.FieldsFuncSeq(payload.JSON(m.Source), isNotWord) {
			if word == key {
				mentions++
			}
		}
	}
	return mentions != 1
}

func isNotWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
