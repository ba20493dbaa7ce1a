package graph

import (
	"sort"
	"strings"

	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
)

const (
	unbounded = 1 << 30

	nameLines   = 3  // before a name is clipped
	snugCompact = 16 // cells of a name in the compact form
	snugLabel   = 9
	fullLabel   = 60
	leastBox    = 7 // has room for three ports
	frameWidth  = 4 // a container's borders and their padding
	branchGap   = 2
	asideGap    = 2
)

// extent is the widths at which something can be drawn: at all, readably, and with nothing wrapped.
type extent struct{ least, snug, full int }

// thin is the extent of a bare line.
var thin = extent{1, 1, 1}

func (e extent) plus(o extent) extent {
	return extent{e.least + o.least, e.snug + o.snug, e.full + o.full}
}
func (e extent) grown(n int) extent { return e.plus(extent{n, n, n}) }
func (e extent) atLeast(o extent) extent {
	return extent{max(e.least, o.least), max(e.snug, o.snug), max(e.full, o.full)}
}

// bare says whether a state is drawn on one line, with no border above or below.
func (f *form) bare(n *node) bool { return f.compact && !isContainer(n.state) }

// chrome is the width of a box beyond its name.
func (f *form) chrome(n *node) int {
	if f.bare(n) && !ends(n.state) {
		return len("[x ]")
	}
	return len("| x  |")
}

// divide says which of a state's traits have rows in its box, and which go on its borders.
func (f *form) divide(n *node) (rows []string, onBorders traits) {
	switch t := n.traits; {
	case f.bare(n):
	case f.spelled || isContainer(n.state):
		return t.phrases(), traits{}
	case f.longActions[n.state]:
		return []string{t.action + t.pattern}, traits{service: t.service, limits: t.limits}
	}
	return nil, n.traits
}

// measure is the widths that a state's box can have, with all that is inside it.
func (f *form) measure(n *node) extent {
	full := draw.Cells(n.name)
	e := extent{min(full, 6), readable(n.name, nameLines), full}
	if f.plain {
		e.snug = full // so that a name can be searched for
	} else if f.bare(n) {
		e.snug = min(full, snugCompact)
	}
	if phrases, _ := f.divide(n); len(phrases) > 0 && (f.spelled || !isContainer(n.state)) {
		const comfortable = 28
		longest := widest(phrases)
		e = e.atLeast(extent{0, min(longest, comfortable), max(longest, min(draw.Cells(strings.Join(phrases, phraseGap)), comfortable))})
		if f.plain {
			e.snug = max(e.snug, longest)
		}
	}
	e = e.grown(f.chrome(n)).atLeast(extent{leastBox, leastBox, leastBox})
	if f.bare(n) {
		return e
	}
	tag := len(n.state.Type)
	e = e.atLeast(extent{leastBox, 2*min(tag, 4) + 3, 2*tag + 7})
	if n.state.Type == asl.Map {
		e = e.atLeast(extent{leastBox, 21, mapWidth(n.state)})
	}
	if len(n.inner) == 0 {
		return e
	}
	body, least := extent{}.grown(-branchGap), 0
	for _, branch := range n.inner {
		body = body.plus(branch.plan.size.grown(branchGap))
		for _, inside := range branch.nodes {
			least = max(least, inside.size.least)
		}
	}
	body.least = least // stacked
	return e.atLeast(body.grown(frameWidth))
}

// mapWidth has room for a Map's iterations and counts.
func mapWidth(s *asl.State) int {
	if s.Map != nil && s.Map.Distributed {
		return 43
	}
	return 29
}

// gap is the blank cells between neighbours.
func (f *form) gap(a, b *item) int {
	if a.kind == boxItem && b.kind == boxItem && !f.compact || a.used[right] || b.used[left] || a.kind == labelItem && len(a.lines) > 0 && b.kind == labelItem {
		return 2
	}
	return 1
}

// span is the width of a layer.
func (f *form) span(layer []*item) extent {
	var e extent
	for i, it := range layer {
		e = e.plus(it.size).grown(it.pad[left] + it.pad[right])
		if i > 0 {
			e = e.grown(f.gap(layer[i-1], it))
		}
	}
	return e
}

// share divides room among parts, so that those that need least are whole first. It also gives what is left over.
func share(parts []extent, room int) (widths []int, spare int) {
	var total extent
	for _, e := range parts {
		total = total.plus(e)
	}
	widths = make([]int, len(parts))
	give := func(extra int) int {
		sum := 0
		for i, e := range parts {
			if widths[i] = min(e.snug+extra, e.full); total.snug > room {
				widths[i] = min(e.least+extra, e.snug)
			}
			sum += widths[i]
		}
		return sum
	}
	extra := total.full
	if total.full > room {
		extra = max(sort.Search(total.full, func(extra int) bool { return give(extra) > room })-1, 0)
	}
	return widths, max(room-give(extra), 0)
}

