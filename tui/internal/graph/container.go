package graph

import (
	"fmt"

	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// dividers paints the bar above each shelf of a container's scopes, and gives those bars as rails. A Map's is given even if it is out of view.
func (p *painter) dividers(b *box, visit *timeline.Node, style theme.Style) []*rail {
	var rails []*rail
	for rest := b.bodies; len(rest) > 0 && rest[0].y < p.y+p.h; {
		y, first := rest[0].y, rest[0].index
		var entries []int
		for ; len(rest) > 0 && rest[0].y == y; rest = rest[1:] {
			if y >= p.y && len(rest[0].rows) > 0 {
				entries = append(entries, rest[0].x+rest[0].entry-b.x)
			}
		}
		if y < p.y && b.state.Type != asl.Map {
			continue
		}
		p.fill(b.x, y, b.w, "─", style)
		p.put(b.x, y, "╟", style)
		p.put(b.x+b.w-1, y, "╢", style)
		for _, x := range entries {
			p.put(b.x+x, y, single.foot[p.arm(b.x+x, y, south)], style)
		}
		if rails = append(rails, newRail(b, y, entries...)); b.wraps() {
			p.shelfTitle(b, visit, rails[len(rails)-1:], first, len(b.bodies)-len(rest)-1)
		}
	}
	if len(rails) == 0 && len(b.bodies) > 0 {
		rails = append(rails, newRail(b, b.bodies[0].y, b.bodies[0].x+b.bodies[0].entry-b.x))
	}
	return rails
}

// wraps says whether some of a Parallel's branches are drawn below others.
func (b *box) wraps() bool { return len(b.bodies) > 0 && b.bodies[len(b.bodies)-1].shelf > 0 }

// shelfTitle says which branches a shelf has, so that shelves are not read as a sequence, and how all the branches stand.
func (p *painter) shelfTitle(b *box, visit *timeline.Node, bar []*rail, first, last int) {
	word, numbers, total := "branch", fmt.Sprint(first+1), len(b.bodies)
	if last > first {
		word, numbers = "branches", fmt.Sprintf("%d-%d", first+1, last+1)
	}
	of := fmt.Sprintf("%s of %d", numbers, total)
	if !p.inlayFirst(bar, left, theme.Plain, word+" "+of) && !p.inlayPair(bar[0], [2]string{word, of}, theme.Plain) {
		p.inlayFirst(bar, left, theme.Plain, of, fmt.Sprintf("%s/%d", numbers, total))
	}
	if visit == nil {
		return
	}
	branches := progress{total: total, shown: first, look: func(index int) theme.Look { return p.lookOf(p.run(b.bodies[index].scope)) }}
	if strip, _ := branches.strip(bar[0].room() - 2); len(strip) > 0 {
		p.inlay(bar, right, strip)
	}
}

// iterations paints which iteration is shown, the strip of all of them and, if that is only a part, their counts.
func (p *painter) iterations(of *progress, top *rail, lower []*rail) {
	const longest = 40
	p.inlayFirst([]*rail{top}, right, theme.Plain, of.headings...)
	strip, whole := of.strip(min(lower[0].room()-2, longest))
	if len(strip) > 0 {
		p.inlay(lower, left, strip)
	}
	if !whole || of.shown < 0 || of.counted {
		for _, count := range of.summary() {
			p.inlay(lower, left, pane.Line{count})
		}
	}
}
