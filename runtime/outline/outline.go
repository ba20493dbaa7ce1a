// Package outline is the structure of a JSONata expression or an intrinsic
// call, for code that reasons about expressions without evaluating them.
package outline

import (
	"stepback/history/payload"
	"stepback/runtime/jsonpath"
)

// Kind tells nodes apart.
type Kind uint8

// The kinds of node, each with the fields that it uses.
const (
	Other       Kind = iota // none
	Literal                 // Value
	Regex                   // Name is the pattern
	Variable                // Name; "" is the context, and "$" the input
	Field                   // Name
	Wildcard                // *
	Descendants             // **
	Parent                  // %
	Path                    // Operands are the steps
	Sort                    // Operands are the terms
	Operator                // Name, which is ".." for a range; two Operands
	Array                   // Operands are the items
	Object                  // Operands are keys and values by turns
	Block                   // Operands
	Bind                    // Name; one operand
	Condition               // Operands are the test, then and perhaps else
	Lambda                  // Parameters; the operand is the body
	Call                    // Operands are the callee and the arguments
	Partial                 // as a Call, with Placeholders
	Placeholder             // ?
	Chain                   // ~>; two Operands
	Transform               // Operands are the pattern, the update and perhaps the deletions
	JSONPath                // JSONPath, an argument of an intrinsic function
)

// Node is a part of an expression. An intrinsic function is called as a Variable named States.Format, and so on.
type Node struct {
	Kind       Kind
	Name       string
	Value      payload.Value
	JSONPath   *jsonpath.Path
	Operands   []*Node
	Parameters []string

	Filters      []*Node // each [predicate] that follows
	Group        *Node   // the {key: value} that follows
	Focus, Index string  // @$name and #$name
	KeepArray    bool    // [] follows
}
