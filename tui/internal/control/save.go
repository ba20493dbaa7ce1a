package control

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/theme"
)

// Files writes for :save, :export and :screenshot. Unless the user has confirmed, it may refuse with a *Protected.
type Files interface {
	Save(run *history.Run, path string, confirmed bool) (warnings []string, err error)
	Export(definition payload.Value, path string, confirmed bool) error
	Screenshot(svg, path string, confirmed bool) error
}

// Protected is the error for a file that is replaced only once the user has confirmed.
type Protected struct {
	Why string // begins with the file's name
}

func (p *Protected) Error() string { return p.Why }

// Save writes the run's history.
func (c *Controller) Save(path string) error {
	path = unquoted(path)
	return c.write(path, false, func(confirmed bool) error {
		run := c.Session.Root()
		warnings, err := c.options.Files.Save(run, expandHome(path), confirmed)
		if err == nil {
			c.Session.Saved()
			c.Message.Show(theme.Good, fmt.Sprintf("Saved %s to %s", phrase.Count(len(run.Events), "event"), path))
			c.Message.Warn(warnings...)
		}
		return err
	})
}

// Export writes the definition.
func (c *Controller) Export(path string) error {
	if err := c.Session.NeedsDefinition(); err != nil {
		return err
	}
	path = unquoted(path)
	return c.write(path, false, func(confirmed bool) error {
		err := c.options.Files.Export(c.Session.Definition().Source, expandHome(path), confirmed)
		if err == nil {
			c.Message.Show(theme.Good, "Wrote the definition to "+path)
		}
		return err
	})
}

// Screenshot writes a picture of the screen.
func (c *Controller) Screenshot(path, svg string) error {
	if path = unquoted(path); !strings.EqualFold(filepath.Ext(path), ".svg") {
		return fmt.Errorf("a screenshot is an SVG: name it %s.svg", strings.TrimSuffix(path, filepath.Ext(path)))
	}
	return c.write(path, false, func(confirmed bool) error {
		err := c.options.Files.Screenshot(svg, expandHome(path), confirmed)
		if err == nil {
			c.Message.Show(theme.Good, "Saved the screen to "+path)
		}
		return err
	})
}

// write tries to write a file, and asks before it replaces a protected one.
// Enter means no, because the user may have pressed it twice at the end of the command.
func (c *Controller) write(path string, confirmed bool, try func(confirmed bool) error) error {
	if c.options.Files == nil {
		return errors.New("no file can be written here")
	}
	c.Jobs.Announce("Saving to " + path + "…")
	err := try(confirmed)
	if protected, ok := errors.AsType[*Protected](err); ok {
		keep := dialog.Just(func() { c.Message.Say("Nothing was written.") })
		c.Dialogs.Open(&dialog.Pager{
			Heading: "Replace this file?",
			Text:    dialog.Prose(protected.Why + ". Replacing it can't be undone."),
			Choices: []dialog.Choice{
				{Key: "y", Label: "replace it", Do: func() error { return c.write(path, true, try) }},
				{Key: "n", Label: "keep it", Do: keep}, {Key: "enter", Do: keep},
			},
		})
		return nil
	}
	if err != nil {
		return fmt.Errorf("not saved: %w", err)
	}
	return nil
}
func unquoted(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}

// CompleteFile completes a file's path.
func CompleteFile(path string) (folder string, names []string) {
	folder, typed := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Join(expandHome(folder), ".")) // what can't be read offers nothing
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !strings.HasPrefix(name, typed), name[0] == '.' && typed == "":
		case entry.IsDir():
			names = append(names, name+"/")
		default:
			names = append(names, name)
		}
	}
	return folder, names
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
