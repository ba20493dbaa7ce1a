package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
	"stepback/tui/wording"
)

// treePrinter prints a run's visits, attempts and iterations.
type treePrinter struct {
	w    io.Writer
	line *timeline.Timeline
	run  *history.Run
	end  int

	repeats map[*timeline.Node]timeline.Repeat
	causes  map[*timeline.Node]bool // those in the root cause's chain, and around them
	long    bool
}

// longTree is how many visits a tree may have before what succeeded is folded.
const longTree = 40

var glyphs = [...]string{
	timeline.NotReached: "·", timeline.Running: "●", timeline.Succeeded: "✓", timeline.Caught: "!",
	timeline.Failed: "✗", timeline.TimedOut: "◷", timeline.Aborted: "⊘",
}

func printTree(w io.Writer, run *history.Run, cause *analysis.RootCause, depth int) {
	line := timeline.New(run)
	p := &treePrinter{w: w, line: line, run: run, end: line.Len() - 1, repeats: map[*timeline.Node]timeline.Repeat{}}
	for _, call := range line.Calls() {
		if call.Repeat != timeline.NoRepeat {
			p.repeats[call.Node] = call.Repeat
		}
	}
	p.causes, p.long = map[*timeline.Node]bool{}, len(slices.Collect(line.Root().AllVisits())) > longTree
	for _, link := range cmp.Or(cause, &analysis.RootCause{}).Chain {
		if at, ok := run.Index(link.Event); ok && len(link.Hops) == 0 {
			for n := line.Owner(at); n != nil; n = n.Parent {
				p.causes[n] = true
			}
		}
	}
	p.children(line.Root(), depth)
	p.notes(line.Root(), depth)
}

func (p *treePrinter) say(depth int, format string, args ...any) {
	say(p.w, "%s%s", strings.Repeat("  ", depth), fmt.Sprintf(format, args...))
}

// children folds, in a long tree, the siblings in a row to which nothing happened.
func (p *treePrinter) children(parent *timeline.Node, depth int) {
	const atEachEnd, mostEventful = 2, 100
	hidden, eventful := 0, 0
	for i, n := range parent.Children {
		shown := !p.long || i < atEachEnd || i >= len(parent.Children)-atEachEnd || p.causes[n]
		if !shown && eventful < mostEventful && p.isEventful(n) {
			shown, eventful = true, eventful+1
		}
		if !shown {
			hidden++
			continue
		}
		switch {
		case hidden == 1:
			p.node(parent.Children[i-1], depth)
		case hidden > 1 && eventful < mostEventful:
			p.say(depth, "… %d more succeeded", hidden)
		case hidden > 1:
			p.say(depth, "… %d more", hidden)
		}
		hidden = 0
		p.node(n, depth)
	}
}

// isEventful reports whether anything in a node did more than succeed at the first try.
func (p *treePrinter) isEventful(n *timeline.Node) bool {
	_, repeated := p.repeats[n]
	return repeated || p.causes[n] || n.StatusAt(p.end) != timeline.Succeeded || len(p.line.Notes(n)) > 0 ||
		p.line.Nested(n) >= 0 || p.line.MapRun(n) >= 0 || slices.ContainsFunc(n.Children, p.isEventful)
}

