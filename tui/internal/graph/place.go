package graph

import "slices"

// column is items that are lined up, one under the other.
type column struct {
	top       *item
	x         int
	low, high int // the range of x, in a squeeze
	waiting   int // items whose left neighbour's column is not listed yet
	boxes     int
	joined    []*column
}

// place gives every item its x, within the room if each layer fits there, and gives the width.
func (f *form) place(p *plan, channels [][]hop, room int) int {
	for i, hops := range channels {
		align(p.layers[i], hops)
	}
	width := f.pack(p, p.columns(), channels)
	for _, layer := range p.layers {
		if len(layer) > 0 {
			room = max(room, f.tight(layer))
		}
	}
	if width > room {
		f.squeeze(p, channels, room)
		p.squeezed = true
		width = p.normalise()
	}
	f.tidy(p, channels, width)
	return width
}

// align picks the hops of a channel that are straight: those with the most pull first, and none that cross.
func align(upper []*item, hops []hop) {
	options := make([]*item, len(upper))
	ceiling := make([]int, len(upper))
	for pull := spinePull; pull > loosePull; pull-- {
		limit := unbounded
		for i, it := range slices.Backward(upper) {
			if ceiling[i] = limit; it.under != nil {
				limit = it.under.pos
			}
		}
		clear(options)
		for i := range hops {
			if a, b := hops[i].ends(); hops[i].pull == pull && a.under == nil && b.over == nil && options[a.pos] == nil {
				options[a.pos] = b
			}
		}
		floor := -1
		for i, it := range upper {
			if b := options[i]; b != nil && floor < b.pos && b.pos < ceiling[i] {
				it.under, b.over = b, it
			}
			if it.under != nil {
				floor = it.under.pos
			}
		}
	}
}

// columns groups the items, and lists the groups so that each comes after those on its left.
func (p *plan) columns() []*column {
	var all, sorted []*column
	for _, layer := range p.layers {
		for i, it := range layer {
			if it.over != nil {
				it.column = it.over.column
			} else {
				it.column = &column{top: it}
				all = append(all, it.column)
			}
			if it.kind == boxItem {
				it.column.boxes++
			}
			if i > 0 {
				it.before, layer[i-1].after = layer[i-1], it
				it.column.waiting++
			}
		}
	}
	for _, c := range all {
		if c.waiting == 0 {
			sorted = append(sorted, c)
		}
	}
	for i := 0; i < len(sorted); i++ {
		for it := sorted[i].top; it != nil; it = it.under {
			if next := it.after; next != nil {
				if next.column.waiting--; next.column.waiting == 0 {
					sorted = append(sorted, next.column)
				}
			}
		}
	}
	return sorted
}

// pack puts the columns as far left as they go, then draws each towards those it is joined to. It gives the width.
func (f *form) pack(p *plan, columns []*column, channels [][]hop) int {
	join := func(a, b *item) {
		if a.column != b.column {
			a.column.joined, b.column.joined = append(a.column.joined, b.column), append(b.column.joined, a.column)
		}
	}
	for _, hops := range channels {
		for _, h := range hops {
			join(h.from, h.to)
		}
	}
	p.eachSideLine(func(box, point *item, _ cargo) { join(box, point) })
	for _, c := range columns {
		for it := c.top; it != nil; it = it.under {
			if a := it.before; a != nil {
				c.x = max(c.x, a.column.x-a.anchor+f.pitch(a, it)+it.anchor)
			}
		}
	}
	for range 2 {
		for _, c := range slices.Backward(columns) {
			f.drift(c)
		}
	}
	for _, layer := range p.layers {
		for _, it := range layer {
			it.x = it.column.x - it.anchor
		}
	}
	return p.normalise()
}

// drift moves a column right, as far as the median of those it is joined to.
func (f *form) drift(c *column) {
	if len(c.joined) == 0 {
		return
	}
	slices.SortFunc(c.joined, func(a, b *column) int { return a.x - b.x })
	x := c.joined[len(c.joined)/2].x
	for it := c.top; it != nil; it = it.under {
		if b := it.after; b != nil {
			x = min(x, b.column.x-b.anchor-f.pitch(it, b)+it.anchor)
		}
	}
	c.x = max(c.x, x)
}

// pitch is the least distance between the left edges of two neighbours.
func (f *form) pitch(a, b *item) int { return a.w + a.pad[right] + f.gap(a, b) + b.pad[left] }

// tight is the least width of a layer, now that its items have their sizes.
func (f *form) tight(layer []*item) int {
	width := layer[len(layer)-1].w
	for i, it := range layer[1:] {
		width += f.pitch(layer[i], it)
	}
	return width
}

// normalise moves the leftmost item to 0, and gives the width.
func (p *plan) normalise() int {
	low, high := unbounded, -unbounded
	for _, layer := range p.layers {
		for _, it := range layer {
			low, high = min(low, it.x), max(high, it.x+it.w)
		}
	}
	for _, layer := range p.layers {
		for _, it := range layer {
			it.x -= low
		}
	}
	return high - low
}

// eachSideLine visits the lines that run between the side of a box and a point of its layer.
func (p *plan) eachSideLine(visit func(box, point *item, c cargo)) {
	for _, n := range p.flow.nodes {
		if t := n.loop; t != nil && t.side != nil {
			visit(n.item, t.side, cargo{trunk: t, stage: -t.first})
		}
		for _, l := range n.out {
			if l.side != nil {
				visit(n.item, l.side, cargo{link: l})
			}
		}
	}
}

// margin is how near to a corner of a box its spine may come.
func (it *item) margin() int {
	if len(it.node.state.Catch) > 0 {
		return 3 // the catchers' ports lie beyond it
	}
	return 2
}

// tidy removes what bends it can once all is placed: a short lane
// slides to meet the line above it, and a port slides along its box to meet its line.
func (f *form) tidy(p *plan, channels [][]hop, width int) {
	for _, layer := range p.layers {
		for _, it := range layer {
			it.exit = it.anchor
			if it.over == nil && it.parted != nil && it.column.boxes == 0 {
				f.slide(it.column, it.parted.pin()-it.pin(), width)
			}
		}
	}
	meet := func(box *item, port *int, x int) bool {
		within := box.x+box.margin() <= x && x < box.x+box.w-box.margin()
		if within {
			*port = x - box.x
		}
		return within
	}
	for _, hops := range channels {
		for _, h := range hops {
			switch {
			case h.pull == loosePull:
			case h.from.kind == boxItem && h.from.under == nil && meet(h.from, &h.from.exit, h.to.pin()):
				h.from.under = h.to
			case h.to.kind == boxItem && h.to.over == nil && meet(h.to, &h.to.anchor, h.from.pin()):
				h.to.over = h.from
			}
		}
	}
}

// slide moves a column sideways if nothing is in the way.
func (f *form) slide(c *column, by, width int) {
	for it := c.top; it != nil; it = it.under {
		x := it.x + by
		if x < 0 || x+it.w > width || it.before != nil && x < it.before.x+f.pitch(it.before, it) || it.after != nil && x+f.pitch(it, it.after) > it.after.x {
			return
		}
	}
	for it := c.top; it != nil; it = it.under {
		it.x += by
	}
}
