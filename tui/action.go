package tui

import (
	"errors"
	"fmt"
	"os"
	"time"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

func (m *model) forkCount() int {
	forks, _ := m.session.Forks()
	return len(forks)
}

// forkedBy says that something has made the fork that is now in view.
func (m *model) forkedBy(what string) {
	m.follow()
	m.say(fmt.Sprintf("%s forks the run at event %d. c runs on; F has the old run.", what, m.session.Run().Last().ID))
}

func (m *model) inject(fault runtime.Fault, err error) error {
	before := m.forkCount()
	m.announce("Forking…")
	if err == nil {
		err = m.session.Inject(fault)
	}
	if err != nil {
		return err
	}
	if m.forkCount() > before {
		m.forkedBy("The fault")
	} else {
		m.say("Injected: " + fault.String())
	}
	if m.hasRun(fault.State) {
		m.message = message{fault.State + " has already run, so the fault strikes only if it runs again: r restarts with it.", theme.Warning}
	}
	return nil
}

// hasRun reports whether a state outside any Map was entered, and is over at the cursor.
func (m *model) hasRun(state string) bool {
	visits := m.session.Timeline().Visits(state)
	if len(visits) == 0 || len(m.session.Trail()) > 0 {
		return false
	}
	last := visits[len(visits)-1]
	return len(last.Items()) == 0 && last.EndAt(m.session.Cursor()) >= 0
}

func (m *model) clearFaults() error {
	m.session.ClearFaults()
	m.say("No faults are injected.")
	return nil
}

func (m *model) abort() error {
	defer m.follow()
	err := m.session.Abort()
	if err == nil {
		m.warnOfUnstruck()
	}
	return err
}

func (m *model) crash() error {
	if err := m.session.Crash(); err != nil {
		return err
	}
	m.follow()
	switch m.session.Root().Workflow {
	case history.Express:
		m.say("The service crashed. Express starts again from the first state, so earlier Tasks are called twice. F lists the earlier attempt.")
	case history.ExpressSync:
		m.say("The service crashed. A synchronous Express execution is lost: no later Task is called.")
	default:
		m.say("The service crashed. Standard carries on from its history, and calls nothing twice.")
	}
	return nil
}

func (m *model) offerRestart() error {
	if m.file.changed {
		return m.offerReload()
	}
	return m.restart("", nil)
}

func (m *model) restart(name string, machine *asl.Machine) error {
	if err := m.session.Restart(name, machine); err != nil {
		return err
	}
	m.follow()
	forks, current := m.session.Forks()
	text := draw.Sentence(forks[current].Label)
	if faults := len(m.session.Faults()); faults > 0 {
		text += fmt.Sprintf(", with %s, which :clear lifts", phrase.Count(faults, "injected fault"))
	}
	m.say(text + ".")
	return nil
}

func unquoted(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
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

func (f *watchedFile) check() {
	if f.path == "" {
		return
	}
	if info, err := os.Stat(f.path); err == nil && info.Mode().IsRegular() {
		f.changed = !info.ModTime().Equal(f.modified) || info.Size() != f.size
	}
}

func (m *model) offerReload() error {
	if m.options.Reload == nil {
		return errors.New("the definition did not come from a file: e edits it")
	}
	read := m.file
	read.note(read.path)
	machine, err := m.options.Reload()
	if err != nil {
		m.file = read
		m.open(&pager{heading: "The definition can't be loaded", text: func(width int) []string { return wrapMistakes(err, width) }})
		return nil
	}
	option := func(key, label string, do func(*model) error) choice {
		return choice{key: key, label: label, do: func(m *model) error {
			err := do(m)
			if err == nil {
				m.file = read
			}
			return err
		}}
	}
	m.open(menuOf("Reload the definition", prose("The run in view is kept: F lists it, and compares the two."),
		option("r", "Restart with the new definition", func(m *model) error { return m.restart("", machine) }),
		option("f", "Fork from here with the new definition", func(m *model) error {
			err := m.session.Reload(machine)
			if err == nil {
				m.forkedBy("The new definition")
			}
			return err
		}),
		option("i", "Ignore the change", just(func(*model) {})),
	))
	return nil
}
