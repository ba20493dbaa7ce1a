package pane

import (
	"maps"
	"slices"
	"sort"
	"strconv"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/debug"
	"stepback/tui/internal/theme"
)

// Calls is the ledger of Task calls as of the cursor, above the details of the selected one.
type Calls struct {
	window[int]
	version debug.Version
	t       *timeline.Timeline
	lines   []ledgerLine
	calls   int // how many of the timeline's calls are among the lines; the rest are Map Runs
	cursor  int
	count   numbered // of the lines that have begun
	briefs  briefs
	tallies map[int]tally // by Map Run
}

// A ledgerLine is a call or a Map Run, with the totals so far.
type ledgerLine struct {
	timeline.Call
	calls, repeats int
}

// A tally is the calls that a Map Run's children had made when it had these counts.
type tally struct {
	counts   history.Counts
	redrives int
	version  debug.Version
	calls    int
	byState  string
}

// NewCalls makes a Calls pane.
func NewCalls() *Calls { return &Calls{} }

func (p *Calls) sync(f Frame) bool {
	fresh := p.t != f.Timeline
	if fresh {
		*p = Calls{t: f.Timeline, tallies: map[int]tally{}}
	}
	if p.cursor = f.cursor(); p.cursor < 0 {
		return false
	}
	calls, runs := p.t.Calls()[p.calls:], p.t.MapRuns()[len(p.lines)-p.calls:]
	for len(calls)+len(runs) > 0 {
		var line ledgerLine
		if len(p.lines) > 0 {
			line = p.lines[len(p.lines)-1]
		}
		if len(runs) == 0 || len(calls) > 0 && calls[0].Node.First() < runs[0].Node.First() {
			line.Call, calls = calls[0], calls[1:]
			p.calls++
		} else {
			line.Call, runs = runs[0], runs[1:]
		}
		if line.calls = p.calls; line.Repeat != timeline.NoRepeat {
			line.repeats++
		}
		p.lines = append(p.lines, line)
	}
	p.count = numbered(p.begun(p.cursor))
	if fresh {
		p.selected, p.y = p.target(f), f.Height
	}
	p.selected = max(min(p.selected, int(p.count)-1), 0)
	return p.count > 0
}

