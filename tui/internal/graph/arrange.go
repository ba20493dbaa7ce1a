package graph

import (
	"slices"

	"stepback/history/lists"
	"stepback/runtime/asl"
)

type point struct{ x, y int }

type rect struct{ x, y, w, h int }

func (r rect) holds(x, y int) bool { return r.x <= x && x < r.x+r.w && r.y <= y && y < r.y+r.h }
func (r rect) meets(o rect) bool {
	return r.x < o.x+o.w && o.x < r.x+r.w && r.y < o.y+o.h && o.y < r.y+r.h
}

// body is a scope, laid out. Its first row is where its way in begins.
type body struct {
	rect
	scope  *asl.Scope
	entry  int // the column of the way in, from x
	rows   [][]*box
	wires  []wire
	labels []label

	owner        *box // nil at the top
	index, shelf int  // among the owner's bodies; a shelf is those that lie side by side
}

// box is a state, laid out.
type box struct {
	rect
	state        *asl.State
	traits       traits
	onBorders    traits   // those that have no rows
	lines, notes []string // its name, and its traits if they have rows of their own
	aside        string   // a container's traits, if they fit beside its name
	bare, folded bool     // a bare one has no border above or below
	spine        int      // the column of the way in, from x
	exits        []int    // the columns at which lines leave its foot, from x
	heads, tails [2]bool  // by side: an arrow comes in there; a line leaves there
	bodies       []*body  // the scopes inside a container
	brackets     string   // in the outline: a cell for each branch or processor that it is in

	body     *body
	row, col int
}

// wire is a line, in the direction of its arrow.
type wire struct {
	path []point
	cargo
	scope *asl.Scope
	// Wires of one family may share cells: those that leave one state, or reach one.
	family      family
	top, bottom int // its first and last row, once it is in a layout
}

// family is the lines that part from a state, or those that meet at it.
type family struct {
	hub     *node
	parting bool
}

type label struct {
	rect
	lines  []string
	link   *link
	covers bool // it lies on its own upright line
	margin int  // blanks before each line
}

// build lays a plan out within the room, or else as narrow as it gets. Each layer tries to leave some of the room, the slack, free.
func (f *form) build(p *plan, room, slack int) *body {
	f.useSides(p, room-3*slack/2)
	for _, layer := range p.layers {
		f.fit(layer, room, slack)
	}
	channels := p.hops()
	b := &body{scope: p.flow.scope}
	b.w = f.widen(p, f.place(p, channels, room), room)
	b.entry = p.entry.x
	aimCatchers(channels)

	r := newRouter(b.w)
	nets, tops := make([][]*net, len(channels)), make([]int, len(channels))
	p.entry.h = 1
	touching := true // no row has come since the foot of a layer of boxes
	for i, layer := range p.layers {
		if f.airy && touching && i > 2 && i%2 == 0 && len(layer) > 0 {
			b.h++
		}
		height := b.settle(layer)
		var tracks int
		nets[i], tracks = r.route(i, channels[i])
		tops[i], b.h = b.h+height, b.h+height+tracks
		touching = tracks == 0 && (i%2 == 0 || touching && height == 0)
	}
	for i, hops := range channels {
		for j := range hops {
			b.addHop(&hops[j], nets[i][j], i, tops[i])
		}
	}
	p.eachSideLine(b.addSideLine)
	return b
}

// aimCatchers lets each side's catchers leave their box as near as can be to the innermost of their labels.
func aimCatchers(channels [][]hop) {
	for _, hops := range channels {
		for _, h := range hops {
			if h.port == 0 {
				continue
			}
			if aim := &h.from.catchers[(h.port+1)/2]; *aim == nil || h.port*(h.to.pos-(*aim).pos) < 0 {
				*aim = h.to
			}
		}
	}
}

// settle puts a layer at the foot of the body, and gives its height.
func (b *body) settle(layer []*item) (height int) {
	var row []*box
	hasBoxes := slices.ContainsFunc(layer, func(it *item) bool { return it.kind == boxItem })
	for _, it := range layer {
		it.y, height = b.h, max(height, it.h)
		switch {
		case it.kind == boxItem:
			bx := it.box
			bx.x, bx.y, bx.spine, bx.body, bx.row, bx.col = it.x, it.y, it.anchor, b, len(b.rows), len(row)
			row = append(row, bx)
		case len(it.lines) > 0:
			b.labels = append(b.labels, label{rect{it.x + it.textGap, it.y, it.w - 2, it.h}, it.lines, it.link, it.textGap == 1, 0})
		case hasBoxes:
			it.y++ // level with the names, where lines leave the sides of boxes
		}
	}
	if len(row) > 0 {
		b.rows = append(b.rows, row)
	}
	return height
}

// addHop adds the wire of a hop, in a channel whose first track is on row top.
func (b *body) addHop(h *hop, n *net, channel, top int) {
	from, to := point{h.start(), h.from.y}, point{h.to.pin(), h.to.y}
	if bx := h.from.box; bx != nil {
		from.y += bx.h - 1
		if !slices.Contains(bx.exits, from.x-bx.x) {
			bx.exits = append(bx.exits, from.x-bx.x)
		}
	}
	if h.to.kind == labelItem && h.to.link.jump {
		to.y += h.to.h - 1
	}
	w := wire{path: n.path(from, to, h.from.layer == channel, h.to.layer == channel, top), cargo: h.cargo, scope: b.scope}
	switch {
	case h.trunk != nil:
		w.family = family{h.trunk.hub, h.parting}
	case h.link != nil && h.parting:
		w.family = family{h.link.from, true}
	case h.link != nil:
		w.family = family{hub: h.link.to}
	default:
		w.family = family{hub: h.to.node}
	}
	for _, corner := range w.path {
		b.w = max(b.w, corner.x+1)
	}
	b.wires = append(b.wires, w)
}

// addSideLine adds the wire between the side of a box and a point of its layer, with its label.
func (b *body) addSideLine(it, far *item, c cargo) {
	side, edge := sideOf(it, far), point{it.x, far.y}
	if side == right {
		edge.x += it.w - 1
	}
	w := wire{path: []point{edge, {far.x, far.y}}, cargo: c, scope: b.scope}
	if c.trunk != nil {
		slices.Reverse(w.path)
		it.box.heads[side], w.family.hub = true, it.node
	} else {
		it.box.tails[side], w.family.hub = true, c.link.to
	}
	b.wires = append(b.wires, w)
	if pad := it.pad[side]; pad > 0 {
		x := edge.x + 2
		if side == left {
			x = edge.x - pad
		}
		lines := lists.Map(c.link.sideText, func(line string) string { return " " + line + " " })
		b.labels = append(b.labels, label{rect{x, edge.y - len(lines) + 1, pad - 1, len(lines)}, lines, c.link, false, 1})
	}
}
