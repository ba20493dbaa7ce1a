package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/cloud"
	"stepback/history"
	"stepback/history/lazy"
	"stepback/runtime/triage"
	"stepback/tui"
	"stepback/tui/wording"
)

// replayMany lists the runs of a folder or a machine by root cause, and opens those that the user chooses.
func (f *screenFlags) replayMany(ctx context.Context, filter *filterFlags, places []string) error {
	if err := cmp.Or(needTerminal("replay", "triage"), f.refuse("it is for the replay of one history", slices.Concat(startOnly, []string{"history", "execution"})...), f.saving.parse()); err != nil {
		return err
	}
	source, err := filter.source(ctx, places)
	if err != nil {
		return err
	}
	title := strings.Join(places, ", ")
	var t *app.Triaged
	err = tui.Load(ctx, title, func(ctx context.Context, progress func(string)) (err error) {
		t, err = app.Triage(ctx, source, f.spec, time.Now(), func(done, total int) { progress(readSoFar(done, total)) })
		return err
	})
	if err != nil {
		return err
	} else if t.Read == 0 && !t.Sampled {
		return noRuns(places, t.Unreadable)
	}
	if filter.since != "" {
		title += " --since " + filter.since
	}
	groups, runs := listed(t)
	list := tui.NewRunList(title, groups)
	if n := len(t.Unreadable); n > 0 {
		list.Message = fmt.Sprintf("%d could not be read, as stepback triage lists: %s", n, wording.Error(t.Unreadable[0].Err))
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	return tui.Browse(ctx, list, func(id string) error {
		one, chosen := *f, runs[id]
		return one.open(ctx, chosen.Place, &chosen)
	})
}

// listed is a triage as the screen takes it, and its runs by their IDs.
func listed(t *app.Triaged) (groups []tui.RunGroup, byID map[string]triage.Run) {
	byID = map[string]triage.Run{}
	add := func(title string, notes []string, runs []triage.Run) {
		group := tui.RunGroup{Title: title, Notes: notes}
		for _, run := range runs {
			byID[listedID(run)], group.Runs = run, append(group.Runs, listedRun(run))
		}
		groups = append(groups, group)
	}
	for _, g := range t.Groups() {
		var notes []string
		for _, note := range groupNotes(g) {
			notes = append(notes, strings.TrimPrefix(note[0]+": ", ": ")+note[1])
		}
		add(wording.RootCause(&g.Cause), notes, g.Runs)
	}
	for _, status := range []history.Status{history.Running, history.Succeeded} {
		add(strings.ToLower(string(status)), nil, slices.DeleteFunc(slices.Clone(t.Others), func(run triage.Run) bool { return run.Status != status }))
	}
	return groups, byID
}

func listedID(run triage.Run) string { return fmt.Sprint(run.Index, " ", run.Place) }

// listedName is what the user knows a run by: its file, and its name if that tells more.
func listedName(run triage.Run) string {
	if run.Name != "" && (run.Several || run.Place == "" || cloud.IsARN(run.Place)) {
		return run.Name
	}
	file := filepath.Base(run.Place)
	if strings.Contains(file, run.Name) || randomName().MatchString(run.Name) {
		return file
	}
	return file + " " + run.Name
}

var randomName = lazy.Regexp(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

func listedRun(run triage.Run) tui.ListedRun {
	return tui.ListedRun{
		ID: listedID(run), Name: listedName(run), Place: run.Place, Status: run.Status, Time: run.Start, Input: run.Input, Redrive: run.Redrive.Worth,
	}
}
