package control

import (
	"errors"

	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/theme"
)

// ToggleBreakpoint sets or removes a breakpoint on the selected state.
func (c *Controller) ToggleBreakpoint() error {
	state := c.Session.Selection().State
	switch {
	case state == "":
		return errors.New("no state is selected")
	case c.Session.Breakpoints().Toggle(state):
		c.Message.Say("Breakpoint on " + state + ". c and C stop there; B lists them.")
	default:
		c.Message.Say("No breakpoint on " + state + ".")
	}
	return nil
}

// SetBreakpoint sets one from what follows :break. With nothing, it lists them.
func (c *Controller) SetBreakpoint(spec string) error {
	if spec == "" {
		return c.ListBreakpoints()
	}
	b, err := c.Session.Breakpoints().Set(spec)
	if err != nil {
		return err
	}
	c.Message.Say("Breakpoint set: " + b.String())
	if doubt := c.Session.Breakpoints().Doubt(b); doubt != "" {
		c.Message.Warn(doubt)
	}
	return nil
}

// ListBreakpoints opens the menu that switches them off or deletes them.
func (c *Controller) ListBreakpoints() error {
	s := c.Session
	if len(s.Breakpoints().All()) == 0 {
		return errors.New("there are no breakpoints: b sets one, and :break takes conditions, iterations, errors and variables")
	}
	rows := func() (rows []string) {
		for _, b := range s.Breakpoints().All() {
			row := theme.Good.Paint("on ") + "  " + payload.Printable(b.String())
			if b.Off {
				row = theme.Faint.Paint("off  " + payload.Printable(b.String()))
			}
			rows = append(rows, row+"  "+theme.Faint.Paint(phrase.Count(b.Hits, "hit")))
		}
		return rows
	}
	c.Dialogs.Open(&dialog.Menu{Heading: "Breakpoints", Rows: rows, Choices: func(row int) []dialog.Choice {
		b := s.Breakpoints().All()[row]
		toggle := dialog.Just(func() { b.Off = !b.Off })
		return []dialog.Choice{
			{Key: "space", Label: "on or off", Do: toggle, Stays: true},
			{Key: "enter", Do: toggle, Stays: true},
			{Key: "d", Label: "delete", Do: dialog.Just(func() { s.Breakpoints().Delete(b) }), Stays: len(s.Breakpoints().All()) > 1},
		}
	}})
	return nil
}
