package load

import (
	"slices"
	"strings"
)

// A place says what the keys of an object in a definition are.
type place uint8

const (
	inStates place = iota // fields of the language
	inNames               // names of states
	inData                // the author's own
)

func (p place) below(key string) place {
	switch {
	case p == inNames:
		return inStates
	case p == inData || slices.Contains([]string{"Parameters", "Arguments", "Result", "ResultSelector", "ItemSelector", "Output", "Assign", "Items", "BatchInput"}, key):
		return inData
	case key == "States":
		return inNames
	}
	return inStates
}

// takesNoString reports whether a field of the language is a number or a boolean.
func takesNoString(field string) bool {
	switch field {
	case "Seconds", "TimeoutSeconds", "HeartbeatSeconds", "IntervalSeconds", "MaxAttempts", "BackoffRate", "MaxDelaySeconds",
		"MaxConcurrency", "ToleratedFailureCount", "ToleratedFailurePercentage", "MaxItems", "MaxItemsPerBatch", "MaxInputBytesPerBatch",
		"BooleanEquals", "IsPresent", "IsNull", "IsString", "IsNumeric", "IsBoolean", "IsTimestamp", "End":
		return true
	}
	return strings.HasPrefix(field, "Numeric") && !strings.HasSuffix(field, "Path")
}

// A filler fills a definition's placeholders, and notes those that remain.
type filler struct {
	*loader
	machine  *machine
	unfilled []string
	seen     map[string]bool
}

// fill is n with its placeholders filled. It stands under key, in an object of that place.
func (f *filler) fill(n *node, key string, where place) *node {
	defer f.enter()()
	switch n.kind {
	case objectKind:
		object, inner := newObject(make([]member, len(n.members)), n.at), where.below(key)
		for i, m := range n.members {
			name := f.text(newString(m.key, m.at))
			f.noteAll(name.text)
			object.members[i] = member{name.text, m.at, f.fill(m.value, name.text, inner)}
		}
		return object
	case arrayKind:
		return n.mapped(func(item *node) *node { return f.fill(item, key, where) })
	case stringKind:
		return f.scalar(n, key, where)
	}
	return n
}

func (f *filler) scalar(n *node, key string, where place) *node {
	f.spend(len(n.text))
	filled := f.text(n)
	text := filled.text
	typed := where == inStates && takesNoString(key)
	// A placeholder without quotes takes its value's type. But a YAML template has already read it as a string.
	inJSON := n.at.line == 0
	bare := n.bare && (inJSON || f.machine.standalone)

	if _, unfilled := placeholderName(text); unfilled {
		arn := f.arns[text]
		if arn != "" && (where == inStates && key == "Resource" || key == "StateMachineArn" || key == "FunctionName" && f.aliases[text]) {
			return newString(arn, n.at)
		}
		f.noteAll(text)
		return &node{kind: stringKind, text: text, at: n.at, bare: typed || bare && inJSON}
	}
	f.noteAll(text)
	// Templates pass every parameter as a string, so the place decides what it is.
	wasFilled := filled != n || n.pieces != nil
	switch {
	case !bare && (!typed || !wasFilled):
	case isNumber(text):
		return &node{kind: numberKind, text: text, at: n.at}
	case text == "true" || text == "false":
		return newBool(text == "true", n.at)
	case bare && isJSON(text):
		return f.parseJSON(asDocument(computed(text, n.at)))
	}
	return newString(text, n.at)
}

func (f *filler) text(n *node) *node {
	return f.replace(n, func(name string) *node {
		if given := f.given(n.at, name); given != nil {
			return given
		}
		f.machine.assume(f.machine.assumedFor[name], true)
		return f.machine.substitutions.get(name)
	})
}

func (f *filler) noteAll(text string) {
	for start, end := nextPlaceholder(text, 0); start >= 0; start, end = nextPlaceholder(text, end) {
		if name := text[start+2 : end-1]; !f.seen[name] {
			f.seen[name] = true
			f.unfilled = append(f.unfilled, name)
		}
	}
}
