package terminal

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// ErrCancelled is the error of a screen that the user backs out of.
var ErrCancelled = errors.New("cancelled")

// Patience is how long work may take before a screen says so.
const Patience = 250 * time.Millisecond

// loading is the screen for a slow load.
type loading struct {
	title         string
	progress      atomic.Pointer[string]
	spinner       spinner.Model
	began         time.Time
	done          chan struct{}
	width, height int
}

// Load runs work, behind a screen of progress if it is slow.
func Load(ctx context.Context, title string, work func(context.Context, func(string)) error) error {
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	l := &loading{title: title, spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot)), began: time.Now(), done: make(chan struct{})}
	l.progress.Store(new(""))
	var err error
	go func() {
		defer close(l.done)
		err = work(working, func(text string) { l.progress.Store(&text) })
	}()
	select {
	case <-l.done:
		return err
	case <-time.After(Patience):
	}
	if err := Show(ctx, l); err != nil {
		return err
	}
	select {
	case <-l.done:
		return err
	default:
		return ErrCancelled
	}
}

func (l *loading) Init() tea.Cmd {
	return tea.Batch(l.spinner.Tick, func() tea.Msg {
		<-l.done
		return tea.Quit()
	})
}

func (l *loading) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		l.width, l.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		if key := msg.String(); key == "esc" || key == "q" || key == "ctrl+c" {
			cmd = tea.Quit
		}
	default:
		l.spinner, cmd = l.spinner.Update(msg)
	}
	return l, cmd
}

func (l *loading) View() tea.View {
	return draw.FullScreen([]string{
		"",
		fmt.Sprintf(" %s %s  %s", theme.Active.Paint(l.spinner.View()), theme.Strong.Paint(payload.Printable(l.title)), theme.Faint.Paint(time.Since(l.began).Truncate(time.Second).String())),
		"   " + payload.Printable(*l.progress.Load()),
		"",
		"   " + draw.Hints("esc", "cancel"),
	}, l.width, l.height)
}
