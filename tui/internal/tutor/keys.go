package tutor

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/dialog"
)

// How fast the tutor works.
const (
	keyPace     = 200 * time.Millisecond  // for one who has asked for it
	talkKeyPace = 1200 * time.Millisecond // for an audience
	talkPause   = 2 * time.Second
	wordPace    = 300 * time.Millisecond
)

// press acts on a key of the lesson's, and reports whether it was one.
func (t *Tutor) press(key string) bool {
	if t.Auto && key == "space" {
		t.halt()
		t.paused = true
		return true
	}
	if !t.performing && !t.hasKeys() {
		return false
	}
	if t.hidden {
		t.hidden = key != "i"
		return !t.hidden
	}
	if t.Phase == Asking && t.predict(key) {
		return true
	}
	switch {
	case key == "d", isEnter(key) && (t.hasEnter() || t.performing && t.control().Prompt.IsOpen()): // that runs the command too
		t.forward()
	case key == "p":
		t.halt()
		t.control().Report(t.Open(max(t.At-1, 0)))
	case key == "u":
		t.halt()
		t.enter(t.Phase)
		t.control().Report(t.replay(t.Phase == Done))
	case key == "i":
		t.halt()
		t.hidden = true
	case key == "I":
		t.yield()
		t.control().Dialogs.Open(&dialog.Pager{Heading: t.plan.Title, Text: func(width int) []string { return t.page(t.At, t.Phase, t.Guesses[t.At], width) }})
	case key == "a" && t.Auto:
		t.halt()
	case key == "a", key == "space" && t.paused:
		t.Resume()
	default:
		return false
	}
	return true
}

func isEnter(key string) bool { return key == "enter" || key == "ctrl+j" }

// hasArrows is true while they can point at a choice for enter to take.
func (t *Tutor) hasArrows() bool { return !t.strayed && t.hasEnter() }

func (t *Tutor) predict(key string) bool {
	digits := t.step().Question.Keys()
	switch choice := slices.Index(digits, key); {
	case choice >= 0:
		t.guess(choice)
	case isEnter(key) && t.hasEnter() && !t.Auto:
		t.guess(t.pointed)
	case t.hasArrows() && (key == "left" || key == "up"):
		t.pointed = max(t.pointed-1, 0)
	case t.hasArrows() && (key == "right" || key == "down"):
		t.pointed = min(t.pointed+1, len(digits)-1)
	default:
		return false
	}
	return true
}

// guess takes a prediction, or -1 for none. The step then begins where it should, wherever the learner has looked.
func (t *Tutor) guess(choice int) {
	t.Guesses[t.At] = choice
	if t.strayed {
		t.control().Report(t.replay(false))
	}
	if t.enter(Doing); t.Phase == Done {
		t.judge()
	}
	t.dwell()
}

// forward does whatever comes next, so that one key goes through a whole lesson.
func (t *Tutor) forward() {
	switch {
	case t.performing: // no more waiting
		t.control().Report(t.replay(true))
		t.judge()
	case t.Phase == Asking:
		t.guess(-1)
	case t.Phase == Doing:
		if t.strayed {
			t.control().Report(t.replay(false))
		}
		t.enter(Doing)
		t.performing = true
		t.perform()
		return
	case t.AtEnd():
		t.control().Jobs.Send(tea.Quit)
	default:
		t.control().Report(t.Open(t.At + 1))
	}
	t.dwell()
}

// perform takes the step's next action, once the last has finished. A command stays on the prompt long enough to be read.
func (t *Tutor) perform() {
	actions, pace := t.step().Do, keyPace
	if t.Auto {
		pace = talkKeyPace
	}
	switch {
	case t.control().Jobs.Active() || t.debugger.Focus().TooSmall:
		pace = keyPace / 4
	case t.performed == len(actions):
		t.judge()
		t.dwell()
		return
	case !t.control().Prompt.IsOpen() && strings.HasPrefix(string(actions[t.performed]), ":"):
		t.debugger.Type(actions[t.performed])
		pace *= 2
	default:
		t.doErr = cmp.Or(t.doErr, t.debugger.Do(actions[t.performed]))
		if t.performed++; t.performed == len(actions) {
			pace = 0
		}
	}
	t.wait(pace)
}

func (t *Tutor) onTimer() {
	if t.performing {
		t.perform()
	} else if t.Auto {
		t.forward()
	}
}

// dwell gives an audience the time to read the panel. A talk stops at its last page, and at a false claim.
func (t *Tutor) dwell() {
	if t.Auto = t.Auto && (t.Phase != Done || !t.AtEnd() && t.Failures == nil); !t.Auto {
		return
	}
	pause := talkPause
	if t.Phase != Doing || t.step().Question == nil { // else the question was read a moment ago
		words := strings.Fields(ansi.Strip(strings.Join(t.page(t.At, t.Phase, -1, Width), " ")))
		pause += time.Duration(len(words)) * wordPace
	}
	t.wait(pause)
}

// Resume has the lesson play by itself.
func (t *Tutor) Resume() {
	if t.Auto, t.paused = true, false; !t.performing {
		t.dwell()
	}
}

// halt stops the tutor's own work. A step that it leaves half done is the learner's to finish.
func (t *Tutor) halt() {
	if t.performing {
		t.control().Prompt.Close()
		t.strayed = true
	}
	t.Auto, t.performing = false, false
	t.timer++
}

// TakesSpace reports whether space is the lesson's key for now, and not the debugger's.
func (t *Tutor) TakesSpace() bool { return t.Auto || t.paused && !t.hidden }

// hasKeys is false while the debugger takes text, or shows a menu with letters of its own.
func (t *Tutor) hasKeys() bool {
	switch t.control().Dialogs.Top().(type) {
	case nil, *dialog.Pager, *dialog.Viewer:
		return !t.control().Prompt.IsOpen() && !t.debugger.Focus().TooSmall
	}
	return false
}

// hasEnter is false whenever the footer offers enter, and when the learner needs it in the inspector.
func (t *Tutor) hasEnter() bool {
	c, focus := t.control(), t.debugger.Focus()
	if c.Prompt.IsOpen() || c.Dialogs.Top() != nil || focus.Openable {
		return false
	}
	wanted := t.Phase == Doing && slices.Contains(t.step().Do, "enter")
	return t.performing || !t.strayed && !wanted || !focus.Inspecting
}
