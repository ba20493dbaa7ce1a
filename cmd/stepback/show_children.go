package main

import (
	"fmt"
	"io"
	"strings"

	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/triage"
	"stepback/tui/wording"
)

// describeChildren groups the failed children of each of a run's latest Map Runs.
func describeChildren(w io.Writer, run *history.Run) {
	const most = 5
	for i := max(len(run.MapRuns)-most, 0); i < len(run.MapRuns); i++ {
		m := run.MapRuns[i]
		if m.Failures() == 0 {
			continue
		}
		heading := fmt.Sprintf("Map Run of %q: %d of %s failed", m.State, m.Failures(), phrase.Count(m.Executions.Total, "child"))
		if m.Status == history.Succeeded {
			heading += ", within its tolerance. No redrive takes them; stepback items writes their inputs"
		}
		say(w, "%s", heading)
		printChildGroups(w, triage.NewChildren(run, nil, i), wording.ChildNumbers)
		say(w, "")
	}
}

func printChildGroups(w io.Writer, children *triage.Children, which func(*triage.Group) string) {
	children.Update(triage.MostChildren)
	groups := children.Groups()
	for _, g := range groups[:min(len(groups), listedAtMost)] {
		say(w, "%6d  %s", len(g.Runs), shorten(wording.ChildrenCause(g)))
		say(w, "        %s", strings.TrimSuffix(which(g)+"; "+wording.SharedInputs(g), "; "))
	}
	if more := len(groups) - listedAtMost; more > 0 {
		say(w, "        and %s, which --json lists", phrase.Count(more, "smaller group"))
	}
	if n := children.Ungrouped(); n > 0 {
		say(w, "        %s", wording.Ungrouped(n))
	}
}

// withChildGroups adds the groups to a Map Run's JSON, if it has failures.
func withChildGroups(object *payload.Object, children *triage.Children, name func(triage.Run) payload.Value) payload.Value {
	children.Update(triage.MostChildren)
	groups := children.Groups()
	if len(groups)+children.Ungrouped() == 0 {
		return object
	}
	return object.With("groups", arrayOf(groups, func(g *triage.Group) payload.Value {
		return payload.ObjectOf("count", payload.Int(len(g.Runs))).With("rootCause", wording.RootCauseJSON(&g.Cause)).With("executions", arrayOf(g.Runs, name))
	})).With("ungrouped", payload.Int(children.Ungrouped()))
}

// showResults is show for what a ResultWriter wrote.
func showResults(path string, asJSON bool) error {
	r, err := load.ReadResults(path)
	if err != nil {
		return err
	}
	if err := r.Lacking(history.Failed); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, file := range r.Absent {
		warn(file.URI + " is not beside the manifest, so its children are not counted")
	}
	children := triage.NewOutcomes(r.MapRun)
	nameOf := func(run triage.Run) string { return r.ChildName(run.Index) }
	if asJSON {
		counts := payload.NewObject()
		for _, name := range itemStatuses {
			if n := r.Executions.Of(history.Status(name)); n > 0 {
				counts = counts.With(name, payload.Int(n))
			}
		}
		described := payload.ObjectOf("mapRunArn", payload.OptionalString(r.ARN)).With("children", counts).With("outputs", payload.Int(r.Outputs))
		return printIndented(withChildGroups(described, children, func(run triage.Run) payload.Value { return payload.String(nameOf(run)) }))
	}
	if r.ARN != "" {
		say(stdout, "Map Run   %s", r.ARN)
	}
	if r.Len() > 0 {
		say(stdout, "Children  %s", childCounts(r.MapRun))
	}
	if r.Outputs > 0 {
		say(stdout, "Outputs   %d, of the children that succeeded", r.Outputs)
	}
	if r.Failures() > 0 {
		say(stdout, "")
		printChildGroups(stdout, children, func(g *triage.Group) string { return "such as --execution " + phrase.ShellWord(nameOf(g.Runs[0])) })
		say(stdout, "")
		say(stdout, "A ResultWriter keeps no events, so these are the errors with which the children ended. stepback items writes their inputs.")
	}
	return nil
}

func childCounts(m *history.MapRun) string {
	var counts []string
	for _, status := range []history.Status{history.Succeeded, history.Failed, history.TimedOut, history.Aborted, history.Running, history.PendingRedrive, history.Pending} {
		if n := m.Executions.Of(status); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return strings.Join(counts, ", ")
}
