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
	noticePause = time.Second             // to read that keys were undone
	talkPause   = 2 * time.Second
	columnPace  = 55 * time.Millisecond // not by the word, since Japanese has no spaces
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
	if t.step().Exercise != nil && t.pressInExercise(key) {
		return true
	}
	switch {
	case key == RunsKey:
		t.yield(key)
		t.report(t.ListRuns())
		t.CheckStep()
	case key == "d", key == "enter" && t.takesEnter():
		t.forward()
	case key == "p":
		t.halt()
		t.report(t.Open(max(t.At-1, 0)))
	case key == "u":
		t.halt()
		t.enter(t.Phase)
		t.report(t.replay(t.Phase == Done))
	case key == "i":
		t.halt()
		t.hidden = true
	case key == "I":
		t.yield(key)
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

// hasArrows is true while they can point at a choice for enter to take.
func (t *Tutor) hasArrows() bool { return !t.strayed() && t.takesEnter() }

func (t *Tutor) predict(key string) bool {
	digits := t.step().Question.Keys()
	switch choice := slices.Index(digits, key); {
	case choice >= 0:
		t.guess(choice)
	case key == "enter" && t.takesEnter() && !t.Auto:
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

// guess takes a prediction, or -1 for none. It leaves the run where the learner has put it.
func (t *Tutor) guess(choice int) {
	typed := t.typed
	t.Guesses[t.At] = choice
	if t.enter(Doing); typed != nil {
		t.typed = typed
		t.CheckStep()
	} else if t.Phase == Done {
		t.judge()
	}
	t.dwell()
}

// forward does whatever comes next, so that one key goes through a whole lesson. It says so if it has to undo the learner's keys.
func (t *Tutor) forward() {
	switch {
	case t.performing: // no more waiting
		t.report(t.replay(true))
		t.judge()
	case t.Phase == Asking:
		t.guess(-1)
	case t.Phase == Doing && t.step().Exercise != nil:
		t.help()
	case t.Phase == Doing:
		done, onTrack := t.followed(t.step().Do)
		if !onTrack || done == len(t.step().Do) && !t.control().Jobs.Active() {
			t.report(t.replay(false))
			t.control().Message.Say(t.Words.Undone)
			done = 0
		}
		t.enter(Doing)
		if t.performing, t.performed = true, done; onTrack {
			t.perform()
		} else {
			t.wait(noticePause)
		}
		return
	case t.AtEnd():
		t.WantsNext = t.Next != ""
		t.control().Jobs.Send(tea.Quit)
	case !t.carryOver():
		strayed := t.strayed()
		if t.report(t.Open(t.At + 1)); strayed && t.step().Start == nil {
			t.control().Message.Say(t.Words.Undone)
		}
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
	t.wait(t.ReadingTime())
}

// ReadingTime is how long an audience needs for the page in view.
func (t *Tutor) ReadingTime() time.Duration {
	if t.Phase == Doing && t.step().Question != nil { // the question was read a moment ago
		return talkPause
	}
	return talkPause + time.Duration(ansi.StringWidth(strings.Join(t.page(t.At, t.Phase, -1, Width), " ")))*columnPace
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
		t.noteKey("")
	}
	t.Auto, t.performing = false, false
	t.timer++
}

// Takes reports whether a key of the debugger's is the lesson's for now.
func (t *Tutor) Takes(key string) bool {
	switch key {
	case "space":
		return t.Auto || t.paused && !t.hidden
	case "enter":
		return t.takesEnter()
	}
	return key == "e" && t.step().Exercise != nil && !t.hidden && t.hasKeys()
}