func (p *Calls) begun(position int) int {
	return sort.Search(len(p.lines), func(i int) bool { return p.lines[i].Node.First() > position })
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

func newCallColumns(width int) callColumns {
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
	c.state = min(room*11/20, 30)
	if width >= 90 {
		c.state = min(room*7/20, 30)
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
	p.version = f.Version
	top, height, details := callsLayout(f)
	c := newCallColumns(f.Width)
	heading := c.row("time", blank(2), Line{{Text: "state"}}, "try", "by", "took", "parameters", Line{{Text: "outcome"}})
	lines := []Line{p.summary(), append(Line{blank(1)}, heading.styled(theme.Faint)...)}[:top]
	s := p.sight(p.count, height)
	for y, i := range s.rows {
		lines = append(lines, s.line(f, y, p.line(c, p.lines[i].Call).fit(f.Width-1)))
	}
	if details > 0 {
		lines = append(append(lines, make([]Line, top+height-len(lines))...), rule(f.Width))
		for _, line := range p.details(p.lines[p.selected].Call, f.Width-1, details-1) {
			lines = append(lines, append(Line{blank(1)}, line.highlight(f.Query)...))
		}
	}
	return f.screen(lines)
}

func (p *Calls) summary() Line {
	total := p.lines[p.count-1]
	line := Line{{" " + counted(total.calls, "call", "calls"), theme.Strong}}
	if runs := int(p.count) - total.calls; runs > 0 && total.calls > 0 {
		line[0].Text += ", " + counted(runs, "Map Run", "Map Runs")
	} else if runs > 0 {
		line[0].Text = " " + counted(runs, "Map Run", "Map Runs")
	}
	if total.repeats > 0 {
		line = append(line, Span{"  ↻ " + Number(total.repeats) + " repeated after success", theme.Warning})
	}
	return line
}

func (p *Calls) line(c callColumns, call timeline.Call) Line {
	n := call.Node
	began, ended := times(p.t, n, p.cursor)
	source, parameters := "", ""
	if from, started := p.t.Source(n, p.cursor); started {
		source = from.String()
		if short := sourceWords[from]; short != "" && len(source) >= c.source {
			source = short
		}
	}
	if c.parameters > 0 && n.Type != "Map" {
		parameters = p.parameters(n)
	}
	outcome := p.repeatMark(call)
	if c.outcome-outcome.width() > 6 || outcome == nil {
		outcome = append(outcome, p.outcome(n, c.outcome)...)
	}
	return c.row(stamp(p.t, n.First(), began), glyph(n.StatusAt(p.cursor)), stateLabel(n, c.state), strconv.Itoa(n.Index+1),
		source, Duration(ended.Sub(began)), parameters, outcome)
}

// sourceWords are short names of the sources, for a narrow pane.
var sourceWords = [...]string{history.FromFault: "inj.", history.FromWorker: "real", history.FromRecording: "rec.", history.FromNested: "nest"}

func (p *Calls) parameters(n *timeline.Node) string { return p.briefs.of(n.First(), p.t.Input(n)) }

func (p *Calls) repeatMark(call timeline.Call) Line {
	switch m := p.mapRun(call.Node); {
	case call.Repeat != timeline.NoRepeat:
		return Line{{"↻ " + call.Repeat.String() + " ", theme.Warning.With(theme.Strong)}}
	case m != nil && m.Workflow.IsExpress() && m.RedriveCount > 0:
		return Line{{"↻ redrive ", theme.Warning.With(theme.Strong)}}
	}
	return nil
}

func (p *Calls) mapRun(n *timeline.Node) *history.MapRun {
	if i := p.t.MapRun(n); i >= 0 {
		return p.t.Run().MapRuns[i]
	}
	return nil
}

func (p *Calls) outcome(n *timeline.Node, width int) Line {
	status := n.StatusAt(p.cursor)
	look := theme.Of(status)
	if n.Type == "Map" {
		return Line{{Text: p.children(n)}}
	}
	if note, ok := abandoned(p.t, n, p.cursor); ok {
		words := opening(note.Text, width)
		switch now, over := clock(p.t, p.cursor); {
		case now.Before(note.Time) && over && width >= 24:
			words = "still running; then " + words
		case now.Before(note.Time):
			words = "still running"
		case width < 24:
			words = "abandoned"
		}
		return Line{{words, theme.Warning}}
	}
	if words := failureWords(p.t.Failure(n, p.cursor), width); words != "" {
		return Line{{words, look.Style}}
	}
	if result := p.t.Output(n, p.cursor); !result.IsZero() {
		return Line{{Text: p.briefs.of(n.EndAt(p.cursor), result)}}
	}
	return Line{{look.Word, look.Style}}
}

// children sums up the calls in a Map Run.
func (p *Calls) children(n *timeline.Node) string {
	i := p.t.MapRun(n)
	if i < 0 {
		return "Map Run, children not loaded"
	}
	m := p.t.Run().MapRuns[i]
	sum, ok := p.tallies[i]
	if !ok || sum.counts != m.Executions || sum.redrives != m.RedriveCount || sum.version != p.version && m.Executions.Running > 0 {
		sum = tallyOf(m)
		sum.version = p.version
		p.tallies[i] = sum
	}
	return counted(sum.calls, "call", "calls") + " in " + counted(m.Len(), "child", "children") + sum.byState
}

func tallyOf(m *history.MapRun) tally {
	sum, calls := tally{counts: m.Executions, redrives: m.RedriveCount}, (&history.Run{MapRuns: []*history.MapRun{m}}).Tally().Calls
	lead := ": "
	for _, state := range slices.Sorted(maps.Keys(calls)) {
		sum.calls += calls[state]
		sum.byState, lead = sum.byState+lead+payload.Printable(state)+" "+Number(calls[state]), ", "
	}
	return sum
}

// Move implements Pane.
func (p *Calls) Move(f Frame, m Motion) {
	if !p.sync(f) {
		return
	}
	_, height, _ := callsLayout(f)
	p.move(p.count, height, m)
	if (m == Left || m == Right) && p.lines[p.count-1].repeats > 0 {
		p.find(f, p.count, height, m == Left, func(i int) bool { return p.lines[i].Repeat != timeline.NoRepeat })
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
		n := p.lines[i].Node
		return holds(query, n.Name+items(n), p.lines[i].Repeat.String()) || failureHolds(query, p.t.Failure(n, p.cursor)) ||
			holds(query, p.t.Input(n).String(), p.t.Output(n, p.cursor).String())
	})
}

// Row implements Pane.
func (p *Calls) Row(f Frame) Selection {
	s := nothing()
	if p.sync(f) {
		n := p.lines[p.selected].Node
		s.Node, s.Position, s.MapRun = n, n.First(), p.t.MapRun(n)
	}
	return s
}

// Selection implements Pane. The payload is the call's parameters.
func (p *Calls) Selection(f Frame) Selection {
	s := p.Row(f)
	if s.Node == nil {
		return s
	}
	s.Text = s.Node.Name
	return s.holding(p.t.Input(s.Node))
}
