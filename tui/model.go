package tui

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/text/width"

	"stepback/runtime/debug"
	"stepback/tui/internal/control"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/job"
	"stepback/tui/internal/keymap"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/save"
	"stepback/tui/internal/status"
	"stepback/tui/internal/terminal"
	"stepback/tui/internal/tutor"
	"stepback/tui/internal/views"
	"stepback/tui/userstate"
)

// model is the root of the debugger's screen. It lays the components out, keeps the focus, and routes messages.
type model struct {
	options Options
	keymap  keymap.Table

	session   *facts.Session
	control   *control.Controller
	saver     *save.Saver
	views     *views.Pane
	inspector *inspector.Pane
	dialogs   dialog.Stack
	prompt    prompt.Prompt
	message   status.Message
	jobs      job.Runner
	tutor     *tutor.Tutor // or nil

	width, height int
	inspecting    bool // the inspector has the keys
	zoomed        bool
	leftShare     float64 // of the width, once the user has resized the panes
	mouse         bool
	fromList      bool               // esc goes back to a list of runs
	leaving       bool               // and that is what the latest wish to end was for
	held          handle             // what the mouse's button went down on
	remembered    userstate.Settings // as they were last stored
	lastMessage   string
	query         string // the search that both panes show
}

// newModel makes the screen. A lesson gives no session, and calls load later.
func newModel(session *debug.Session, options Options) *model {
	// Keys that were typed ahead may come before the terminal's size does.
	m := &model{options: options, width: 80, height: 24, mouse: true, jobs: job.Runner{Activity: &job.Activity{}}}
	if session != nil {
		m.load(session)
		m.recall()
	}
	return m
}

// load shows a session from the start. Only the size, the mouse's mode and the history of commands are kept.
func (m *model) load(session *debug.Session) {
	m.jobs.End()
	m.prompt.Close()
	m.dialogs, m.message, m.inspecting, m.zoomed, m.query = nil, status.Message{}, false, false, ""
	m.session = facts.New(session, m.options.Title, m.options.Warnings)
	m.views, m.inspector = views.New(m.session, &m.jobs), inspector.New(m.session)
	m.control = control.New(control.Screen{Session: m.session, Views: m.views, Jobs: &m.jobs, Dialogs: &m.dialogs, Prompt: &m.prompt, Message: &m.message}, m.options)
	m.saver = &save.Saver{Files: m.options.Files, Session: m.session, Jobs: &m.jobs, Dialogs: &m.dialogs, Message: &m.message}
	m.keymap = m.keyTable()
	m.prompt.Commands = append(m.commandTable(), m.actionCommands()...)
	m.views.Follow()
	m.message.Warn(m.session.AllWarnings()...)
}

func (m *model) Init() tea.Cmd {
	m.followLater()
	return m.jobs.Flush()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if key, ok := msg.(tea.KeyPressMsg); ok && key.String() == "ctrl+j" { // a line feed, as in text that was piped in
		msg = tea.KeyPressMsg{Code: tea.KeyEnter}
	} else if ok && !m.typing() {
		msg = narrowed(key)
	}
	m.lastMessage = cmp.Or(m.message.Text, m.lastMessage)
	if m.tutor == nil {
		m.route(msg)
		m.remember()
		m.session.ShareBreakpoints()
	} else if !m.tutor.Update(msg) {
		m.route(msg)
		m.tutor.CheckStep()
	}
	return m, m.jobs.Flush()
}

func (m *model) route(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.FocusMsg:
		m.control.Watched.Check()
	case tea.KeyPressMsg:
		m.control.Watched.Check()
		m.press(msg)
	case tea.PasteMsg:
		m.paste(msg)
	case tea.MouseClickMsg:
		m.click(msg.Mouse())
	case tea.MouseMotionMsg:
		m.drag(msg.Mouse())
	case tea.MouseReleaseMsg:
		m.held = noHandle
	case tea.MouseWheelMsg:
		m.wheel(msg.Mouse())
	case followDue:
		m.control.Follow()
		m.followLater()
	case job.Next:
		m.jobs.Resume(msg)
	case job.GaveUp:
		m.giveUp(msg)
	case terminal.Edited:
		m.toDialog(msg)
	}
}

func (m *model) typing() bool { return m.prompt.IsOpen() || m.dialogs.Typing() }

// narrowed makes a full-width character, as a Japanese keyboard types it, the key that it stands for.
func narrowed(key tea.KeyPressMsg) tea.KeyPressMsg {
	if text := width.Fold.String(key.Text); text != key.Text && len(text) == 1 {
		return tea.KeyPressMsg{Code: rune(text[0]), Text: text}
	}
	return key
}

// press gives a key to the prompt, or else to the top dialog, or else looks it up in the key table.
func (m *model) press(key tea.KeyPressMsg) {
	// A terminal can't tell esc followed at once by a key from alt with that key.
	if key.Mod&tea.ModAlt != 0 && (!m.typing() || !strings.ContainsRune("bfd", key.Code) && key.Code < tea.KeyBackspace) {
		m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		if key.Mod &^= tea.ModAlt; key.Mod&^tea.ModShift == 0 && key.Code > ' ' && key.Code < tea.KeyBackspace {
			key.Text = string(cmp.Or(key.ShiftedCode, key.Code))
		}
	}
	m.message.Say("")
	m.layout()
	m.leaving = m.leaving && len(m.dialogs) > 0
	switch name := key.String(); {
	case m.tooSmall() && name != "q" && name != "ctrl+c":
	case m.prompt.IsOpen():
		if kind, text := m.prompt.Press(key); kind == prompt.ForCommand {
			m.control.Report(m.execute(text))
		} else if kind == prompt.ForSearch {
			if m.query = text; text != "" {
				m.control.Report(m.find(false))
			}
		}
	case len(m.dialogs) > 0 && m.tooSmall():
		m.toDialog(tea.KeyPressMsg{Code: 'c', Mod: tea.ModCtrl}) // q acts as ctrl+c, since the dialog can't be seen
	case len(m.dialogs) > 0:
		m.toDialog(key)
	default:
		b := m.keymap.Bound(name)
		if b != nil && !m.keepsSearch(name) {
			m.query = ""
		}
		m.control.Report(m.dispatch(b))
	}
}

func (m *model) dispatch(b *keymap.Binding) (err error) {
	if b == nil {
		return nil
	}
	if b.Pauses {
		err = m.control.MakeWay()
	}
	if err == nil && b.Refuse != nil {
		err = b.Refuse()
	}
	if err != nil {
		return err
	}
	return b.Do()
}

func (m *model) toDialog(msg tea.Msg) {
	action, cmd := m.dialogs.Update(msg)
	if m.jobs.Send(cmd); action != nil {
		m.control.Report(action())
	}
}

// paste gives text to whatever is being typed in. Lines that begin with a colon are commands.
func (m *model) paste(msg tea.PasteMsg) {
	if !m.prompt.IsOpen() && len(m.dialogs) > 0 {
		m.toDialog(msg)
		return
	}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(msg.Content)) {
		text, entered := strings.CutSuffix(line, "\n")
		if command, ok := strings.CutPrefix(text, ":"); m.prompt.IsOpen() {
			m.prompt.Insert(text)
		} else if ok && len(m.dialogs) == 0 {
			m.prompt.Open(prompt.ForCommand, command)
		} else {
			return
		}
		if entered {
			m.press(tea.KeyPressMsg{Code: tea.KeyEnter})
		}
	}
}
