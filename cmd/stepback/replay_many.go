package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/cmd/internal/app"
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
	list := tui.NewRunList(title, &t.Report)
	if n := len(t.Unreadable); n > 0 {
		list.Message = fmt.Sprintf("%d could not be read, as stepback triage lists: %s", n, wording.Error(t.Unreadable[0].Err))
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	return tui.Browse(ctx, list, func(chosen triage.Run) error {
		one := *f
		return one.open(ctx, chosen.Place, &chosen)
	})
}
