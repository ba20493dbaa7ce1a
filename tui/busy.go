package tui

import (
	"fmt"
	stack "runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/terminal"
	"stepback/tui/internal/theme"
)

// activity is all that the model shares while it is busy with one message.
type activity struct {
	doing    atomic.Pointer[string]
	moving   atomic.Bool
	searched atomic.Int64 // rows
	unwanted atomic.Bool  // the user has pressed esc
}

// announce names work that may take long, in case it does.
func (m *model) announce(doing string) { m.activity.doing.Store(&doing) }

// search counts a row, and reports whether the search is still wanted.
func (a *activity) search() bool {
	a.searched.Add(1)
	return !a.unwanted.Load()
}

// guard keeps the screen alive while the model is slow over a message, as when it saves
// or forks a million children. The model works on another goroutine, and nothing else touches it
// meanwhile: the last frame stays up with a line of progress, and messages wait their turn.
type guard struct {
	model    *model
	patience time.Duration
	frame    tea.View
	size     tea.WindowSizeMsg

	turn    *turn // the one that outlasted the patience, or nil
	waiting []tea.Msg
	leaving bool // ctrl+c was pressed during it
}

// turn is the model's work on one message, with the frame that follows.
type turn struct {
	*activity
	began   time.Time
	dialogs int // open before it
	done    chan struct{}
	cmd     tea.Cmd
	frame   tea.View
	crash   string
}

type (
	// stillBusy has the progress line drawn again, or says that the turn is over.
	stillBusy struct{}
	// gaveUp follows a turn during which the user pressed esc.
	gaveUp struct{ dialogs int }
)

func newGuard(m *model) *guard {
	return &guard{model: m, patience: terminal.Patience, frame: draw.FullScreen(nil, 0, 0), size: tea.WindowSizeMsg{Width: m.width, Height: m.height}}
}

func (g *guard) Init() tea.Cmd { return g.model.Init() }

func (g *guard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if size, ok := msg.(tea.WindowSizeMsg); ok {
		g.size = size
	}
	if g.turn == nil {
		g.waiting = append(g.waiting, msg)
		return g, g.work(nil)
	}
	if _, ok := msg.(stillBusy); !ok {
		return g, g.hold(msg)
	}
	t := g.turn
	select {
	case <-t.done:
	default:
		return g, t.watch
	}
	if t.unwanted.Load() {
		g.waiting = append([]tea.Msg{gaveUp{t.dialogs}}, g.waiting...)
	}
	g.turn, g.leaving = nil, false
	return g, g.work(g.finish(t))
}

// work gives the model the waiting messages, until it is slow over one.
func (g *guard) work(cmd tea.Cmd) tea.Cmd {
	for len(g.waiting) > 0 {
		t := g.start(g.waiting[0])
		g.waiting = g.waiting[1:]
		select {
		case <-t.done:
			cmd = tea.Batch(cmd, g.finish(t))
		case <-time.After(g.patience):
			g.turn = t
			return tea.Batch(cmd, t.watch)
		}
	}
	return cmd
}

func (g *guard) start(msg tea.Msg) *turn {
	m := g.model
	m.activity = &activity{}
	m.announce("Working…")
	t := &turn{activity: m.activity, began: time.Now(), dialogs: len(m.dialogs), done: make(chan struct{})}
	go func() {
		defer close(t.done)
		defer func() {
			if cause := recover(); cause != nil {
				t.crash = fmt.Sprintf("%v\n\n%s", cause, stack.Stack())
			}
		}()
		_, t.cmd = m.Update(msg)
		t.frame = m.View()
	}()
	return t
}

func (g *guard) finish(t *turn) tea.Cmd {
	if t.crash != "" {
		panic(t.crash) // here, Bubble Tea restores the terminal
	}
	g.frame = t.frame
	return t.cmd
}

func (t *turn) watch() tea.Msg {
	select {
	case <-t.done:
	case <-time.After(100 * time.Millisecond):
	}
	return stillBusy{}
}

// hold keeps a message for when the model is free. The keys that stop things act at once.
func (g *guard) hold(msg tea.Msg) tea.Cmd {
	a := g.turn.activity
	switch key := keyName(msg); {
	case key == "ctrl+c" && g.leaving:
		return tea.Quit
	case key == "esc", key == "ctrl+c", key == "space" && a.moving.Load():
		a.unwanted.Store(true)
		g.waiting, g.leaving = withoutKeys(g.waiting), key == "ctrl+c"
	default:
		g.waiting = append(g.waiting, msg)
	}
	return nil
}

func withoutKeys(messages []tea.Msg) []tea.Msg {
	return slices.DeleteFunc(messages, func(msg tea.Msg) bool { return keyName(msg) != "" })
}

// giveUp drops what can be dropped of work that was not wanted in the end.
func (m *model) giveUp(msg gaveUp) {
	switch {
	case m.job.active():
		m.pause()
	case len(m.dialogs) > msg.dialogs:
		m.dialogs = m.dialogs[:msg.dialogs]
		m.say("Cancelled.")
	}
}

// release waits for the model, once the screen has closed, so that a save under way is finished.
func (g *guard) release() error {
	const longest = 30 * time.Second
	if g.turn != nil {
		g.turn.unwanted.Store(true)
		select {
		case <-g.turn.done:
		case <-time.After(longest):
			return fmt.Errorf("this did not finish: %s", *g.turn.doing.Load())
		}
	}
	g.model.cancelJob()
	return nil
}

func (g *guard) View() tea.View {
	if g.turn == nil || g.size.Height < 2 {
		return g.frame
	}
	a, view := g.turn.activity, g.frame
	took := time.Since(g.turn.began)
	text, footer := payload.Printable(*a.doing.Load()), draw.Hints("esc", "cancel")
	if rows := a.searched.Load(); rows > 0 {
		text += " " + pane.Number(int(rows)) + " rows"
	}
	if a.unwanted.Load() {
		footer = theme.Warning.Paint("This part can't be interrupted; nothing follows it.")
	}
	if g.leaving {
		footer += "  " + draw.Hints("ctrl+c", "quit")
	}
	lines := draw.FitLines(strings.Split(view.Content, "\n"), g.size.Width, g.size.Height-2)
	if a.moving.Load() && len(lines) > 0 {
		lines[0] = strings.Replace(strings.TrimRight(lines[0], " "), headerStatus("PAUSED", theme.Warning), headerStatus("RUNNING", theme.Active), 1)
	}
	frames := spinner.MiniDot.Frames
	progress := theme.Active.Paint(frames[int(took/spinner.MiniDot.FPS)%len(frames)]+" "+text) + theme.Faint.Paint(fmt.Sprintf("  %.1fs", took.Seconds()))
	view.Content = strings.Join(draw.FitLines(append(lines, " "+progress, " "+footer), g.size.Width, g.size.Height), "\n")
	return view
}
