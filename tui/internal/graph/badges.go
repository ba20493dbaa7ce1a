package graph

import (
	"fmt"
	"slices"

	"stepback/history/timeline"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// tag paints a state's type or, on a Task that has no rows for them, its traits.
func (p *painter) tag(b *box, top, foot *rail) {
	tag := string(b.state.Type)
	if b.folded {
		tag = foldMark + tag
	}
	wordings := []string{tag}
	if b.state.Map != nil && b.state.Map.Distributed {
		wordings = []string{"Distributed " + tag, "Dist. " + tag, "D." + tag, tag}
	}
	named := b.onBorders.service != "" && p.inlayCall(b.onBorders, top, foot)
	p.inlayLimits(b.onBorders, top, foot)
	if !named {
		p.inlayFirst([]*rail{top, foot}, left, theme.Faint, wordings...)
	}
}

// marks are what the user has set on a state.
func (s *scene) marks(b *box) (marks pane.Line) {
	if s.Breakpoints[b.state.Name] {
		marks = append(marks, pane.Span{Text: breakpointMark, Style: theme.Bad})
	}
	if s.Faults[b.state.Name] {
		marks = append(marks, pane.Span{Text: faultMark, Style: theme.Warning})
	}
	return marks
}

// repeats count a state's retries and visits so far.
func (s *scene) repeats(b *box, visit *timeline.Node) (counts pane.Line) {
	if visit == nil {
		return nil
	}
	attempt := visit.ChildAt(s.Cursor)
	if isContainer(b.state) {
		attempt = s.attempt(visit) // the one whose insides are drawn
	}
	if attempt != nil && attempt.Index > 0 {
		counts = append(counts, pane.Span{Text: fmt.Sprintf("↻%d", attempt.Index), Style: theme.Warning})
	}
	if visit.Index > 0 {
		counts = append(counts, pane.Span{Text: fmt.Sprintf("×%d", visit.Index+1)})
	}
	return counts
}

// badges paints what else there is to know of a state, wherever its borders have room.
func (p *painter) badges(b *box, visit *timeline.Node, rails []*rail) {
	low := slices.Clone(rails)
	slices.Reverse(low)
	for _, mark := range p.marks(b) {
		p.inlay(low, left, pane.Line{mark})
	}
	for _, count := range p.repeats(b, visit) {
		p.inlay(rails, right, pane.Line{count})
	}
	if running := theme.Of(timeline.Running); visit != nil && !isContainer(b.state) && p.abandoned(visit) {
		p.inlayFirst(low, right, running.Style, running.Glyph+" still running", running.Glyph+" running", running.Glyph+" busy", running.Glyph)
	}
}
