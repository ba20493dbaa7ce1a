package graph

import (
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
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
	startWord      = "start"
)

// painter paints a scene on a canvas.
type painter struct {
	*scene
	*canvas
	layout   *layout
	selected *box
	cursor   *box
}

// in is the painter for the states of a scope, which may be those of a Map Run's child.
func (p painter) in(scope *asl.Scope) *painter {
	p.scene = p.of(scope)
	return &p
}

func (p *painter) paint() {
	for _, w := range p.layout.wires {
		switch {
		case w.bottom < p.y || w.top >= p.y+p.h:
		case p.carries(w):
			p.stroke(w, heavy)
		default:
			p.stroke(w, light)
		}
	}
	for _, l := range p.layout.labels {
		if p.meets(l.rect) {
			p.label(l)
		}
	}
	for _, b := range p.layout.boxes {
		if p.meets(rect{b.x - 1, b.y, b.w + 1, b.h}) { // with the cursor's mark
			p.in(b.state.Scope).box(b)
		}
	}
	if root := p.layout.root; len(root.rows) > 0 {
		p.put(root.entry, 0, startMark, theme.Plain)
		for _, text := range []string{startWord + p.startNote(), startWord} {
			if x := root.entry + 2; x+len(text) <= max(root.w, p.x+p.w) {
				p.write(x, 0, text, theme.Faint)
				break
			}
		}
	}
}

// startNote is the machine's own timeout, to follow the word at its start.
func (s *scene) startNote() string {
	if m := s.machine; s.top == m.Root && amount(m.Timeout, seconds) != "" {
		return phraseGap + "timeout " + amount(m.Timeout, seconds)
	}
	return ""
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
	choice = border{choiceMark, choiceMark, choiceMark, choiceMark, single.level, single.sides, single.foot, single.tails}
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
		return theme.Of(p.status(b.state))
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
	} else if b.state.Type == asl.Choice {
		glyphs = &choice
	}
	top, foot := newRail(b, b.y, b.spine), newRail(b, b.y+b.h-1, b.exits...)
	if !b.bare {
		p.border(b, glyphs, look.Style)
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
		p.inlayLimits(b.traits, top, top)
		return
	}
	if ends(b.state) && len(b.exits) == 0 {
		p.put(b.x+b.spine, foot.y, endMark, look.Style)
		foot = newRail(b, foot.y, b.spine)
	} else if ends(b.state) {
		p.inlay([]*rail{foot}, left, say(endMark, look.Style))
	}
	dividers := p.dividers(b, visit, look.Style)
	if of := p.progress(b.state, visit); of != nil {
		p.iterations(of, top, append(dividers, foot))
	}
	p.badges(b, visit, []*rail{top, foot})
	p.tag(b, top, foot)
}

func (p *painter) border(b *box, glyphs *border, style theme.Style) {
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
}

// nameStyles are those of a state's name, of the rest of its row, and of its status glyph.
func (p *painter) nameStyles(b *box, look theme.Look) (name, ground, glyph theme.Style) {
	if isContainer(b.state) || b == p.cursor {
		name = theme.Strong
	}
	if b == p.selected {
		return name.With(theme.Selected), theme.Selected, theme.Selected
	}
	return name, theme.Plain, look.Style
}

func (p *painter) name(b *box, look theme.Look) {
	style, ground, glyph := p.nameStyles(b, look)
	x := b.x + (b.w-max(widest(b.lines), widest(b.notes))-2)/2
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
	for i, note := range b.notes {
		p.write(x+2, b.y+1+len(b.lines)+i, note, theme.Faint)
	}
	p.write(b.x+b.w-2-draw.Cells(b.aside), b.y+1, b.aside, ground.With(theme.Faint))
	p.put(x, b.y+1, look.Glyph, glyph)
	if b.bare && ends(b.state) {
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

// ports paints the cells at which lines meet a box.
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
