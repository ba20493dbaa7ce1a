package control

import (
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/theme"
)

// offerInput says, on opening, that the machine reads an input and has none.
func (c *Controller) offerInput() {
	if c.options.LacksInput {
		c.Message.Show(theme.Warning, "This machine reads an input, and none was given. M makes up one that fits.")
	}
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

// fakeChoices are those that the dialog for a Task with no answer has, where data can be made up.
func (c *Controller) fakeChoices(carryOn func()) []dialog.Choice {
	if !c.Session.CanFake() {
		return nil
	}
	choices := []dialog.Choice{{Key: "m", Label: "Make up answers that fit, for all such calls", Do: dialog.Just(func() {
		c.Session.FakeAnswers()
		carryOn()
	})}}
	if c.MayLackData() {
		choices = append(choices, dialog.Choice{Key: "M", Label: "Restart, and make up the input too", Do: c.RestartFaked})
	}
	return choices
}
