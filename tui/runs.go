package tui

import (
	"context"
	"errors"

	"stepback/runtime/debug"
	"stepback/runtime/triage"
	"stepback/tui/internal/runlist"
	"stepback/tui/internal/terminal"
	"stepback/tui/wording"
)

// ErrLeft is the error of DebugListed when the user goes back to the list of runs.
var ErrLeft = errors.New("back to the list")

// DebugListed is Debug for a run that was chosen from a list, to which esc goes back.
func DebugListed(ctx context.Context, session *debug.Session, options Options) error {
	m := newModel(session, options)
	m.fromList = true
	return m.show(ctx)
}

// NewRunList makes the list that Browse shows.
func NewRunList(title string, report *triage.Report) *runlist.Model {
	return runlist.New(title, runlist.GroupsOf(report))
}

// NewLiveList is NewRunList for the executions of a server, whose traps the user can change there.
func NewLiveList(title string, server runlist.Server, traps *debug.Traps) *runlist.Model {
	return runlist.NewLive(title, server, traps)
}

// Browse shows a list of runs, and calls open with each that the user chooses. It ends when the user quits
// the list, or open returns nil. Any error of open but ErrLeft and ErrCancelled is shown on the list.
func Browse(ctx context.Context, list *runlist.Model, open func(triage.Run) error) error {
	for {
		if err := terminal.Show(ctx, list); err != nil || list.Chosen == nil {
			return err
		}
		switch err := open(*list.Chosen); {
		case err == nil || ctx.Err() != nil:
			return nil
		case !errors.Is(err, ErrLeft) && !errors.Is(err, ErrCancelled):
			list.Message = wording.Error(err)
		}
	}
}
