package control

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"stepback/runtime/debug"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/job"
	"stepback/tui/wording"
)

// WithChildren makes an action wait for the children that are still on AWS.
// Saving a recording, or carrying on from it, needs their events and their items.
func (c *Controller) WithChildren(do func() error) func() error {
	return func() error {
		if !c.Session.Children().LacksChildren() {
			return do()
		}
		c.loadChildren(do)
		return nil
	}
}

func (c *Controller) loadChildren(then func() error) {
	const doing = "Loading the children from AWS…"
	var progress atomic.Pointer[string]
	progress.Store(new(""))
	load := c.Session.Children().LoadChildren(func(text string) { progress.Store(&text) })
	known := len(c.Session.Root().Missing)
	c.Jobs.Away(doing, load, func(result job.Result) {
		c.Jobs.End()
		switch {
		case result.Cancelled:
			c.Message.Say("Cancelled: the children were not loaded.")
		case result.Err != nil:
			c.Dialogs.Open(&dialog.Pager{
				Heading: "The children were not loaded",
				Text:    dialog.Prose(draw.Sentence(wording.Error(result.Err)) + "\n\nWithout them, a saved file lacks their events, and a new run has no recorded answers for them."),
				Choices: []dialog.Choice{{Key: "r", Label: "try again", Do: c.WithChildren(then)}, {Key: "w", Label: "go on without them", Do: then}},
			})
		default:
			result.Apply()
			missing := c.Session.Root().Missing.Texts()[known:]
			c.Views.Follow()
			c.Report(then())
			c.Message.Warn(missing...)
		}
	})
	var tick func()
	tick = func() {
		if c.Jobs.Doing != job.Cancelling {
			c.Jobs.After(100*time.Millisecond, strings.TrimSpace(doing+" "+*progress.Load()), tick)
		}
	}
	tick()
}

// loadChild starts to fetch the child that an error says is not at hand, if that can be done.
func (c *Controller) loadChild(err error) bool {
	missing, ok := errors.AsType[*debug.NotLoaded](err)
	if !ok {
		return false
	}
	load, parent := c.Session.Children().LoadChild(missing), c.Session.Run()
	if load == nil || c.MakeWay() != nil {
		return false
	}
	c.Jobs.Away(fmt.Sprintf("Loading child #%d from AWS…", missing.Hop.Index), load, func(result job.Result) {
		if c.Jobs.End(); result.Err != nil {
			c.Report(fmt.Errorf("child #%d was not loaded: %w", missing.Hop.Index, result.Err))
		} else if result.Apply(); c.Session.Run() == parent {
			c.Report(c.Views.EnterChild(missing.Hop))
		}
	})
	return true
}
