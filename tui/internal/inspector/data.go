package inspector

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

const timeLayout = "2006-01-02 15:04:05.000Z"

var answeredBy = map[history.Source]string{
	history.FromMock: "from the mock file", history.FromStub: "stubbed", history.FromFault: "injected", history.FromUser: "given in the debugger",
	history.FromWorker: "from real code", history.FromRecording: "from the recording", history.FromNested: "from the nested machine",
	history.FromLender: "borrowed from another call",
}

func (in *Pane) describeData(p *sections, now subject) {
	switch {
	case now.Child >= 0:
		describeChild(p, now.MapRun, now.Child)
	case now.Earlier.Timeline != nil:
		describeEarlierCall(p, now.Earlier.Timeline, now.Earlier.Call)
	case now.Event >= 0:
		in.describeEvent(p, now.Event)
	case in.session.Ended() && len(in.session.Timeline().Root().Children) == 0:
		describeOutcome(p, in.session.Run())
	default:
		reached := in.reached(p)
		if reached {
			in.describeRootCause(p)
			in.describeVisit(p)
		}
		// Where the data leaves room, the definition is the next thing that people look for.
		if state := in.session.SelectedState(); (now.roomy || !reached) && state != nil && in.session.Definition() != nil {
			p.part(pane.Section{Title: "Definition", Value: state.Source, Shallow: len(state.Branches) > 0})
		}
	}
}

// describeOutcome is for a run that has no states to select, such as a child in a ResultWriter's file.
func describeOutcome(p *sections, run *history.Run) {
	p.failure(run.Last().Failure, "")
	p.payload("Output", run.Last().Payload, "")
	p.payload("Input", run.Events[0].Payload, "")
}

// reached reports whether the selected state has a visit at the cursor, and otherwise says so.
func (in *Pane) reached(p *sections) bool {
	s := in.session
	switch visit := s.Selection().Visit; {
	case visit != nil && visit.First() <= s.Cursor():
		return true
	case visit != nil:
		p.add(faint("This is still to come at the cursor. Press . to go there."))
	case in.session.Selector().InChildren():
		p.add(faint(draw.Sentence(facts.ErrInChildren.Error()) + "."))
	default:
		p.add(faint("Not reached at the cursor."))
	}
	return false
}

func (in *Pane) describeVisit(p *sections) {
	t, cursor := in.session.Timeline(), in.session.Cursor()
	seen := in.session.Selector().Inspect()
	visit, attempt, shown, output := seen.Visit, seen.Attempt, seen.Shown, seen.Output
	status, failure, source := shown.StatusAt(cursor), seen.Failure, ""
	if seen.Answered {
		source = answeredBy[seen.Source]
		if seen.Source == history.FromStub && in.session.Root().Faked().Answers != nil {
			source = madeUp
		}
	}
	took := elapsed(t, shown, cursor)
	if raised := pane.StatusOf(t, shown, cursor); raised != status {
		status, took = raised, "" // the visit has not ended
	}
	look := theme.Of(status)
	p.add(pane.Spans(pane.Span{Text: visit.Type + ", "}, pane.Span{Text: look.Word, Style: look.Style}, pane.Span{Text: took, Style: theme.Faint}))
	switch {
	case status == timeline.Running && t.Run().Events[cursor].Type == history.ExecutionRedriven:
		p.failure(failure, "before the redrive")
	case attempt != nil && attempt.StatusAt(cursor) == timeline.Succeeded, status == timeline.TimedOut && source != answeredBy[history.FromFault]:
		p.failure(failure, "")
	default:
		p.failure(failure, source)
	}
	notes := t.Notes(visit)
	if attempt != nil {
		notes = append(notes[:len(notes):len(notes)], t.Notes(attempt)...)
	}
	in.describeNotes(p, notes)
	in.describeRace(p, visit)
	if hop, ok := in.session.Children().Started(); ok && hop.Kind == history.ToChild {
		p.part(pane.Section{Title: "Map Run", Note: "enter opens it"})
		m, exact := in.session.Scrubber().MapRunAt(hop.MapRun)
		if !exact {
			p.add(pane.Text(theme.Warning, "As it is now, not at the cursor:"))
		}
		p.add(pane.MapRunCounts(m)...)
	} else if ok {
		nested := in.session.Run().Nested[hop.Index].Run
		if in.session.InPast() {
			nested = cmp.Or(nested.Until(in.session.Now()), nested)
		}
		p.part(pane.Section{Title: "Nested run", Note: "enter opens it"}, pane.Text(theme.Plain, fmt.Sprintf("%s: %s", nested.Machine, nested.Status())))
	}
	if iteration := in.session.Selector().Iteration(); iteration != nil && iteration.Visit() == visit {
		look := theme.Of(iteration.StatusAt(cursor))
		p.part(pane.Spans(pane.Span{Text: fmt.Sprintf("Iteration #%d, ", iteration.Index)}, pane.Span{Text: look.Word, Style: look.Style}))
		if item := t.Input(iteration); !item.IsZero() {
			p.add(pane.Section{Title: "Item", Payload: item})
		}
	}
	// The output comes first: it is what changed, and a long input would push it off the screen.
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
	in.describeAttempts(p, visit)
	in.describeElsewhere(p, attempt)
}

