package graph

import (
	"fmt"
	"slices"

	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/theme"
)

// The marks that are the graph's own.
const (
	cursorMark     = "▶"
	breakpointMark = "◆"
	faultMark      = "↯"
	endMark        = "■"
	startMark      = "○"
	choiceMark     = "◇"
	foldMark       = "+"
)

// painter paints a scene on a canvas.
type painter struct {
	*scene
	*canvas
	layout   *layout
	selected *box
	cursor   *box
}

func (p *painter) paint() {
	var boxes []*box
	var labels []*label
	// What spans several bands is painted with the first one that the window has.
	first := max(p.y, 0) / bandRows
	i := first
	p.layout.eachBand(p.y, p.h, func(in *band) {
		for _, w := range in.wires {
			thick := light
			if p.carries(w) {
				thick = heavy
			}
			p.stroke(w, thick)
		}
		for _, b := range in.boxes {
			if max(b.y/bandRows, first) == i && p.meets(rect{b.x - 1, b.y, b.w + 1, b.h}) {
				boxes = append(boxes, b)
			}
		}
		labels = append(labels, in.labels...)
		i++
	})
	for _, l := range labels {
		style := p.lineStyles()[light]
		if p.took(l.link) {
			style = theme.Plain
		}
		for row, line := range l.lines {
			if l.covers {
				p.fill(l.x, l.y+row, l.w, " ", theme.Plain)
			}
			p.write(l.x, l.y+row, line, style)
		}
	}
	for _, b := range boxes {
		inner := *p
		inner.scene = p.of(b.state.Scope)
		inner.box(b)
	}
	if root := p.layout.root; len(root.rows) > 0 {
		p.put(root.entry, 0, startMark, theme.Plain)
		if x := root.entry + 2; x+len(startWord) <= root.w {
			p.write(x, 0, startWord, theme.Faint)
		}
	}
}

func (p *painter) lineStyles() *[heavy + 1]theme.Style {
	if !p.marked() {
		return &[heavy + 1]theme.Style{}
	}
	return &[...]theme.Style{light: theme.Faint, heavy: theme.Accent}
}

// border is the glyphs of a kind of box. A port has a light and a heavy form.
type border struct {
	topLeft, topRight, footLeft, footRight, level string
	sides                                         [2]string
	foot                                          [heavy + 1]string
	tails                                         [2][heavy + 1]string
}

var (
	single = border{"╭", "╮", "╰", "╯", "─", [2]string{"│", "│"}, [...]string{"┬", "┬", "┰"}, [2][3]string{{"┤", "┤", "┥"}, {"├", "├", "┝"}}}
	double = border{"╔", "╗", "╚", "╝", "═", [2]string{"║", "║"}, [...]string{"╤", "╤", "╤"}, [2][3]string{{"╢", "╢", "╢"}, {"╟", "╟", "╟"}}}
)

func coverageGlyph(covered bool) string {
	if covered {
		return theme.Of(timeline.Succeeded).Glyph
	}
	return theme.Of(timeline.NotReached).Glyph
}

// look is a state's glyph and colour.
func (p *painter) look(b *box, visit *timeline.Node) theme.Look {
	switch {
	case p.coverage != nil:
		return theme.Look{Glyph: coverageGlyph(p.coverage.State(b.state))}
	case visit != nil:
		return theme.Of(visit.StatusAt(p.Cursor))
	case p.unknown:
		return theme.Look{Glyph: " ", Style: theme.Faint}
	case p.Timeline == nil:
		return theme.Look{Glyph: theme.Of(timeline.NotReached).Glyph}
	}
	return theme.Of(timeline.NotReached)
}

func (p *painter) box(b *box) {
	visit := p.visit(b.state)
	look, glyphs := p.look(b, visit), &single
	if isContainer(b.state) {
		glyphs = &double
	}
	top, foot := newRail(b, b.y, b.spine), newRail(b, b.y+b.h-1, b.exits...)
	if !b.bare {
		p.outline(b, glyphs, look.Style)
	}
	p.name(b, look)
	p.ports(b, glyphs, look.Style)
	if b == p.cursor {
		x := b.x - 1
		if b.heads[left] || b.tails[left] || x < p.x {
			if x = b.x + 1; b.bare {
				x = b.x
			}
		}
		p.put(x, b.y+1, cursorMark, theme.Strong.With(theme.Active))
	}
	if b.bare {
		p.badges(b, visit, []*rail{top})
		return
	}
	if b.ends && len(b.exits) == 0 {
		p.put(b.x+b.spine, foot.y, endMark, look.Style)
		foot = newRail(b, foot.y, b.spine)
	} else if b.ends {
		p.inlay([]*rail{foot}, left, say(endMark, look.Style))
	}
	dividers := p.dividers(b, look.Style)
	if b.state.Type == asl.Map && visit != nil {
		p.iterations(p.progress(visit), top, append(dividers, foot))
	}
	p.badges(b, visit, []*rail{top, foot})
	tag := string(b.state.Type)
	if b.folded {
		tag = foldMark + tag
	}
	if b.state.Map != nil && b.state.Map.Distributed {
		for _, kind := range [...]string{"Distributed ", "Dist. ", "D."} {
			if p.inlay([]*rail{top, foot}, left, say(kind+tag, theme.Faint)) {
				return
			}
		}
	}
	p.inlay([]*rail{top, foot}, left, say(tag, theme.Faint))
}

