package tui

import (
	"context"
	"errors"
	"io/fs"
	"time"

	tea "charm.land/bubbletea/v2"

	"stepback/runtime"
	"stepback/samples"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/terminal"
)

// LessonFile says where a lesson is.
type LessonFile struct {
	// Folder holds the lesson, whose path there is Name, and the files that it names. It is only read.
	Folder fs.FS
	Name   string
	// Dir is Folder's path, for messages.
	Dir string
	// Resolve makes the Config of a start.
	Resolve func(samples.Start) (runtime.Config, error)
}

// Lesson is a guided lesson, ready to be played.
type Lesson struct {
	plan *lesson.Lesson
}

// ReadLesson loads a lesson and its machines. The error gives the place of each mistake.
func ReadLesson(file LessonFile) (*Lesson, error) {
	plan, err := lesson.Read(lesson.Source{Folder: file.Folder, File: file.Name, Shown: file.Dir, Resolve: file.Resolve})
	if err != nil {
		return nil, err
	}
	return &Lesson{plan}, nil
}

// Title is the lesson's title.
func (l *Lesson) Title() string { return l.plan.Title }

// Learn shows the lesson in the debugger until the user quits; with auto, it plays by
// itself. It reports whether all the claims held in the steps that it was left to do.
func (l *Lesson) Learn(ctx context.Context, auto bool, files Files) (held bool, err error) {
	m := &model{options: Options{Files: files}}
	t, err := newTutor(m, l)
	if err != nil {
		return false, err
	}
	if auto {
		t.resume(m)
	}
	g := newGuard(m)
	if err := errors.Join(terminal.Show(ctx, g), g.release()); err != nil {
		return false, err
	}
	return !t.refuted, nil
}

// The size for which lessons are written.
const lessonWidth, lessonHeight = 80, 24

// phase is how far a step has come.
type phase uint8

const (
	asking phase = iota
	doing
	done
)

// tutor is the panel that takes a learner through a lesson. It keeps no snapshots:
// runs are deterministic, so it reaches any step by playing those before it again.
type tutor struct {
	*Lesson
	stage  *lesson.Stage
	screen *model // for the panel, which names the keys that are free

	at       int
	phase    phase
	pointed  int   // the choice under the marker
	guesses  []int // by step; -1 for none
	failures []string
	refuted  bool
	unmet    string // what keeps the learner's own keys from ending the step

	unprepared, refusal error // the first action of the step's prepare, and of its do, that was refused

	strayed    bool // the learner has used the debugger since the phase began
	hidden     bool
	replaying  bool
	performing bool
	performed  int // how many of the step's actions the tutor has taken
	auto, held bool
	beat       int // tags timers, so that those which were overtaken are dropped

	tallest struct{ width, lines int }
}

func newTutor(m *model, l *Lesson) (*tutor, error) {
	t := &tutor{Lesson: l, screen: m, guesses: make([]int, len(l.plan.Steps))}
	for i := range t.guesses {
		t.guesses[i] = -1
	}
	return t, t.open(m, 0)
}

func (t *tutor) step() *lesson.Step { return &t.plan.Steps[t.at] }
func (t *tutor) atEnd() bool        { return t.at == len(t.plan.Steps)-1 }

func (t *tutor) enter(p phase) {
	if p == doing && len(t.step().Do) == 0 {
		p = done
	}
	t.phase, t.strayed, t.performing, t.performed, t.failures = p, false, false, 0, nil
	t.unmet, t.refusal = "", nil
	t.beat++
}

// open goes to the beginning of a step.
func (t *tutor) open(m *model, at int) error {
	t.at, t.pointed = at, 0
	if t.step().Question != nil {
		t.enter(asking)
	} else {
		t.enter(doing)
	}
	err := t.replay(m, false)
	if err == nil && t.phase == done {
		t.judge(m)
	}
	return err
}

