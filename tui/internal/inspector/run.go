package inspector

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/analysis"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

func (in *Pane) describeRun(p *sections) {
	s := in.session
	run := s.Run()
	word, style := theme.OfRun(run.Status())
	p.add(pane.Text(style, word).Then(theme.Faint, fmt.Sprintf(" after %s, %s", pane.Duration(run.Last().Time.Sub(run.Events[0].Time)), phrase.Count(len(run.Events), "event"))))
	if run.Status() != history.Running {
		p.failure(run.Last().Failure, "")
	} else if s.Unfinished() {
		p.warn(fmt.Sprintf("The recording ends at event %d, with no outcome. The execution may have gone on.", run.Last().ID))
	}
	for _, warning := range in.session.AllWarnings() {
		p.warn(warning)
	}
	in.describeNotices(p)
	if in.frame.Running {
		p.part(faint("The cost is estimated when the run pauses."))
	} else {
		cost := in.cost.Get(s.Version(), func() analysis.Cost { return analysis.EstimateCost(s.Root()) })
		p.part(pane.Heading(wording.CostHeading), faint(wording.CostPrices))
		for _, price := range wording.Cost(cost) {
			p.add(pane.Text(theme.Plain, price.Amount), faint("  "+price.Basis))
		}
	}
	p.part(pane.Heading("Execution"))
	p.fact("type", draw.WorkflowName(run.Workflow))
	p.fact("name", run.Name)
	p.fact("started", run.Events[0].Time.UTC().Format(time.DateTime)+"Z")
	if setup := s.Root().Setup; setup != nil {
		p.fact("seed", strconv.FormatInt(int64(setup.Seed), 10))
	}
	if in.session.Ended() {
		p.fact("made up", strings.Join(in.session.MadeUp(), ", "))
	}
	for _, m := range s.Root().Faked().Placeholders.Members() {
		p.fact(madeUp, "${"+m.Key+"} is "+payload.StringOf(m.Value))
	}
	for _, a := range s.Assumptions() {
		p.fact("assumed", a.Written+" is "+a.Recorded)
	}
	if s.Waited() > 0 {
		p.fact("waited", draw.LongDuration(s.Waited()))
	}
	if len(run.Earlier) > 0 {
		p.fact("earlier", phrase.Count(len(run.Earlier), "attempt")+": 4 lists the calls")
	}
	p.fact("ARN", run.ARN)
	for _, fault := range s.Faults() {
		p.fact("fault", fault.String())
	}
	if first := &run.Events[0]; first.Type == history.ExecutionStarted {
		p.payload("Input", first.Payload, in.inputNote(first.Payload))
	}
	if run.Status() == history.Succeeded {
		p.payload("Output", run.Last().Payload, "")
	}
}

func (in *Pane) describeNotices(p *sections) {
	const most = 5
	n := in.session.Notices()
	for _, note := range n.Disruptions[:min(len(n.Disruptions), most)] {
		p.warn(fmt.Sprintf("Event %d: %s", note.Event, wording.Note(note)))
	}
	for _, note := range n.Workers[:min(len(n.Workers), most)] {
		p.warn(fmt.Sprintf("The abandoned worker of %s ends at %s. %s", in.session.NoteOwner(note), in.session.SinceStart(note.Time), draw.Sentence(note.Text)))
	}
	if rest := max(len(n.Disruptions)-most, 0) + max(len(n.Workers)-most, 0); rest > 0 {
		p.add(faint("Events has " + phrase.Count(rest, "more note") + "."))
	}
}

func (in *Pane) describeVariables(p *sections) {
	for _, v := range in.session.Variables() {
		note := "given at the start"
		if v.SetBy != nil {
			note = "set by " + v.SetBy.Name + draw.ItemLabel(v.SetBy.Items())
		}
		p.part(pane.Section{Title: "$" + v.Name, Path: "$" + v.Name, Payload: v.Value}, faint("    "+note))
	}
	switch missing := in.session.Run().Missing.Texts(); {
	case len(missing) > 0:
		p.part(pane.Text(theme.Warning, "The recording may lack some variables. "+draw.Sentence(missing[0])))
	case len(*p) == 0:
		p.add(faint("No variables are in scope here. A state sets them with Assign."))
	}
}

func (in *Pane) describeDefinition(p *sections) {
	switch machine, state := in.session.Definition(), in.session.SelectedState(); {
	case machine == nil:
		p.add(faint("The recording has no definition, so the graph is inferred from its events. Open it with --definition FILE."))
	case state == nil:
		p.add(faint("The definition has no such state."), pane.JSON("Definition", machine.Source))
	default:
		p.add(pane.JSON(state.Name, state.Source))
	}
}
