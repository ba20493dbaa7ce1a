package graph

import (
	"slices"

	"stepback/runtime/asl"
)

// form is a way of drawing.
type form struct {
	compact  bool // a state is one line of text
	airy     bool // there is always a stretch of line between two boxes
	spelled  bool // a Task's traits have rows of their own, not a place on its borders
	plain    bool // for printing: there are rows enough, so no name is clipped
	draft    bool // containers are left empty
	folded   map[string]bool
	coverage *Coverage

	longActions map[*asl.State]bool // these Tasks have a row for their action, which their borders would cut
}

// layout is a whole drawing, in absolute cells.
type layout struct {
	root    *body
	w, h    int
	byName  map[string]*box
	boxes   []*box // a container before the states inside it
	wires   []*wire
	labels  []*label
	outline *outline // nil unless this is the outline form
	// compromises counts the states in the compact form, and the branches that could not go beside the first.
	compromises int
}

// layOut is a drawing in which, if that costs nothing but rows, no Task's action is cut.
func layOut(scope *asl.Scope, f form, width int) *layout {
	const rounds, huge = 3, 200 // each round may move arrows, and so cut other actions
	l := fitted(scope, f, width)
	f.longActions = map[*asl.State]bool{}
	for round := 0; round < rounds && len(l.boxes) <= huge && len(l.cutActions()) > 0; round++ {
		for _, s := range l.cutActions() {
			f.longActions[s] = true
		}
		taller := fitted(scope, f, width)
		if taller.w > max(l.w, width) || taller.compromises > l.compromises {
			break
		}
		l = taller
	}
	return l
}

// cutActions are the Tasks whose top border has no room for their action.
func (l *layout) cutActions() (states []*asl.State) {
	for _, b := range l.boxes {
		if b.onBorders.action != "" && !b.bare && !(&canvas{}).inlayWholeCall(b.onBorders, newRail(b, b.y, b.spine)) {
			states = append(states, b.state)
		}
	}
	return states
}

// fitted draws boxes if any arrangement of them fits the width, and else the compact form if that does.
func fitted(scope *asl.Scope, f form, width int) *layout {
	const elbowRoom = 12
	compact := f
	compact.compact, compact.airy, compact.spelled = true, false, false

	b := f.arrange(f.newFlow(scope), width)
	if b.w <= width {
		return newLayout(b)
	}
	if !f.compact {
		if narrow := compact.arrange(compact.newFlow(scope), width); narrow.w <= width || f.plain && narrow.w < b.w {
			return newLayout(narrow)
		}
	}
	if !f.plain {
		// It has to be panned anyway, so names can have more room.
		b = f.arrange(f.newFlow(scope), b.w+elbowRoom)
	}
	return newLayout(b)
}

func newLayout(root *body) *layout {
	l := &layout{root: root, w: root.w, h: root.h, byName: map[string]*box{}}
	l.add(root)
	return l
}

// add moves the contents of a body, whose own place is absolute, to theirs.
func (l *layout) add(b *body) {
	for i := range b.wires {
		w := &b.wires[i]
		w.top = unbounded
		for j := range w.path {
			corner := &w.path[j]
			corner.x, corner.y = corner.x+b.x, corner.y+b.y
			w.top, w.bottom = min(w.top, corner.y), max(w.bottom, corner.y)
		}
		l.wires = append(l.wires, w)
	}
	for i := range b.labels {
		text := &b.labels[i]
		text.x, text.y = text.x+b.x, text.y+b.y
		l.labels = append(l.labels, text)
	}
	for _, bx := range slices.Concat(b.rows...) {
		bx.x, bx.y = bx.x+b.x, bx.y+b.y
		l.byName[bx.state.Name], l.boxes = bx, append(l.boxes, bx)
		if bx.bare {
			l.compromises++
		}
		for _, inner := range bx.bodies {
			inner.x, inner.y = inner.x+bx.x, inner.y+bx.y
			l.compromises += min(inner.shelf, 1)
			l.add(inner)
		}
	}
}

// find is the box of a state, or of the folded container that hides it. It is nil if there is neither.
func (l *layout) find(s *asl.State) *box {
	for ; s != nil; s = s.Scope.Parent {
		if b := l.byName[s.Name]; b != nil {
			return b
		}
	}
	return nil
}