func (p *treePrinter) node(n *timeline.Node, depth int) {
	// The only attempt of a visit needs no line of its own.
	only := n
	if n.Kind == timeline.Visit && len(n.Children) == 1 && n.Children[0].Redrive == n.Redrive {
		only = n.Children[0]
	}
	status := n.StatusAt(p.end)
	text := glyphs[status] + " " + p.label(n)
	if end := n.EndAt(p.end); end >= 0 {
		text += "  " + p.line.Elapsed(n.First(), end).Round(time.Millisecond).String()
	}
	if status != timeline.Succeeded {
		text += "  " + status.String()
	}
	if failure := p.line.Failure(n, p.end); failure != nil && status != timeline.Succeeded && (len(only.Children) == 0 || status == timeline.Caught) {
		text += "  " + failureText(failure)
	}
	if source, _ := p.line.Source(only, p.end); source == history.FromFault {
		text += "  (injected)"
	}
	if repeat, ok := p.repeats[only]; ok {
		text += "  (had succeeded; called again by " + repeat.String() + ")"
	}
	in, invoked := p.line.Invocation(only, p.end)
	if in.RequestID != "" {
		text += "  (request " + in.RequestID + ")"
	}
	if p.long && (n.Kind == timeline.Iteration || n.Kind == timeline.Branch) && !p.isEventful(n) {
		p.say(depth, "%s  (%s)", text, phrase.Count(len(n.Children), "state"))
		return
	}
	p.say(depth, "%s", text)
	p.notes(n, depth+1)
	if only != n {
		p.notes(only, depth+1)
	}
	if invoked && only.HasFailed(p.end) && only.Next() == nil {
		p.say(depth+1, "logs: %s", wording.LogCommand(in))
	}
	if arn := p.line.MissingNested(only, p.end); arn != "" {
		p.say(depth+1, "%s", wording.MissingNested(arn))
	}
	p.started(only, depth+1)
	p.children(only, depth+1)
}

func (p *treePrinter) label(n *timeline.Node) string {
	var label string
	switch n.Kind {
	case timeline.Attempt:
		label = fmt.Sprintf("attempt %d", n.Index+1)
	case timeline.Branch:
		label = fmt.Sprintf("branch %d", n.Index+1)
	case timeline.Iteration:
		label = fmt.Sprintf("#%d", n.Index)
	default:
		label = fmt.Sprintf("%s (%s)", n.Name, n.Type)
	}
	if n.Redrive > n.Parent.Redrive && (n.Kind == timeline.Attempt || n.Index == 0 && n.Kind != timeline.Visit) {
		label += fmt.Sprintf(", redrive %d", n.Redrive)
	}
	return label
}

func (p *treePrinter) notes(n *timeline.Node, depth int) {
	for _, note := range p.line.Notes(n) {
		switch note.Kind {
		case history.NoteAbandoned:
			p.say(depth, "abandoned: the call ran on until t+%s, and %s", elapsed(p.run.Events[0].Time, note.Time), note.Text)
		case history.NoteCrash, history.NoteEdit, history.NoteDeparture:
			p.say(depth, "%s: %s", note.Kind, wording.Note(note))
		case history.NoteInjected:
			p.say(depth, "injected: %s", failureText(note.Failure))
		}
	}
}

// started prints the Map Run or the nested execution that an attempt started.
func (p *treePrinter) started(n *timeline.Node, depth int) {
	for _, at := range n.Events {
		switch e := &p.run.Events[at]; e.Type {
		case history.MapRunStarted:
			if i := slices.IndexFunc(p.run.MapRuns, func(m *history.MapRun) bool { return m.Event == e.ID }); i >= 0 {
				p.mapRun(p.run.MapRuns[i], depth)
			} else {
				p.say(depth, "Map Run: its children are not in the file; stepback fetch saves a run with them")
			}
		case "TaskStarted":
			for _, nested := range p.run.Nested {
				if nested.Event == e.ID {
					p.say(depth, "nested execution of %s: %s", nested.Run.Machine, nested.Run.Status())
					printTree(p.w, nested.Run, analysis.RootCauseOf(nested.Run, nil), depth+1)
				}
			}
		}
	}
}

func (p *treePrinter) mapRun(record *history.MapRun, depth int) {
	p.say(depth, "Map Run %s, %s, %d %s children: %s", record.Status, phrase.Count(record.RedriveCount, "redrive"), record.Executions.Total, record.Workflow, childCounts(record))
	const shown = 5
	for _, status := range []history.Status{history.Failed, history.TimedOut} {
		for n := range min(record.Executions.Of(status), shown) {
			if i := record.Nth(status, n); i >= 0 && record.Child(i).Failure != nil {
				p.say(depth+1, "%s #%d  %s", glyphs[timeline.Failed], i, failureText(record.Child(i).Failure))
				for _, inner := range cmp.Or(record.Open(i), &history.Run{}).MapRuns {
					p.mapRun(inner, depth+2)
				}
			}
		}
	}
}
