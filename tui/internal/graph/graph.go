package graph

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Graph is the pane. It remembers its layouts, its folds and where it is panned to.
type Graph struct {
	machine *asl.Machine
	compact bool
	folded  map[string]bool
	layouts map[layoutKey]*layout
	memory  memory
	canvas  canvas

	shown    *layout // in the latest View
	window   rect
	followed *box // the selection that the window was last moved to
}

type layoutKey struct {
	scope         *asl.Scope
	width         int
	compact, airy bool
	folds         string
}

// New is a pane for a machine.
func New(m *asl.Machine) *Graph {
	return &Graph{machine: m, folded: map[string]bool{}, layouts: map[layoutKey]*layout{}}
}

func (g *Graph) top(f Frame) *asl.Scope {
	if f.Scope != nil {
		return f.Scope
	}
	return g.machine.Root
}

// layout is airy if there are rows to spare. One column is kept for the cursor's mark.
func (g *Graph) layout(f Frame) *layout {
	key := layoutKey{scope: g.top(f), width: max(f.Width-1, 1), compact: g.compact, folds: fmt.Sprint(g.folded)}
	l := g.cached(key)
	if key.airy = true; !g.compact && l.h < f.Height {
		if airy := g.cached(key); airy.h <= f.Height {
			return airy
		}
	}
	return l
}

func (g *Graph) cached(key layoutKey) *layout {
	const most = 8
	l := g.layouts[key]
	if l == nil {
		if len(g.layouts) >= most {
			clear(g.layouts)
		}
		l = layOut(key.scope, form{compact: key.compact, airy: key.airy, folded: maps.Clone(g.folded)}, key.width)
		g.layouts[key] = l
	}
	return l
}

// View is exactly f.Height lines of f.Width cells.
func (g *Graph) View(f Frame) []string {
	if f.Width <= 0 || f.Height <= 0 {
		return make([]string, max(f.Height, 0))
	}
	l := g.layout(f)
	p := painter{scene: newScene(f, g.top(f), &g.memory), canvas: &g.canvas, layout: l, selected: l.find(g.machine.State(f.Selected))}
	if p.current != nil {
		// The cursor may be in another iteration than the one that is shown.
		state := g.machine.State(p.current.Name)
		if b := l.find(state); b != nil && (b.state != state || p.visit(state) == p.current) {
			p.cursor = b
		}
	}
	g.aim(l, p.selected, f.Width, f.Height)
	p.reset(g.window)
	p.paint()
	p.hints()
	return p.lines(p.lineStyles())
}

// aim moves the window no further than it takes to bring a new selection into view.
func (g *Graph) aim(l *layout, selected *box, width, height int) {
	w := &g.window
	moved := selected != g.followed || w.w != width || w.h != height
	if l != g.shown {
		w.x = l.root.entry - width/2
	}
	w.w, w.h, g.shown, g.followed = width, height, l, selected
	if b := selected; b != nil && moved {
		if owner := b.body.owner; owner != nil {
			w.y = reveal(w.y, height, owner.y, b.y+b.h-owner.y, 0)
		}
		w.x = reveal(w.x, width, b.x-1, b.w+1, 2)
		w.y = reveal(w.y, height, b.y, b.h, 3)
	}
	if w.x = draw.Clamp(w.x, -1, l.w-width); l.w < width {
		w.x = -(width - l.w + 1) / 2
	}
	if w.y = draw.Clamp(w.y, 0, l.h-height); l.h < height {
		w.y = -(height - l.h) / 2
	}
}

// reveal gives the start of a window that shows a stretch with a margin, or as much of its beginning as fits.
func reveal(start, size, from, length, margin int) int {
	margin = draw.Clamp((size-length)/2, 0, margin)
	return min(max(start, from+length+margin-size), from-margin)
}

// hints marks the edges beyond which there is more.
func (p *painter) hints() {
	far, foot := p.x+p.w-1, p.y+p.h-1
	// A hint goes in a blank cell if its edge has one near the end, or else on a level line, never on a corner.
	mark := func(x, y, dx int, glyph string) {
		best, worth := 0, 0
		for i := range min(p.w, 16) {
			at := p.at(x+i*dx, y)
			text, _ := at.line()
			switch text = cmp.Or(at.text, text); {
			case text == " " && at.text == "" && i < 6 && worth < 2:
				best, worth = i, 2
			case (text == "═" || text == "─") && worth < 1:
				best, worth = i, 1
			}
		}
		x += best * dx
		p.put(x, y, glyph, theme.Accent)
	}
	if p.y > 0 {
		mark(far, p.y, -1, "↑")
	}
	if foot < p.layout.h-1 {
		mark(far, foot, -1, "↓")
	}
	if p.x > 0 {
		mark(p.x, p.y+p.h/2, 0, "←")
	}
	if far < p.layout.w-1 {
		mark(far, p.y+p.h/2, 0, "→")
	}
}

// Pan moves the window by cells. It stays there until the selection changes.
func (g *Graph) Pan(dx, dy int) { g.window.x, g.window.y = g.window.x+dx, g.window.y+dy }

// Follow brings the selection back into view in the next View, after a Pan.
func (g *Graph) Follow() { g.followed = nil }

// ToggleFold folds or unfolds a Map or Parallel, or else folds the one round the
// state. It gives that container's name, to be selected, or "" if there is none.
func (g *Graph) ToggleFold(state string) string {
	var target *asl.State
	for s := g.machine.State(state); s != nil; s = s.Scope.Parent {
		if g.folded[s.Name] || target == nil && isContainer(s) {
			target = s
		}
		if g.shown != nil && s.Scope == g.shown.root.scope {
			break
		}
	}
	if target == nil {
		return ""
	}
	g.folded[target.Name] = !g.folded[target.Name]
	return target.Name
}

// ToggleCompact switches between the roomiest form that fits and the compact one.
func (g *Graph) ToggleCompact() { g.compact = !g.compact }

// StateAt is the state at a cell of the latest View, or "".
func (g *Graph) StateAt(x, y int) string {
	name := ""
	if x, y = x+g.window.x, y+g.window.y; g.shown != nil && g.window.holds(x, y) {
		g.shown.eachBand(y, 1, func(in *band) {
			for _, b := range in.boxes {
				if b.holds(x, y) {
					name = b.state.Name
				}
			}
		})
	}
	return name
}

// VisitOf is the visit that the frame shows for a state, or nil.
func (g *Graph) VisitOf(f Frame, state string) *timeline.Node {
	s := g.machine.State(state)
	if s == nil {
		return nil
	}
	return newScene(f, g.top(f), &g.memory).visit(s)
}

// Plain is the whole drawing as text with no styles, within the width if that can
// be done; 0 is any width. With coverage, what was reached is ticked and drawn heavy.
func Plain(m *asl.Machine, width int, coverage *Coverage) string {
	const rowsAtOnce = 8 * bandRows
	if width <= 0 {
		width = unbounded / 2
	}
	l := layOut(m.Root, form{airy: true, plain: true, coverage: coverage}, width)
	p := painter{scene: newScene(Frame{}, m.Root, nil), canvas: &canvas{}, layout: l}
	p.coverage = coverage
	var text strings.Builder
	for y := 0; y < l.h; y += rowsAtOnce {
		p.reset(rect{0, y, l.w, min(rowsAtOnce, l.h-y)})
		p.paint()
		for _, line := range p.lines(nil) {
			text.WriteString(strings.TrimRight(line, " ") + "\n")
		}
	}
	return text.String()
}
