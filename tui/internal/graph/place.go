package graph

import "slices"

// column is items that are lined up, one under the other.
type column struct {
	x       int
	after   []spacing // the columns on its right
	waiting int       // columns on its left that are not placed yet
	joined  []*column
}

type spacing struct {
	column *column
	least  int
}

// place gives every item its x, within the room if each layer fits there, and gives the width.
func (f *form) place(p *plan, channels [][]hop, room int) int {
	for i, hops := range channels {
		align(p.layers[i], hops)
	}
	f.pack(p, channels)
	width := p.normalise()
	for _, layer := range p.layers {
		if len(layer) > 0 {
			room = max(room, f.tight(layer))
		}
	}
	if width > room {
		f.squeeze(p, width, room)
		width = p.normalise()
	}
	return width
}

// align picks the hops of a channel that are straight: the keenest first, and none that cross.
func align(upper []*item, hops []hop) {
	const lowest = -1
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
		floor := lowest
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

// pack puts the columns as far left as they go, then draws each towards those it is joined to.
func (f *form) pack(p *plan, channels [][]hop) {
	var columns, placed []*column
	for _, layer := range p.layers {
		for i, it := range layer {
			if it.over != nil {
				it.column = it.over.column
			} else {
				it.column = &column{}
				columns = append(columns, it.column)
			}
			if i > 0 {
				before := layer[i-1]
				before.column.after = append(before.column.after, spacing{it.column, f.pitch(before, it) - before.anchor + it.anchor})
				it.column.waiting++
			}
		}
	}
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
		if c.waiting == 0 {
			placed = append(placed, c)
		}
	}
	for i := 0; i < len(placed); i++ {
		for _, s := range placed[i].after {
			s.column.x = max(s.column.x, placed[i].x+s.least)
			if s.column.waiting--; s.column.waiting == 0 {
				placed = append(placed, s.column)
			}
		}
	}
	for range 2 {
		for _, c := range slices.Backward(placed) {
			c.drift()
		}
	}
	for _, layer := range p.layers {
		for _, it := range layer {
			it.x = it.column.x - it.anchor
		}
	}
}

// drift moves a column right, as far as the median of those it is joined to.
func (c *column) drift() {
	if len(c.joined) == 0 {
		return
	}
	slices.SortFunc(c.joined, func(a, b *column) int { return a.x - b.x })
	x := c.joined[len(c.joined)/2].x
	for _, s := range c.after {
		x = min(x, s.column.x-s.least)
	}
	c.x = max(c.x, x)
}

// pitch is the least distance between the left edges of two neighbours.
func (f *form) pitch(a, b *item) int { return a.w + a.pad[right] + f.gap(a, b) + b.pad[left] }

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

// squeeze pushes what sticks out of the room back in, from the side that leaves the fewest bends.
func (f *form) squeeze(p *plan, width, room int) {
	const tries = 8
	type spot struct{ x, anchor, textGap int }
	var home []spot
	for _, layer := range p.layers {
		for _, it := range layer {
			home = append(home, spot{it.x, it.anchor, it.textGap})
		}
	}
	try := func(shift int) (cost int) {
		rest := home
		for _, layer := range p.layers {
			for i, it := range layer {
				it.x, it.anchor, it.textGap = rest[i].x-shift, rest[i].anchor, rest[i].textGap
			}
			rest = rest[len(layer):]
			f.confine(layer, room)
			cost += f.straighten(layer, room)
		}
		return cost
	}
	best, least := 0, unbounded
	for i := range tries + 1 {
		shift := (width - room) * i / tries
		if cost := try(shift); cost < least {
			best, least = shift, cost
		}
	}
	try(best)
}

func (f *form) confine(layer []*item, room int) {
	for i, it := range layer {
		if it.x = max(it.x, 0); i > 0 {
			it.x = max(it.x, layer[i-1].x+f.pitch(layer[i-1], it))
		}
	}
	for i, it := range slices.Backward(layer) {
		if it.x = min(it.x, room-it.w); i < len(layer)-1 {
			it.x = min(it.x, layer[i+1].x-f.pitch(it, layer[i+1]))
		}
	}
}

// straighten lines a layer's items up again with those above: it slides them, or
// moves the place where the line meets them. It gives a measure of what stays askew.
func (f *form) straighten(layer []*item, room int) (cost int) {
	const bend, covered = 12, 4
	for i, it := range layer {
		if it.over == nil || it.over.pin() == it.pin() {
			continue
		}
		want, low, high := it.over.pin(), 0, room-it.w
		if i > 0 {
			low = layer[i-1].x + f.pitch(layer[i-1], it)
		}
		if i < len(layer)-1 {
			high = layer[i+1].x - f.pitch(it, layer[i+1])
		}
		x := clamp(want-it.anchor, low, high)
		switch flipped := want - it.w + 1; {
		case x+it.anchor == want:
			it.x = x
		case it.kind == boxItem && x+3 <= want && want <= x+it.w-4:
			cost += abs(want - x - it.anchor)
			it.x, it.anchor = x, want-x
		case it.kind == labelItem && low <= flipped && flipped <= high:
			it.x, it.anchor, it.textGap = flipped, it.w-1, 0
		case it.kind == labelItem && x < want && want < x+it.w:
			// The label lies on its own line.
			it.x = clamp(want-it.w/2, low, high)
			it.anchor, it.textGap = want-it.x, 1
			cost += covered
		default:
			cost += bend
		}
	}
	return cost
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
