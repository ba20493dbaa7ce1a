package graph

import "slices"

// arrange lays a scope out. If the room is tight, it drafts a few
// compromises (fewer states side by side, narrower boxes) and builds the one that reads best.
func (f *form) arrange(fl *flow, room int) *body {
	const many, huge = 40, 200          // states: more get fewer drafts, or the first that fits
	type way struct{ bound, slack int } // the width that a layer may fill, and how much of the room it should leave free
	var ways []way
	for _, bound := range []int{unbounded, room - 4, 0} {
		if bound == unbounded && len(fl.nodes) > many && fl.plan.size.least > 2*room {
			continue // hopeless
		}
		if ways = append(ways, way{bound, 0}); len(fl.nodes) <= many {
			ways = append(ways, way{bound, room / 8}, way{bound, room / 4})
		}
	}
	draft := *f
	draft.draft = slices.ContainsFunc(fl.nodes, func(n *node) bool { return len(n.inner) > 0 })

	var best way
	var built *body
	least := 0
	for i, w := range ways {
		p := fl.plan
		if i > 0 || w.bound != unbounded { // building uses a plan up
			p = f.newPlan(fl, w.bound)
		}
		b := draft.build(p, room, w.slack)
		cost := f.penalty(p, b, room)
		if w.bound != unbounded {
			cost += cost / 8 // what is side by side is quicker to take in
		}
		if i == 0 || cost < least {
			best, least, built = w, cost, b
		}
		if (!p.squeezed || len(fl.nodes) > huge) && p.jumps == 0 && b.w <= room && !f.tooNarrow(p, room) {
			break
		}
	}
	if !draft.draft {
		return built
	}
	return f.build(f.newPlan(fl, best.bound), room, best.slack)
}

// tooNarrow says whether some layer's names or labels are narrower than is readable.
func (f *form) tooNarrow(p *plan, room int) bool {
	return slices.ContainsFunc(p.layers, func(layer []*item) bool { return len(layer) > 1 && f.span(layer).snug > room })
}

// penalty weighs a built plan's faults, in quarters of a row.
func (f *form) penalty(p *plan, b *body, room int) int {
	const row, corner, crossing, overflow = 4, 3, 12, 1 << 12
	wrapped := row
	if f.plain {
		wrapped = 100 * row
	}
	total := row*b.h + crossing*(p.crossed+p.jumps) + overflow*min(max(b.w-room, 0), 1<<12)
	for _, w := range b.wires {
		total += corner * (len(w.path) - 2)
	}
	for _, layer := range p.layers {
		for _, it := range layer {
			switch {
			case it.kind == boxItem:
				total += abs(it.anchor-it.w/2)/4 + wrapped*(len(it.box.lines)-1)
				total += 2 * row * max(min(it.size.snug, room)-it.given, 0)
				if len(it.node.inner) > 0 && it.given < it.size.snug && it.size.snug <= room {
					total += 10 * row // its insides would have to be stacked
				}
			case len(it.lines) > 0:
				total += 2 * max(min(it.size.full, 2*snugLabel)-it.given, 0)
				total += 3 * row * it.loss
				if it.textGap == 1 {
					total += 2 * row * len(it.lines) // it hides its own line
				}
			}
		}
	}
	return total
}
