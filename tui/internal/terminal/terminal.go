// Package terminal gives the terminal to a Bubble Tea model, and lends it to the shell and to $EDITOR.
package terminal

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
)

// onScreen is the program that has the terminal. It is nil while the shell or an editor has it.
var onScreen atomic.Pointer[tea.Program]

// editorOpening comes just before $EDITOR takes the terminal.
type editorOpening struct{}

// Show runs a model until it quits.
func Show(ctx context.Context, model tea.Model) error {
	var program *tea.Program
	program = tea.NewProgram(model, tea.WithContext(ctx), tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
		switch msg.(type) {
		case tea.SuspendMsg, editorOpening:
			onScreen.Store(nil)
		case tea.ResumeMsg, Edited:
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

// Edited is the message that follows Edit.
type Edited struct {
	Text string
	Err  error
}

// Edit is a command that opens JSON text in $VISUAL or $EDITOR.
func Edit(text string) (tea.Cmd, error) {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	file, err := os.CreateTemp("", "stepback-*.json")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(text + "\n")
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()))
	}
	run := tea.ExecProcess(editorCommand(editor, file.Name()), func(err error) tea.Msg {
		defer os.Remove(file.Name())
		if err != nil {
			return Edited{Err: fmt.Errorf("the editor, %s, failed: %w", editor, err)}
		}
		saved, err := os.ReadFile(file.Name())
		if err == nil {
			text, err = payload.ReadText(bytes.NewReader(saved), 0)
		}
		return Edited{strings.TrimRight(text, "\r\n"), err}
	})
	return tea.Sequence(func() tea.Msg { return editorOpening{} }, run), nil
}
