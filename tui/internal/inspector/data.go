package inspector

import (
	"fmt"
	"slices"
	"strings"
	"time"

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

const madeUp = "made up"

// inputNote marks an input that is the one which was made up for the execution.
func (in *Pane) inputNote(input payload.Text) string {
	if made := in.session.Root().Faked().Input; made != nil && input.Size() == made.Size() && payload.Equal(input.Value(), made) {
		return madeUp
	}
	return ""
}

// elapsed is how long a node took, or has taken when the clock is some time beyond the cursor's event.
func elapsed(t *timeline.Timeline, n *timeline.Node, cursor int, beyond time.Duration) string {
	word, end := " for ", cursor
	if ended := n.EndAt(cursor); ended >= 0 {
		word, end, beyond = " in ", ended, 0
	}
	if end == n.First() && beyond == 0 {
		return ""
	}
	return word + pane.Duration(t.Elapsed(n.First(), end)+beyond)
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
		if d.Timeout > 0 {
			p.fact("timeout", fmt.Sprintf("%ds", d.Timeout))
		}
		if d.Heartbeat > 0 {
			p.fact("heartbeat", fmt.Sprintf("%ds", d.Heartbeat))
		}
		for _, v := range d.Assigned {
			p.add(pane.Section{Title: "$" + v.Name, Path: "$" + v.Name, Payload: v.Value, Note: "assigned"})
		}
	}
	notes := slices.Clone(t.Notes(t.Owner(position)))
	in.describeNotes(p, slices.DeleteFunc(notes, func(note history.Note) bool { return note.Event != e.ID }))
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
		p.warn("The Express execution started again from its first state. The calls above are not undone.")
		p.failure(t.Run().Last().Failure, "")
		return
	}
	look := theme.Of(call.StatusAt(end))
	source, _ := t.Source(call, end)
	p.add(pane.Text(theme.Plain, call.Name+draw.ItemLabel(call.Items())+", ").Then(look.Style, look.Word).Then(theme.Faint, elapsed(t, call, end, 0)))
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
	p.add(pane.Text(style, word).Then(theme.Faint, about))
	p.failure(child.Failure, "")
	for _, incident := range pane.IncidentsOf(run, index) {
		p.warn(incident.Sentence)
	}
	p.payload("Input", child.Input, "")
	p.payload("Output", child.Output, "")
	p.part()
	p.fact("ARN", run.ChildARN(index))
}

func (in *Pane) describeNotes(p *sections, notes []history.Note) {
	now := &in.session.Run().Events[in.session.Cursor()]
	for _, note := range notes {
		switch {
		case note.After > now.ID || note.Text == "" || note.Kind == history.NoteError || note.Kind == history.NoteInjected:
		case note.Kind == history.NoteLog:
			p.part(pane.Heading("stderr"), pane.Text(theme.Plain, strings.TrimRight(wording.Note(note), "\r\n")))
		case note.Kind != history.NoteAbandoned:
			p.warn(draw.Sentence(wording.Note(note)))
		case now.Time.Before(note.Time) && now.Type.Outcome() == history.Running:
			p.warn("Abandoned: its worker is still running, for " + pane.Duration(note.Time.Sub(now.Time)) + " more.")
		default:
			p.warn("Abandoned: its worker ran on until " + in.session.SinceStart(note.Time) + ". " + draw.Sentence(note.Text))
		}
	}
}
