package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// How fast the tutor works.
const (
	keyPace     = 200 * time.Millisecond  // for one who has asked for it
	talkKeyPace = 1200 * time.Millisecond // for an audience
	talkPause   = 2 * time.Second
	wordPace    = 300 * time.Millisecond
)

func (t *tutor) takes(key string) bool { return key == "space" && (t.auto || t.held && !t.hidden) }

// press acts on a key of the lesson's, and reports whether it was one.
func (t *tutor) press(m *model, key string) bool {
	if t.auto && key == "space" {
		t.halt(m)
		t.held = true
		return true
	}
	if !t.performing && !t.hasKeys(m) {
		return false
	}
	if t.hidden {
		t.hidden = key != "i"
		return !t.hidden
	}
	if t.phase == asking && t.predict(m, key) {
		return true
	}
	switch {
	case key == "d", isEnter(key) && (t.hasEnter(m) || t.performing && m.prompt != nil): // that runs the command too
		t.forward(m)
	case key == "p":
		t.halt(m)
		m.report(t.open(m, max(t.at-1, 0)))
	case key == "u":
		t.halt(m)
		t.enter(t.phase)
		m.report(t.replay(m, t.phase == done))
	case key == "i":
		t.halt(m)
		t.hidden = true
	case key == "I":
		t.yield(m)
		m.open(&pager{heading: t.plan.Title, text: func(width int) []string { return t.page(t.at, t.phase, t.guesses[t.at], width) }})
	case key == "a" && t.auto:
		t.halt(m)
	case key == "a", key == "space" && t.held:
		t.resume(m)
	default:
		return false
	}
	return true
}

// hasKeys is false while the debugger takes text, or shows a menu with letters of its own.
func (t *tutor) hasKeys(m *model) bool {
	switch m.dialog().(type) {
	case nil, *pager, *viewer:
		return m.prompt == nil && !m.tooSmall()
	}
	return false
}

// hasEnter is false whenever the footer offers enter, and when the learner needs it in the inspector.
func (t *tutor) hasEnter(m *model) bool {
	if m.prompt != nil || m.dialog() != nil || m.openable() {
		return false
	}
	wanted := t.phase == doing && slices.Contains(t.step().Do, "enter")
	return t.performing || !t.strayed && !wanted || !m.inspecting
}

func isEnter(key string) bool { return key == "enter" || key == "ctrl+j" }

// hasArrows is true while they can point at a choice for enter to take.
func (t *tutor) hasArrows(m *model) bool { return !t.strayed && t.hasEnter(m) }

func (t *tutor) predict(m *model, key string) bool {
	digits := t.step().Question.Keys()
	switch choice := slices.Index(digits, key); {
	case choice >= 0:
		t.guess(m, choice)
	case isEnter(key) && t.hasEnter(m) && !t.auto:
		t.guess(m, t.pointed)
	case t.hasArrows(m) && (key == "left" || key == "up"):
		t.pointed = max(t.pointed-1, 0)
	case t.hasArrows(m) && (key == "right" || key == "down"):
		t.pointed = min(t.pointed+1, len(digits)-1)
	default:
		return false
	}
	return true
}

// guess takes a prediction, or -1 for none. The step then begins where it should, wherever the learner has looked.
func (t *tutor) guess(m *model, choice int) {
	t.guesses[t.at] = choice
	if t.strayed {
		m.report(t.replay(m, false))
	}
	if t.enter(doing); t.phase == done {
		t.judge(m)
	}
	t.dwell(m)
}

// forward is the one key that goes through a whole lesson.
func (t *tutor) forward(m *model) {
	switch {
	case t.performing: // no more waiting
		m.report(t.replay(m, true))
		t.judge(m)
	case t.phase == asking:
		t.guess(m, -1)
	case t.phase == doing:
		if t.strayed {
			m.report(t.replay(m, false))
		}
		t.enter(doing)
		t.performing = true
		t.perform(m)
		return
	case t.atEnd():
		m.send(tea.Quit)
	default:
		m.report(t.open(m, t.at+1))
	}
	t.dwell(m)
}

// perform takes the step's next action, once the last has come to rest. A command stays on the prompt for a beat.
func (t *tutor) perform(m *model) {
	actions, pace := t.step().Do, keyPace
	if t.auto {
		pace = talkKeyPace
	}
	switch {
	case m.job.active() || m.tooSmall():
		pace = keyPace / 4
	case t.performed == len(actions):
		t.judge(m)
		t.dwell(m)
		return
	case m.prompt == nil && strings.HasPrefix(string(actions[t.performed]), ":"):
		m.typeAction(actions[t.performed])
		pace *= 2
	default:
		t.refusal = cmp.Or(t.refusal, m.finishAction(actions[t.performed]))
		if t.performed++; t.performed == len(actions) {
			pace = 0
		}
	}
	t.wait(m, pace)
}

func (t *tutor) onBeat(m *model) {
	if t.performing {
		t.perform(m)
	} else if t.auto {
		t.forward(m)
	}
}

// dwell gives an audience the time to read the panel. A talk stops at its last page, and at a false claim.
func (t *tutor) dwell(m *model) {
	if t.auto = t.auto && (t.phase != done || !t.atEnd() && t.failures == nil); !t.auto {
		return
	}
	pause := talkPause
	if t.phase != doing || t.step().Question == nil { // else the question was read a moment ago
		words := strings.Fields(ansi.Strip(strings.Join(t.page(t.at, t.phase, -1, lessonWidth), " ")))
		pause += time.Duration(len(words)) * wordPace
	}
	t.wait(m, pause)
}

func (t *tutor) resume(m *model) {
	if t.auto, t.held = true, false; !t.performing {
		t.dwell(m)
	}
}

// halt stops the tutor's own work. A step that it leaves half done is the learner's to finish.
func (t *tutor) halt(m *model) {
	if t.performing {
		m.prompt, t.strayed = nil, true
	}
	t.auto, t.performing = false, false
	t.beat++
}
