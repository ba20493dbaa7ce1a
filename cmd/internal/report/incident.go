package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/triage"
	"stepback/tui"
	"stepback/tui/wording"
)

var marks = map[timeline.Status]Mark{
	timeline.Running: {"●", "running", "running"}, timeline.Succeeded: {"✓", "succeeded", "succeeded"}, timeline.Caught: {"!", "caught", "caught"},
	timeline.Failed: {"✗", "failed", "failed"}, timeline.TimedOut: {"◷", "timed out", "failed"}, timeline.Aborted: {"⊘", "aborted", "aborted"},
}

// Incident is the report on one run.
func Incident(s Subject) *Document {
	run, cause := s.Shown, s.cause()
	t := timeline.New(run)
	end := t.Len() - 1
	mark := marks[t.Root().StatusAt(end)]
	d := &Document{Title: cmp.Or(strings.Trim(run.Machine+": "+run.Name, ": "), "An execution"), Status: mark, Lead: "This execution " + mark.Word}
	if run.Status() == history.Running {
		d.Lead = "This execution had not ended"
	}
	if !run.Last().Time.IsZero() {
		d.Lead += fmt.Sprintf(" at %s, after %s", moment(run.Last().Time), length(t.Elapsed(0, end)))
	}
	d.Lead += "."
	if run.Setup != nil {
		d.notes("This run, or a part of it, was simulated with stepback.")
	}
	d.notes(run.Missing.Texts()...)
	if cause != nil {
		d.section("Root cause")
		d.cause(cause)
		d.logs(run, cause)
		d.section("Redrive")
		d.plan(s.prospect())
	}
	d.failedChildren(s)
	d.section("Graph")
	d.graph(run, cause)
	d.section("Timeline")
	d.timeline(t, cause)
	d.calls(t, cause)
	d.section("Execution")
	d.execution(run)
	return d
}

func (d *Document) cause(c *analysis.RootCause) {
	last := c.Chain[len(c.Chain)-1]
	d.add(Block{Cause: &Cause{Where: wording.Place(last.Place) + " " + wording.Why(last), Error: c.Error, Message: clipped(c.Message), Stack: c.Stack}})
	d.notes(wording.Caveats(c)...)
	if len(c.Chain) > 1 {
		d.part("From the end back to the cause")
		d.add(Block{Chain: lists.Map(c.Chain, func(link analysis.Link) Link { return Link{wording.Place(link.Place), wording.Why(link), link.Event} })})
	}
}

// logs says where the logs of the function are that is the cause.
func (d *Document) logs(run *history.Run, cause *analysis.RootCause) {
	if in, ok := analysis.InvocationAt(run, cause.Place); ok {
		d.part("The function's logs")
		d.facts(Fact{"Function", in.Function, true}, Fact{"Request id", in.RequestID, true})
		d.add(Block{Code: &Code{Language: "sh", Text: wording.LogCommand(in)}})
	}
}

func (d *Document) plan(p analysis.Prospect) {
	d.facts(Fact{Name: "Verdict", Value: verdict(p)}, Fact{Name: "Called again", Value: strings.Join(p.Repeats, ", ")})
	if p.Plan == nil {
		return
	}
	if table := (&Table{Head: []string{"A redrive would", "What"}}); len(p.Plan.Steps) > 0 {
		for _, step := range p.Plan.Steps {
			table.Rows = append(table.Rows, Row{Cells: []Cell{{Text: string(step.Action), Depth: step.Depth}, {Text: wording.Step(step), Depth: step.Depth}}})
		}
		d.add(Block{Table: table})
	}
	d.notes(lists.Map(p.Plan.Warnings, wording.Warning)...)
}

// verdict names no flag, since the reader may have no stepback.
func verdict(p analysis.Prospect) string {
	if p.Grounds == analysis.LacksDefinition {
		return "unknown: only the definition can tell, and the history has none"
	}
	return wording.Verdict(triage.Verdict{Prospect: p}, false)
}

