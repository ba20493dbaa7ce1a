package tui

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

const timeLayout = "2006-01-02 15:04:05.000Z"

var answeredBy = map[history.Source]string{
	history.FromMock: "from the mock file", history.FromStub: "stubbed", history.FromFault: "injected", history.FromUser: "given in the debugger",
	history.FromWorker: "from real code", history.FromRecording: "from the recording", history.FromNested: "from the nested machine",
}

func (m *model) describeData(p *sections, now subject) {
	switch {
	case now.child >= 0:
		describeChild(p, m.scene().page.run, now.child)
	case now.earlier.Timeline != nil:
		describeEarlierCall(p, now.earlier.Timeline, now.earlier.Call)
	case now.event >= 0:
		m.describeEvent(p, now.event)
	default:
		reached := m.reached(p)
		if reached {
			m.describeVisit(p)
		}
		// Where the data leaves room, the definition is the next thing that people look for.
		if state := m.selectedState(); (now.roomy || !reached) && state != nil && m.session.Definition() != nil {
			p.part(pane.Section{Title: "Definition", Value: state.Source, Shallow: len(state.Branches) > 0})
		}
	}
}

// reached reports whether the selected state has a visit at the cursor, and otherwise says so.
func (m *model) reached(p *sections) bool {
	s := m.session
	switch visit := s.Selection().Visit; {
	case visit != nil && visit.First() <= s.Cursor():
		return true
	case visit != nil:
		p.add(faint("This is still to come at the cursor. Press . to go there."))
	case m.session.InChildren():
		p.add(faint(sentence(errInChildren.Error()) + "."))
	default:
		p.add(faint("Not reached at the cursor."))
	}
	return false
}

var errInChildren = errors.New("this state runs in the children of a Map Run: m lists them, and enter opens one")

func (p *sections) failure(failure *history.Failure, note string) {
	if failure == nil {
		return
	}
	if note != "" {
		note = " (" + note + ")"
	}
	p.add(pane.Spans(pane.Span{Text: cmp.Or(failure.Error, "An error with no name"), Style: theme.Bad.With(theme.Strong)}, pane.Span{Text: note, Style: theme.Faint}))
	// A Lambda function's cause is JSON, whose message is easier to read as a field.
	if cause, _ := payload.Parse(failure.Cause); payload.Kind(cause) == "object" {
		p.add(pane.JSON("Cause", cause))
	} else if failure.Cause != "" {
		p.add(pane.Text(theme.Plain, failure.Cause))
	}
}

func (p *sections) payload(title string, text payload.Text, note string) {
	if !text.IsZero() {
		p.part(pane.Section{Title: title, Payload: text, Note: note})
	}
}

func (m *model) describeVisit(p *sections) {
	t, cursor := m.session.Timeline(), m.session.Cursor()
	in := m.session.Inspect()
	visit, attempt, shown, output := in.Visit, in.Attempt, in.Shown, in.Output
	status, failure, source := shown.StatusAt(cursor), in.Failure, ""
	if in.Answered {
		source = answeredBy[in.Source]
	}
	look := theme.Of(status)
	p.add(pane.Spans(pane.Span{Text: visit.Type + ", "}, pane.Span{Text: look.Word, Style: look.Style}, pane.Span{Text: elapsed(t, shown, cursor), Style: theme.Faint}))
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
	m.describeNotes(p, notes)
	m.describeRace(p, visit)
	if hop, ok := m.session.Started(); ok && hop.Kind == history.ToChild {
		p.part(pane.Section{Title: "Map Run", Note: "enter opens it"})
		if m.mapRunIsAhead() {
			p.add(pane.Text(theme.Warning, "As it is now, not at the cursor:"))
		}
		p.add(pane.MapRunCounts(m.session.Run().MapRuns[hop.MapRun])...)
	} else if ok {
		nested := m.session.Run().Nested[hop.Index].Run
		p.part(pane.Section{Title: "Nested run", Note: "enter opens it"}, pane.Text(theme.Plain, fmt.Sprintf("%s: %s", nested.Machine, nested.Status())))
	}
	if iteration := m.session.Iteration(); iteration != nil && iteration.Visit() == visit {
		look := theme.Of(iteration.StatusAt(cursor))
		p.part(pane.Spans(pane.Span{Text: fmt.Sprintf("Iteration #%d, ", iteration.Index)}, pane.Span{Text: look.Word, Style: look.Style}))
		if item := t.Input(iteration); !item.IsZero() {
			p.add(pane.Section{Title: "Item", Payload: item})
		}
	}
	// The output comes first: once there is one, it is the news, and a long input would hide it.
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
	if p.payload("Input", input, ""); input.IsZero() {
		p.part(faint("The recording does not hold this state's input."))
	}
	if !sent.IsZero() && sent.String() != input.String() {
		p.payload("Sent", sent, "")
	}
	if !passedOn {
		p.payload("Result", result, source)
	}
	m.describeAttempts(p, visit)
}

func elapsed(t *timeline.Timeline, n *timeline.Node, cursor int) string {
	events, word, end := t.Run().Events, " in ", n.EndAt(cursor)
	if end < 0 {
		word, end = " for ", cursor
	}
	if end == n.First() {
		return ""
	}
	return word + pane.Duration(events[end].Time.Sub(events[n.First()].Time))
}

