// Package tui is stepback's screen: the debugger, a picker, and a progress display.
//
// All three take over the terminal of stdin and stdout, and restore it when they return.
package tui

import (
	"context"
	"errors"

	"stepback/runtime/debug"
	"stepback/tui/internal/control"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/picker"
	"stepback/tui/internal/save"
	"stepback/tui/internal/terminal"
)

// ErrCancelled is the error of Pick and Load when the user backs out.
var ErrCancelled = terminal.ErrCancelled

// Debug shows a session until the user quits.
func Debug(ctx context.Context, session *debug.Session, options Options) error {
	return newModel(session, options).show(ctx)
}

func (m *model) show(ctx context.Context) error {
	g := newGuard(m)
	if err := errors.Join(terminal.Show(ctx, g), g.release()); err != nil || !m.leaving {
		return err
	}
	return ErrLeft
}

// Pick has the user choose among entries, which typing filters, and gives the index of the choice.
func Pick(ctx context.Context, title string, entries []Entry) (int, error) {
	p := picker.New(title, entries)
	if err := terminal.Show(ctx, p); err != nil {
		return 0, err
	}
	if p.Chosen < 0 {
		return 0, ErrCancelled
	}
	return p.Chosen, nil
}

// Load runs work and gives its error. If that takes more than a moment, a screen
// shows the latest progress that work reported, and esc cancels work's context.
func Load(ctx context.Context, title string, work func(ctx context.Context, progress func(string)) error) error {
	return terminal.Load(ctx, title, work)
}

// What the program gives the screen.
type (
	Options    = control.Options
	Files      = save.Files
	Protected  = save.Protected
	Entry      = picker.Entry
	LessonFile = lesson.Source
)
