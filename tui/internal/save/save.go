// Package save writes files for :save, :export and :screenshot, and asks before it replaces one that is protected.
package save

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
	"stepback/tui/internal/facts"
	"stepback/tui/internal/job"
	"stepback/tui/internal/status"
	"stepback/tui/internal/theme"
)

// Files does the writing. Unless the user has confirmed, it may refuse with a *Protected.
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

// Saver takes paths as the user typed them, and says what it wrote.
type Saver struct {
	Files   Files // or nil
	Session *facts.Session
	Jobs    *job.Runner
	Dialogs *dialog.Stack
	Message *status.Message
}

// History writes the run's history.
func (s *Saver) History(path string) error {
	run := s.Session.Root()
	return s.write(unquoted(path), "Saved "+phrase.Count(len(run.Events), "event"), false, func(path string, confirmed bool) ([]string, error) {
		warnings, err := s.Files.Save(run, path, confirmed)
		if err == nil {
			s.Session.Saved()
		}
		return warnings, err
	})
}

// Definition writes the definition.
func (s *Saver) Definition(path string) error {
	if err := s.Session.NeedsDefinition(); err != nil {
		return err
	}
	return s.write(unquoted(path), "Wrote the definition", false, func(path string, confirmed bool) ([]string, error) {
		return nil, s.Files.Export(s.Session.Definition().Source, path, confirmed)
	})
}

// Screenshot writes a picture of the screen.
func (s *Saver) Screenshot(path, svg string) error {
	if path = unquoted(path); !strings.EqualFold(filepath.Ext(path), ".svg") {
		return fmt.Errorf("a screenshot is an SVG: name it %s.svg", strings.TrimSuffix(path, filepath.Ext(path)))
	}
	return s.write(path, "Saved the screen", false, func(path string, confirmed bool) ([]string, error) {
		return nil, s.Files.Screenshot(svg, path, confirmed)
	})
}

// write tries to write a file, and says done if that works. It asks before it replaces a protected one.
// Enter means no, because the user may have pressed it twice at the end of the command.
func (s *Saver) write(path, done string, confirmed bool, try func(path string, confirmed bool) (warnings []string, err error)) error {
	if s.Files == nil {
		return errors.New("no file can be written here")
	}
	s.Jobs.Announce("Saving to " + path + "…")
	warnings, err := try(expandHome(path), confirmed)
	if protected, ok := errors.AsType[*Protected](err); ok {
		keep := dialog.Just(func() { s.Message.Say("Nothing was written.") })
		s.Dialogs.Open(&dialog.Pager{
			Heading: "Replace this file?",
			Text:    dialog.Prose(protected.Why + ". Replacing it can't be undone."),
			Choices: []dialog.Choice{
				{Key: "y", Label: "replace it", Do: func() error { return s.write(path, done, true, try) }},
				{Key: "n", Label: "keep it", Do: keep}, {Key: "enter", Do: keep},
			},
		})
		return nil
	}
	if err != nil {
		return fmt.Errorf("not saved: %w", err)
	}
	s.Message.Show(theme.Good, done+" to "+path)
	s.Message.Warn(warnings...)
	return nil
}

func unquoted(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}

// CompletePath completes a file's path.
func CompletePath(path string) (folder string, names []string) {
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
