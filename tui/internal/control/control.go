// Package control does what keys, commands and dialogs ask of the session, and says what came of it.
package control

import (
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/debug"
	"stepback/tui/internal/answer"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/job"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/save"
	"stepback/tui/internal/status"
	"stepback/tui/internal/theme"
	"stepback/tui/internal/views"
	"stepback/tui/userstate"
	"stepback/tui/wording"
)

// Options are what the debugger needs from the program around it. All may be left zero.
type Options struct {
	// Title stands in the header. The default is the state machine's name.
	Title string
	// Files writes for :save, :export and :screenshot.
	Files save.Files
	// Watched are the files to watch for changes. Reload reads them again for a run, and may warn of what it found.
	Watched []string
	Reload  func(*history.Run) (debug.Files, []string, error)
	// LacksInput says that the machine reads an input, and that none was given.
	LacksInput bool
	// Source is the recording's file or ARN, as the command line has it.
	Source string
	// Store keeps the breakpoints, watches and commands from one start to the next.
	Store userstate.Store
	// Warnings are shown at the start, and stay in the run's summary.
	Warnings []string
}

// Screen is the components that actions work on.
type Screen struct {
	Session *facts.Session
	Views   *views.Pane
	Jobs    *job.Runner
	Dialogs *dialog.Stack
	Prompt  *prompt.Prompt
	Message *status.Message
}

// Controller carries out actions. Each returns why it could not be done, for Report.
type Controller struct {
	Screen
	Asker   answer.Asker
	Watched WatchedFiles

	options Options
	drafts  map[string]string // edits that were left unfinished, by the editor's title and original text
}

// New makes a controller.
func New(screen Screen, options Options) *Controller {
	if options.LacksInput {
		screen.Message.Show(theme.Warning, "This machine reads an input, and none was given. M makes up one that fits.")
	}
	return &Controller{
		Screen: screen, Asker: answer.Asker{Session: screen.Session, Dialogs: screen.Dialogs}, Watched: watch(options.Watched),
		options: options, drafts: map[string]string{},
	}
}

// Report shows why something could not be done.
func (c *Controller) Report(err error) {
	if err != nil && !c.loadChild(err) {
		c.Message.Show(theme.Warning, draw.Sentence(wording.Error(err)))
	}
}

// Quit quits, but asks first if work is unsaved.
func (c *Controller) Quit() {
	forks, _ := c.Session.Forks()
	unsaved := 0
	for _, fork := range forks {
		if fork.Unsaved {
			unsaved++
		}
	}
	if unsaved == 0 {
		c.Jobs.Send(tea.Quit)
		return
	}
	quit := dialog.Just(func() { c.Jobs.Send(tea.Quit) })
	c.Dialogs.Open(&dialog.Pager{
		Heading: "Quit without saving?",
		Text:    dialog.Prose(fmt.Sprintf("Real calls, typed answers or edits in %s are not saved. :save FILE writes the run in view, and F lists them all.", phrase.Count(unsaved, "run"))),
		Choices: []dialog.Choice{
			{Key: "y", Label: "quit", Do: quit}, {Key: "q", Do: quit}, {Key: "enter", Do: quit}, {Key: "ctrl+c", Do: quit},
			{Key: "s", Label: "save", Do: c.opensPrompt("save ")}, {Key: "n"},
		},
	})
}

func (c *Controller) opensPrompt(text string) dialog.Action {
	return dialog.Just(func() { c.Prompt.Open(prompt.ForCommand, text) })
}

// Print shows an expression's value: in the message if it fits two lines of a width, or else in a dialog.
func (c *Controller) Print(text string, width int) error {
	value, err := c.Session.Print(text)
	switch {
	case err != nil:
		return err
	case value == nil:
		c.Message.Say(text + " has no value here.")
	case value.Size()+len(text) < 2*width-10:
		c.Message.Say(text + " = " + payload.JSON(value))
	default:
		c.Dialogs.Open(dialog.NewViewer(text, value, c.Copy, c.opensPrompt("")))
	}
	return nil
}

// Copy puts text on the clipboard.
func (c *Controller) Copy(text string) error {
	if text == "" {
		return errors.New("there is nothing to copy here")
	}
	c.Jobs.Send(tea.SetClipboard(text))
	if len(text) > 50 || strings.Contains(text, "\n") {
		text = phrase.Count(len(text), "byte")
	}
	c.Message.Say("Copied " + text + " to the terminal's clipboard.")
	return nil
}

// Seek moves the cursor to a position.
func (c *Controller) Seek(position int) {
	c.Session.Seek(position)
	c.Views.Follow()
}

// SeekSelection moves the cursor to what is selected.
func (c *Controller) SeekSelection() error {
	if err := c.MakeWay(); err != nil {
		return err
	}
	position, err := c.Views.SelectedPosition()
	if err == nil {
		c.Seek(position)
	}
	return err
}

// SeekEvent moves the cursor to the event with an ID.
func (c *Controller) SeekEvent(id int) error {
	position, ok := c.Session.Run().Index(id)
	if !ok {
		return fmt.Errorf("there is no event %d; the last is %d", id, c.Session.Run().Last().ID)
	}
	c.Seek(position)
	return nil
}
