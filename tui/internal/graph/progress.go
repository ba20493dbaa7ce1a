package graph

import (
	"bytes"
	"fmt"
	"sort"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

type counts [timeline.Aborted + 1]int

// tally is the statuses of a Map's iterations at a cursor.
type tally struct {
	cursor   int
	statuses []byte // in the order of the attempt's children
	counts   counts
}

// tally moves an attempt's tally to the cursor. A short move only looks at the iterations whose events it passes.
func (m *memory) tally(attempt *timeline.Node, cursor int) *tally {
	t := m.tallies.Get(attempt, func() *tally { return &tally{cursor: -1} })
	for len(t.statuses) < len(attempt.Children) {
		t.statuses = append(t.statuses, byte(timeline.NotReached))
		t.counts[timeline.NotReached]++
	}
	from, to := min(t.cursor, cursor), max(t.cursor, cursor)
	// whole is set once it turns out that every iteration must be looked at again.
	whole := to-from > len(t.statuses)/8 || attempt.StatusAt(from) != attempt.StatusAt(to)
	t.cursor = cursor
	for at := from + 1; at <= to && !whole; at++ {
		owner := m.timeline.Owner(at)
		n := owner
		for n != nil && n.Parent != attempt {
			n = n.Parent
		}
		if n == nil { // the event is in no iteration, but one of the Map or the execution may end them all
			whole = owner == attempt || owner == attempt.Parent || owner.Parent == nil
			continue
		}
		i := sort.Search(len(attempt.Children), func(i int) bool { return attempt.Children[i].First() >= n.First() })
		if whole = i == len(attempt.Children) || attempt.Children[i] != n; !whole {
			t.set(i, n.StatusAt(cursor))
		}
	}
	if whole {
		for i, n := range attempt.Children {
			t.set(i, n.StatusAt(cursor))
		}
	}
	return t
}

func (t *tally) set(i int, status timeline.Status) {
	t.counts[t.statuses[i]]--
	t.counts[status]++
	t.statuses[i] = byte(status)
}

// notable is the latest iteration that failed, or else that runs, or else that began.
func (t *tally) notable(attempt *timeline.Node) *timeline.Node {
	for _, status := range []timeline.Status{timeline.Failed, timeline.TimedOut, timeline.Running} {
		if t.counts[status] > 0 {
			return attempt.Children[bytes.LastIndexByte(t.statuses, byte(status))]
		}
	}
	return attempt.ChildAt(t.cursor)
}

// progress is how far a Map has come.
type progress struct {
	total, shown int // shown is -1 if no iteration is
	counts       counts
	counted      bool                       // the counts are shown even beside a whole strip
	toRedrive    int                        // items that are PENDING_REDRIVE
	look         func(index int) theme.Look // nil if only the total is known
	headings     []string                   // longest first
}

// progress is nil unless the state is a Map that has started.
func (s *scene) progress(state *asl.State, visit *timeline.Node) *progress {
	attempt := s.attempt(visit)
	if attempt == nil || state.Type != asl.Map {
		return nil
	}
	if run, started, current := s.mapRun(attempt); run != nil {
		return s.mapRunProgress(run, current)
	} else if started {
		return &progress{shown: -1, headings: []string{"Map Run"}}
	}
	total := len(attempt.Children)
	if at := s.Timeline.Find(attempt, s.Cursor, timeline.Is(history.MapStateStarted)); at >= 0 {
		total = max(total, s.Timeline.Run().Events[at].Number)
	}
	p := &progress{total: total, shown: -1, counts: s.tally(attempt, s.Cursor).counts, headings: []string{pane.Count(total, "item")}}
	p.counts[timeline.NotReached] += total - len(attempt.Children)
	p.look = func(index int) theme.Look { return s.lookOf(attempt.Iteration(index)) }
	if n := s.iteration(attempt); n != nil {
		p.shown, p.total = n.Index, max(total, n.Index+1)
		p.headings = []string{fmt.Sprintf("#%d of %s", n.Index, pane.Number(p.total)), fmt.Sprintf("#%d/%d", n.Index, p.total), fmt.Sprintf("#%d", n.Index)}
	}
	return p
}

// lookOf is that of an iteration or a branch, which is nil if it has not begun.
func (s *scene) lookOf(n *timeline.Node) theme.Look {
	if n == nil {
		return theme.Of(timeline.NotReached)
	}
	return theme.Of(n.StatusAt(s.Cursor))
}

// mapRun is the one that an attempt had started by the cursor, if the history has it.
// It is current unless it can't be told as it was at the cursor.
func (s *scene) mapRun(attempt *timeline.Node) (m *history.MapRun, started, current bool) {
	if attempt == nil || s.Timeline.Find(attempt, s.Cursor, timeline.Is(history.MapRunStarted)) < 0 {
		return nil, false, false
	}
	if i := s.Timeline.MapRun(attempt); i >= 0 {
		m, current = s.MapRunAt.Of(s.Timeline.Run(), i)
	}
	return m, true, current
}

func (s *scene) mapRunProgress(m *history.MapRun, current bool) *progress {
	items := pane.Count(m.Items.Total, "item")
	p := &progress{total: m.Len(), shown: -1, counted: true, headings: []string{"Map Run, " + items, items, pane.Number(m.Items.Total)}}
	if !current {
		return p
	}
	if child := s.shownChild(m); child != nil {
		number := fmt.Sprintf("#%d", child.index)
		of := number + " of " + pane.Number(m.Len())
		p.shown, p.headings = child.index, []string{"child " + of, of, number}
	}
	c := m.Items
	p.counts = counts{
		timeline.NotReached: c.Pending, timeline.Running: c.Running, timeline.Succeeded: c.Succeeded,
		timeline.Failed: c.Failed, timeline.TimedOut: c.TimedOut, timeline.Aborted: c.Aborted,
	}
	p.toRedrive, p.look = c.PendingRedrive, func(index int) theme.Look { return theme.OfExecution(m.StatusOf(index)) }
	return p
}

// strip is a glyph for each iteration, or for those round the one shown, in at most width cells.
func (p *progress) strip(width int) (text pane.Line, whole bool) {
	if p.look == nil || width < min(p.total, 3) {
		return nil, false
	}
	first, count := 0, min(p.total, width)
	if p.total > width {
		first = draw.Clamp(p.shown-width/2, 0, p.total-width)
	}
	for i := first; i < first+count; i++ {
		look := p.look(i)
		switch {
		case i == p.shown:
			look.Style = look.Style.With(theme.Match)
		case i == first && i > 0, i == first+count-1 && i < p.total-1:
			look = theme.Look{Glyph: "…", Style: theme.Faint}
		}
		text = append(text, say(look.Glyph, look.Style)...)
	}
	return text, count == p.total
}

// summary is a count for each status that has any, the most pressing first.
func (p *progress) summary() (parts pane.Line) {
	add := func(look theme.Look, count int) {
		if count > 0 {
			parts = append(parts, say(look.Glyph+pane.Number(count), look.Style)...)
		}
	}
	for _, status := range []timeline.Status{timeline.Failed, timeline.TimedOut, timeline.Succeeded, timeline.Running, timeline.Aborted} {
		add(theme.Of(status), p.counts[status])
	}
	add(theme.OfExecution(history.PendingRedrive), p.toRedrive)
	add(theme.Of(timeline.NotReached), p.counts[timeline.NotReached])
	return parts
}
