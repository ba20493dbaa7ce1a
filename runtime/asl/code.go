package asl

import "strconv"

// Code is the kind of a Problem, as ValidateStateMachineDefinition names it.
type Code string

// The codes. Most mistakes are BadSchema.
const (
	BadSchema      Code = "SCHEMA_VALIDATION_FAILED"
	BadJSON        Code = "INVALID_JSON_DESCRIPTION"
	MissingEnd     Code = "MISSING_END_STATE"
	MissingTarget  Code = "MISSING_TRANSITION_TARGET"
	DuplicateState Code = "DUPLICATE_STATE_NAME"
	BadStateName   Code = "INVALID_STATE_NAME"
	DuplicateLabel Code = "DUPLICATE_LABEL_NAME"
	BadLabel       Code = "INVALID_LABEL_NAME"
)

// The codes of warnings. AWS has none for most of stepback's.
const (
	OwnWarning   Code = "STEPBACK_WARNING"
	NoDollar     Code = "NO_DOLLAR"
	NoPath       Code = "NO_PATH"
	StaticResult Code = "PASS_RESULT_IS_STATIC"
)

// classify gives a code to the mistakes from an index on.
func (r *report) classify(from int, code Code) {
	for i := from; i < len(r.mistakes); i++ {
		r.mistakes[i].code = code
	}
}

// classifyLast gives a code to the mistake just noted.
func (r *report) classifyLast(code Code) { r.classify(len(r.mistakes)-1, code) }

// pointer is the place of n as AWS writes it, such as /States/Pay/Catch[0]/Next. It is "" for nil.
func (n *node) pointer() string {
	switch {
	case n == nil:
		return ""
	case n.parent == nil:
		return "/"
	case n.parent.isArray():
		return n.parent.pointer() + "[" + strconv.Itoa(n.index) + "]"
	case n.parent.parent == nil:
		return "/" + n.key
	}
	return clip(n.parent.pointer(), maxLocation) + "/" + n.key
}
