package asl

import (
	"stepback/history/payload"
	"stepback/runtime/internal/intrinsic"
	"stepback/runtime/internal/jsonata"
	"stepback/runtime/jsonpath"
)

// Expr is anything in a definition that gives a value. Exactly one of the
// fields from Literal on is set. A part with nothing to evaluate is a Literal.
type Expr struct {
	// Location is the field within its state, as EvaluationFailed names it:
	// "Output/a/b", "Choices[1]/Condition", "TimeoutSecondsPath".
	Location string
	Source   payload.Value // as written
	// InTemplate is set on the value of a key that ends in ".$". There an index past the end gives null.
	InTemplate bool

	Literal payload.Value
	Path    *jsonpath.Path
	Call    *intrinsic.Call
	JSONata *jsonata.Expr
	Fields  []Field // an object; keys have lost their ".$"
	Items   []*Expr // an array
	// Unfilled is a ${placeholder} that keeps the expression, or the number, from being known.
	Unfilled string
}

// Field is a key of a template, or a variable of an Assign.
type Field struct {
	Name  string
	Value *Expr
}