// replay puts the debugger where the step begins or, if through, where it ends.
func (t *tutor) replay(m *model, through bool) error {
	first := t.at
	for t.plan.Steps[first].Start == nil {
		first--
	}
	stage, err := t.plan.Steps[first].Start.Begin()
	if err != nil {
		return err
	}
	m.cancelJob()
	old := *m
	*m = *newModel(stage.Session, Options{Files: old.options.Files})
	if old.after != nil {
		m.after, m.mouse, m.commands = old.after, old.mouse, old.commands
		m.activity = old.activity // the guard is watching it
	}
	t.stage, m.panel, m.job.id = stage, t, old.job.id+1
	t.unseen(m, old.width, old.height, func(d *driver) {
		for i := first; i <= t.at; i++ {
			t.play(d, &t.plan.Steps[i], i < t.at || through)
		}
	})
	m.pending = old.pending
	return nil
}

func (t *tutor) play(d *driver, step *lesson.Step, through bool) {
	t.unprepared, t.refusal = d.take(step.Prepare), nil
	t.stage.Upload(step.Upload)
	if d.say(""); through {
		t.refusal = d.take(step.Do)
	}
}

// unseen works the debugger with no waiting, on a screen of at least the size that lessons are written for.
func (t *tutor) unseen(m *model, width, height int, work func(*driver)) {
	after, pending := m.after, m.pending
	t.replaying, m.pending = true, nil
	work(drive(m, max(width, lessonWidth), max(height, lessonHeight)))
	t.replaying, m.after, m.pending, m.width, m.height = false, after, pending, width, height
}

func (m *model) lessonScene() lesson.Scene {
	scene := lesson.Scene{Session: m.session.Session, View: viewNames[m.view], Tab: inspector.TabNames[m.inspector.Tab], Message: m.message.text, Zoomed: m.zoomed}
	if m.scene().page != nil {
		scene.View = "Map Run"
	}
	if d := m.dialog(); d != nil {
		scene.Dialog = d.title()
	}
	return scene
}

// judge ends a step whose actions were taken as written, so a claim that does not hold is false.
func (t *tutor) judge(m *model) {
	mistake := t.mistake(m)
	if t.enter(done); mistake != nil {
		t.failures, t.refuted = []string{mistake.Error()}, true
		return
	}
	for _, claim := range t.step().Claims {
		if err := claim.Check(m.lessonScene()); err != nil {
			t.failures, t.refuted = append(t.failures, claim.String()+", but "+err.Error()), true
		}
	}
}

// lessonBeat is the tutor's timer.
type lessonBeat int

func (t *tutor) wait(m *model, d time.Duration) {
	t.beat++
	m.send(m.after(d, lessonBeat(t.beat)))
}

func (t *tutor) update(m *model, msg tea.Msg) bool {
	if t.replaying {
		return false
	}
	switch msg := msg.(type) {
	case lessonBeat:
		if int(msg) == t.beat {
			t.onBeat(m)
		}
		return true
	case tea.KeyPressMsg:
		if t.press(m, msg.String()) {
			return true
		}
		t.yield(m)
	case tea.PasteMsg, tea.MouseClickMsg, tea.MouseWheelMsg, gaveUp:
		t.yield(m)
	}
	m.handle(msg)
	t.notice(m)
	return true
}

// yield leaves the debugger to the learner.
func (t *tutor) yield(m *model) {
	t.halt(m)
	t.strayed, t.held = true, false
}

// notice ends a step that the learner has done, by whatever keys.
func (t *tutor) notice(m *model) {
	if t.unmet = ""; t.phase != doing || !t.strayed || m.prompt != nil || m.job.active() {
		return
	}
	switch unmet := t.step().Unmet(m.lessonScene()); {
	case unmet == "":
		t.enter(done)
	case m.session.Ended() && m.dialog() == nil: // any sooner, it would give away what is to come
		t.unmet = unmet
	}
}
