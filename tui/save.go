package tui

import (
	"errors"
	"fmt"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/tui/internal/theme"
)

// Files writes for :save and :export. Unless the user has confirmed, it may refuse with a *Protected.
type Files interface {
	Save(run *history.Run, path string, confirmed bool) (warnings []string, err error)
	Export(definition payload.Value, path string, confirmed bool) error
}

// Protected is the error for a file that is replaced only once the user has confirmed.
type Protected struct {
	Why string // begins with the file's name
}

func (p *Protected) Error() string { return p.Why }

func (m *model) save(path string) error {
	path = unquoted(path)
	return m.write(path, false, func(confirmed bool) error {
		run := m.session.Root()
		warnings, err := m.options.Files.Save(run, expandHome(path), confirmed)
		if err == nil {
			m.session.Saved()
			m.message = message{fmt.Sprintf("Saved %s to %s", phrase.Count(len(run.Events), "event"), path), theme.Good}
			m.warn(warnings...)
		}
		return err
	})
}

func (m *model) export(path string) error {
	if err := m.session.NeedsDefinition(); err != nil {
		return err
	}
	path = unquoted(path)
	return m.write(path, false, func(confirmed bool) error {
		err := m.options.Files.Export(m.session.Definition().Source, expandHome(path), confirmed)
		if err == nil {
			m.message = message{"Wrote the definition to " + path, theme.Good}
		}
		return err
	})
}

// write tries to write a file, and asks if that needs a confirmation. Enter is none: it may be the one that ended the command, twice.
func (m *model) write(path string, confirmed bool, try func(confirmed bool) error) error {
	if m.options.Files == nil {
		return errors.New("no file can be written here")
	}
	m.announce("Saving to " + path + "…")
	err := try(confirmed)
	if protected, ok := errors.AsType[*Protected](err); ok {
		keep := just(func(m *model) { m.say("Nothing was written.") })
		m.open(&pager{
			heading: "Replace this file?",
			text:    prose(protected.Why + ". Replacing it can't be undone."),
			choices: []choice{
				{key: "y", label: "replace it", do: func(m *model) error { return m.write(path, true, try) }},
				{key: "n", label: "keep it", do: keep}, {key: "enter", do: keep},
			},
		})
		return nil
	}
	if err != nil {
		return fmt.Errorf("not saved: %w", err)
	}
	return nil
}
