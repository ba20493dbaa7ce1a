package history

import (
	"fmt"
	"slices"
)

// Lack is one thing that the record of a run is missing.
type Lack struct {
	Kind LackKind // "" if it comes from a file of the first release
	Text string   // a whole sentence
}

func (l Lack) String() string { return l.Text }

// LackKind says what sort of thing is missing.
type LackKind string

// The kinds of lack.
const (
	LacksEvents     LackKind = "events"
	LacksData       LackKind = "data" // inputs and outputs, wholly or in part
	LacksTimes      LackKind = "times"
	LacksDefinition LackKind = "definition"
	LacksChildren   LackKind = "children"
	LacksNested     LackKind = "nested" // executions that its Tasks started
	LacksExtras     LackKind = "extras" // something else that goes with the events
	LacksMasked     LackKind = "masked" // the values that were redacted
)

const redactedNotice = "It is redacted: masked values are gone, so a redrive or a rerun sees the mask in their place."

// Lacks is a list of what is missing.
type Lacks []Lack

// Add appends a lack, unless the list has its text already.
func (l *Lacks) Add(kind LackKind, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.ContainsFunc(*l, func(old Lack) bool { return old.Text == text }) {
		*l = append(*l, Lack{kind, text})
	}
}

// Texts are the sentences.
func (l Lacks) Texts() (texts []string) {
	for _, lack := range l {
		texts = append(texts, lack.Text)
	}
	return texts
}

// MarkRedacted records that values of the run were masked.
func (r *Run) MarkRedacted() { r.Missing.Add(LacksMasked, redactedNotice) }

// IsRedacted reports whether values of the run were masked. It goes by the text, which is all that the first release saved.
func (r *Run) IsRedacted() bool { return slices.Contains(r.Missing.Texts(), redactedNotice) }
