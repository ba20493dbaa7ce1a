package tui

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"stepback/tui/internal/lesson"
	"stepback/tui/internal/theme"
)

// take does a list of actions, and gives the first that the debugger refused.
func (d *driver) take(actions []lesson.Action) (refusal error) {
	for _, action := range actions {
		d.render() // some keys act on what was last drawn
		d.typeAction(action)
		refusal = cmp.Or(refusal, d.finishAction(action))
		d.feed(nil)
	}
	return refusal
}

// typeAction puts a command on the prompt. Its text is never pressed as keys, which a dialog could take for its own.
func (m *model) typeAction(action lesson.Action) {
	m.prompt = nil
	if line, ok := action.Command(); ok {
		m.dialogs = nil
		m.openPrompt(commandPrompt)
		m.prompt.insert(line)
	}
}

// finishAction presses a key or runs a command. The error is the debugger's refusal, which is on the screen too.
func (m *model) finishAction(action lesson.Action) (err error) {
	if line, ok := action.Command(); ok {
		m.prompt, m.message = nil, message{}
		err = m.execute(line)
		m.report(err)
	} else {
		err = m.tryKey(string(action))
	}
	if err != nil {
		return fmt.Errorf("the debugger refuses `%s`: %w", action, err)
	}
	return nil
}

func (m *model) tryKey(name string) (err error) {
	b := m.bound(name)
	// A key that can say beforehand is asked, since a move may also end with a warning.
	asked := m.dialog() == nil && b != nil && b.refuse != nil
	if asked {
		err = b.refuse(m)
	}
	if m.press(keyPresses(name)[0]); !asked && m.message.style == theme.Warning && m.message.text != "" {
		return errors.New(m.message.text)
	}
	return err
}

// mistake is why a step did not go as it is written, or nil. A step that checks for a refusal or a dialog wants it.
func (t *tutor) mistake(m *model) error {
	step := t.step()
	if t.unprepared != nil {
		return t.unprepared
	}
	for _, d := range m.dialogs {
		if task, waits := strings.CutSuffix(d.title(), " has no answer"); waits && !step.Checks("dialog") {
			return fmt.Errorf("the Task %s waits for an answer; give the start `stub: true`, or `mocks` that answer it", task)
		}
	}
	if step.Checks("message") || step.Checks("refusal") {
		return nil
	}
	return t.refusal
}
