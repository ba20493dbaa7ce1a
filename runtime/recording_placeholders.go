package runtime

import (
	"slices"
	"strings"

	"stepback/history/payload"
)

// fillFromRecording gives a call's unfilled placeholders the values that they had on AWS. Real
// code and nested machines are found by the placeholder's own name, so their calls keep it.
func (v *visit) fillFromRecording() {
	c := v.call
	try := v.recorded.attempt(c.Attempt)
	if try == nil || v.isReal() || v.thread.process.x.nestedMachine(&c.Call) != "" {
		return
	}
	c.Input = filledFrom(v.recorded.line.Input(try).Value(), c.Input)
	if was := v.recorded.scheduled(try); was.ResourceType == c.details.ResourceType && was.Resource != "" && couldFill(was.Resource, c.details.Resource) {
		c.details.Resource = was.Resource
	}
}

// filledFrom is now, with what recorded has at each place where a ${placeholder} could stand for it.
func filledFrom(recorded, now payload.Value) payload.Value {
	if recorded == nil || payload.Equal(recorded, now) {
		return now
	}
	switch now := now.(type) {
	case payload.String:
		if text, isText := recorded.(payload.String); isText && couldFill(string(text), string(now)) || !isText && strings.Contains(string(now), "${") && couldFill("", string(now)) {
			return recorded
		}
	case *payload.Object:
		members := slices.Clone(now.Members())
		for i, m := range members {
			members[i].Value = filledFrom(payload.Field(recorded, m.Key), m.Value)
		}
		return payload.NewObject(members...)
	case *payload.Array:
		if was, ok := recorded.(*payload.Array); ok {
			items := slices.Clone(now.Items())
			for i := range min(len(items), was.Len()) {
				items[i] = filledFrom(was.Items()[i], items[i])
			}
			return payload.NewArray(items...)
		}
	}
	return now
}

// couldFill reports whether text is what pattern becomes with some values for its ${placeholders}.
func couldFill(text, pattern string) bool {
	head, pattern, found := cutPlaceholder(pattern)
	if !found {
		return text == head || couldDeploy(text, head)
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

// couldDeploy reports whether a deployed ARN can be the one that a template's loader made up from a
// logical id: it is of the same kind, and in a real account or named after that id.
func couldDeploy(deployed, madeUp string) bool {
	const service, account, kind, name = 2, 4, 5, 6
	a, b := strings.SplitN(deployed, ":", name+1), strings.SplitN(madeUp, ":", name+1)
	if len(a) <= name || len(b) <= name || b[0] != "arn" || b[account] != localAccount || a[service] != b[service] || a[kind] != b[kind] {
		return false
	}
	return a[account] != localAccount || strings.Contains(a[name], b[name])
}

func cutPlaceholder(text string) (before, after string, found bool) {
	before, rest, _ := strings.Cut(text, "${")
	depth := 1
	for i := range len(rest) {
		switch rest[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return before, rest[i+1:], true
			}
		}
	}
	return text, "", false
}
