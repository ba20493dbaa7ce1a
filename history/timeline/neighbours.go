package timeline

import (
	"slices"
	"sort"
)

// Previous is the visit before this one in its branch, iteration or execution, or nil.
func (n *Node) Previous() *Node { return n.sibling(-1) }

// Next is the visit after this one in its branch, iteration or execution, or nil.
func (n *Node) Next() *Node { return n.sibling(1) }

func (n *Node) sibling(offset int) *Node {
	if n.Parent == nil {
		return nil
	}
	siblings := n.Parent.Children
	from := sort.Search(len(siblings), func(i int) bool { return siblings[i].first >= n.first })
	if i := from + slices.Index(siblings[from:], n) + offset; i >= 0 && i < len(siblings) {
		return siblings[i]
	}
	return nil
}

// FailedBy is the innermost visit whose error made the node fail, as of the cursor. It is nil if the node has not failed.
func (n *Node) FailedBy(cursor int) *Node { return n.markAt(cursor).by }

// HasFailed reports whether the node has failed or timed out as of the cursor.
func (n *Node) HasFailed(cursor int) bool { return n.StatusAt(cursor).failed() }
