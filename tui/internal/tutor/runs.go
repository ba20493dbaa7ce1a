package tutor

import (
	"errors"
	"fmt"

	"stepback/runtime/triage"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/runlist"
	"stepback/tui/wording"
)

// RunsKey leads to a step's other runs.
const RunsKey = "E"

// ListRuns opens the list of a night's runs, by root cause.
func (t *Tutor) ListRuns() error {
	night := t.night()
	if night == nil {
		return errors.New(t.Words.NoRuns)
	}
	t.control().Dialogs.Open(&dialog.Runs{Heading: t.Words.RunsTitle, List: runlist.New("", t.nightGroups(night)), Open: func(run triage.Run) error {
		t.debugger.Load(night.Runs[run.Index].Open())
		return nil
	}})
	return nil
}

// night is that of the run that the step works on, or nil.
func (t *Tutor) night() *lesson.Night { return t.plan.Steps[t.startOf(t.At)].Start.Night }

func (t *Tutor) scene() lesson.Scene {
	scene := t.debugger.Scene()
	scene.Night = t.night()
	return scene
}

func (t *Tutor) nightGroups(night *lesson.Night) (groups []runlist.Group) {
	for _, g := range night.Report.Groups() {
		group := runlist.Group{Title: wording.RootCause(&g.Cause), Runs: runlist.Lines(g.Runs)}
		for _, verdict := range g.Verdicts() {
			group.Notes = append(group.Notes, fmt.Sprintf(t.Words.Redrive, wording.Verdict(verdict, len(g.Verdicts()) > 1)))
		}
		if len(g.Shared) > 0 {
			group.Notes = append(group.Notes, fmt.Sprintf(t.Words.Shared, wording.Traits(g.Shared)))
		}
		groups = append(groups, group)
	}
	return append(groups, runlist.Group{Title: t.Words.Succeeded, Runs: runlist.Lines(night.Report.Others)})
}
