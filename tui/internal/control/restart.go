package control

import (
	"errors"
	"fmt"
	"os"
	"time"

	"stepback/history/phrase"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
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

// OfferRestart restarts, or offers to reload if the definition's file has changed.
func (c *Controller) OfferRestart() error {
	if c.file.changed {
		return c.OfferReload()
	}
	return c.Restart("", nil)
}

// Restart starts a new execution. The name may be "" and the machine nil.
func (c *Controller) Restart(name string, machine *asl.Machine) error {
	if err := c.Session.Restart(name, machine); err != nil {
		return err
	}
	c.Views.Follow()
	forks, current := c.Session.Forks()
	text := draw.Sentence(forks[current].Label)
	if faults := len(c.Session.Faults()); faults > 0 {
		text += fmt.Sprintf(", with %s, which :clear lifts", phrase.Count(faults, "injected fault"))
	}
	c.Message.Say(text + ".")
	return nil
}

// watchedFile is the definition's file. It is looked at on each key and on focus, so an idle screen does no work.
type watchedFile struct {
	path     string
	modified time.Time
	size     int64
	changed  bool
}

func (f *watchedFile) note(path string) {
	*f = watchedFile{path: path}
	if info, err := os.Stat(path); err == nil {
		f.modified, f.size = info.ModTime(), info.Size()
	}
}

// CheckFile looks whether the definition's file has changed.
func (c *Controller) CheckFile() {
	if info, err := os.Stat(c.file.path); err == nil && info.Mode().IsRegular() {
		c.file.changed = !info.ModTime().Equal(c.file.modified) || info.Size() != c.file.size
	}
}

// OfferReload reads the definition's file again, and asks what to do with it.
func (c *Controller) OfferReload() error {
	if c.options.Reload == nil {
		return errors.New("the definition did not come from a file: e edits it")
	}
	read := c.file
	read.note(read.path)
	machine, err := c.options.Reload()
	if err != nil {
		c.file = read
		c.Dialogs.Open(&dialog.Pager{Heading: "The definition can't be loaded", Text: func(width int) []string { return dialog.WrapMistakes(err, width) }})
		return nil
	}
	option := func(key, label string, do func() error) dialog.Choice {
		return dialog.Choice{Key: key, Label: label, Do: func() error {
			err := do()
			if err == nil {
				c.file = read
			}
			return err
		}}
	}
	c.Dialogs.Open(dialog.MenuOf("Reload the definition", dialog.Prose("The run in view is kept: F lists it, and compares the two."),
		option("r", "Restart with the new definition", func() error { return c.Restart("", machine) }),
		option("f", "Fork from here with the new definition", func() error { return c.forkedBy("The new definition", c.Session.Reload(machine)) }),
		option("i", "Ignore the change", func() error { return nil }),
	))
	return nil
}

// ChangedFile is the definition's path if CheckFile found that it has changed, or "".
func (c *Controller) ChangedFile() string {
	if c.file.changed {
		return c.file.path
	}
	return ""
}