const madeUp = "made up"

// inputNote marks an input that is the one which was made up for the execution.
func (in *Pane) inputNote(input payload.Text) string {
	if made := in.session.Root().Faked().Input; made != nil && input.Size() == made.Size() && payload.Equal(input.Value(), made) {
		return madeUp
	}
	return ""
}

func elapsed(t *timeline.Timeline, n *timeline.Node, cursor int) string {
	word, end := " in ", n.EndAt(cursor)
	if end < 0 {
		word, end = " for ", cursor
	}
	if end == n.First() {
		return ""
	}
	return word + pane.Duration(t.Elapsed(n.First(), end))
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
		p.add(pane.Spans(pane.Span{Text: fmt.Sprintf("%s %d ", look.Glyph, attempt.Index+1), Style: look.Style}, pane.Span{Text: word}, pane.Span{Text: when, Style: theme.Faint}))
	}
}

func (in *Pane) describeEvent(p *sections, position int) {
	t := in.session.Timeline()
	e := &t.Run().Events[position]
	p.add(pane.Section{Title: string(e.Type), Note: fmt.Sprintf("%d ← %d", e.ID, e.Previous)}, faint(e.Time.UTC().Format(timeLayout)))
	p.failure(e.Failure, "")
	p.fact("answer", answeredBy[e.Source])
	if d := e.Details; d != nil {
		p.fact("resourceType", d.ResourceType)
		p.fact("resource", d.Resource)
		p.fact("region", d.Region)
		p.fact("role", d.RoleARN)
		p.fact("mapRunArn", d.MapRunARN)
		p.fact("location", d.Location)
		for _, limit := range [...]struct {
			name    string
			seconds int
		}{{"timeout", d.Timeout}, {"heartbeat", d.Heartbeat}} {
			if limit.seconds > 0 {
				p.fact(limit.name, strconv.Itoa(limit.seconds)+"s")
			}
		}
		for _, v := range d.Assigned {
			p.add(pane.Section{Title: "$" + v.Name, Path: "$" + v.Name, Payload: v.Value, Note: "assigned"})
		}
	}
	in.describeNotes(p, notesOn(t, position))
	title, note := "Output", ""
	switch {
	case e.Type.CallStep() == "Scheduled":
		title = "Parameters"
	case e.Type.Entered() || e.Type == history.ExecutionStarted:
		title = "Input"
	}
	if e.Truncated {
		note = "cut short by AWS"
	}
	p.payload(title, e.Payload, note)
}

