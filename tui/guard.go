package tui

import (
	"fmt"
	stack "runtime/debug"
	"slices"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/job"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/terminal"
	"stepback/tui/internal/theme"
)

// guard keeps the screen alive while the model is slow over a message, as when it saves
// or forks a million children. The model works on another goroutine, and nothing else touches it
// meanwhile: the last frame stays up with a line of progress, and messages wait their turn.
type guard struct {
	model    *model
	patience time.Duration
	frame    frame
	size     tea.WindowSizeMsg

	turn    *turn // the turn that is taking longer than patience, or nil
	waiting []tea.Msg
	leaving bool // ctrl+c was pressed during it
}

// turn is the model's work on one message, with the frame that follows.
type turn struct {
	*job.Activity
	began   time.Time
	dialogs int // open before it
	done    chan struct{}
	cmd     tea.Cmd
	frame   frame
	crash   string
}

// stillBusy has the progress line drawn again, or says that the turn is over.
type stillBusy struct{}

func newGuard(m *model) *guard {
	return &guard{model: m, patience: terminal.Patience, size: tea.WindowSizeMsg{Width: m.width, Height: m.height}}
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
	if t.Unwanted.Load() {
		g.waiting = append([]tea.Msg{job.GaveUp{Dialogs: t.dialogs}}, g.waiting...)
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
	m.jobs.Activity = &job.Activity{}
	m.jobs.Announce("Working…")
	t := &turn{Activity: m.jobs.Activity, began: time.Now(), dialogs: len(m.dialogs), done: make(chan struct{})}
	go func() {
		defer close(t.done)
		defer func() {
			if cause := recover(); cause != nil {
				t.crash = fmt.Sprintf("%v\n\n%s", cause, stack.Stack())
			}
		}()
		_, t.cmd = m.Update(msg)
		t.frame = m.frame()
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
	a := g.turn.Activity
	switch key := draw.KeyName(msg); {
	case key == "ctrl+c" && g.leaving:
		return tea.Quit
	case key == "esc", key == "ctrl+c", key == "space" && a.Moving.Load():
		a.Unwanted.Store(true)
		g.waiting, g.leaving = withoutKeys(g.waiting), key == "ctrl+c"
	default:
		g.waiting = append(g.waiting, msg)
	}
	return nil
}

func withoutKeys(messages []tea.Msg) []tea.Msg {
	return slices.DeleteFunc(messages, func(msg tea.Msg) bool { return draw.KeyName(msg) != "" })
}

// giveUp follows slow work that the user cancelled: it pauses the move, or closes the dialog that the work opened.
func (m *model) giveUp(msg job.GaveUp) {
	switch {
	case m.jobs.Active():
		m.control.Pause()
	case len(m.dialogs) > msg.Dialogs:
		m.dialogs = m.dialogs[:msg.Dialogs]
		m.message.Say("Cancelled.")
	}
}

// release waits for the model, once the screen has closed, so that a save under way is finished.
func (g *guard) release() error {
	const longest = 30 * time.Second
	if g.turn != nil {
		g.turn.Unwanted.Store(true)
		select {
		case <-g.turn.done:
		case <-time.After(longest):
			return fmt.Errorf("this did not finish: %s", *g.turn.Doing.Load())
		}
	}
	g.model.jobs.End()
	return nil
}

func (g *guard) View() tea.View {
	if g.turn == nil || g.size.Height < 3 {
		return g.frame.view()
	}
	a, f := g.turn.Activity, g.frame
	took := time.Since(g.turn.began)
	text, footer := payload.Printable(*a.Doing.Load()), draw.Hints("esc", "cancel")
	if rows := a.Searched.Load(); rows > 0 {
		text += " " + pane.Number(int(rows)) + " rows"
	}
	if a.Unwanted.Load() {
		footer = theme.Warning.Paint("This part can't be interrupted; nothing follows it.")
	}
	if g.leaving {
		footer += "  " + draw.Hints("ctrl+c", "quit")
	}
	frames := spinner.MiniDot.Frames
	progress := theme.Active.Paint(frames[int(took/spinner.MiniDot.FPS)%len(frames)]+" "+text) + theme.Faint.Paint(fmt.Sprintf("  %.1fs", took.Seconds()))
	f.width, f.bottom = g.size.Width, draw.FitLines([]string{" " + progress, " " + footer}, g.size.Width, 2)
	rows := g.size.Height - 2
	if f.header != nil {
		f.header.Moving, rows = f.header.Moving || a.Moving.Load(), rows-1
	}
	f.body = draw.FitLines(f.body, f.width, rows)
	return f.view()
}
