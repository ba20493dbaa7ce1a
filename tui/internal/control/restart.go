package control

import (
	"errors"
	"fmt"
	"strings"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/clock"
	"stepback/runtime/debug"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Wait lets time pass before a redrive or a restart.
func (c *Controller) Wait(text string) error {
	d, err := clock.ParseDuration(text)
	if err == nil {
		err = c.Session.Wait(d)
	}
	if err == nil {
		c.Message.Say(fmt.Sprintf("A redrive or restart now comes %s after the run's last event.", draw.LongDuration(c.Session.Waited())))
	}
	return err
}

// OfferRestart restarts, or offers to reload if a file has changed.
func (c *Controller) OfferRestart() error {
	if c.Watched.Changed() != "" {
		return c.OfferReload()
	}
	return c.Restart("", debug.Files{})
}

// Restart starts a new execution. The name may be "".
func (c *Controller) Restart(name string, files debug.Files) error {
	return c.restartedBy(c.Session.Restart(name, files))
}

// Forget restarts, and asks again for the answers that were given by hand.
func (c *Controller) Forget() error { return c.restartedBy(c.Session.RestartAsking()) }

func (c *Controller) restartedBy(err error) error {
	if err != nil {
		return err
	}
	c.Views.Follow()
	forks, current := c.Session.Forks()
	text := draw.Sentence(forks[current].Label)
	if faults := len(c.Session.Faults()); faults > 0 {
		text += fmt.Sprintf(", with %s, which :clear lifts", phrase.Count(faults, "injected fault"))
	}
	if answers := c.Session.Remembered(); answers > 0 {
		text += fmt.Sprintf(", with %s of yours, which :forget drops", phrase.Count(answers, "answer"))
	}
	c.Message.Say(text + ".")
	return nil
}

// MayLackData reports whether made-up data is worth offering: the input is missing, and nothing has been made up yet.
func (c *Controller) MayLackData() bool {
	return c.options.LacksInput && c.Session.Root().Faked().Answers == nil
}

// RestartFaked starts a new execution, with made-up data for whatever the run lacks.
func (c *Controller) RestartFaked() error {
	if err := c.Session.RestartFaked(); err != nil {
		return err
	}
	c.Views.Follow()
	c.Message.Say("Restarted on made-up data, for whatever was not given.")
	return nil
}

// OfferReload reads the definition, the mocks and the input again, and asks what to do with them.
func (c *Controller) OfferReload() error {
	if c.options.Reload == nil {
		return errors.New("the definition did not come from a file: e edits it")
	}
	read := watch(c.options.Watched)
	files, warnings, err := c.options.Reload(c.Session.Root())
	if err != nil {
		c.Watched = read
		c.Dialogs.Open(&dialog.Pager{Heading: "The files can't be loaded", Text: dialog.Mistakes(err)})
		return nil
	}
	option := func(key, label string, do func() error) dialog.Choice {
		return dialog.Choice{Key: key, Label: label, Do: func() error {
			err := do()
			if err == nil {
				c.Watched = read
			}
			return err
		}}
	}
	fork := "Fork from here with the new files"
	if input := files.Input.Value(); input != nil && !payload.Equal(input, c.Session.Root().Events[0].Payload.Value()) {
		fork = "Fork from here, which keeps the old input"
	}
	intro := dialog.Join(
		dialog.Prose("The run in view is kept: F lists it, and compares the two."),
		dialog.Styled(theme.Warning, strings.Join(lists.Map(warnings, draw.Sentence), "\n")),
	)
	c.Dialogs.Open(dialog.MenuOf("Reload", intro,
		option("r", "Restart with the new files", func() error { return c.Restart("", files) }),
		option("f", fork, func() error { return c.forkedBy("The reload", c.Session.Editor().Reload(files)) }),
		option("i", "Ignore the change", func() error { return nil }),
	))
	return nil
}
