package pane

import (
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/debug"
	"stepback/tui/internal/memo"
	"stepback/tui/internal/theme"
)

// callRows draws the rows of the calls in one attempt at an execution.
type callRows struct {
	t           *timeline.Timeline
	cursor      int
	interrupted bool // the execution started again after it
	version     debug.Version
	mapRunAt    MapRunAt

	requests, answers, values, whole briefs // as requestOf, answerOf and valuesOf give them, and with nothing left out
	tallies                          memo.Map[tallyKey, tally]
	nested                           memo.Map[nestedKey, []timeline.Call] // the calls that are repeats
}

// A tally counts the calls of a Map Run's children.
type tally struct {
	calls, restarts int
	byState         string
}

type tallyKey struct {
	mapRun, redrives int
	counts           history.Counts
	version          debug.Version // zero unless children are running
}

type nestedKey struct{ index, events int }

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
	line := append(Line{right(time+" ", c.time, theme.Faint)}.fit(c.time), status)
	line = append(line.column(c.state, state...), right(try, 4, theme.Plain))
	line = line.column(c.source, Span{" " + source, theme.Faint})
	line = line.column(c.took, right(took, c.took, theme.Faint))
	line = line.column(c.parameters, Span{" " + parameters, theme.Faint})
	return append(line, outcome.indented(1)...)
}

func (p *callRows) line(c callColumns, call timeline.Call, width int) Line {
	n := call.Node
	if n == nil {
		return append(Line{{"── started again ", theme.Warning}}, rule(width-17)...)
	}
	began, ended := times(p.t, n, p.cursor)
	source, parameters := "", ""
	if from, started := p.t.Source(n, p.cursor); started {
		source = from.String()
		if short := sourceWords[from]; short != "" && len(source) >= c.source {
			source = short
		}
	}
	if c.parameters > 0 && n.Type != "Map" {
		parameters = p.requests.of(n.First(), p.t.Input(n), requestOf)
	}
	outcome := p.repeatMark(call, c.outcome)
	if c.outcome-outcome.Width() > 6 || outcome == nil {
		outcome = append(outcome, p.outcome(n, c.outcome)...)
	}
	return c.row(stamp(p.t, n.First(), began), glyph(n.StatusAt(p.cursor)), stateLabel(n, c.state), strconv.Itoa(n.Index+1),
		source, Duration(ended.Sub(began)), parameters, outcome)
}

// sourceWords are short names of the sources, for a narrow pane.
var sourceWords = [...]string{history.FromFault: "inj.", history.FromWorker: "real", history.FromRecording: "rec.", history.FromNested: "nest", history.FromLender: "lent"}

func (p *callRows) repeatMark(call timeline.Call, width int) Line {
	again := func(count int, why timeline.Repeat) string {
		words := Number(count) + " again"
		if long := words + " (" + why.String() + ")"; utf8.RuneCountInString("↻ "+long+" ") <= width {
			return long
		}
		return words
	}
	var words string
	switch m, inside := p.mapRun(call.Node), p.repeatsInside(call.Node); {
	case call.Repeat != timeline.NoRepeat && m != nil:
		words = again(p.childrenAgain(call), call.Repeat)
	case call.Repeat != timeline.NoRepeat:
		words = call.Repeat.String()
	case len(inside) > 0:
		words = again(len(inside), inside[0].Repeat)
	case m != nil && m.Workflow.IsExpress() && m.RedriveCount > 0:
		words = "redrive"
	case p.tally(call.Node).restarts > 0:
		words = timeline.ExpressRestart.String()
	default:
		return nil
	}
	return Line{{"↻ " + words + " ", theme.Warning.With(theme.Strong)}}
}

// repeatsInside lists the calls in a Task's nested execution that repeat work: they had succeeded
// in an earlier execution that the Task started.
func (p *callRows) repeatsInside(call *timeline.Node) []timeline.Call {
	i := p.t.Nested(call)
	if _, started := p.t.Source(call, p.cursor); i < 0 || !started {
		return nil
	}
	run := p.t.Run().Nested[i].Run
	return p.nested.Get(nestedKey{i, len(run.Events)}, func() []timeline.Call {
		calls := p.t.Child(history.NestedHop(i), run).Calls()
		return slices.DeleteFunc(calls, func(c timeline.Call) bool { return !c.InPreviousRun })
	})
}

// childrenAgain estimates how many children of a repeated Map Run do work again: those that had succeeded
// the time before, at most as many as have started now.
func (p *callRows) childrenAgain(call timeline.Call) int {
	now, before := p.mapRun(call.Node), p.t.MapRunOf(call.Earlier)
	if now == nil || before == nil {
		return 0
	}
	return min(before.Executions.Succeeded, now.Executions.Total-now.Executions.Pending)
}

func (p *callRows) outcome(n *timeline.Node, width int) Line {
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
		if width < 20 && result.Size() > width {
			return Line{{Text: p.values.of(n.EndAt(p.cursor), result, valuesOf)}}
		}
		return Line{{Text: p.answers.of(n.EndAt(p.cursor), result, answerOf)}}
	}
	if p.interrupted && status == timeline.Running {
		return Line{{"interrupted", theme.Warning}}
	}
	return Line{{look.Word, look.Style}}
}

// mapRun is an attempt's Map Run as it was at the cursor, or nil.
func (p *callRows) mapRun(n *timeline.Node) (m *history.MapRun) {
	if i := p.t.MapRun(n); i >= 0 {
		m, _ = p.mapRunAt.Of(p.t.Run(), i)
	}
	return m
}

// children sums up the calls in a Map Run.
func (p *callRows) children(n *timeline.Node) string {
	m, sum := p.mapRun(n), p.tally(n)
	if m == nil {
		return "Map Run, children not loaded"
	} else if m != p.t.MapRunOf(n) { // the calls are added up only for its latest state
		return Number(m.Len()-m.Executions.Pending) + " of " + Count(m.Len(), "child") + " started"
	}
	return Count(sum.calls, "call") + " in " + Count(m.Len(), "child") + sum.byState
}

// tally is zero unless the attempt has a Map Run.
func (p *callRows) tally(n *timeline.Node) tally {
	i := p.t.MapRun(n)
	if i < 0 {
		return tally{}
	}
	m := p.t.Run().MapRuns[i]
	key := tallyKey{mapRun: i, redrives: m.RedriveCount, counts: m.Executions}
	if m.Executions.Running > 0 {
		key.version = p.version
	}
	return p.tallies.Get(key, func() tally { return tallyOf(m) })
}

func tallyOf(m *history.MapRun) tally {
	work := (&history.Run{MapRuns: []*history.MapRun{m}}).Tally()
	sum, calls := tally{restarts: work.Restarts}, work.Calls
	lead := ": "
	for _, state := range slices.Sorted(maps.Keys(calls)) {
		sum.calls += calls[state]
		sum.byState, lead = sum.byState+lead+payload.Printable(state)+" "+Number(calls[state]), ", "
	}
	return sum
}
