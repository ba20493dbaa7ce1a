package graph

import (
	"bytes"
	"cmp"
	"slices"

	"stepback/runtime/asl"
)

// plan is a scope in layers. Even layers hold states and odd ones labels; every
// link has a label, if only an empty one. So the channel under a state only has
// lines that part, and the one above it lines that meet, and no junction is ambiguous.
type plan struct {
	flow     *flow
	layers   [][]*item
	entry    *item
	trunks   []*trunk
	size     extent
	crossed  int // how many lines cross
	jumps    int
	squeezed bool
}

type itemKind uint8

const (
	pointItem itemKind = iota // a line passes through the layer
	labelItem
	boxItem
)

// The two sides of a box.
const (
	left = iota
	right
)

// item takes up room in a layer. Each group of fields is filled by the file that it names.
type item struct {
	kind       itemKind
	layer, pos int
	node       *node  // of a box
	link       *link  // of a label
	trunk      *trunk // of a point
	size       extent
	up, down   []*item // what it is joined to in the layers above and below

	key  float64 // order.go: the mean position of what it is joined to
	seen bool

	gone bool     // sides.go: not needed after all
	busy bool     // a line from the side of a box reaches or crosses this point
	used [2]bool  // a line meets this side of the box
	pad  [2]int   // room for a label on that line
	lane [2]*item // a point that is added on that side

	w, h    int // size.go
	given   int // the width that it was offered
	anchor  int // where the line meets it, from x
	box     *box
	lines   []string // of a label
	loss    int      // how much of a label was given up to make it fit
	textGap int      // where a label's text begins, from x

	x, y          int   // place.go
	before, after *item // its neighbours in the layer
	over, under   *item // what it is lined up with
	column        *column
	exit          int      // of a box: where its way on leaves it, from x
	catchers      [2]*item // the label that the catchers leaving on that side make for

	parted    *item // squeeze.go: what it was lined up under before
	low, high int   // the range of x
}

// pin is the column at which the line meets the item.
func (it *item) pin() int { return it.x + it.anchor }

type trunkKind uint8

const (
	intoTrunk  trunkKind = iota // down to its state
	loopTrunk                   // up to its state
	outOfTrunk                  // down from a Choice whose targets are stacked
)

// trunk is one line that all the long links to a state, or from one, share.
type trunk struct {
	kind        trunkKind
	hub         *node
	links       []*link
	first, last int // layers
	points      []*item
	side        *item // the point from which a loop enters the side of its state
	stages      []int // of each link, kept here because a later plan may move the links
	firstSolid  int   // the least stage of a link that is not dashed
}

func (t *trunk) at(layer int) *item {
	if t == nil || layer < t.first || layer > t.last {
		return nil
	}
	return t.points[layer-t.first]
}

// stage ranks a link of a trunk: the further it runs along the trunk, the lower. So the links on any
// stretch of the trunk are those up to some stage.
func (t *trunk) stage(l *link) int {
	switch t.kind {
	case loopTrunk:
		return -l.join
	case outOfTrunk:
		return -l.at
	}
	return l.join
}

// newPlan puts as many states side by side as fit in the room.
func (f *form) newPlan(fl *flow, room int) *plan {
	p := &plan{flow: fl, layers: make([][]*item, 2*fl.rank(room)+3), entry: &item{size: thin}}
	for _, n := range fl.nodes {
		n.item = &item{kind: boxItem, layer: 2 * n.rank, node: n, size: n.size}
		n.into, n.loop, n.outOf = nil, nil, nil
	}
	for _, n := range fl.nodes {
		for _, l := range n.out {
			p.gather(l, room != unbounded)
		}
	}
	p.limitTrunks()
	for _, t := range p.trunks {
		points := make([]item, max(t.last-t.first+1, 0))
		for i := range points {
			points[i] = item{layer: t.first + i, trunk: t, size: thin}
			t.points = append(t.points, &points[i])
			if i > 0 {
				tie(&points[i-1], &points[i])
			}
		}
	}
	for _, n := range fl.nodes {
		f.thread(n)
	}
	if fl.start != nil {
		lead := &item{layer: 1, size: thin}
		tie(p.entry, lead)
		tie(lead, fl.start.item)
	}
	p.order()
	for _, layer := range p.layers {
		p.size = p.size.atLeast(f.span(layer))
	}
	return p
}

