package graph

import (
	"slices"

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
	index, shelf int  // among the owner's bodies
}

// box is a state, laid out.
type box struct {
	rect
	state              *asl.State
	lines              []string
	bare, folded, ends bool
	spine              int   // the column of the way in, from x
	exits              []int // the columns at which lines leave its foot, from x
	heads, tails       [2]bool
	bodies             []*body

	body     *body
	row, col int
}

// wire is a line, in the direction of its arrow.
type wire struct {
	path []point
	cargo
	scope *asl.Scope
	// Wires of one family may share cells: those that leave one state, or reach one.
	family family
}

type family struct {
	hub     *node
	parting bool
}

type label struct {
	rect
	lines []string
	link  *link
}

// arrange lays a scope out within the room, or else as narrow as it gets.
func (f *form) arrange(fl *flow, room int) *body {
	p := fl.plan
	for _, bound := range []int{room, room * 3 / 4, 0} {
		if !f.crowded(p, room) {
			break
		}
		p = f.newPlan(fl, bound, true)
	}
	f.useSides(p, room)
	for _, layer := range p.layers {
		f.fit(layer, room)
	}
	channels := p.hops()
	b := &body{scope: fl.scope}
	b.w = f.place(p, channels, room)
	b.entry = p.entry.x
	aimCatchers(channels)

	r := newRouter(b.w)
	nets, tops := make([][]*net, len(channels)), make([]int, len(channels))
	p.entry.h = 1
	footed := true // nothing has come since the foot of a layer of boxes
	for i, layer := range p.layers {
		if f.airy && footed && i > 2 && i%2 == 0 && len(layer) > 0 {
			b.h++
		}
		height := b.settle(layer)
		var tracks int
		nets[i], tracks = r.route(i, channels[i])
		tops[i], b.h = b.h+height, b.h+height+tracks
		footed = tracks == 0 && (i%2 == 0 || footed && height == 0)
	}
	for i, hops := range channels {
		for j := range hops {
			b.addHop(&hops[j], nets[i][j], i, tops[i])
		}
	}
	p.eachSideLine(b.addSideLine)
	return b
}

// crowded says whether stacking would help a layer that is too wide. A container alone in its layer stacks its own insides.
func (f *form) crowded(p *plan, room int) bool {
	return slices.ContainsFunc(p.layers, func(layer []*item) bool {
		wide := 0
		for _, it := range layer {
			if it.size.full > 1 {
				wide++
			}
		}
		return wide > 1 && f.span(layer).snug > room
	})
}

// aimCatchers lets each side's catchers leave their box as near as can be to the first of their labels.
func aimCatchers(channels [][]hop) {
	for _, hops := range channels {
		for _, h := range hops {
			if h.port != 0 {
				h.from.catchers[(h.port+1)/2] = h.to.pin()
			}
		}
	}
}

// settle puts a layer at the foot of the body, and gives its height.
func (b *body) settle(layer []*item) (height int) {
	var row []*box
	for _, it := range layer {
		it.y, height = b.h, max(height, it.h)
		switch {
		case it.kind == boxItem:
			bx := it.box
			bx.x, bx.y, bx.spine, bx.body, bx.row, bx.col = it.x, it.y, it.anchor, b, len(b.rows), len(row)
			row = append(row, bx)
		case len(it.lines) > 0:
			b.labels = append(b.labels, label{rect{it.x + it.textGap, it.y, it.w - 2, it.h}, it.lines, it.link})
		case it.layer%2 == 0 && it.layer > 0:
			it.y++ // level with the names, where lines leave the sides of boxes
		}
	}
	if len(row) > 0 {
		b.rows = append(b.rows, row)
	}
	return height
}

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
		b.labels = append(b.labels, label{rect{x, edge.y, pad - 1, 1}, []string{" " + c.link.sideText() + " "}, c.link})
	}
}
