package load

import (
	"cmp"
	"slices"
	"strings"
)

// The region and account of the ARNs that are made here, unless the template or the command line gives others.
const (
	defaultRegion  = "us-east-1"
	defaultAccount = "123456789012"
)

// arn makes the ARN of a resource, such as "function:Name", of a service.
func (l *loader) arn(service, resource string) string {
	l.fillable["AWS::Region"], l.fillable["AWS::AccountId"] = true, true
	return "arn:aws:" + service + ":" + l.region + ":" + cmp.Or(l.set["AWS::AccountId"], defaultAccount) + ":" + resource
}

// nameOr is a resource's name if the template settles it, and otherwise the fallback.
func nameOr(name *node, fallback string) string {
	if name.str() == "" || strings.Contains(name.str(), "${") {
		return fallback
	}
	return name.str()
}

// FunctionName takes a function's name, without its alias or version, out of an ARN, a name, or
// a placeholder for one: ${Name}, ${Name.Arn} or ${aws_lambda_function.name.arn}.
func FunctionName(function string) string {
	if _, rest, isARN := strings.Cut(function, ":function:"); isARN {
		function = rest
	}
	if start, end := nextPlaceholder(function, 0); start == 0 && (end == len(function) || function[end] == ':') {
		parts := strings.Split(function[2:end-1], ".")
		return parts[max(len(parts)-2, 0)]
	}
	name, _, _ := strings.Cut(function, ":")
	return name
}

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
	// YAML needs no quotes round a string, so there they say nothing once a template has parsed it.
	bare := n.bare && (n.at.line == 0 || f.machine.standalone)

	if _, unfilled := placeholderName(text); unfilled {
		arn := f.machine.arns[text]
		if arn != "" && (where == inStates && key == "Resource" || key == "StateMachineArn" || key == "FunctionName" && f.aliases[text]) {
			return newString(arn, n.at)
		}
		f.noteAll(text)
		return &node{kind: stringKind, text: text, at: n.at, bare: typed || bare && n.at.line == 0}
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
		return f.parseJSON(&document{path: f.path, text: text, pieces: []piece{{text: text, at: n.at}}})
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
		f.note(text[start+2 : end-1])
	}
}

func (f *filler) note(name string) {
	if !f.seen[name] {
		f.seen[name] = true
		f.unfilled = append(f.unfilled, name)
	}
}
