package graph

import (
	"slices"

	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
)

// useSides lets links leave and loops enter by the sides of boxes, where the way
// is clear and the label has room. That saves two bends and two rows each time.
func (f *form) useSides(p *plan, room int) {
	for i := 2; i < len(p.layers); i += 2 {
		layer := p.layers[i]
		span := f.span(layer)
		spare, squeezable := room-span.full, span.full-span.snug
		for _, it := range layer {
			if it.kind != boxItem {
				continue
			}
			if t := it.node.loop; t.at(i) != nil && claim(layer, it, t.at(i)) {
				t.side = t.at(i)
			}
			spare = f.leaveBySides(layer, it.node, spare, squeezable)
		}
	}
	for _, t := range p.trunks {
		t.trim()
	}
	for _, n := range p.flow.nodes {
		for _, l := range n.out {
			if l.back && l.side == nil && !l.jump {
				l.label.size = l.size // it did not move to the side after all
			}
		}
	}
	for i, layer := range p.layers {
		kept := make([]*item, 0, len(layer))
		for _, it := range layer {
			for _, it := range [...]*item{it.lane[left], it, it.lane[right]} {
				if it != nil && !it.gone {
					kept = append(kept, it)
				}
			}
		}
		number(kept)
		p.layers[i] = kept
	}
}

// leaveBySides moves the links of a node to the sides of its box where they fit, and gives the room that is still spare.
// A loop may also take the squeezable room, which names give up by wrapping.
func (f *form) leaveBySides(layer []*item, n *node, spare, squeezable int) int {
	box := n.item
	if n.outOf != nil {
		return spare
	}
	// A fan of three or more reads best from one bar.
	fan := 0
	for _, l := range n.out {
		if !l.back && l.to.item.layer == box.layer+2 && n.state.Type == asl.Choice {
			fan++
		}
	}
	links := slices.SortedFunc(slices.Values(n.out), func(a, b *link) int { return a.label.pos - b.label.pos })
	main := slices.IndexFunc(links, func(l *link) bool { return l.main })
	turns := make([]int, 0, len(links)) // the order in which the links get to try: loops first
	for _, back := range []bool{true, false} {
		for i, l := range links {
			if l.back == back && !l.main && !l.jump {
				turns = append(turns, i)
			}
		}
	}
	for _, i := range turns {
		l := links[i]
		t, fits := l.to.into, f.fitSideText(l, spare)
		if l.back {
			t, fits = l.to.loop, fits || f.fitSideText(l, spare+squeezable)
		}
		if !fits {
			continue
		}
		need := 0
		if len(l.sideText) > 0 {
			need = widest(l.sideText) + sidePadding
		}
		if point := t.at(box.layer); point != nil {
			if claim(layer, box, point) {
				box.pad[sideOf(box, point)], spare = need, spare-need
				if !l.back && l.below().kind == boxItem { // it was too short to be in the trunk
					t.links = append(t.links, l)
				}
				l.label.gone, l.label, l.side, l.join = true, nil, point, box.layer
			}
			continue
		}
		side := right
		if i < main {
			side = left
		}
		outermost := side == left && i == 0 || side == right && i == len(links)-1
		if outermost && !box.used[side] && need+3 <= spare && (fan < 3 || l.to.item.layer > box.layer+2) {
			l.side = &item{layer: box.layer, size: thin}
			box.used[side], box.pad[side], box.lane[side], spare = true, need, l.side, spare-need-3
			l.label.lines, l.label.size = nil, thin
		}
	}
	return spare
}

const sidePadding = 3

// fitSideText words a link's label for the side of a box, and says whether it fits there whole.
func (f *form) fitSideText(l *link, room int) bool {
	const longest, mostLines = 32, 2
	width := min(room-sidePadding, longest)
	l.sideText = nil
	for _, line := range l.text {
		mark, text := l.cutMark(line)
		room := width - draw.Cells(mark)
		if draw.Cells(text) > room && !f.plain {
			text = abridge(text)
		}
		if readable(text, mostLines) > room || widest(unbroken(text)) > room+1 {
			return false
		}
		l.sideText = append(l.sideText, hang(mark, balance(unbroken(text), room))...)
	}
	return len(l.sideText) <= mostLines
}

func sideOf(box, point *item) int {
	if point.pos < box.pos {
		return left
	}
	return right
}

// claim reserves the row between a box and a point of its layer, if only other lines are in the way.
func claim(layer []*item, box, point *item) bool {
	side, way := sideOf(box, point), []*item(nil)
	if side == left {
		way = layer[point.pos:box.pos]
	} else {
		way = layer[box.pos+1 : point.pos+1]
	}
	if box.used[side] || slices.ContainsFunc(way, func(it *item) bool { return it.busy || it.kind == boxItem }) {
		return false
	}
	box.used[side] = true
	for _, it := range way {
		it.busy = true
	}
	return true
}

// trim notes the stages of the links, now that they are settled, and drops the points of a loop that lie beyond its turns.
func (t *trunk) trim() {
	t.firstSolid = unbounded
	last := 0
	for _, l := range t.links {
		last, t.stages = max(last, l.join), append(t.stages, t.stage(l))
		if !l.dashed {
			t.firstSolid = min(t.firstSolid, t.stage(l))
		}
	}
	if t.kind != loopTrunk {
		return
	}
	for _, point := range t.points {
		point.gone = point.layer == t.first || point.layer > last
	}
	t.points, t.first, t.last = t.points[1:last-t.first+1], t.first+1, last
}
