package tui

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
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

func (m *model) offerRedrive() error {
	if m.session.Redrivable() {
		return withChildren((*model).openPlan)(m)
	}
	return m.openPlan()
}

func (m *model) openPlan() error {
	m.announce("Planning the redrive…")
	plan, err := m.session.Plan()
	if refusal, ok := errors.AsType[*service.Refusal](err); ok {
		return fmt.Errorf("AWS would refuse the redrive: %s", refusal.Reason)
	}
	if errors.Is(err, debug.ErrNoDefinition) {
		return fmt.Errorf("a redrive needs the state machine's definition, which the recording lacks. Quit, and give its ASL file or its template:\nstepback replay %s --definition FILE", cmp.Or(m.options.Source, "HISTORY"))
	}
	if err != nil {
		return err
	}
	note := "This runs here, not on AWS. A redrive on AWS keeps the old definition: a fix to the definition needs a new execution."
	if faults := len(m.session.Faults()); faults > 0 {
		note = fmt.Sprintf("The outage is over: it drops %s. %s", phrase.Count(faults, "injected fault"), note)
	}
	if root := m.session.Root(); root.Setup == nil {
		if reason := service.Expired(root, time.Now()); reason != "" {
			note = fmt.Sprintf("AWS would now refuse: %s. %s", reason, note)
		}
	}
	column := max(actionWidth(plan), len("restart"))
	text := func(width int) []string {
		var lines []string
		for _, step := range plan.Steps {
			lead := strings.Repeat("  ", step.Depth) + fmt.Sprintf("%-*s ", column, step.Action)
			for i, line := range draw.Wrap(wording.Step(step), theme.Plain, width-len(lead)) {
				if i > 0 {
					lead = strings.Repeat(" ", len(lead))
				}
				lines = append(lines, theme.OfPlanStep(string(step.Action)).Paint(lead)+line)
			}
		}
		for _, warning := range plan.Warnings {
			lines = append(append(lines, ""), draw.Wrap("! "+draw.Sentence(wording.Warning(warning)), theme.Warning, width)...)
		}
		if plan.Blocked {
			return lines
		}
		return append(append(lines, ""), draw.Wrap(note, theme.Plain, width)...)
	}
	dialog := &pager{heading: "Redrive would", text: text}
	if !plan.Blocked {
		dialog.choices = []choice{{key: "enter", label: "redrive", do: (*model).redrive}}
	}
	m.open(dialog)
	return nil
}

func actionWidth(plan *analysis.Plan) (width int) {
	for _, step := range plan.Steps {
		width = max(width, len(step.Action))
	}
	return width
}

func (m *model) redrive() error {
	m.announce("Redriving…")
	if err := m.session.Redrive(); err != nil {
		return err
	}
	m.follow()
	m.say("Redriven, and paused: c continues, s steps.")
	for _, run := range m.session.Root().MapRuns {
		if c := run.Executions; c.PendingRedrive > 0 {
			m.message.text += fmt.Sprintf(" Children: %s running, %s PENDING_REDRIVE.", pane.Number(c.Running), pane.Number(c.PendingRedrive))
		}
	}
	return nil
}