func (m *model) describeAttempts(p *sections, visit *timeline.Node) {
	const most = 20
	t, cursor := m.session.Timeline(), m.session.Cursor()
	attempts := visit.Begun(cursor)
	if len(attempts) < 2 {
		return
	}
	p.part(pane.Heading("Attempts"))
	for _, attempt := range attempts[max(len(attempts)-most, 0):] {
		look := theme.Of(attempt.StatusAt(cursor))
		word, when := look.Word, " "+m.sinceStart(t.Run().Events[attempt.First()].Time)
		if failure := t.Failure(attempt, cursor); failure != nil {
			word = cmp.Or(failure.Error, word)
		}
		if attempt.Redrive > 0 {
			when += fmt.Sprintf(", redrive %d", attempt.Redrive)
		}
		p.add(pane.Spans(pane.Span{Text: fmt.Sprintf("%s %d ", look.Glyph, attempt.Index+1), Style: look.Style}, pane.Span{Text: word}, pane.Span{Text: when, Style: theme.Faint}))
	}
}

func (m *model) describeEvent(p *sections, position int) {
	t := m.session.Timeline()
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
	m.describeNotes(p, notesOn(t, position))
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
	p.add(pane.Spans(pane.Span{Text: call.Name + itemLabel(call.Items()) + ", "}, pane.Span{Text: look.Word, Style: look.Style}, pane.Span{Text: elapsed(t, call, end), Style: theme.Faint}))
	p.failure(t.Failure(call, end), "")
	p.payload("Sent", t.Input(call), "")
	p.payload("Result", t.Output(call, end), answeredBy[source])
}

func describeChild(p *sections, run *history.MapRun, index int) {
	child := run.Child(index)
	word, style := statusWord(child.Status)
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
	p.aftermath(pane.AftermathOf(run, index))
	p.payload("Input", child.Input, "")
	p.payload("Output", child.Output, "")
	p.part()
	p.fact("ARN", run.ChildARN(index))
}

func (p *sections) aftermath(a pane.Aftermath) {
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

func (m *model) variables() []timeline.Variable {
	t := m.session.Timeline()
	return t.Variables(cmp.Or(m.session.Selection().Visit, t.Root()), m.session.Cursor())
}

func (m *model) describeVariables(p *sections) {
	for _, v := range m.variables() {
		note := "given at the start"
		if v.SetBy != nil {
			note = "set by " + v.SetBy.Name + itemLabel(v.SetBy.Items())
		}
		p.part(pane.Section{Title: "$" + v.Name, Path: "$" + v.Name, Payload: v.Value}, faint("    "+note))
	}
	switch missing := m.session.Run().Missing; {
	case len(missing) > 0:
		p.part(pane.Text(theme.Warning, "The recording may lack some variables. "+sentence(missing[0])))
	case len(*p) == 0:
		p.add(faint("No variables are in scope here. A state sets them with Assign."))
	}
}

func (m *model) describeDefinition(p *sections) {
	switch machine, state := m.session.Definition(), m.selectedState(); {
	case machine == nil:
		p.add(faint("The recording has no definition, so the graph is inferred from its events. Open it with --definition FILE."))
	case state == nil:
		p.add(faint("The definition has no such state."), pane.JSON("Definition", machine.Source))
	default:
		p.add(pane.JSON(state.Name, state.Source))
	}
}

func (m *model) describeRun(p *sections) {
	s := m.session
	run := s.Run()
	word, style := statusWord(run.Status())
	p.add(pane.Spans(pane.Span{Text: word, Style: style}, pane.Span{Text: fmt.Sprintf(" after %s, %s", pane.Duration(run.Last().Time.Sub(run.Events[0].Time)), phrase.Count(len(run.Events), "event")), Style: theme.Faint}))
	if run.Status() != history.Running {
		p.failure(run.Last().Failure, "")
	} else if s.Unfinished() {
		p.add(pane.Text(theme.Warning, fmt.Sprintf("The recording ends at event %d, with no outcome. The execution may have gone on.", run.Last().ID)))
	}
	for _, warning := range m.warnings() {
		p.add(pane.Text(theme.Warning, warning))
	}
	m.describeNotices(p)
	if m.job.active() && !m.job.playing {
		p.part(faint("The cost is estimated when the run pauses."))
	} else {
		lines := m.inspector.cost.get(s.Version(), func() runtime.Cost { return runtime.EstimateCost(s.Root()) }).Lines()
		title, prices, _ := strings.Cut(lines[0], " (")
		p.part(pane.Heading(title), faint(strings.TrimSuffix(prices, ")")))
		for _, line := range lines[1:] {
			price, basis, _ := strings.Cut(line, " for ")
			p.add(pane.Text(theme.Plain, price), faint("  "+basis))
		}
	}
	p.part(pane.Heading("Execution"))
	p.fact("type", workflowName(run.Workflow))
	p.fact("name", run.Name)
	p.fact("started", run.Events[0].Time.UTC().Format(time.DateTime)+"Z")
	if setup := s.Root().Setup; setup != nil {
		p.fact("seed", strconv.FormatInt(int64(setup.Seed), 10))
	}
	if m.ended() {
		p.fact("made up", strings.Join(m.madeUp(), ", "))
	}
	for _, a := range s.Assumptions() {
		p.fact("assumed", a.Written+" is "+a.Recorded)
	}
	if s.Waited() > 0 {
		p.fact("waited", longDuration(s.Waited()))
	}
	if len(run.Earlier) > 0 {
		p.fact("earlier", phrase.Count(len(run.Earlier), "attempt")+": 4 lists the calls")
	}
	p.fact("ARN", run.ARN)
	for _, fault := range s.Faults() {
		p.fact("fault", fault.String())
	}
	if first := &run.Events[0]; first.Type == history.ExecutionStarted {
		p.payload("Input", first.Payload, "")
	}
	if run.Status() == history.Succeeded {
		p.payload("Output", run.Last().Payload, "")
	}
}