func describeEarlierCall(p *sections, t *timeline.Timeline, call *timeline.Node) {
	end := t.Len() - 1
	if call == nil {
		p.add(pane.Text(theme.Warning, "The Express execution started again from its first state. The calls above are not undone."))
		p.failure(t.Run().Last().Failure, "")
		return
	}
	look := theme.Of(call.StatusAt(end))
	source, _ := t.Source(call, end)
	p.add(pane.Spans(pane.Span{Text: call.Name + draw.ItemLabel(call.Items()) + ", "}, pane.Span{Text: look.Word, Style: look.Style}, pane.Span{Text: elapsed(t, call, end), Style: theme.Faint}))
	p.failure(t.Failure(call, end), "")
	p.payload("Sent", t.Input(call), "")
	p.payload("Result", t.Output(call, end), answeredBy[source])
}

func describeChild(p *sections, run *history.MapRun, index int) {
	child := run.Child(index)
	word, style := theme.OfRun(child.Status)
	switch child.Status {
	case history.Running, history.Pending, history.PendingRedrive:
		word, style = string(child.Status), theme.Active
	}
	about := ""
	if !child.Stop.IsZero() {
		about = " in " + pane.Duration(child.Stop.Sub(child.Start))
	}
	if child.Redrives > 0 {
		about += ", " + phrase.Count(child.Redrives, "redrive")
	}
	p.add(pane.Spans(pane.Span{Text: word, Style: style}, pane.Span{Text: about, Style: theme.Faint}))
	p.failure(child.Failure, "")
	p.incidents(pane.IncidentsOf(run, index))
	p.payload("Input", child.Input, "")
	p.payload("Output", child.Output, "")
	p.part()
	p.fact("ARN", run.ChildARN(index))
}

func (p *sections) incidents(a pane.Incidents) {
	switch {
	case a.Crashed && a.Restarted:
		p.add(pane.Text(theme.Warning, "A crash restarted it from its first state."))
	case a.Restarted:
		p.add(pane.Text(theme.Warning, "It was restarted from its first state."))
	case a.Crashed:
		p.add(pane.Text(theme.Warning, "The service crashed while it ran."))
	}
	if a.Abandoned {
		p.add(pane.Text(theme.Warning, "It left a worker running."))
	}
}

// describeRace says that a Task began while the worker of an abandoned one was still running.
func (in *Pane) describeRace(p *sections, visit *timeline.Node) {
	workers := in.session.Notices().StillRunning(&in.session.Run().Events[visit.First()])
	if visit.Type == "Task" && len(workers) > 0 {
		p.add(pane.Text(theme.Warning, fmt.Sprintf("It races with the abandoned worker of %s, which runs until %s.", strings.TrimSuffix(in.session.WorkerNames(workers), ","), in.session.SinceStart(workers[len(workers)-1].Time))))
	}
}

func (in *Pane) describeNotes(p *sections, notes []history.Note) {
	now := &in.session.Run().Events[in.session.Cursor()]
	for _, note := range notes {
		switch {
		case note.After > now.ID || note.Text == "" || note.Kind == history.NoteError || note.Kind == history.NoteInjected:
		case note.Kind == history.NoteLog:
			p.part(pane.Heading("stderr"), pane.Text(theme.Plain, strings.TrimRight(wording.Note(note), "\r\n")))
		case note.Kind != history.NoteAbandoned:
			p.add(pane.Text(theme.Warning, draw.Sentence(wording.Note(note))))
		case now.Time.Before(note.Time) && now.Type.Outcome() == history.Running:
			p.add(pane.Text(theme.Warning, "Abandoned: its worker is still running, for "+pane.Duration(note.Time.Sub(now.Time))+" more."))
		default:
			p.add(pane.Text(theme.Warning, "Abandoned: its worker ran on until "+in.session.SinceStart(note.Time)+". "+draw.Sentence(note.Text)))
		}
	}
}

// notesOn are the notes on the event at a position.
func notesOn(t *timeline.Timeline, position int) (notes []history.Note) {
	for _, note := range t.Notes(t.Owner(position)) {
		if note.Event == t.Run().Events[position].ID {
			notes = append(notes, note)
		}
	}
	return notes
}
