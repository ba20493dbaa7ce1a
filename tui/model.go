package tui

import (
	"cmp"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"stepback/runtime/debug"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/terminal"
	"stepback/tui/internal/theme"
)

// model is the debugger's screen. Only Update changes the session.
type model struct {
	session *facts.Session
	options Options

	width, height int
	view          view
	inspecting    bool // the inspector has the keys
	zoomed        bool
	mouse         bool

	scenes    []*scene // one for each execution from the root to the one in view
	inspector *inspector.Pane
	dialogs   []dialog
	prompt    *prompt
	panel     panel

	message  message
	query    string // the search that is shown
	commands []string
	drafts   map[string]string // edits that were left unfinished, by the editor's title
	file     watchedFile

	job      job
	activity *activity
	pending  []tea.Cmd // what Update will return
	// after sends a message later. Without a terminal, it does not wait.
	after func(time.Duration, tea.Msg) tea.Cmd
}

// panel is something, such as a lesson, that has a few lines under the panes.
type panel interface {
	// lines are at most height lines, each of at most width cells.
	lines(width, height int) []string
	// update sees each message before the debugger does, and reports whether it took it.
	update(m *model, msg tea.Msg) bool
	// takes reports whether a key of the debugger's is the panel's for now.
	takes(key string) bool
}

// message is the answer to the last key.
type message struct {
	text  string
	style theme.Style
}

func newModel(session *debug.Session, options Options) *model {
	// Keys that were typed ahead may come before the terminal's size does.
	m := &model{session: facts.New(session, options.Title, options.Warnings), options: options, width: 80, height: 24, mouse: true, drafts: map[string]string{}, activity: &activity{}}
	m.after = func(d time.Duration, msg tea.Msg) tea.Cmd {
		return tea.Tick(d, func(time.Time) tea.Msg { return msg })
	}
	m.inspector = inspector.New(m.session)
	m.file.note(options.DefinitionPath)
	m.follow()
	if warnings := m.session.AllWarnings(); len(warnings) > 0 {
		m.message = message{strings.Join(warnings, "\n"), theme.Warning}
	}
	return m
}

func (m *model) Init() tea.Cmd { return m.flush() }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.panel == nil || !m.panel.update(m, msg) {
		m.handle(msg)
	}
	return m, m.flush()
}

func (m *model) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.FocusMsg:
		m.file.check()
	case tea.KeyPressMsg:
		m.file.check()
		m.press(msg)
	case tea.PasteMsg:
		m.paste(msg)
	case tea.MouseClickMsg:
		m.click(msg.Mouse())
	case tea.MouseWheelMsg:
		m.wheel(msg.Mouse())
	case resumed:
		m.resume(msg)
	case gaveUp:
		m.giveUp(msg)
	case terminal.Edited:
		if d := m.dialog(); d != nil {
			d.update(m, msg)
		}
	}
}

func (m *model) send(cmd tea.Cmd) { m.pending = append(m.pending, cmd) }

func (m *model) flush() tea.Cmd {
	cmd := tea.Batch(m.pending...)
	m.pending = nil
	return cmd
}

func (m *model) press(key tea.KeyPressMsg) {
	if key.String() == "ctrl+j" { // a line feed, as in text that was piped in
		key = tea.KeyPressMsg{Code: tea.KeyEnter}
	}
	// A terminal can't tell esc followed at once by a key from alt with that key.
	if key.Mod&tea.ModAlt != 0 && (!m.typing() || !strings.ContainsRune("bfd", key.Code) && key.Code < tea.KeyBackspace) {
		m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		if key.Mod &^= tea.ModAlt; key.Mod&^tea.ModShift == 0 && key.Code > ' ' && key.Code < tea.KeyBackspace {
			key.Text = string(cmp.Or(key.ShiftedCode, key.Code))
		}
	}
	m.message = message{}
	switch name := key.String(); {
	case m.tooSmall() && name != "q" && name != "ctrl+c":
	case m.prompt != nil:
		m.prompt.press(m, key)
	case len(m.dialogs) > 0 && (name == "ctrl+c" || name == "q" && m.tooSmall()):
		if d, ok := m.dialog().(*pager); ok && d.heading == quitHeading {
			m.send(tea.Quit)
		}
		m.dialog().update(m, tea.KeyPressMsg{Code: tea.KeyEscape})
	case len(m.dialogs) > 0:
		m.dialog().update(m, key)
	default:
		m.dispatch(name)
	}
}

func (m *model) typing() bool {
	switch m.dialog().(type) {
	case *form, *editor:
		return true
	}
	return m.prompt != nil
}

// paste gives text to whatever is being typed in. Lines that begin with a colon are commands.
func (m *model) paste(msg tea.PasteMsg) {
	if m.prompt == nil && len(m.dialogs) > 0 {
		m.dialog().update(m, msg)
		return
	}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(msg.Content)) {
		text, entered := strings.CutSuffix(line, "\n")
		if m.prompt == nil {
			command, ok := strings.CutPrefix(text, ":")
			if !ok || len(m.dialogs) > 0 {
				return
			}
			m.openPrompt(commandPrompt)
			text = command
		}
		m.prompt.insert(text)
		if entered {
			m.press(tea.KeyPressMsg{Code: tea.KeyEnter})
		}
	}
}

func (m *model) say(text string) { m.message = message{text: text} }

// report shows why something could not be done.
func (m *model) report(err error) {
	if err != nil && !m.loadChild(err) {
		m.message = message{draw.Sentence(err.Error()), theme.Warning}
	}
}

func (m *model) quit() {
	forks, _ := m.session.Forks()
	unsaved := 0
	for _, fork := range forks {
		if fork.Unsaved {
			unsaved++
		}
	}
	if unsaved == 0 {
		m.send(tea.Quit)
		return
	}
	m.open(confirmQuit(unsaved))
}
