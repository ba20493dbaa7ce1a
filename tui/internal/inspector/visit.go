package inspector

import (
	"cmp"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

func (in *Pane) describeVisit(p *sections) {
	t, cursor := in.session.Timeline(), in.session.Cursor()
	seen := in.session.Selector().Inspect()
	visit, attempt, shown := seen.Visit, seen.Attempt, seen.Shown
	status, failure, source := shown.StatusAt(cursor), seen.Failure, ""
	if seen.Answered {
		source = answeredBy[seen.Source]
		if seen.Source == history.FromStub && in.session.Root().Faked().Answers != nil {
			source = madeUp
		}
	}
	took := elapsed(t, shown, cursor, in.session.Now().Sub(t.Run().Events[cursor].Time))
	if raised := pane.StatusOf(t, shown, cursor); raised != status {
		status, took = raised, "" // the visit has not ended
	}
	look := theme.Of(status)
	p.add(pane.Text(theme.Plain, visit.Type+", ").Then(look.Style, look.Word).Then(theme.Faint, took))
	switch {
	case status == timeline.Running && t.Run().Events[cursor].Type == history.ExecutionRedriven:
		p.failure(failure, "before the redrive")
	case attempt != nil && attempt.StatusAt(cursor) == timeline.Succeeded, status == timeline.TimedOut && source != answeredBy[history.FromFault]:
		p.failure(failure, "") // the error did not come from the answer
	default:
		p.failure(failure, source)
	}
	in.describeNotes(p, t.Notes(visit))
	if attempt != nil {
		in.describeNotes(p, t.Notes(attempt))
	}
	in.describeRace(p, visit)
	in.describeStarted(p)
	if iteration := in.session.Selector().Iteration(); iteration != nil && iteration.Visit() == visit {
		look := theme.Of(iteration.StatusAt(cursor))
		p.part(pane.Text(theme.Plain, fmt.Sprintf("Iteration #%d, ", iteration.Index)).Then(look.Style, look.Word))
		if item := t.Input(iteration); !item.IsZero() {
			p.add(pane.Section{Title: "Item", Payload: item})
		}
	}
	in.describePayloads(p, visit, attempt, seen.Output, source)
	in.describeAttempts(p, visit)
	in.describeElsewhere(p, attempt)
}

// describeStarted tells of the Map Run or the nested execution that the selected visit started, if any.
func (in *Pane) describeStarted(p *sections) {
	if hop, ok := in.session.Children().Started(); ok && hop.Kind == history.ToChild {
		p.part(pane.Section{Title: "Map Run", Note: "enter opens it"})
		m, exact := in.session.Scrubber().MapRunAt(hop.MapRun)
		if !exact {
			p.warn("As it is now, not at the cursor:")
		}
		p.add(pane.MapRunCounts(m)...)
	} else if ok {
		nested := in.session.Run().Nested[hop.Index].Run
		if in.session.InPast() {
			nested = cmp.Or(nested.Until(in.session.Now()), nested)
		}
		p.part(pane.Section{Title: "Nested run", Note: "enter opens it"}, pane.Text(theme.Plain, fmt.Sprintf("%s: %s", nested.Machine, nested.Status())))
	}
}

// describePayloads puts the output first: it is what changed, and a long input would push it off the screen.
func (in *Pane) describePayloads(p *sections, visit, attempt *timeline.Node, output payload.Text, source string) {
	t, cursor := in.session.Timeline(), in.session.Cursor()
	input := t.Input(visit)
	var sent, result payload.Text
	if attempt != nil && visit.Type == "Task" {
		sent, result = t.Input(attempt), t.Output(attempt, cursor)
	}
	passedOn := !result.IsZero() && result.String() == output.String()
	if passedOn {
		p.payload("Output", output, source)
	} else {
		p.payload("Output", output, "")
	}
	if p.payload("Input", input, in.inputNote(input)); input.IsZero() {
		p.part(faint("The recording does not hold this state's input."))
	}
	if !sent.IsZero() && sent.String() != input.String() {
		p.payload("Sent", sent, "")
	}
	if !passedOn {
		p.payload("Result", result, source)
	}
}

func (in *Pane) describeAttempts(p *sections, visit *timeline.Node) {
	const most = 20
	t, cursor := in.session.Timeline(), in.session.Cursor()
	attempts := visit.Begun(cursor)
	if len(attempts) < 2 {
		return
	}
	p.part(pane.Heading("Attempts"))
	for _, attempt := range attempts[max(len(attempts)-most, 0):] {
		look := theme.Of(attempt.StatusAt(cursor))
		word, when := look.Word, " "+in.session.SinceStart(t.Run().Events[attempt.First()].Time)
		if failure := t.Failure(attempt, cursor); failure != nil {
			word = cmp.Or(failure.Error, word)
		}
		if attempt.Redrive > 0 {
			when += fmt.Sprintf(", redrive %d", attempt.Redrive)
		}
		p.add(pane.Text(look.Style, fmt.Sprintf("%s %d ", look.Glyph, attempt.Index+1)).Then(theme.Plain, word).Then(theme.Faint, when))
	}
}

// describeRace says that a Task began while the worker of an abandoned one was still running.
func (in *Pane) describeRace(p *sections, visit *timeline.Node) {
	workers := in.session.Notices().StillRunning(&in.session.Run().Events[visit.First()])
	if visit.Type == "Task" && len(workers) > 0 {
		p.warn(fmt.Sprintf("It races with the abandoned worker of %s, which runs until %s.", strings.TrimSuffix(in.session.WorkerNames(workers), ","), in.session.SinceStart(workers[len(workers)-1].Time)))
	}
}

// describeElsewhere says where on AWS the rest of a call's story is. The attempt may be nil.
func (in *Pane) describeElsewhere(p *sections, attempt *timeline.Node) {
	t, cursor := in.session.Timeline(), in.session.Cursor()
	if arn := t.MissingNested(attempt, cursor); arn != "" {
		p.part(pane.Text(theme.Warning, wording.MissingNested(arn)))
	}
	if invocation, ok := t.Invocation(attempt, cursor); ok {
		p.part(pane.Section{Title: "Lambda", Note: "its logs"})
		p.fact("request", invocation.RequestID)
		p.add(pane.Text(theme.Plain, wording.LogCommand(invocation)))
	}
}
