package graph

import (
	"fmt"
	"strings"

	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

const (
	thumbMark = "█"
	trackMark = "│"
)

// Border is what the latest View has for the pane's border. The scrollbar has a styled cell for each line, or is nil
// if all of the graph is in view. The caption is about the selected state, whose box may have had to shorten it.
func (g *Graph) Border() (scrollbar []string, caption string) { return g.scrollbar, g.caption }

// scrollbar maps the whole graph on to the window's height, with the part in view, the failures and the cursor.
func (p *painter) scrollbar() []string {
	if p.layout.h <= p.h {
		return nil
	}
	row := func(y int) int { return y * p.h / p.layout.h }
	// The thumb touches an end only if the window does.
	from, to := row(p.y), row(p.y+p.h-1)
	if p.y > 0 {
		from = draw.Clamp(from, 1, p.h-1)
	}
	if p.y+p.h < p.layout.h {
		to = max(min(to, p.h-2), 0)
	}
	from, to = min(from, to), max(from, to)

	marks := make([]theme.Look, p.h)
	for _, b := range p.layout.boxes {
		switch status, at := p.of(b.state.Scope).status(b.state), &marks[row(b.nameRow(p.layout))]; {
		case status == timeline.Failed, status == timeline.TimedOut, status == timeline.Caught && at.Glyph == "":
			*at = theme.Of(status)
		}
	}
	if p.cursor != nil {
		y := row(p.cursor.nameRow(p.layout))
		for _, near := range []int{y, y - 1, y + 1} { // it steps aside for a failure
			if 0 <= near && near < p.h && marks[near].Glyph == "" {
				marks[near] = theme.Look{Glyph: cursorMark, Style: theme.Active}
				break
			}
		}
	}
	cells := make([]string, p.h)
	for y, mark := range marks {
		switch inView := from <= y && y <= to; {
		case mark.Glyph != "" && inView:
			cells[y] = mark.Style.With(theme.Selected).Paint(mark.Glyph)
		case mark.Glyph != "":
			cells[y] = mark.Style.With(theme.Strong).Paint(mark.Glyph)
		case inView:
			cells[y] = theme.Accent.Paint(thumbMark)
		default:
			cells[y] = theme.Faint.Paint(trackMark)
		}
	}
	return cells
}

func (b *box) nameRow(l *layout) int {
	if l.outline != nil {
		return b.y
	}
	return b.y + 1
}

// ScrollTo puts the middle of the window where a row of the scrollbar stands for.
func (g *Graph) ScrollTo(row int) {
	if w := &g.window; g.Overflows() {
		w.y = (2*row+1)*g.shown.h/(2*w.h) - w.h/2
	}
}

// caption has the selected state's traits in full, after its branch if others are out of sight.
func (p *painter) caption() string {
	b := p.selected
	if b == nil {
		return ""
	}
	var phrases []string
	for scope := b.state.Scope; scope != p.top && scope.Parent != nil && phrases == nil; scope = scope.Parent.Scope {
		if owner := p.layout.find(scope.Parent); owner != nil && owner.state.Type == asl.Parallel && owner.wraps() {
			phrases = []string{fmt.Sprintf("branch %d of %d", scope.Index+1, len(owner.bodies))}
		}
	}
	if b.wraps() {
		phrases = append(phrases, fmt.Sprintf("%d branches", len(b.bodies)))
	}
	if len(b.notes) == 0 && b.aside == "" || len(b.onBorders.limits) > 0 {
		phrases = append(phrases, b.traits.phrases()...)
	}
	return strings.Join(phrases, phraseGap)
}

// hints marks the sides beyond which there is more.
func (p *painter) hints() {
	if p.x > 0 {
		p.put(p.x, p.y+p.h/2, "←", theme.Accent)
	}
	if far := p.x + p.w - 1; far < p.layout.w-1 {
		p.put(far, p.y+p.h/2, "→", theme.Accent)
	}
}
