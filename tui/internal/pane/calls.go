package pane

import (
	"cmp"
	"slices"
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
	ledger    []ledgerLine
	earlier   int   // how many of the lines are of earlier attempts
	repeated  []int // the lines of the Map Runs that are repeats
	longest   int   // the cells of the longest state and iteration
	count     int   // of the lines that have begun

	listedCalls, listedRuns int // of the latest attempt
}

// A ledgerLine is a call, a Map Run or, with no Node, a restart. It has the totals so far.
type ledgerLine struct {
	timeline.Call
	by                   *callRows // of its attempt at the execution
	calls, runs, repeats int
}

// In implements Pane.
func (p *Calls) In(f Frame) List {
	const none = "No Task has been called yet."
	if f.cursor() < 0 {
		return empty{f, none}
	}
	fresh := p.callRows == nil || p.t != f.Timeline
	if fresh {
		*p = Calls{callRows: &callRows{t: f.Timeline}}
		p.listEarlier()
	}
	p.cursor, p.version, p.mapRunAt = f.cursor(), f.Version, f.MapRunAt
	p.listNew()
	p.count = p.begun(p.cursor)
	if f.Height >= 14 {
		p.place(f, numbered(p.count), 2, min(f.Height/3+1, 10)) // under the summary and the heading, over the details
	} else {
		p.place(f, numbered(p.count), f.headingRows(), 0)
	}
	if fresh {
		p.selected, p.y = p.target(), f.Height
	}
	if p.selected = draw.Clamp(p.selected, 0, p.count-1); p.count == 0 {
		return empty{f, none}
	}
	// The inspector shows the selected state. If that made no call, such as a Parallel, no row stands for it.
	p.unmarked = f.Selected != nil && p.selected >= p.earlier && p.ledger[p.selected].Node.Visit() != f.Selected
	return p
}

// listNew adds the calls and the Map Runs that the timeline has gained, in the order in which they began.
func (p *Calls) listNew() {
	calls, runs := p.t.Calls(), p.t.MapRuns()
	added := slices.Concat(runs[p.listedRuns:], calls[p.listedCalls:])
	p.listedCalls, p.listedRuns = len(calls), len(runs)
	slices.SortStableFunc(added, func(a, b timeline.Call) int { return a.Node.First() - b.Node.First() })
	for _, call := range added {
		p.add(p.callRows, call)
	}
}

func (p *Calls) listEarlier() {
	attempts := p.t.Run().Earlier
	for i, attempt := range attempts {
		run := *attempt
		run.Earlier = attempts[:i] // so that its own repeats are marked
		by := &callRows{t: timeline.New(&run), cursor: len(run.Events) - 1, interrupted: true}
		for _, call := range by.t.Calls() {
			p.add(by, call)
		}
		if len(p.ledger) > 0 {
			p.add(by, timeline.Call{})
		}
	}
	p.earlier = len(p.ledger)
}

func (p *Calls) add(by *callRows, call timeline.Call) {
	var line ledgerLine
	if len(p.ledger) > 0 {
		line = p.ledger[len(p.ledger)-1]
	}
	line.Call, line.by = call, by
	if call.Node != nil {
		p.longest = max(p.longest, stateLabel(call.Node, 30).Width())
	}
	switch repeat := call.Repeat != timeline.NoRepeat; {
	case call.Node == nil:
	case call.Node.Type == "Map":
		if line.runs++; repeat {
			p.repeated = append(p.repeated, len(p.ledger))
		}
	default:
		if line.calls++; repeat {
			line.repeats++
		}
	}
	p.ledger = append(p.ledger, line)
}

// begun is how many lines have begun at a position.
func (p *Calls) begun(position int) int {
	latest := p.ledger[p.earlier:]
	return p.earlier + sort.Search(len(latest), func(i int) bool { return latest[i].Node.First() > position })
}

// target is the latest call of the selected visit, or the cursor's, or else the latest.
func (p *Calls) target() int {
	n := cmp.Or(p.f.Selected, p.t.Owner(p.cursor))
	if n.Kind == timeline.Visit {
		n = cmp.Or(n.ChildAt(p.cursor), n)
	}
	if i := p.begun(min(n.First(), p.cursor)) - 1; i >= 0 && p.ledger[i].Node == n {
		return i
	}
	return p.count - 1
}

// View implements List.
func (p *Calls) View() []string {
	c, width := newCallColumns(p.f.Width, p.longest), p.f.Width-1
	heading := c.row("time", blank(2), Line{{Text: "state"}}, "try", "by", "took", "parameters", Line{{Text: "outcome"}})
	rows := p.lines(width, func(i int) Line { return p.ledger[i].by.line(c, p.ledger[i].Call, width) })
	lines := append([]Line{p.summary(), heading.styled(theme.Faint).indented(1)}[:p.top], rows...)
	if room := p.f.Height - p.top - p.height; room > 0 && !p.unmarked {
		lines = append(append(lines, make([]Line, p.height-len(rows))...), rule(p.f.Width))
		selected := p.ledger[p.selected]
		for _, line := range selected.by.details(selected.Call, width, room-1) {
			lines = append(lines, line.highlight(p.f.Query).indented(1))
		}
	}
	return p.f.screen(lines)
}

func (p *Calls) summary() Line {
	total := p.ledger[p.count-1]
	line := Line{{" " + Count(total.calls, "call"), theme.Strong}}
	if total.runs > 0 && total.calls > 0 {
		line[0].Text += ", " + Count(total.runs, "Map Run")
	} else if total.runs > 0 {
		line[0].Text = " " + Count(total.runs, "Map Run")
	}
	children := 0
	for _, i := range p.repeated[:sort.SearchInts(p.repeated, p.count)] {
		children += p.childrenAgain(p.ledger[i].Call)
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

// Move implements List.
func (p *Calls) Move(m Motion) {
	if p.unmarked && (m == Up || m == Down) { // the first press only marks the row
		return
	}
	p.window.Move(m)
	if run := p.t.Run(); (m == Left || m == Right) && p.ledger[p.count-1].repeats+len(run.MapRuns)+len(run.Nested) > 0 {
		p.find(m == Left, func(i int) bool {
			line := p.ledger[i]
			return line.Node != nil && line.by.repeatMark(line.Call, 0) != nil
		})
	}
}

// Follow implements List.
func (p *Calls) Follow() { p.show(p.target()) }

// Find implements List. It looks in states, reasons for repeats, parameters, results and errors.
func (p *Calls) Find(query string, backwards bool) bool {
	return p.find(backwards, func(i int) bool {
		n, by := p.ledger[i].Node, p.ledger[i].by
		return n != nil && (holds(query, n.Name+draw.ItemLabel(n.Items()), p.ledger[i].Repeat.String()) || failureHolds(query, by.t.Failure(n, by.cursor)) ||
			holds(query, by.t.Input(n).String(), by.t.Output(n, by.cursor).String()))
	})
}

// Row implements List.
func (p *Calls) Row() Row {
	row, line := noRow, p.ledger[p.selected]
	if p.selected < p.earlier {
		row.Earlier = EarlierCall{line.by.t, line.Node}
	} else {
		row.Node, row.Position, row.MapRun = line.Node, line.Node.First(), p.t.MapRun(line.Node)
	}
	return row
}

// Selection implements List. The payload is the call's parameters.
func (p *Calls) Selection() Selection {
	line := p.ledger[p.selected]
	if line.Node == nil {
		return Selection{}
	}
	return selectionOf(line.by.t.Input(line.Node), line.Node.Name)
}