// rank puts each node in the first layer below its sources that has room, and gives the last rank.
func (fl *flow) rank(room int) int {
	for _, n := range fl.nodes {
		n.rank = 1
	}
	taken := make([]int, 2*len(fl.nodes)+2)
	skip := make([]int, len(taken)) // for a full layer, a later one to try
	labelWidths := map[*node]int{}
	last := 0
	for _, n := range fl.nodes {
		width, wanted := max(n.size.snug, snugLabel+2, labelWidths[n])+2, n.rank
		for skip[n.rank] > 0 || taken[n.rank] > 0 && taken[n.rank]+width > room {
			skip[n.rank] = max(skip[n.rank], n.rank+1)
			n.rank = skip[n.rank]
		}
		if n.rank > wanted {
			skip[wanted] = n.rank
		}
		taken[n.rank] += width
		last = max(last, n.rank)
		for _, l := range n.out {
			if l.back && n.fansOut() && room > 0 {
				taken[n.rank+1] += l.size.snug // its label lies beside those of that layer
			} else if !l.back {
				l.to.rank = max(l.to.rank, n.rank+1)
				if len(l.text) > 0 {
					labelWidths[l.to] = max(labelWidths[l.to], l.size.snug)
				}
			}
		}
	}
	return last
}

// fansOut says whether a node is a Choice whose targets may be stacked.
func (n *node) fansOut() bool { return n.state.Type == asl.Choice && len(n.out) > 2 }

// gather adds a link to the trunks that it runs in.
func (p *plan) gather(l *link, stacked bool) {
	from, to := l.from.item.layer, l.to.item.layer
	l.at, l.side, l.jump = from+1, nil, false
	add := func(t **trunk, kind trunkKind, hub *node, first, last int) {
		if *t == nil {
			*t = &trunk{kind: kind, hub: hub, first: first, last: last}
			p.trunks = append(p.trunks, *t)
		}
		(*t).links = append((*t).links, l)
		(*t).first, (*t).last = min((*t).first, first), max((*t).last, last)
	}
	switch {
	case l.back:
		// The points at both ends stand for the turns, while the layers are put in order.
		l.join = l.at
		add(&l.to.loop, loopTrunk, l.to, to-1, l.at+1)
	case to == from+2:
	case stacked && l.from.fansOut():
		l.at = to - 1
		add(&l.from.outOf, outOfTrunk, l.from, from+1, l.at-1)
	default:
		l.join = l.at + 1
		add(&l.to.into, intoTrunk, l.to, l.join, to-1)
	}
}

// limitTrunks keeps the drawing linear in the number of states. In a tangle that
// nobody could follow by eye, the longest lines give way to labels that name the target.
func (p *plan) limitTrunks() {
	const mostLanes, short = 24, 12
	lanes := make([]byte, len(p.layers))
	slices.SortStableFunc(p.trunks, func(a, b *trunk) int { return cmp.Compare(a.last-a.first, b.last-b.first) })
	p.trunks = slices.DeleteFunc(p.trunks, func(t *trunk) bool {
		if t.last-t.first <= short {
			return false
		}
		if way := lanes[t.first : t.last+1]; bytes.IndexByte(way, mostLanes) < 0 {
			for i := range way {
				way[i]++
			}
			return false
		}
		p.jumps += len(t.links)
		for _, l := range t.links {
			l.jump, l.at = true, l.from.item.layer+1
		}
		t.last = -1
		return true
	})
}

// thread makes the labels of a node's links, and ties them to what is above and below.
func (f *form) thread(n *node) {
	for _, l := range n.out {
		l.label = &item{kind: labelItem, layer: l.at, link: l, lines: l.text, size: l.size}
		if l.jump {
			l.label.lines = append(slices.Clip(l.text), jumpMark+" "+l.to.name)
			l.label.size = measureLabel(l.label.lines)
		}
		if l.back {
			l.label.size.snug = l.label.size.least // it will most likely move to the side
		}
		tie(l.above(), l.label)
		switch {
		case l.jump:
		case l.back:
			tie(l.label, l.to.loop.at(l.at+1))
		default:
			tie(l.label, l.below())
		}
	}
	if p := n.outOf.at(n.item.layer + 1); p != nil {
		tie(n.item, p)
		// Leftmost, so that the targets hang off one side of it.
		n.item.down = slices.Insert(n.item.down[:len(n.item.down)-1], 0, p)
	}
	for _, t := range []*trunk{n.into, n.loop} {
		if p := t.at(n.item.layer - 1); p != nil {
			tie(p, n.item)
		}
	}
}

// above is where a link comes from, in the layer over its label.
func (l *link) above() *item {
	if l.at == l.from.item.layer+1 {
		return l.from.item
	}
	return l.from.outOf.at(l.at - 1)
}

// below is where a forward link goes, in the layer under its label.
func (l *link) below() *item {
	if l.at == l.to.item.layer-1 {
		return l.to.item
	}
	return l.to.into.at(l.at + 1)
}

func tie(upper, lower *item) {
	upper.down, lower.up = append(upper.down, lower), append(lower.up, upper)
}
