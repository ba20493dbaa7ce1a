package pane

import (
	"sort"

	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Calls is the ledger of Task calls as of the cursor, above the details of the selected one.
// Those of an Express execution's earlier attempts come first.
type Calls struct {
	window[int]
	*callRows // the execution's latest attempt
	lines     []ledgerLine
	earlier   int      // how many of the lines are of earlier attempts
	calls     int      // how many of the timeline's calls are among the others; the rest are Map Runs
	repeated  []int    // the lines of the Map Runs that are repeats
	longest   int      // the cells of the longest state and iteration
	count     numbered // of the lines that have begun
}

// A ledgerLine is a call, a Map Run or, with no Node, a restart. It has the totals so far.
type ledgerLine struct {
	timeline.Call
	by                   *callRows
	calls, runs, repeats int
}

func (p *Calls) sync(f Frame) bool {
	fresh := p.callRows == nil || p.t != f.Timeline
	if fresh {
		*p = Calls{callRows: newCallRows(f.Timeline)}
	}
	if p.cursor = f.cursor(); p.cursor < 0 {
		return false
	}
	if fresh {
		p.listEarlier()
	}
	calls, runs := p.t.Calls()[p.calls:], p.t.MapRuns()[len(p.lines)-p.earlier-p.calls:]
	for len(calls)+len(runs) > 0 {
		if len(runs) == 0 || len(calls) > 0 && calls[0].Node.First() < runs[0].Node.First() {
			p.add(p.callRows, calls[0])
			calls, p.calls = calls[1:], p.calls+1
		} else {
			p.add(p.callRows, runs[0])
			runs = runs[1:]
		}
	}
	p.count = numbered(p.begun(p.cursor))
	if fresh {
		p.selected, p.y = p.target(f), f.Height
	}
	p.selected = max(min(p.selected, int(p.count)-1), 0)
	return p.count > 0
}

func (p *Calls) listEarlier() {
	attempts := p.t.Run().Earlier
	for i, attempt := range attempts {
		run := *attempt
		run.Earlier = attempts[:i] // so that its own repeats are marked
		by := newCallRows(timeline.New(&run))
		by.cursor, by.interrupted = len(run.Events)-1, true
		for _, call := range by.t.Calls() {
			p.add(by, call)
		}
		if len(p.lines) > 0 {
			p.add(by, timeline.Call{})
		}
	}
	p.earlier = len(p.lines)
}

func (p *Calls) add(by *callRows, call timeline.Call) {
	var line ledgerLine
	if len(p.lines) > 0 {
		line = p.lines[len(p.lines)-1]
	}
	if line.Call, line.by = call, by; call.Node != nil {
		p.longest = max(p.longest, stateLabel(call.Node, 30).Width())
	}
	switch repeat := call.Repeat != timeline.NoRepeat; {
	case call.Node == nil:
	case call.Node.Type == "Map":
		if line.runs++; repeat {
			p.repeated = append(p.repeated, len(p.lines))
		}
	default:
		if line.calls++; repeat {
			line.repeats++
		}
	}
	p.lines = append(p.lines, line)
}

func (p *Calls) begun(position int) int {
	latest := p.lines[p.earlier:]
	return p.earlier + sort.Search(len(latest), func(i int) bool { return latest[i].Node.First() > position })
}

// target is the latest call of the selected visit, or the cursor's, or else the latest.
func (p *Calls) target(f Frame) int {
	n := f.Selected
	if n == nil {
		n = p.t.Owner(p.cursor)
	}
	if n.Kind == timeline.Visit && n.ChildAt(p.cursor) != nil {
		n = n.ChildAt(p.cursor)
	}
	if i := p.begun(min(n.First(), p.cursor)) - 1; i >= 0 && p.lines[i].Node == n {
		return i
	}
	return int(p.count) - 1
}

// callsLayout is how many rows go to the summary, the heading, the list and the details.
func callsLayout(f Frame) (top, list, details int) {
	if top = headed(f); f.Height >= 14 {
		top, details = 2, min(f.Height/3+1, 10)
	}
	return top, f.Height - top - details, details
}

// callColumns are widths. A column of 0 is left out.
type callColumns struct{ time, state, source, took, parameters, outcome int }

// newCallColumns gives the states no more room than the longest needs.
func newCallColumns(width, longest int) callColumns {
	var c callColumns
	if width >= 40 {
		c.source = 5
	}
	if width >= 60 {
		c.source, c.took = 10, 7
	}
	if width >= 76 {
		c.time = 8
	}
	room := max(width-1-c.time-2-4-c.source-c.took, 0)
	c.state = min(room*11/20, 30, max(longest, len("state")))
	if width >= 90 {
		c.state = min(room*7/20, c.state)
		c.parameters = (room - c.state) * 2 / 5
	}
	c.outcome = room - c.state - c.parameters
	return c
}

func (c callColumns) row(time string, status Span, state Line, try, source, took, parameters string, outcome Line) Line {
	line := Line{right(time+" ", c.time, theme.Faint)}.fit(c.time)
	line = append(append(line, status), state.fit(c.state)...)
	line = append(line, right(try, 4, theme.Plain))
	line = append(line, Line{{" " + source, theme.Faint}}.fit(c.source)...)
	line = append(line, Line{right(took, c.took, theme.Faint)}.fit(c.took)...)
	line = append(line, Line{{" " + parameters, theme.Faint}}.fit(c.parameters)...)
	return append(append(line, blank(1)), outcome...)
}

// View implements Pane.
func (p *Calls) View(f Frame) []string {
	if !p.sync(f) {
		return f.empty("No Task has been called yet.")
	}
	p.version, p.mapRunAt = f.Version, f.MapRunAt
	top, height, details := callsLayout(f)
	c := newCallColumns(f.Width, p.longest)
	heading := c.row("time", blank(2), Line{{Text: "state"}}, "try", "by", "took", "parameters", Line{{Text: "outcome"}})
	lines := []Line{p.summary(), append(Line{blank(1)}, heading.styled(theme.Faint)...)}[:top]
	s := p.sight(p.count, height)
	for y, i := range s.rows {
		lines = append(lines, s.line(f, y, p.lines[i].by.line(c, p.lines[i].Call, f.Width-1).fit(f.Width-1)))
	}
	if details > 0 {
		lines = append(append(lines, make([]Line, top+height-len(lines))...), rule(f.Width))
		selected := p.lines[p.selected]
		for _, line := range selected.by.details(selected.Call, f.Width-1, details-1) {
			lines = append(lines, append(Line{blank(1)}, line.highlight(f.Query)...))
		}
	}
	return f.screen(lines)
}

func (p *Calls) summary() Line {
	total := p.lines[p.count-1]
	line := Line{{" " + Count(total.calls, "call"), theme.Strong}}
	if total.runs > 0 && total.calls > 0 {
		line[0].Text += ", " + Count(total.runs, "Map Run")
	} else if total.runs > 0 {
		line[0].Text = " " + Count(total.runs, "Map Run")
	}
	children := 0
	for _, i := range p.repeated[:sort.SearchInts(p.repeated, int(p.count))] {
		children += p.childrenAgain(p.lines[i].Call)
	}
	var again string
	switch {
	case children > 0 && total.repeats > 0:
		again = Count(total.repeats, "call") + " and " + Count(children, "child") + " ran again"
	case children > 0:
		again = Count(children, "child") + " ran again"
	case total.repeats > 0:
		again = Number(total.repeats) + " repeated after success"
	default:
		return line
	}
	return append(line, Span{"  ↻ " + again, theme.Warning})
}

// Move implements Pane.
func (p *Calls) Move(f Frame, m Motion) {
	if !p.sync(f) {
		return
	}
	_, height, _ := callsLayout(f)
	p.move(p.count, height, m)
	if run := p.t.Run(); (m == Left || m == Right) && p.lines[p.count-1].repeats+len(run.MapRuns)+len(run.Nested) > 0 {
		p.find(f, p.count, height, m == Left, func(i int) bool {
			line := p.lines[i]
			return line.Node != nil && line.by.repeatMark(line.Call, 0) != nil
		})
	}
}

// Click implements Pane.
func (p *Calls) Click(f Frame, _, y int) {
	if top, height, _ := callsLayout(f); p.sync(f) {
		p.click(p.count, height, y-top)
	}
}

// Follow implements Pane.
func (p *Calls) Follow(f Frame) {
	if _, height, _ := callsLayout(f); p.sync(f) {
		p.show(p.count, height, p.target(f))
	}
}

// Find implements Pane. It looks in states, reasons for repeats, parameters, results and errors.
func (p *Calls) Find(f Frame, query string, backwards bool) bool {
	_, height, _ := callsLayout(f)
	return p.sync(f) && p.find(f, p.count, height, backwards, func(i int) bool {
		n, by := p.lines[i].Node, p.lines[i].by
		return n != nil && (holds(query, n.Name+draw.ItemLabel(n.Items()), p.lines[i].Repeat.String()) || failureHolds(query, by.t.Failure(n, by.cursor)) ||
			holds(query, by.t.Input(n).String(), by.t.Output(n, by.cursor).String()))
	})
}

// Row implements Pane.
func (p *Calls) Row(f Frame) Selection {
	s := nothing()
	if !p.sync(f) {
		return s
	}
	if line := p.lines[p.selected]; p.selected < p.earlier {
		s.Earlier = EarlierCall{line.by.t, line.Node}
	} else {
		s.Node, s.Position, s.MapRun = line.Node, line.Node.First(), p.t.MapRun(line.Node)
	}
	return s
}

// Selection implements Pane. The payload is the call's parameters.
func (p *Calls) Selection(f Frame) Selection {
	s := p.Row(f)
	if s.Node == nil && s.Earlier.Call == nil {
		return s
	}
	line := p.lines[p.selected]
	s.Text = line.Node.Name
	return s.holding(line.by.t.Input(line.Node))
}
