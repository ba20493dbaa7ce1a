package control

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"stepback/history/phrase"
	"stepback/runtime/analysis"
	"stepback/runtime/debug"
	"stepback/runtime/service"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// OfferRedrive shows the plan, to confirm.
func (c *Controller) OfferRedrive() error {
	if c.Session.Redrivable() {
		return c.WithChildren(c.openPlan)()
	}
	return c.openPlan()
}

func (c *Controller) openPlan() error {
	c.Jobs.Announce("Planning the redrive…")
	plan, err := c.Session.Plan()
	if refusal, ok := errors.AsType[*service.Refusal](err); ok {
		return fmt.Errorf("AWS would refuse the redrive: %s", refusal.Reason)
	}
	if errors.Is(err, debug.ErrNoDefinition) {
		return fmt.Errorf("a redrive needs the state machine's definition, which the recording lacks. Quit, and give its ASL file or its template:\nstepback replay %s --definition FILE", cmp.Or(c.options.Source, "HISTORY"))
	}
	if err != nil {
		return err
	}
	note := "This runs here, not on AWS. A redrive on AWS keeps the old definition: a fix to the definition needs a new execution."
	if faults := len(c.Session.Faults()); faults > 0 {
		note = fmt.Sprintf("The outage is over: it drops %s. %s", phrase.Count(faults, "injected fault"), note)
	}
	if root := c.Session.Root(); root.Setup == nil {
		if reason := service.Expired(root, time.Now()); reason != "" {
			note = fmt.Sprintf("AWS would now refuse: %s. %s", reason, note)
		}
	}
	pager := &dialog.Pager{Heading: "Redrive would", Text: planText(plan)}
	if !plan.Blocked {
		pager.Text = dialog.Join(pager.Text, dialog.Prose("\n"+note))
		pager.Choices = []dialog.Choice{{Key: "enter", Label: "redrive", Do: c.redrive}}
	}
	c.Dialogs.Open(pager)
	return nil
}

func planText(plan *analysis.Plan) dialog.Text {
	column := len("restart")
	for _, step := range plan.Steps {
		column = max(column, len(step.Action))
	}
	return func(width int) (lines []string) {
		for _, step := range plan.Steps {
			lead := strings.Repeat("  ", step.Depth) + fmt.Sprintf("%-*s ", column, step.Action)
			lines = append(lines, draw.Hang(theme.OfPlanStep(string(step.Action)).Paint(lead), wording.Step(step), theme.Plain, width)...)
		}
		for _, warning := range plan.Warnings {
			lines = append(lines, draw.Wrap("\n! "+draw.Sentence(wording.Warning(warning)), theme.Warning, width)...)
		}
		return lines
	}
}

func (c *Controller) redrive() error {
	c.Jobs.Announce("Redriving…")
	if err := c.Session.Redrive(); err != nil {
		return err
	}
	c.Views.Follow()
	if c.Session.Ended() { // the idle line says how
		c.Message.Say("")
		return nil
	}
	c.Message.Say("Redriven, and paused: c continues, s steps.")
	for _, run := range c.Session.Root().MapRuns {
		if n := run.Executions; n.PendingRedrive > 0 {
			c.Message.Text += fmt.Sprintf(" Children: %s running, %s PENDING_REDRIVE.", pane.Number(n.Running), pane.Number(n.PendingRedrive))
		}
	}
	return nil
}
