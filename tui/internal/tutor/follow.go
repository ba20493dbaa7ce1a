package tutor

import (
	"slices"
	"strings"

	"stepback/tui/internal/dialog"
	"stepback/tui/internal/lesson"
)

// Enter always goes on from what the screen shows. This file has what that takes: to know how far
// the learner's own keys have followed a step, and when the debugger needs enter for itself.

// followed is how many of the actions the learner has taken in this phase, and whether those were all of their keys.
func (t *Tutor) followed(actions []lesson.Action) (n int, onTrack bool) {
	for rest := t.typed; len(rest) > 0; n++ {
		if n == len(actions) {
			return 0, false
		}
		keys := []string{string(actions[n])}
		if _, isCommand := actions[n].Command(); isCommand {
			keys = append(strings.Split(string(actions[n]), ""), "enter")
		}
		if len(rest) < len(keys) || !slices.Equal(rest[:len(keys)], keys) {
			return 0, false
		}
		rest = rest[len(keys):]
	}
	return n, true
}

// noteKey records a key that went to the debugger. "" stands for anything else, such as a click.
func (t *Tutor) noteKey(key string) {
	if key == "space" {
		key = " "
	}
	t.typed = append(t.typed, key)
}

// strayed reports whether the learner has used the debugger since the phase began.
func (t *Tutor) strayed() bool { return len(t.typed) > 0 }

// carryOver goes to the next step without resetting the screen, and reports whether it did. It does so if that step
// is only advice, or if the learner has already begun to type its keys.
func (t *Tutor) carryOver() bool {
	next, typed := &t.plan.Steps[t.At+1], t.typed
	_, onTrack := t.followed(next.Do)
	if !next.Advice && (!t.strayed() || !onTrack || next.Start != nil || next.Prepare != nil || next.Upload != nil) {
		return false
	}
	t.moveTo(t.At + 1)
	if next.Advice {
		*t.control().Dialogs = nil
		return true
	}
	t.typed = typed
	t.CheckStep()
	return true
}

// hasKeys is false while the debugger takes text, or shows a menu with letters of its own.
func (t *Tutor) hasKeys() bool {
	switch t.control().Dialogs.Top().(type) {
	case nil, *dialog.Pager, *dialog.Viewer, *dialog.Runs, *dialog.Trail:
		return !t.control().Prompt.IsOpen() && !t.debugger.Focus().TooSmall
	}
	return false
}

// takesEnter reports whether enter is the lesson's key for now. The debugger has it only
// where it is the step's next key, or in what the learner has opened or moved to.
func (t *Tutor) takesEnter() bool {
	if t.hidden || t.performing || !t.hasKeys() {
		return t.performing
	}
	var actions []lesson.Action
	if t.Phase == Doing {
		actions = t.step().Do
	}
	n, onTrack := t.followed(actions)
	top, focus := t.control().Dialogs.Top(), t.debugger.Focus()
	switch _, isText := top.(*dialog.Pager); {
	case onTrack:
		return t.Auto || n == len(actions) || actions[n] != "enter"
	case top != nil:
		return top == t.dialog && isText && !slices.Contains(actions, "enter")
	}
	return !focus.Openable && !focus.Inspecting
}
