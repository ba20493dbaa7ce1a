package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/memo"
)

// Graph is the pane. It remembers its layouts, its folds and where it is panned to.
type Graph struct {
	machine           *asl.Machine
	compact, outlined bool
	folded            map[string]bool
	layouts           memo.Map[layoutKey, *layout]
	widths            memo.Map[[2]int, int] // what Width has answered
	memory            memory
	canvas            canvas

	shown     *layout // in the latest View
	scrollbar []string
	caption   string
	window    rect
	followed  *box // the selection that the window was last moved to
}

type layoutKey struct {
	scope                  *asl.Scope
	width                  int
	outlineRows            int // 0 for a drawing
	compact, airy, spelled bool
	folds                  string
}

// New is a pane for a machine.
func New(m *asl.Machine) *Graph {
	return &Graph{machine: m, folded: map[string]bool{}, layouts: memo.Map[layoutKey, *layout]{Limit: 12}}
}

func (g *Graph) top(f Frame) *asl.Scope { return cmp.Or(f.Scope, g.machine.Root) }

func (g *Graph) scene(f Frame) *scene { return newScene(f, g.machine, g.top(f), &g.memory) }

// layout chooses the roomiest layout that still fits the pane: with the states' traits spelled out, and with blank rows.
// One column is kept for the cursor's mark.
func (g *Graph) layout(f Frame) *layout {
	key := layoutKey{scope: g.top(f), width: max(f.Width-1, 1), compact: g.compact}
	if g.outlined {
		key.outlineRows = max(f.Height, 1)
	}
	l := g.cached(key, g.folded)
	if g.compact || g.outlined || l.h >= f.Height {
		return l
	}
	key.spelled = true
	for _, key.airy = range []bool{true, false} {
		if roomy := g.cached(key, g.folded); roomy.h <= f.Height && roomy.w <= max(l.w, key.width) && roomy.compromises <= l.compromises {
			return roomy
		}
	}
	return l
}

func (g *Graph) cached(key layoutKey, folded map[string]bool) *layout {
	key.folds = fmt.Sprint(folded)
	return g.layouts.Get(key, func() *layout {
		if key.outlineRows > 0 {
			return layOutOutline(key.scope, folded, key.width, key.outlineRows)
		}
		return layOut(key.scope, form{compact: key.compact, airy: key.airy, spelled: key.spelled, folded: folded}, key.width)
	})
}

// Width is the narrowest of a few widths, from least to most, at which the machine is drawn about as well as at any.
// It takes no account of folds or of the form, so that the panes stay still.
func (g *Graph) Width(least, most int) int {
	if most <= least {
		return least
	}
	at := func(width int) *layout { return g.cached(layoutKey{scope: g.machine.Root, width: width - 1}, nil) }
	return g.widths.Get([2]int{least, most}, func() int {
		best := at(most)
		for _, width := range []int{least, (least + most) / 2} {
			if l := at(width); l.w <= max(width-1, best.w) && l.compromises <= best.compromises && l.h <= best.h+2 {
				return width
			}
		}
		return most
	})
}

// View is exactly f.Height lines of f.Width cells.
func (g *Graph) View(f Frame) []string {
	if f.Width <= 0 || f.Height <= 0 {
		return make([]string, max(f.Height, 0))
	}
	l := g.layout(f)
	p := painter{scene: g.scene(f), canvas: &g.canvas, layout: l, selected: l.find(g.machine.State(f.Selected))}
	if p.current != nil {
		// The cursor may be in another iteration than the one that is shown.
		state := g.machine.State(p.current.Name)
		if b := l.find(state); b != nil && (b.state != state || p.visit(state) == p.current) {
			p.cursor = b
		}
	}
	g.aim(l, p.selected, f.Width, f.Height)
	p.reset(g.window)
	if l.outline != nil {
		p.paintOutline()
	} else {
		p.paint()
		p.hints()
	}
	g.scrollbar, g.caption = p.scrollbar(), p.caption()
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
	switch b := selected; {
	case b == nil || !moved:
	case l.outline != nil && l.outline.columns > 1:
		w.y = b.y - b.y%height // a whole page, so that the columns read on
	default:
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
func (g *Graph) ToggleCompact() { g.compact, g.outlined = !g.compact || g.outlined, false }

// ToggleOutline switches between the drawing and the outline.
func (g *Graph) ToggleOutline() { g.outlined = !g.outlined }

// Outlined says whether the outline is shown.
func (g *Graph) Outlined() bool { return g.outlined }

// Overflows says whether the latest View left a part of the graph out.
func (g *Graph) Overflows() bool { return g.shown != nil && g.shown.h > g.window.h }

// StateAt is the innermost state at a cell of the latest View, or "".
func (g *Graph) StateAt(x, y int) string {
	if x, y = x+g.window.x, y+g.window.y; g.shown != nil && g.window.holds(x, y) {
		for _, b := range slices.Backward(g.shown.boxes) {
			if b.holds(x, y) {
				return b.state.Name
			}
		}
	}
	return ""
}

// VisitOf is the visit that the frame shows for a state, or nil.
func (g *Graph) VisitOf(f Frame, state string) *timeline.Node {
	s := g.machine.State(state)
	if s == nil {
		return nil
	}
	return g.scene(f).visit(s)
}

// Plain is the whole drawing as text with no styles, within the width if that can
// be done; 0 is any width. With coverage, what was reached is ticked and drawn heavy.
func Plain(m *asl.Machine, width int, coverage *Coverage) string {
	const rowsAtOnce = 256 // so that a huge drawing needs no huge canvas
	if width <= 0 {
		width = unbounded / 2
	}
	l := layOut(m.Root, form{airy: true, spelled: true, plain: true, coverage: coverage}, width)
	p := painter{scene: newScene(Frame{}, m, m.Root, nil), canvas: &canvas{}, layout: l}
	p.coverage = coverage
	drawn := max(l.w, min(width, l.root.entry+2+len(startWord+p.startNote())))
	var text strings.Builder
	for y := 0; y < l.h; y += rowsAtOnce {
		p.reset(rect{0, y, drawn, min(rowsAtOnce, l.h-y)})
		p.paint()
		for _, line := range p.lines(nil) {
			text.WriteString(strings.TrimRight(line, " ") + "\n")
		}
	}
	return text.String()
}
