package graph

import (
	"cmp"

	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
)

// hop is a stretch of line from one item to another, through the channel between two layers.
type hop struct {
	from, to *item
	port     int  // -1 or 1 for a catcher that leaves left or right of the spine
	parting  bool // it shares its start with others, not its end
	pull     int
	cargo
}

// How much a hop wants to be straight, from not at all to most.
const (
	loosePull = iota
	lightPull
	trunkPull
	spinePull
)

// cargo says which transitions a line stands for: one link, or a trunk's links up to a stage.
// With neither, it is the arrow into a scope.
type cargo struct {
	link  *link
	trunk *trunk
	stage int
}

func (c cargo) dashed() bool {
	return c.link != nil && c.link.dashed || c.trunk != nil && c.stage < c.trunk.firstSolid
}

// hops lists the hops of the channel under each layer.
func (p *plan) hops() [][]hop {
	channels := make([][]hop, len(p.layers))
	add := func(channel int, h hop) { channels[channel] = append(channels[channel], h) }
	if start := p.flow.start; start != nil {
		lead := p.entry.down[0]
		add(0, hop{from: p.entry, to: lead, pull: spinePull})
		add(1, hop{from: lead, to: start.item, pull: spinePull})
	}
	for _, n := range p.flow.nodes {
		var spine *item
		for _, l := range n.out {
			if !l.dashed && l.label != nil && n.state.Type != asl.Choice {
				spine = l.label
			}
		}
		for _, l := range n.out {
			if l.label == nil {
				continue
			}
			add(l.at-1, l.hopToLabel(spine))
			switch h := (hop{from: l.label, pull: lightPull, cargo: cargo{link: l}}); {
			case l.jump:
			case l.back:
				h.to, h.pull = l.to.loop.at(l.at), loosePull
				add(l.at, h)
			default:
				if h.to = l.below(); l.first && !l.dashed && h.to.kind == boxItem {
					h.pull = spinePull
				}
				add(l.at, h)
			}
		}
	}
	for _, t := range p.trunks {
		t.hops(add)
	}
	return channels
}

// hopToLabel is the first hop of a link. A state's catchers keep to the sides of its own way on, the spine.
func (l *link) hopToLabel(spine *item) hop {
	h := hop{from: l.above(), to: l.label, parting: true, pull: lightPull, cargo: cargo{link: l}}
	switch {
	case l.side != nil:
		h.from, h.pull = l.side, trunkPull
	case l.dashed && spine != nil:
		h.port, h.pull = 2*sideOf(spine, l.label)-1, loosePull
	case l.main && h.from.kind == boxItem && l.from.outOf == nil:
		h.pull = spinePull
	}
	return h
}

// hops adds a hop for each point of a trunk: the one that leads to it in an outOfTrunk, and the one that leaves it in the others.
func (t *trunk) hops(add func(channel int, h hop)) {
	orHub := func(layer int) *item { return cmp.Or(t.at(layer), t.hub.item) }
	for _, point := range t.points {
		switch at := point.layer; {
		case t.kind == intoTrunk:
			add(at, hop{from: point, to: orHub(at + 1), pull: trunkPull, cargo: cargo{trunk: t, stage: at}})
		case t.kind == outOfTrunk:
			add(at-1, hop{from: orHub(at - 1), to: point, parting: true, pull: trunkPull, cargo: cargo{trunk: t, stage: -at - 1}})
		case point == t.side: // the loop ends by a side line
		case at == t.first:
			add(at-1, hop{from: point, to: t.hub.item, pull: loosePull, cargo: cargo{trunk: t, stage: -at}})
		default:
			add(at-1, hop{from: point, to: t.at(at - 1), pull: trunkPull, cargo: cargo{trunk: t, stage: -at}})
		}
	}
}

// ends gives a hop's items, the upper one first.
func (h *hop) ends() (upper, lower *item) {
	if h.to.layer < h.from.layer {
		return h.to, h.from
	}
	return h.from, h.to
}

// start is the column at which a hop leaves its item.
func (h *hop) start() int {
	it := h.from
	exit := it.x + it.exit
	switch h.port {
	case -1:
		return draw.Clamp(it.catchers[left].pin(), it.x+1, exit-2)
	case 1:
		return draw.Clamp(it.catchers[right].pin(), exit+2, it.x+it.w-2)
	}
	return exit
}
