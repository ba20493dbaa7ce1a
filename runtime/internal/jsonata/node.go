package jsonata

import "stepback/runtime/outline"

// node is a piece of syntax, with the suffixes that may follow any expression.
// Its kind says what its name and operands are. A negation is the Operator "-" with one operand.
type node struct {
	kind     outline.Kind
	position int
	name     string
	operands []*node
	literal  value
	regex    *regex
	lambda   *lambda
	ancestor *ancestor

	filters []*node // [predicate] on an expression that is no step
	group   *node   // {key: value}, an Object
	step

	keepArray  bool // [] follows
	keepWhole  bool // an array constructor at either end of a path, which is not flattened
	tailCall   bool
	descending bool // of a sort term

	// orphans are the % operators within whose step is not yet known. Only the parser uses them.
	orphans []*ancestor
}

// step is what a node carries as part of a path.
type step struct {
	stages      []stage
	focus       string // @$name
	index       string // #$name
	parentLabel string // the hidden variable that remembers this step's context for %
	binds       bool   // the path carries variables from here on
	yieldsRows  bool   // of a whole path: an outer path wants its variables too
}

// stage is a [predicate], or a #$name that follows one.
type stage struct {
	filter *node
	index  string
}

type lambda struct {
	parameters []string
	signature  signature // nil if there is none
}

// ancestor ties a % to the step whose context it means.
type ancestor struct {
	label    string
	levels   int // steps still to go back
	position int
}

func (n *node) lastOperand() *node { return n.operands[len(n.operands)-1] }

// isPlain reports whether no suffix changes the node's result.
func (n *node) isPlain() bool { return n.filters == nil && n.group == nil && !n.keepArray }