func (d *Document) failedChildren(s Subject) {
	for i, m := range s.Shown.MapRuns {
		failed := m.Failures()
		if failed == 0 {
			continue
		}
		d.section("Map Run of " + m.State)
		text := fmt.Sprintf("%d of %s failed", failed, phrase.Count(m.Executions.Total, "child"))
		if m.Status == history.Succeeded {
			text += ". The Map tolerated that, so no redrive will take them"
		}
		d.add(Block{Paragraph: text + "."})
		children := triage.NewChildren(s.Whole, nil, i)
		children.Update(triage.MostChildren)
		table, groups := &Table{Head: []string{"Count", "Root cause", "Children"}}, children.Groups()
		for _, g := range groups[:min(len(groups), mostListed)] {
			if s.isRedacted() {
				g.Cause, g.Shared = *s.masked(&g.Cause, analysis.RootCauseOf(s.Shown, nil, history.ChildHop(i, g.Runs[0].Index))), nil
			}
			table.Rows = append(table.Rows, Row{Cells: []Cell{
				{Text: strconv.Itoa(len(g.Runs)), Kind: Figure}, {Text: short(wording.ChildrenCause(g)), Aside: wording.SharedInputs(g)}, {Text: wording.ChildNumbers(g)},
			}})
		}
		d.table(table, len(groups), "causes")
		if n := children.Ungrouped(); n > 0 {
			d.notes(wording.Ungrouped(n) + ".")
		}
	}
}

// table adds one that has rows, and says so if they are only some of all.
func (d *Document) table(t *Table, all int, what string) {
	if len(t.Rows) > 0 {
		d.add(Block{Table: t})
	}
	if all > len(t.Rows) {
		d.add(Block{Paragraph: fmt.Sprintf("The table has %d of the %d %s.", len(t.Rows), all, what)})
	}
}

// graph draws the run, and then each nested execution on the way to the cause.
func (d *Document) graph(run *history.Run, cause *analysis.RootCause) {
	place := cmp.Or(cause, &analysis.RootCause{}).Place
	runs := []*history.Run{run}
	for i, hop := range place.Hops {
		if nested := run.At(place.Hops[:i+1]...); hop.Kind == history.ToNested && nested != nil {
			runs = append(runs, nested)
		}
	}
	for i, run := range runs {
		if i > 0 {
			d.part("In the nested execution of " + run.Machine)
		}
		machine, err := asl.FromValue(run.Definition, run.Workflow)
		if err != nil {
			machine = asl.Infer(timeline.New(run))
			d.add(Block{Paragraph: "With no definition at hand, this shows only the states and transitions that the events prove."})
		}
		state := ""
		if i == len(runs)-1 {
			state = place.State
		}
		if len(machine.States) > 0 {
			mermaid, svg := tui.DrawRun(machine, run, state)
			d.add(Block{Graph: &Graph{mermaid, svg}})
		}
	}
}

func (d *Document) execution(run *history.Run) {
	first, last := run.Events[0], run.Last()
	facts := []Fact{{"ARN", run.ARN, true}, {Name: "Type", Value: string(run.Workflow)}, {Name: "Started", Value: moment(first.Time)}, {Name: "Events", Value: strconv.Itoa(len(run.Events))}}
	if run.Redrives() > 0 {
		facts = append(facts, Fact{Name: "Redriven", Value: phrase.Count(run.Redrives(), "time")})
	}
	if last.Failure != nil {
		facts = append(facts, Fact{"Ended with", short(wording.Failure(analysis.Unwrap(*last.Failure))), true})
	}
	d.facts(append(facts, Fact{Name: "Made up", Value: probe.MadeUp(run)})...)
	if first.Type == history.ExecutionStarted && !first.Payload.IsZero() {
		d.add(Block{Code: new(data("Input", first.Payload))})
	}
	if run.Status() == history.Succeeded && !last.Payload.IsZero() {
		d.add(Block{Code: new(data("Output", last.Payload))})
	}
}

func data(title string, text payload.Text) Code {
	if v := text.Value(); v != nil {
		return Code{title, "json", clipped(payload.Indented(v))}
	}
	return Code{title, "text", clipped(text.String())}
}

func clipped(text string) string { return phrase.Clip(text, 4000) }

func short(text string) string { return phrase.Clip(text, 200) }

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateTime) + " UTC"
}

func length(d time.Duration) string {
	if d >= time.Minute {
		return d.Round(time.Second).String()
	}
	return d.Round(time.Millisecond).String()
}
