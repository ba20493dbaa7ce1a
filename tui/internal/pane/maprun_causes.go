package pane

import (
	"fmt"
	"slices"

	"stepback/history/payload"
	"stepback/runtime/triage"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// mostGrouped keeps the page quick to open. The show command groups more.
const mostGrouped = 2000

// groups are the failures so far by their root cause, the largest first.
func (p *MapRun) groups() []*triage.Group {
	if p.past {
		return nil
	}
	if p.causes != nil && p.causes.Update(mostGrouped) {
		p.grouped = slices.Clone(p.causes.Groups())
		if !slices.Contains(p.grouped, p.filter.cause) {
			p.filter.cause = nil
		}
	}
	return p.grouped
}

// causeLines lists the groups on at most so many lines, from far enough down to have the one that is the filter.
func (p *MapRun) causeLines(groups []*triage.Group, most int) (lines []Line) {
	if len(groups) == 0 || most <= 0 {
		return nil
	}
	first := max(slices.Index(groups, p.filter.cause)-most+2, 0)
	for i, g := range groups[min(first, len(groups)-1):] {
		if left := len(groups) - first - i; i == most-1 && left > 1 && i > 0 {
			return append(lines, Line{{"and " + Count(left, "more cause"), theme.Faint}})
		} else if i == most {
			return lines
		}
		style := theme.Plain
		if g == p.filter.cause {
			style = theme.Strong
		}
		count := right(Number(len(g.Runs))+"×", len(Number(len(groups[0].Runs)))+1, theme.Bad)
		lines = append(lines, Line{count, blank(1), {payload.Printable(wording.ChildrenCause(g)), style}})
	}
	if n := p.causes.Ungrouped(); n > 0 && len(lines) < most {
		lines = append(lines, Line{{fmt.Sprintf("and %s not grouped", Number(n)), theme.Faint}})
	}
	return lines
}
