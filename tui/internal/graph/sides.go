package graph

import (
	"slices"
	"strings"

	"stepback/runtime/asl"
)

// useSides lets links leave and loops enter by the sides of boxes, where the way
// is clear and the label has room. That saves two bends and two rows each time.
func (f *form) useSides(p *plan, room int) {
	for i := 2; i < len(p.layers); i += 2 {
		layer := p.layers[i]
		spare := room - f.span(layer).full
		for _, it := range layer {
			if it.kind != boxItem {
				continue
			}
			if t := it.node.loop; t.at(i) != nil && claim(layer, it, t.at(i)) {
				t.side = t.at(i)
			}
			spare = leaveBySides(layer, it.node, spare)
		}
	}
	for _, t := range p.trunks {
		t.trim()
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

// leaveBySides gives the room that is still spare afterwards.
func leaveBySides(layer []*item, n *node, spare int) int {
	const longest = 30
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
	for i, l := range links {
		need := 0
		if len(l.text) > 0 {
			need = cells(l.sideText()) + 3
		}
		if l.main || l.jump || need > longest+3 || need > max(spare, 0) {
			continue
		}
		t := l.to.into
		if l.back {
			t = l.to.loop
		}
		if point := t.at(box.layer); point != nil {
			if claim(layer, box, point) {
				box.pad[sideOf(box, point)], spare = need, spare-need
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
			l.side = &item{layer: box.layer, size: extent{1, 1, 1}}
			box.used[side], box.pad[side], box.lane[side], spare = true, need, l.side, spare-need-3
			l.label.lines, l.label.size = nil, measureLabel(nil)
		}
	}
	return spare
}

func (l *link) sideText() string { return strings.Join(l.text, ", ") }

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

// trim drops the points of a loop that lie beyond its turns.
func (t *trunk) trim() {
	t.firstSolid = unbounded
	last := 0
	for _, l := range t.links {
		last = max(last, l.join)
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
