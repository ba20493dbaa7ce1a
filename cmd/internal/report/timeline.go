package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
)

// A stage is one run in the timeline: the top one, or one that it started.
type stage struct {
	*timeline.Timeline
	end    int
	offset time.Duration // of its start
	hops   []history.Hop
}

// A chart is the timeline, as it is gathered.
type chart struct {
	cause *analysis.RootCause
	whole time.Duration
	rows  []Row
}

// onChain reports whether a link of the root cause's chain is in a node.
func (s stage) onChain(n *timeline.Node, cause *analysis.RootCause) bool {
	return cause != nil && slices.ContainsFunc(cause.Chain, func(link analysis.Link) bool {
		at, found := s.Run().Index(link.Event)
		return found && slices.Equal(link.Hops, s.hops) && s.Owner(at).Within(n)
	})
}

// inner is the nested execution that an attempt started, or its child that is on the way to the cause.
func (s stage) inner(attempt *timeline.Node, cause *analysis.RootCause) (inner stage, label string) {
	hop := history.NestedHop(s.Nested(attempt))
	if hop.Index < 0 {
		if cause == nil || len(cause.Hops) <= len(s.hops) || !slices.Equal(cause.Hops[:len(s.hops)], s.hops) || !cause.Hops[len(s.hops)].IsInto(s.MapRun(attempt)) {
			return stage{}, ""
		}
		hop = cause.Hops[len(s.hops)]
	}
	run := s.Run().At(hop)
	if run == nil || len(run.Events) == 0 {
		return stage{}, ""
	}
	if label = "nested " + run.Machine; hop.Kind == history.ToChild {
		label = fmt.Sprintf("child #%d", hop.Index)
	}
	offset := s.offset + s.Elapsed(0, attempt.First()) + run.Events[0].Time.Sub(s.Run().Events[attempt.First()].Time)
	return stage{s.Child(hop, run), len(run.Events) - 1, offset, append(slices.Clip(s.hops), hop)}, label
}

// took is a node's length, so far if it has not ended.
func (s stage) took(n *timeline.Node) time.Duration {
	if end := n.EndAt(s.end); end >= 0 {
		return s.Elapsed(n.First(), end)
	}
	return s.Elapsed(n.First(), s.end)
}

func (d *Document) timeline(t *timeline.Timeline, cause *analysis.RootCause) {
	top := stage{Timeline: t, end: t.Len() - 1}
	c := chart{cause: cause, whole: max(t.Elapsed(0, top.end), 1)}
	c.children(top, t.Root(), 0)
	d.table(&Table{Head: []string{"State", "Start", "Took", "Over " + length(c.whole)}, Rows: c.rows}, 0, "")
	if t.Run().Redrives() > 0 {
		d.add(Block{Paragraph: "The time in which the run waited for a redrive is left out."})
	}
}

// children lists, of a long row of siblings, those at its ends, those on the way to the cause, and some others that did not succeed.
func (c *chart) children(s stage, parent *timeline.Node, depth int) {
	const mostRows, mostEventful = 200, 10
	atEachEnd, eventful, hidden := 20, 0, 0
	if len(parent.Children) > 0 && parent.Children[0].Kind != timeline.Visit {
		atEachEnd = 3
	}
	fold := func() {
		if hidden > 0 {
			c.rows = append(c.rows, Row{Cells: []Cell{{Aside: fmt.Sprintf("… %d more", hidden), Depth: depth}, {Kind: Figure}, {Kind: Figure}, {}}})
		}
		hidden = 0
	}
	for i, n := range parent.Children {
		shown := i < atEachEnd || i >= len(parent.Children)-atEachEnd
		if !shown && n.StatusAt(s.end) != timeline.Succeeded && eventful < mostEventful {
			shown, eventful = true, eventful+1
		}
		if shown && len(c.rows) < mostRows || s.onChain(n, c.cause) {
			fold()
			c.node(s, n, labelOf(n), depth)
		} else {
			hidden++
		}
	}
	fold()
}

func labelOf(n *timeline.Node) string {
	switch n.Kind {
	case timeline.Attempt:
		return fmt.Sprintf("attempt %d", n.Index+1)
	case timeline.Branch:
		return fmt.Sprintf("branch %d", n.Index+1)
	case timeline.Iteration:
		return fmt.Sprintf("item %d", n.Index)
	}
	return n.Name
}

func (c *chart) node(s stage, n *timeline.Node, label string, depth int) {
	status, start := n.StatusAt(s.end), s.offset+s.Elapsed(0, n.First())
	name := Cell{Text: label, Mark: marks[status], Depth: depth}
	if n.Kind == timeline.Visit {
		name.Aside = n.Type
	}
	if failure := s.Failure(n, s.end); failure != nil && status != timeline.Succeeded && failure.Error != "" {
		name.Aside = strings.TrimPrefix(name.Aside+", "+short(failure.Error), ", ")
	}
	if n.Kind == timeline.Visit && c.cause != nil && c.cause.State == n.Name && s.onChain(n, &analysis.RootCause{Chain: c.cause.Chain[len(c.cause.Chain)-1:]}) {
		name.Aside += " ← root cause"
	}
	percent := func(d time.Duration) float64 { return min(max(100*float64(d)/float64(c.whole), 0), 100) }
	bar := &Bar{From: percent(start), Length: min(percent(s.took(n)), 100-percent(start)), Class: name.Mark.Class}
	c.rows = append(c.rows, Row{Cells: []Cell{name, {Text: length(start), Kind: Figure}, {Text: length(s.took(n)), Kind: Figure}, {Bar: bar}}})
	if (n.Kind == timeline.Iteration || n.Kind == timeline.Execution) && status == timeline.Succeeded && !s.onChain(n, c.cause) {
		return
	}
	if n.Kind == timeline.Visit && len(n.Children) == 1 { // its only attempt needs no row
		n = n.Children[0]
	}
	if inner, label := s.inner(n, c.cause); n.Kind == timeline.Attempt && label != "" {
		c.node(inner, inner.Root(), label, depth+1)
	}
	c.children(s, n, depth+1)
}
