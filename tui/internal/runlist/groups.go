package runlist

import (
	"path/filepath"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lazy"
	"stepback/history/lists"
	"stepback/runtime/triage"
	"stepback/tui/wording"
)

// Run is a line of the list.
type Run struct {
	triage.Run
	label string
	held  bool // by the debugger
}

// is reports whether two lines stand for the same run, in two states of the list.
func (r *Run) is(other *Run) bool { return r.Place == other.Place && r.Index == other.Index }

// Group is some runs under a title, such as their root cause. Notes say more while one of them is selected.
type Group struct {
	Title string
	Notes []string
	Runs  []Run
}

// Lines makes a line for each run.
func Lines(runs []triage.Run) []Run {
	return lists.Map(runs, func(run triage.Run) Run { return Run{Run: run, label: labelOf(run)} })
}

// GroupsOf has a group for each root cause, then one of the runs that have not ended, and one of those that succeeded.
func GroupsOf(report *triage.Report) (groups []Group) {
	for _, g := range report.Groups() {
		notes := lists.Map(wording.GroupNotes(g), func(note wording.GroupNote) string {
			if note.Label == "" {
				return note.Text
			}
			return note.Label + ": " + note.Text
		})
		groups = append(groups, Group{wording.RootCause(&g.Cause), notes, Lines(g.Runs)})
	}
	for _, status := range []history.Status{history.Running, history.Succeeded} {
		runs := slices.DeleteFunc(slices.Clone(report.Others), func(run triage.Run) bool { return run.Status != status })
		groups = append(groups, Group{Title: strings.ToLower(string(status)), Runs: Lines(runs)})
	}
	return groups
}

// labelOf is what the user knows a run by: its file, and its name if that tells more.
func labelOf(run triage.Run) string {
	if _, onAWS := history.ParseARN(run.Place); run.Name != "" && (run.Several || run.Place == "" || onAWS) {
		return run.Name
	}
	file := filepath.Base(run.Place)
	if strings.Contains(file, run.Name) || randomName().MatchString(run.Name) {
		return file
	}
	return file + " " + run.Name
}

var randomName = lazy.Regexp(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
