package timeline

import (
	"iter"
	"slices"

	"stepback/history"
)

// AllVisits yields the visits inside a node, at any depth: each visit, and then those inside it.
func (n *Node) AllVisits() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.yieldVisits(yield) }
}

func (n *Node) yieldVisits(yield func(*Node) bool) bool {
	for _, child := range n.Children {
		if child.Kind == Visit && !yield(child) || !child.yieldVisits(yield) {
			return false
		}
	}
	return true
}

// IsSuperseded reports whether a node is, or is in, an attempt after which a retry or a redrive began another.
func (n *Node) IsSuperseded() bool {
	return n != nil && (n.Kind == Attempt && n.Next() != nil || n.Parent.IsSuperseded())
}

// Find returns the position of the node's latest own event up to the cursor whose type fits, or -1.
func (t *Timeline) Find(n *Node, cursor int, fits func(history.Type) bool) int {
	for _, at := range slices.Backward(n.Events) {
		if at <= cursor && fits(t.run.Events[at].Type) {
			return at
		}
	}
	return -1
}

// Is fits one type of event.
func Is(kind history.Type) func(history.Type) bool {
	return func(other history.Type) bool { return other == kind }
}

// IsStep fits one step of any kind of call, such as "Started" or "Succeeded".
func IsStep(step string) func(history.Type) bool {
	return func(kind history.Type) bool { return kind.CallStep() == step }
}
