// Package tutor is the panel under the panes that takes a learner through a lesson.
package tutor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"stepback/runtime/debug"
	"stepback/tui/internal/control"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/job"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/memo"
	"stepback/tui/wording"
)

// Debugger is the screen that a lesson works and watches.
type Debugger interface {
	// Load shows a new session.
	Load(*debug.Session)
	// Type puts an action on the prompt if it is a command, and otherwise closes the prompt.
	Type(lesson.Action)
	// Do presses a key or runs a command. The error is the debugger's refusal.
	Do(lesson.Action) error
	// DoAtOnce does actions with no waiting, each to its end, and gives the first refusal.
	DoAtOnce([]lesson.Action) error
	// Scene is what a lesson's claims are checked against.
	Scene() lesson.Scene
	Focus() Focus
	Control() *control.Controller
}

// Focus tells the tutor which keys the debugger needs for itself.
type Focus struct{ TooSmall, Inspecting, Openable bool }

// Tutor takes a learner through a lesson. It keeps no snapshots:
// runs are deterministic, so it reaches any step by playing those before it again.
type Tutor struct {
	At       int // the step, from 0
	Phase    Phase
	Guesses  []int    // by step; -1 for none
	Failures []string // the step's claims that do not hold
	Refuted  bool     // a claim has failed in this step or another
	Auto     bool     // the lesson plays by itself

	Words     *Words
	Note      string // on the translation, or ""
	Name      string // the lesson's, for the files of its exercises
	Next      string // the lesson to offer at the end, or ""
	Finished  bool   // the learner has come to the end, and not by watching it play
	WantsNext bool   // and has taken the offer

	plan     *lesson.Lesson
	stage    *lesson.Stage
	debugger Debugger

	pointed int    // the choice under the marker
	unmet   string // the check that the learner's own keys have not yet met

	prepareErr, doErr error // the first action of the step's prepare, and of its do, that was refused

	exercises map[int]*progress // by step
	watching  bool              // a watchMsg is on its way

	typed  []string      // the learner's keys to the debugger since the phase began
	dialog dialog.Dialog // the one that was open then

	hidden     bool
	replaying  bool // the debugger's messages come from DoAtOnce, not from the learner
	performing bool // the tutor is pressing the step's keys
	performed  int  // how many of them it has pressed
	paused     bool // space has stopped Auto, and resumes it
	timer      int  // tags timers, so that only the latest counts

	tallest memo.Last[int, int] // lines, by width
}

// New makes a tutor. Open starts it.
func New(plan *lesson.Lesson, debugger Debugger) *Tutor {
	return &Tutor{Words: &English, exercises: map[int]*progress{}, plan: plan, debugger: debugger, Guesses: slices.Repeat([]int{-1}, len(plan.Steps))}
}

// startOf is the step that began the run which a step works on.
func (t *Tutor) startOf(at int) int {
	for t.plan.Steps[at].Start == nil {
		at--
	}
	return at
}

// replay puts the debugger where the step begins or, if through, where it ends.
func (t *Tutor) replay(through bool) error {
	if t.step().Exercise != nil {
		p := t.progressAt(t.At)
		return t.show(p.attempt, p.gaveUp)
	}
	first := t.startOf(t.At)
	stage, err := t.plan.Steps[first].Start.Begin()
	if err != nil {
		return err
	}
	t.stage = stage
	t.debugger.Load(stage.Session)
	for i := first; i <= t.At; i++ {
		t.play(&t.plan.Steps[i], i < t.At || through)
	}
	t.dialog = t.control().Dialogs.Top()
	return nil
}

// play prepares a step and, if through, does it, with no waiting.
func (t *Tutor) play(step *lesson.Step, through bool) {
	t.replaying = true
	t.prepareErr, t.doErr = t.debugger.DoAtOnce(step.Prepare), nil
	t.stage.Upload(step.Upload)
	if t.control().Message.Say(""); through {
		t.doErr = t.debugger.DoAtOnce(step.Do)
	}
	t.replaying = false
}

func (t *Tutor) control() *control.Controller { return t.debugger.Control() }

// report shows an error. It finds the controller late, since a new run has a new one.
func (t *Tutor) report(err error) { t.control().Report(err) }

