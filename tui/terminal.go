package tui

import (
	"context"
	"errors"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
)

// onScreen is the program that has the terminal. It is nil while the shell or an editor has it.
var onScreen atomic.Pointer[tea.Program]

// editorOpening comes just before $EDITOR takes the terminal.
type editorOpening struct{}

func show(ctx context.Context, model tea.Model) error {
	var program *tea.Program
	program = tea.NewProgram(model, tea.WithContext(ctx), tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
		switch msg.(type) {
		case tea.SuspendMsg, editorOpening:
			onScreen.Store(nil)
		case tea.ResumeMsg, editorClosed:
			onScreen.Store(program)
		}
		return msg
	}))
	onScreen.Store(program)
	defer onScreen.Store(nil)
	watchSuspend()
	_, err := program.Run()
	if errors.Is(err, tea.ErrInterrupted) || ctx.Err() != nil {
		return nil
	}
	return err
}
