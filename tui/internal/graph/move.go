package graph

import (
	"slices"

	"stepback/runtime/asl"
	"stepback/tui/internal/pane"
)

// Neighbour is the state that a motion leads to from f.Selected, or f.Selected if there is none.
// Down follows Next before a Catch. Otherwise Up and Down go from layer to layer, into containers and out of them.
// Left and Right go along a layer, and on to the next branch. Together they reach every state.
func (g *Graph) Neighbour(f Frame, d pane.Motion) string {
	l := g.layout(f)
	var next *box
	switch b := l.find(g.machine.State(f.Selected)); {
	case len(l.boxes) == 0:
		return ""
	case d == pane.Bottom:
		next = l.root.last(l.root.entry)
	case d == pane.Top || b == nil:
		next = nearest(l.root.rows[0], l.root.entry)
	case l.outline != nil:
		next = l.outline.neighbour(l.boxes, b, d)
	case d == pane.Up:
		next = b.above()
	case d == pane.Down:
		next = b.below()
	case d == pane.Left:
		next = b.beside(-1)
	case d == pane.Right:
		next = b.beside(1)
	}
	if next == nil {
		return f.Selected
	}
	return next.state.Name
}

func (b *box) column() int { return b.x + b.spine }

func nearest(row []*box, x int) *box {
	return slices.MinFunc(row, func(a, b *box) int { return abs(a.column()-x) - abs(b.column()-x) })
}

// onShelf finds the branch nearest to column x, on the first shelf that has states, from shelf from in the direction step.
// A shelf is one row of a Parallel's branches, where they do not all fit side by side.
func (b *box) onShelf(from, step, x int) *body {
	var best *body
	distance := func(in *body) int { return (in.shelf-from)*step*unbounded/len(b.bodies) + abs(in.x+in.entry-x) }
	for _, in := range b.bodies {
		if len(in.rows) > 0 && (in.shelf-from)*step >= 0 && (best == nil || distance(in) < distance(best)) {
			best = in
		}
	}
	return best
}

func (b *box) below() *box {
	x := b.column()
	if in := b.onShelf(0, 1, b.x); in != nil {
		return nearest(in.rows[0], x)
	}
	for ; b != nil; b = b.body.owner {
		if next := b.successor(); next != nil {
			return next
		}
		if b.row+1 < len(b.body.rows) {
			return nearest(b.body.rows[b.row+1], b.column())
		}
		if owner := b.body.owner; owner != nil {
			if in := owner.onShelf(b.body.shelf+1, 1, x); in != nil {
				return nearest(in.rows[0], x)
			}
		}
	}
	return nil
}

// successor is the highest box further down that a state leads to if nothing fails, or nil.
func (b *box) successor() *box {
	for _, row := range b.body.rows[b.row+1:] {
		targets := slices.DeleteFunc(slices.Clone(row), func(to *box) bool {
			return to.state != b.state.Next && !slices.ContainsFunc(b.state.Choices, func(r *asl.Rule) bool { return r.Next == to.state })
		})
		if len(targets) > 0 {
			return nearest(targets, b.column())
		}
	}
	return nil
}

func (b *box) above() *box {
	x, owner := b.column(), b.body.owner
	if b.row > 0 {
		return nearest(b.body.rows[b.row-1], x).lowest(x)
	}
	if owner != nil {
		if in := owner.onShelf(b.body.shelf-1, -1, x); in != nil {
			return in.last(x)
		}
	}
	return owner
}

// last is the state at the bottom of a body that is nearest to a column.
func (b *body) last(x int) *box { return nearest(b.rows[len(b.rows)-1], x).lowest(x) }

// lowest is the box itself, or the last state inside it.
func (b *box) lowest(x int) *box {
	if in := b.onShelf(len(b.bodies), -1, x); in != nil {
		return in.last(x)
	}
	return b
}

func (b *box) beside(step int) *box {
	y := b.y
	for ; b != nil; b = b.body.owner {
		if row, i := b.body.rows[b.row], b.col+step; 0 <= i && i < len(row) {
			return row[i]
		}
		if b.body.owner == nil {
			break
		}
		bodies := b.body.owner.bodies
		for i := b.body.index + step; 0 <= i && i < len(bodies) && bodies[i].shelf == b.body.shelf; i += step {
			if len(bodies[i].rows) == 0 {
				continue
			}
			row := slices.MinFunc(bodies[i].rows, func(a, b []*box) int { return abs(a[0].y-y) - abs(b[0].y-y) })
			if step < 0 {
				return row[len(row)-1]
			}
			return row[0]
		}
	}
	return nil
}
