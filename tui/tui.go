// Package tui is stepback's screen: the debugger, a picker, and a progress display.
//
// All three take over the terminal of stdin and stdout, and restore it when they return.
package tui

import (
	"context"
	"errors"

	"stepback/runtime/asl"
	"stepback/runtime/debug"
)

// Options are what the debugger needs from the program around it. All may be left zero.
type Options struct {
	// Title stands in the header. The default is the state machine's name.
	Title string
	// Files writes for :save and :export.
	Files Files
	// DefinitionPath is the file to watch for changes, and Reload reads it again.
	DefinitionPath string
	Reload         func() (*asl.Machine, error)
	// Source is the recording's file or ARN, as the command line has it.
	Source string
	// Warnings are shown at the start, and stay in the run's summary.
	Warnings []string
}

// ErrCancelled is the error of Pick and Load when the user backs out.
var ErrCancelled = errors.New("cancelled")

// Debug shows a session until the user quits.
func Debug(ctx context.Context, session *debug.Session, options Options) error {
	g := newGuard(newModel(session, options))
	return errors.Join(show(ctx, g), g.release())
}

// Entry is a line of the picker. Entries of one Group stand together, under its name.
type Entry struct {
	Group, Name, Detail string
}

// Pick has the user choose among entries, which typing filters, and gives the index of the choice.
func Pick(ctx context.Context, title string, entries []Entry) (int, error) {
	p := newPicker(title, entries)
	if err := show(ctx, p); err != nil {
		return 0, err
	}
	if p.chosen < 0 {
		return 0, ErrCancelled
	}
	return p.chosen, nil
}

// Load runs work and gives its error. If that takes more than a moment, a screen
// shows the latest progress that work reported, and esc cancels work's context.
func Load(ctx context.Context, title string, work func(ctx context.Context, progress func(string)) error) error {
	return load(ctx, title, work)
}
