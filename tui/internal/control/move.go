package control

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/runtime/debug"
	"stepback/tui/internal/job"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

const playPace = 600 * time.Millisecond

// Pause stops the job. If its work is on another goroutine, the job ends when that has returned.
func (c *Controller) Pause() {
	c.Session.Pause()
	if c.Jobs.IsAway() {
		c.Jobs.Cancel()
		return
	}
	c.Jobs.End()
	c.Message.Say("Paused.")
}

// MakeWay drops the job before an action. It refuses while a real call or a load is under way.
func (c *Controller) MakeWay() error {
	if c.Jobs.IsAway() {
		return errors.New("a call is under way: wait for it, or cancel it with esc")
	}
	c.Session.Pause()
	c.Jobs.End()
	return nil
}

// Begin starts a move.
func (c *Controller) Begin(move debug.Move) error {
	if c.Session.CarriesOn(move) {
		return c.WithChildren(func() error { return c.beginNow(move) })()
	}
	return c.beginNow(move)
}

// Play starts to play, or pauses.
func (c *Controller) Play() error {
	if c.Jobs.Active() {
		c.Pause()
		c.holdServed()
		return nil
	}
	if c.holdServed() {
		return nil
	}
	return c.Begin(debug.Play)
}

// advance takes the move under way on for a slice of time.
func (c *Controller) advance() { _ = c.beginNow(debug.Resume) } // only a new move can be refused

// beginNow makes a move for a slice of time, and acts on how it stopped.
func (c *Controller) beginNow(move debug.Move) error {
	c.Jobs.Announce("Running…")
	c.Jobs.Activity.Moving.Store(true)
	ctx, cancel := context.WithTimeout(context.Background(), job.Slice)
	defer cancel()
	stop := c.Session.Move(ctx, move)
	if stop.Reason == debug.Refused {
		return stop.Err
	}
	c.Jobs.Moving, c.Jobs.Playing = true, c.Jobs.Playing || move == debug.Play
	c.Views.Follow()
	switch {
	case stop.Reason == debug.Moving:
		c.Jobs.After(0, "Running…"+c.mapRunProgress(), c.advance)
	case stop.Reason == debug.Calling:
		c.call(stop.Call.State.Name, stop.Job)
	case stop.Reason == debug.Listening:
		c.listen(stop.Call, stop.Job)
	case stop.Reason == debug.Asking || stop.Reason == debug.Waiting:
		c.ask(stop)
	case stop.Reason == debug.Arrived && c.Jobs.Playing:
		c.Jobs.After(playPace, "Playing…"+c.mapRunProgress(), func() {
			if err := c.Begin(debug.Play); err != nil {
				c.Jobs.End()
			}
		})
	default:
		c.Jobs.End()
		c.stopped(stop)
	}
	return nil
}

func (c *Controller) stopped(stop debug.Stop) {
	switch stop.Reason {
	case debug.Stuck:
		c.Message.Show(theme.Bad, "The run can't go on: "+wording.Error(stop.Err))
	case debug.Hit:
		c.Message.Show(theme.Accent, stop.Text)
	default:
		c.Message.Say(wording.WithRemedy(stop.Text, stop.Remedy))
		if disruption := c.Session.Notices().DisruptionAt(&c.Session.Run().Events[c.Session.Cursor()]); stop.Text == "" {
			c.Message.Show(theme.Warning, disruption)
		}
	}
	if stop.Reason == debug.Ended && c.Session.Cursor() == c.Session.Timeline().Len()-1 {
		c.warnOfUnstruck()
	}
}

func (c *Controller) warnOfUnstruck() {
	if specs := c.Session.Unstruck(); len(specs) > 0 {
		text := fmt.Sprintf("The run has ended, and %s never struck: %s", phrase.Count(len(specs), "fault"), strings.Join(specs, "; "))
		if c.Session.CanFake() && c.Session.Root().Faked().Answers != nil {
			text += ". M makes up the data anew, to fit the faults."
		}
		c.Message.Warn(text)
	}
}

func (c *Controller) mapRunProgress() string {
	runs := c.Session.Root().MapRuns
	if len(runs) == 0 || runs[len(runs)-1].Status != history.Running {
		return ""
	}
	n := runs[len(runs)-1].Executions
	return fmt.Sprintf(" %s: %s of %s children done, %s failed", runs[len(runs)-1].State,
		pane.Number(n.Total-n.Pending-n.PendingRedrive-n.Running), pane.Number(n.Total), pane.Number(n.Failed+n.TimedOut))
}
