package recording

import (
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// AnyValue stands, while a recording is checked, for a value that can't be had again.
const AnyValue = "${any value}"

// Assumption is a value that a rerun took from its recording, because the definition does not give it.
type Assumption struct {
	// Written is a placeholder, a text with several, or an ARN that was made up from a template.
	Written  string
	Recorded string
}

// Filler fills the placeholders of a definition with the values that were recorded.
type Filler struct {
	machine *asl.Machine
	*Rerun
}

// NewFiller adds what it assumes to a Rerun.
func NewFiller(machine *asl.Machine, rerun *Rerun) Filler { return Filler{machine, rerun} }

// from returns now with its placeholders filled from recorded: "${Table}" becomes "orders" if recorded has that at the same place.
func (f Filler) from(recorded, now payload.Value) payload.Value { return f.member("", recorded, now) }

func (f Filler) member(key string, recorded, now payload.Value) payload.Value {
	if recorded == nil || payload.Equal(recorded, now) {
		return now
	}
	switch now := now.(type) {
	case payload.String:
		text, isText := recorded.(payload.String)
		if !isText && strings.Contains(string(now), "${") && CouldFill("", string(now)) {
			text, isText = payload.String(payload.JSON(recorded)), true
		}
		if isText && f.Accepts(string(text), string(now), key == "FunctionName" || key == "StateMachineArn") {
			return recorded
		}
	case *payload.Object:
		members := slices.Clone(now.Members())
		for i, m := range members {
			members[i].Value = f.member(m.Key, payload.Field(recorded, m.Key), m.Value)
		}
		return payload.NewObject(members...)
	case *payload.Array:
		if was, ok := recorded.(*payload.Array); ok {
			items := slices.Clone(now.Items())
			for i := range min(len(items), was.Len()) {
				items[i] = f.from(was.Items()[i], items[i])
			}
			return payload.NewArray(items...)
		}
	}
	return now
}

// Accepts reports whether what is written can have been deployed as what is recorded, and if so assumes that it was.
// A callee is a function, an activity or a machine, whose name says something of what it is.
func (f Filler) Accepts(recorded, written string, callee bool) bool {
	switch {
	case recorded == written || strings.Contains(written, AnyValue):
		return true
	case !strings.Contains(written, "${"):
		return f.couldDeploy(recorded, written) && f.assume(Assumption{written, unqualified(recorded)})
	case !CouldFill(recorded, written) || callee && f.namesAnother(recorded, written):
		return false
	}
	if head, tail, _ := cutPlaceholder(written); !strings.Contains(tail, "${") {
		written, recorded = written[len(head):len(written)-len(tail)], recorded[len(head):len(recorded)-len(tail)]
	}
	return f.assume(Assumption{written, recorded})
}

// maxAssumptions bounds the list, which texts that are put together for each item of a Map could fill.
const maxAssumptions = 1000

// assume refuses a second value for what has one.
func (f Filler) assume(a Assumption) bool {
	if i := slices.IndexFunc(f.Assumed, func(made Assumption) bool { return made.Written == a.Written }); i >= 0 {
		return f.Assumed[i] == a
	}
	if len(f.Assumed) < maxAssumptions {
		f.Assumed = append(f.Assumed, a)
	}
	return true
}

// CouldFill reports whether text is what pattern becomes with some values for its ${placeholders}.
func CouldFill(text, pattern string) bool {
	head, pattern, found := cutPlaceholder(pattern)
	if !found {
		return text == head
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		var fixed string
		if fixed, pattern, found = cutPlaceholder(pattern); !found {
			return strings.HasSuffix(text, fixed)
		}
		_, text, ok = strings.Cut(text, fixed)
	}
	return false
}

func cutPlaceholder(text string) (before, after string, found bool) {
	before, _, _ = strings.Cut(text, "${")
	if length := asl.PlaceholderLength(text[len(before):]); length > 0 {
		return before, text[len(before)+length:], true
	}
	return text, "", false
}
