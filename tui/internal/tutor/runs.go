package tutor

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"stepback/history/payload"
	"stepback/runtime/triage"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/runlist"
	"stepback/tui/wording"
)

// RunsKey lists a step's runs.
const RunsKey = "V"

// ListRuns opens the list of an exercise's scenarios, or of a night's runs by root cause.
func (t *Tutor) ListRuns() error {
	if p := t.exercises[t.At]; p != nil && p.attempt.Invalid == nil {
		t.openList(t.Words.ScenariosTitle, t.scenarioGroups(p.attempt), func(index int) error {
			p.scenario = index
			return t.showScenario()
		})
		return nil
	}
	night := t.night()
	if night == nil {
		return errors.New(t.Words.NoRuns)
	}
	t.openList(t.Words.RunsTitle, t.nightGroups(night), func(index int) error {
		t.debugger.Load(night.Runs[index].Open())
		return nil
	})
	return nil
}

func (t *Tutor) openList(title string, groups []runlist.Group, open func(index int) error) {
	t.control().Dialogs.Open(&dialog.Runs{Heading: title, List: runlist.New("", groups), Open: func(id string) error {
		index, _ := strconv.Atoi(id) // listed wrote it
		return open(index)
	}})
}

// night is that of the run that the step works on, or nil.
func (t *Tutor) night() *lesson.Night { return t.plan.Steps[t.startOf(t.At)].Start.Night }

func (t *Tutor) scene() lesson.Scene { return t.debugger.Scene().During(t.night()) }

func (t *Tutor) nightGroups(night *lesson.Night) (groups []runlist.Group) {
	listed := func(runs []triage.Run) (rows []runlist.Run) {
		for _, run := range runs {
			rows = append(rows, runlist.Run{ID: strconv.Itoa(run.Index), Name: run.Name, Status: run.Status, Time: run.Start, Input: run.Input, Redrive: run.Redrive.Worth})
		}
		return rows
	}
	for _, g := range night.Report.Groups() {
		group := runlist.Group{Title: wording.RootCause(&g.Cause), Runs: listed(g.Runs)}
		for _, verdict := range g.Verdicts() {
			group.Notes = append(group.Notes, fmt.Sprintf(t.Words.Redrive, wording.Verdict(verdict, len(g.Verdicts()) > 1)))
		}
		if len(g.Shared) > 0 {
			group.Notes = append(group.Notes, fmt.Sprintf(t.Words.Shared, wording.Traits(g.Shared)))
		}
		groups = append(groups, group)
	}
	return append(groups, runlist.Group{Title: t.Words.Succeeded, Runs: listed(night.Report.Others)})
}

func (t *Tutor) scenarioGroups(attempt *lesson.Attempt) []runlist.Group {
	groups := []runlist.Group{{Title: t.Words.NotHolding}, {Title: t.Words.Holding}}
	for i, outcome := range attempt.Outcomes {
		row, group := runlist.Run{ID: strconv.Itoa(i), Name: t.step().Exercise.Scenarios[i].Name}, &groups[1]
		if outcome.Unmet != nil {
			group = &groups[0]
			group.Notes = append(group.Notes, row.Name+": "+t.whyNot(outcome.Unmet))
		}
		if ended := outcome.Ended; ended != nil {
			row.Status, row.Input = ended.Run.Status(), payload.Brief(ended.Run.Events[0].Payload.Value(), 240)
		}
		group.Runs = append(group.Runs, row)
	}
	return slices.DeleteFunc(groups, func(g runlist.Group) bool { return g.Runs == nil })
}
