package inspector

import (
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
	"stepback/runtime/tracing"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// planned is what a redrive would do, or why it would not.
type planned struct {
	plan *analysis.Plan
	err  error
}

// describeWhy puts decisions before data, because they are shorter and more often what the user is looking for.
func (in *Pane) describeWhy(p *sections) {
	if !in.reached(p) {
		return
	}
	s := in.session
	visit, why := s.Selection().Visit, analysis.Explain(s.VisitRef())
	if failure := s.Timeline().Failure(visit, s.Cursor()); failure != nil {
		p.failure(&history.Failure{Error: failure.Error}, "")
	}
	for _, misfit := range why.Misfits {
		p.warn("! " + strings.TrimSuffix(draw.Sentence(wording.Misfit(misfit)), ".") + ". What follows is this definition's account, not the run's.")
	}
	p.decisions(wording.Handlers(why))
	if len(why.Rules) > 0 {
		p.part(pane.Heading("Rules"))
		p.decisions(wording.Rules(why))
	}
	for _, stage := range why.Stages {
		if stage.Problem != nil {
			p.stage(stage)
		}
	}
	atFailedEnd := s.Cursor() == s.Timeline().Len()-1 && s.Ended() && s.Root().Status() != history.Succeeded
	if status := visit.StatusAt(s.Cursor()); atFailedEnd && s.Definition() != nil && status != timeline.Succeeded && status != timeline.Caught {
		in.describePlan(p)
	}
	for _, lack := range why.Lacks {
		p.part(pane.Text(theme.Warning, wording.Lack(lack)))
	}
	for i, stage := range why.Stages {
		if stage.Problem != nil {
			continue
		}
		if p.stage(stage); stage.Name == "Assign" {
			p.assignInput(why.Stages[:i])
		}
	}
}

// assignInput says what $ is in an Assign, where the stages before it would suggest something else.
func (p *sections) assignInput(before []tracing.Stage) {
	last, what := before[len(before)-1].Name, "raw result"
	if slices.ContainsFunc(before, func(stage tracing.Stage) bool { return stage.Name == "Error" }) {
		what = "error"
	}
	for _, field := range [...]string{"ResultSelector", "ResultPath"} {
		if strings.HasSuffix(last, field) {
			p.add(faint(fmt.Sprintf("Assign's $ is the %s, from before %s.", what, field)))
		}
	}
}

func (p *sections) decisions(lines []wording.Decision) {
	for _, v := range lines {
		mark := pane.Span{Text: "✗ ", Style: theme.Faint}
		if v.Holds {
			mark = pane.Span{Text: "✓ ", Style: theme.Good}
		}
		mark.Text = strings.Repeat("  ", v.Depth) + mark.Text
		p.add(pane.Item(mark, v.Text))
	}
}

func (p *sections) stage(stage tracing.Stage) {
	written, short := stage.Source.(payload.String)
	if _, null := stage.Source.(payload.Null); null {
		written, short = "null", true
	}
	switch {
	case stage.Problem != nil:
		p.part(pane.Section{Title: stage.Name + " failed", Note: string(written)}, pane.Text(theme.Bad, wording.Problem(stage.Problem)))
		if stage.Problem.Nearest != "" {
			p.add(pane.Text(theme.Faint, "Nearest path that exists: ").Then(theme.Plain, stage.Problem.Nearest))
		}
		if stage.Before != nil {
			p.add(pane.JSON("Applied to", stage.Before))
		}
		return
	case stage.After == nil:
		p.part(pane.Section{Title: stage.Name, Note: string(written)}, faint("  gives nothing"))
	case stage.Before != nil && payload.Equal(stage.Before, stage.After):
		p.part(pane.Section{Title: stage.Name, Note: strings.TrimSpace(string(written) + " no change"), Value: stage.After, Folded: true})
	default:
		p.part(pane.Section{Title: stage.Name, Note: string(written), Value: stage.After, Before: stage.Before, Shallow: true})
	}
	if stage.Source != nil && !short {
		p.add(pane.Section{Title: "as written", Value: stage.Source, Folded: true})
	}
}

func (in *Pane) describePlan(p *sections) {
	if in.session.Children().LacksChildren() && in.session.Redrivable() {
		p.part(pane.Heading("Redrive"), faint("R loads the children from AWS, and shows the plan."))
		return
	}
	got := in.plan.Get(in.session.Version(), func() planned {
		plan, err := in.session.Plan()
		return planned{plan, err}
	})
	if got.err != nil {
		p.part(pane.Heading("No redrive"), faint(draw.Sentence(wording.Error(got.err))))
		return
	}
	p.part(pane.Heading("Redrive would"))
	for _, step := range got.plan.Steps {
		p.add(pane.Item(pane.Span{Text: fmt.Sprintf("%s%-6s ", strings.Repeat("  ", step.Depth), step.Action), Style: theme.OfPlanStep(string(step.Action))}, wording.Step(step)))
	}
	for _, warning := range got.plan.Warnings {
		p.warn("! " + wording.Warning(warning))
	}
}