// Update sees each message before the debugger does, and reports whether it took it.
func (t *Tutor) Update(msg tea.Msg) bool {
	if t.replaying {
		return false
	}
	switch msg := msg.(type) {
	case timerMsg:
		if int(msg) == t.timer {
			t.onTimer()
		}
		return true
	case watchMsg:
		t.onWatch()
		return true
	case tea.KeyPressMsg:
		if t.press(msg.String()) {
			return true
		}
		t.yield(msg.String())
	case tea.PasteMsg, tea.MouseClickMsg, tea.MouseWheelMsg, job.GaveUp:
		t.yield("")
	}
	return false
}

// The size for which lessons are written.
const Width, Height = 80, 24

// Phase is how far a step has come.
type Phase uint8

// The phases.
const (
	Asking Phase = iota
	Doing
	Done
)

func (t *Tutor) step() *lesson.Step { return &t.plan.Steps[t.At] }

// AtEnd reports whether this is the last step.
func (t *Tutor) AtEnd() bool { return t.At == len(t.plan.Steps)-1 }

func (t *Tutor) enter(p Phase) {
	if p == Doing && len(t.step().Do) == 0 && t.step().Exercise == nil {
		p = Done
	}
	t.Phase, t.typed, t.performing, t.performed, t.Failures = p, nil, false, 0, nil
	t.unmet, t.doErr = "", nil
	if t.timer++; t.control() != nil { // before the first run, there is none
		t.dialog = t.control().Dialogs.Top()
	}
	t.Finished = t.Finished || p == Done && t.AtEnd() && !t.Auto
}

func (t *Tutor) moveTo(at int) {
	t.At, t.pointed = at, 0
	if t.step().Question != nil {
		t.enter(Asking)
	} else {
		t.enter(Doing)
	}
}

// Open goes to the beginning of a step.
func (t *Tutor) Open(at int) error {
	t.moveTo(at)
	err := t.replay(false)
	if err == nil && t.Phase == Done {
		t.judge()
	}
	return err
}

// judge ends a step that the tutor did as it is written. A claim that fails now is the lesson's fault, not the learner's.
func (t *Tutor) judge() {
	mistake := t.mistake()
	if t.enter(Done); mistake != nil {
		t.Failures, t.Refuted = []string{mistake.Error()}, true
		return
	}
	for _, claim := range t.step().Claims {
		if err := claim.Check(t.scene()); err != nil {
			t.Failures, t.Refuted = append(t.Failures, fmt.Sprintf(t.Words.But, claim, t.found(err))), true
		}
	}
}

// found puts the error of a claim into words.
func (t *Tutor) found(err error) string {
	if mismatch, ok := errors.AsType[*lesson.Mismatch](err); ok && !mismatch.Unsearchable {
		return fmt.Sprintf(t.Words.Found, mismatch.Found())
	}
	return wording.Error(err)
}

// timerMsg is the tutor's timer.
type timerMsg int

func (t *Tutor) wait(d time.Duration) {
	t.timer++
	t.control().Jobs.SendAfter(d, timerMsg(t.timer))
}

// yield leaves the debugger to the learner.
func (t *Tutor) yield(key string) {
	t.halt()
	t.noteKey(key)
	t.paused = false
}

// CheckStep ends the step if the learner has done it, by whatever keys. Call it after the debugger has had a message.
func (t *Tutor) CheckStep() {
	if t.unmet = ""; t.replaying || t.Phase != Doing || !t.strayed() || t.step().Exercise != nil || t.control().Prompt.IsOpen() || t.control().Jobs.Active() {
		return
	}
	done, onTrack := t.followed(t.step().Do)
	switch claim, err := t.step().Unmet(t.scene()); {
	case err == nil:
		t.enter(Done)
	case onTrack && done < len(t.step().Do):
	case t.control().Session.Ended() && t.control().Dialogs.Top() == nil: // before the run ends, this would give away the answer
		t.unmet = fmt.Sprintf("%s; %s", claim, t.found(err))
	}
}

// mistake is why a step did not go as it is written, or nil. A refusal or a dialog is no mistake if the step checks for it.
func (t *Tutor) mistake() error {
	step := t.step()
	if t.prepareErr != nil {
		return t.prepareErr
	}
	if task := t.control().Asker.Unanswered(); task != "" && !step.Checks("dialog") {
		return fmt.Errorf("the Task %s waits for an answer; give the start `stub: true`, or `mocks` that answer it", task)
	}
	if step.Checks("message") || step.Checks("refusal") {
		return nil
	}
	return t.doErr
}
