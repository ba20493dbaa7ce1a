package pane

import (
	"sort"

	"stepback/history/timeline"
)

// children are the rows under a node. An only attempt has no row of its own.
func (p *Table) children(n *timeline.Node) []*timeline.Node {
	begun := n.Begun(p.cursor)
	if n.Kind == timeline.Visit && len(begun) == 1 {
		return begun[0].Begun(p.cursor)
	}
	return begun
}

// merged reports whether a node is an only attempt, whose row is that of its visit.
func (p *Table) merged(n *timeline.Node) bool {
	return n.Kind == timeline.Attempt && len(n.Parent.Begun(p.cursor)) == 1
}

func (p *Table) parent(n *timeline.Node) *timeline.Node {
	if p.merged(n.Parent) {
		return n.Parent.Parent
	}
	return n.Parent
}

// folded reports whether a node hides its rows. If a Map has many iterations, those that succeeded start folded.
func (p *Table) folded(n *timeline.Node) bool {
	const few = 4
	if p.revealed[n] || n.Kind == timeline.Execution {
		return false
	}
	if folded, chosen := p.folds[n]; chosen {
		return folded
	}
	return n.Kind == timeline.Iteration && len(n.Parent.Children) > few && n.StatusAt(p.cursor) == timeline.Succeeded
}

// shown are the children that are not folded away.
func (p *Table) shown(n *timeline.Node) []*timeline.Node {
	if p.folded(n) {
		return nil
	}
	return p.children(n)
}

func (p *Table) fold(n *timeline.Node, folded bool) {
	delete(p.revealed, n)
	p.folds[n] = folded
}

// reveal unfolds the ancestors of a node, and folds again those that were unfolded for the last one.
func (p *Table) reveal(n *timeline.Node) {
	clear(p.revealed)
	for n = n.Parent; n != nil; n = n.Parent {
		p.revealed[n] = true
	}
}

// rowOf is the row that stands for a node which may be folded away, or not begun.
func (p *Table) rowOf(n *timeline.Node) *timeline.Node {
	for n.First() > p.cursor && n.Parent != nil {
		n = n.Parent
	}
	if n.Kind == timeline.Execution {
		return n.ChildAt(p.cursor)
	}
	if p.merged(n) {
		n = n.Parent
	}
	for above := p.parent(n); above.Kind != timeline.Execution; above = p.parent(above) {
		if p.folded(above) {
			n = above
		}
	}
	return n
}

// tree is the table's rows under some rule of folding.
type tree struct {
	*Table
	under func(*timeline.Node) []*timeline.Node
}

func (t tree) deepest(n *timeline.Node) *timeline.Node {
	for below := t.under(n); len(below) > 0; below = t.under(n) {
		n = below[len(below)-1]
	}
	return n
}

func (t tree) edge(last bool) *timeline.Node {
	if last {
		return t.deepest(t.t.Root())
	}
	return t.t.Root().Children[0]
}

func (t tree) step(n *timeline.Node, back bool) (*timeline.Node, bool) {
	if below := t.under(n); !back && len(below) > 0 {
		return below[0], true
	}
	for ; n.Kind != timeline.Execution; n = t.parent(n) {
		siblings := n.Parent.Begun(t.cursor)
		i := sort.Search(len(siblings), func(i int) bool { return siblings[i].First() >= n.First() })
		switch {
		case back && i > 0:
			return t.deepest(siblings[i-1]), true
		case back:
			return t.parent(n), n.Parent.Kind != timeline.Execution
		case i+1 < len(siblings):
			return siblings[i+1], true
		}
	}
	return nil, false
}