func (p *painter) outline(b *box, glyphs *border, style theme.Style) {
	bottom, far := b.y+b.h-1, b.x+b.w-1
	p.fill(b.x, b.y, b.w, glyphs.level, style)
	p.fill(b.x, bottom, b.w, glyphs.level, style)
	for y := max(b.y+1, p.y); y < min(bottom, p.y+p.h); y++ {
		p.put(b.x, y, glyphs.sides[left], style)
		p.put(far, y, glyphs.sides[right], style)
	}
	p.put(b.x, b.y, glyphs.topLeft, style)
	p.put(far, b.y, glyphs.topRight, style)
	p.put(b.x, bottom, glyphs.footLeft, style)
	p.put(far, bottom, glyphs.footRight, style)
	if b.state.Type == asl.Choice {
		p.put(b.x, b.y, choiceMark, style)
		p.put(far, b.y, choiceMark, style)
		p.put(b.x, bottom, choiceMark, style)
		p.put(far, bottom, choiceMark, style)
	}
}

func (p *painter) name(b *box, look theme.Look) {
	style, ground := theme.Plain, theme.Plain
	if isContainer(b.state) || b == p.cursor {
		style = theme.Strong
	}
	glyph := look.Style
	if b == p.selected {
		style, ground, glyph = style.With(theme.Selected), theme.Selected, theme.Selected
	}
	x := b.x + (b.w-widest(b.lines)-2)/2
	if isContainer(b.state) {
		x = b.x + 2
	} else if b.bare {
		x = b.x + 1
	}
	brackets := [2]string{"[", "]"}
	if b.state.Type == asl.Choice {
		brackets = [2]string{"<", ">"}
	}
	for i, line := range b.lines {
		y := b.y + 1 + i
		p.fill(b.x+1, y, b.w-2, " ", ground)
		p.write(x+2, y, line, style)
		if b.bare {
			p.put(b.x, y, brackets[left], look.Style)
			p.put(b.x+b.w-1, y, brackets[right], look.Style)
		}
	}
	p.put(x, b.y+1, look.Glyph, glyph)
	if b.bare && b.ends {
		p.put(b.x+b.w-2, b.y+b.h-1, endMark, glyph)
	}
}

// head paints the head of the arrow that comes into a cell from a direction. It is hollow on a way that was not taken.
func (p *painter) head(x, y, from int) {
	solid, hollow := [...]string{north: "▼", east: "◄", west: "►"}, [...]string{north: "▽", east: "◁", west: "▷"}
	switch thick := p.arm(x, y, from); {
	case thick == light && p.marked():
		p.put(x, y, hollow[from], p.lineStyles()[thick])
	case thick > noLine:
		p.put(x, y, solid[from], p.lineStyles()[thick])
	}
}

func (p *painter) ports(b *box, glyphs *border, style theme.Style) {
	p.head(b.x+b.spine, b.y, north)
	for side, x := range [2]int{b.x, b.x + b.w - 1} {
		direction := [2]int{west, east}[side]
		if b.heads[side] {
			p.head(x, b.y+1, direction)
		} else if b.tails[side] && !b.bare {
			p.put(x, b.y+1, glyphs.tails[side][p.arm(x, b.y+1, direction)], style)
		}
	}
	for _, x := range b.exits {
		if x, y := b.x+x, b.y+b.h-1; !b.bare {
			p.put(x, y, glyphs.foot[p.arm(x, y, south)], style)
		}
	}
}

// dividers paints the bar from which each shelf of a container's scopes hangs.
func (p *painter) dividers(b *box, style theme.Style) []*rail {
	var rails []*rail
	for rest := b.bodies; len(rest) > 0 && rest[0].y < p.y+p.h; {
		y := rest[0].y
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
		rails = append(rails, newRail(b, y, entries...))
	}
	if len(rails) == 0 && len(b.bodies) > 0 {
		rails = append(rails, newRail(b, b.bodies[0].y, b.bodies[0].x+b.bodies[0].entry-b.x))
	}
	return rails
}

// iterations paints which iteration is shown, the strip of all of them and, if that is only a part, their counts.
func (p *painter) iterations(of *progress, top *rail, lower []*rail) {
	const longest = 40
	if of == nil {
		return
	}
	for _, heading := range of.headings {
		if p.inlay([]*rail{top}, right, say(heading, theme.Plain)) {
			break
		}
	}
	strip, whole := of.strip(min(lower[0].room()-2, longest))
	if len(strip) > 0 {
		p.inlay(lower, left, strip)
	}
	if !whole || of.shown < 0 || of.counted {
		for _, count := range of.summary() {
			p.inlay(lower, left, count)
		}
	}
}

// badges paints what else there is to know of a state, wherever its borders have room.
func (p *painter) badges(b *box, visit *timeline.Node, rails []*rail) {
	low := slices.Clone(rails)
	slices.Reverse(low)
	if p.Breakpoints[b.state.Name] {
		p.inlay(low, left, say(breakpointMark, theme.Bad))
	}
	if p.Faults[b.state.Name] {
		p.inlay(low, left, say(faultMark, theme.Warning))
	}
	if visit == nil {
		return
	}
	attempt := visit.ChildAt(p.Cursor)
	if isContainer(b.state) {
		attempt = p.attempt(visit) // the one whose insides are drawn
	}
	if attempt != nil && attempt.Index > 0 {
		p.inlay(rails, right, say(fmt.Sprintf("↻%d", attempt.Index), theme.Warning))
	}
	if visit.Index > 0 {
		p.inlay(rails, right, say(fmt.Sprintf("×%d", visit.Index+1), theme.Plain))
	}
	if running := theme.Of(timeline.Running); !isContainer(b.state) && p.abandoned(visit) {
		for _, text := range []string{" still running", " running", " busy", ""} {
			if p.inlay(low, right, say(running.Glyph+text, running.Style)) {
				break
			}
		}
	}
}