// fit gives the items of a layer their sizes, and lays out the insides of its containers.
func (f *form) fit(layer []*item, room, slack int) {
	parts, span, containers := make([]extent, len(layer)), f.span(layer), 0
	gaps := span.full
	for i, it := range layer {
		parts[i], gaps = it.size, gaps-it.size.full
		if it.kind == boxItem && len(it.node.inner) > 0 {
			containers++
		}
	}
	if containers == 0 {
		room = draw.Clamp(span.snug, room-slack, room)
	}
	widths, spare := share(parts, room-gaps)
	for i, it := range layer {
		it.w, it.given = widths[i], widths[i]
		switch {
		case it.kind == boxItem:
			if len(it.node.inner) > 0 {
				it.w, containers = it.w+spare/containers, containers-1
			}
			it.box = f.newBox(it.node, it.w)
			it.w, it.h, it.anchor = it.box.w, it.box.h, it.box.spine
			spare = max(spare+widths[i]-it.w, 0)
		case len(it.lines) > 0:
			it.lines, it.loss = f.fitLabel(it.link, it.lines, it.w-2)
			it.w, it.h, it.textGap = widest(it.lines)+2, len(it.lines), 2
		}
	}
}

// newBox sizes a state's box, with all that is inside it.
func (f *form) newBox(n *node, room int) *box {
	b := &box{state: n.state, traits: n.traits, bare: f.bare(n), folded: n.folded}
	limit := nameLines
	if b.bare {
		limit = 1
	}
	if f.plain {
		limit = 0
	}
	b.lines = wrap(n.name, room-f.chrome(n), limit)
	text := widest(b.lines)
	var phrases []string
	if phrases, b.onBorders = f.divide(n); len(phrases) > 0 {
		b.notes = packPhrases(phrases, room-f.chrome(n))
		beside := text + asideGap + draw.Cells(b.notes[0])
		if isContainer(n.state) && len(b.notes) == 1 && beside <= room-f.chrome(n) {
			b.aside, b.notes, text = b.notes[0], nil, beside
		}
	}
	b.w, b.h = max(max(text, widest(b.notes))+f.chrome(n), leastBox), len(b.lines)+len(b.notes)+1
	if !b.bare {
		b.w, b.h = max(b.w, min(room, 2*len(n.state.Type)+7)), b.h+1
	}
	if n.state.Type == asl.Map {
		b.w = max(b.w, min(room, mapWidth(n.state)))
	}
	if !f.draft {
		f.shelve(b, n.inner, room-frameWidth)
	} else if len(n.inner) > 0 {
		b.w = max(b.w, min(room, n.size.full))
	}
	b.spine = b.w / 2
	if len(b.bodies) == 1 {
		b.spine = draw.Clamp(b.bodies[0].x+b.bodies[0].entry, 3, b.w-4)
	}
	return b
}

// shelve lays a container's scopes side by side, on as many shelves as it takes.
func (f *form) shelve(b *box, inner []*flow, room int) {
	var shelves [][]*body
	var spans []int
	for len(inner) > 0 {
		parts, taken := []extent{inner[0].plan.size}, inner[0].plan.size.snug
		for _, next := range inner[1:] {
			if taken += branchGap + next.plan.size.snug; taken > room {
				break
			}
			parts = append(parts, next.plan.size)
		}
		widths, spare := share(parts, room-branchGap*(len(parts)-1))
		var shelf []*body
		x, tallest := 0, 0
		for i, width := range widths {
			part := f.arrange(inner[i], min(width+spare/(len(widths)-i), room))
			spare = max(spare+width-part.w, 0)
			part.owner, part.shelf, part.index, part.x, part.y = b, len(shelves), len(b.bodies), x, b.h-1
			x, tallest = x+part.w+branchGap, max(tallest, part.h)
			shelf, b.bodies = append(shelf, part), append(b.bodies, part)
		}
		shelves, spans, inner = append(shelves, shelf), append(spans, x-branchGap), inner[len(parts):]
		b.w, b.h = max(b.w, x-branchGap+frameWidth), b.h+tallest
	}
	if len(shelves) > 1 { // there must be room to say which branches each has
		b.w = max(b.w, min(room+frameWidth, 2*len("| branch 10 of 10 ")+1))
	}
	for i, shelf := range shelves {
		for _, part := range shelf {
			part.x += (b.w - spans[i]) / 2
		}
	}
}
