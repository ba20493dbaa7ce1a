package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"stepback/runtime/debug"
	"stepback/tui/internal/control"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/lesson"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/theme"
	"stepback/tui/internal/tutor"
	"stepback/tui/internal/views"
)

// Lesson is a guided lesson, ready to be played.
type Lesson struct {
	plan     *lesson.Lesson
	file     LessonFile
	language Language
	note     string // the translator's
}

// ReadLesson loads a lesson and its machines. The error gives the place of each mistake.
func ReadLesson(file LessonFile) (*Lesson, error) {
	plan, err := lesson.Read(file)
	if err != nil {
		return nil, err
	}
	return &Lesson{plan: plan, file: file}, nil
}

// Translate puts the panel into a language, and the lesson too if a translation lies beside it.
func (l *Lesson) Translate(language Language) (err error) {
	l.language = language
	l.note, err = l.plan.Translate(l.file, string(language))
	return err
}

// Title is the lesson's title.
func (l *Lesson) Title() string { return l.plan.Title }

// LessonOptions say how a lesson is taken.
type LessonOptions struct {
	Auto  bool // it plays by itself
	Files Files
	Name  string // for the copy of an exercise on disk
	Next  string // the lesson to offer at the end, or ""
}

// LessonResult is how a lesson went.
type LessonResult struct {
	Refuted   bool // a claim did not hold, in a step that the lesson was left to do
	Finished  bool // the learner came to its end
	WantsNext bool
}

// Learn shows the lesson in the debugger until the user quits.
func (l *Lesson) Learn(ctx context.Context, options LessonOptions) (LessonResult, error) {
	m := l.screen(options.Files)
	t := m.tutor
	t.Name, t.Next, t.Auto = options.Name, options.Next, options.Auto
	if err := t.Open(0); err != nil {
		return LessonResult{}, err
	}
	if options.Auto {
		t.Resume()
	}
	err := m.show(ctx)
	return LessonResult{t.Refuted, t.Finished, t.WantsNext}, err
}

// PrintAttempt judges a definition as an answer to the lesson's exercise, and writes how each scenario went.
func (l *Lesson) PrintAttempt(w io.Writer, definition string) (passes bool, err error) {
	return l.screen(nil).tutor.PrintAttempt(w, definition)
}

// Print plays the lesson with no terminal and writes it out. It returns the claims that did not hold.
func (l *Lesson) Print(ctx context.Context, w io.Writer) (refuted []string, err error) {
	return l.screen(nil).tutor.Print(ctx, w)
}

func (l *Lesson) screen(files Files) *model {
	m := newModel(nil, Options{Files: files})
	m.tutor = tutor.New(l.plan, lessonScreen{m})
	m.tutor.Words, m.tutor.Note = l.language.Words(), l.note
	return m
}

// withoutLessonsKeys leaves out of the footer's pairs the keys that a lesson has taken for now.
func (m *model) withoutLessonsKeys(pairs []string) (kept []string) {
	for pair := range slices.Chunk(pairs, 2) {
		if m.tutor == nil || !m.tutor.Takes(pair[0]) {
			kept = append(kept, pair...)
		}
	}
	return kept
}

// lessonScreen is the model as a tutor.Debugger.
type lessonScreen struct{ m *model }

func (l lessonScreen) Load(session *debug.Session)  { l.m.load(session) }
func (l lessonScreen) Control() *control.Controller { return l.m.control }

func (l lessonScreen) Focus() tutor.Focus {
	return tutor.Focus{TooSmall: l.m.tooSmall(), Inspecting: l.m.inspecting, Openable: l.m.openable()}
}

func (l lessonScreen) Scene() lesson.Scene {
	m := l.m
	scene := lesson.Scene{Session: m.session.Session, View: views.Names[m.views.Current], Tab: inspector.TabNames[m.inspector.Tab], Message: m.message.Text, Zoomed: m.zoomed}
	if m.views.OnPage() {
		scene.View = "Map Run"
	}
	switch d := m.dialogs.Top().(type) {
	case nil:
	case *dialog.Runs: // a lesson's checks are the same in every language
		scene.Dialog = tutor.English.RunsTitle
	default:
		scene.Dialog = d.Title()
	}
	return scene
}

// Type never presses a command's text as keys, which a dialog could take for its own.
func (l lessonScreen) Type(action lesson.Action) {
	l.m.prompt.Close()
	if line, ok := action.Command(); ok {
		l.m.dialogs = nil
		l.m.prompt.Open(prompt.ForCommand, line)
	}
}

func (l lessonScreen) Do(action lesson.Action) (err error) {
	m := l.m
	line, isCommand := action.Command()
	switch b := m.keymap.Bound(string(action)); {
	case action == tutor.RunsKey:
		err = m.tutor.ListRuns()
	case isCommand:
		m.prompt.Close()
		m.message.Say("")
		err = m.execute(line)
		m.control.Report(err)
	case len(m.dialogs) == 0 && b != nil && b.Refuse != nil: // ask first: a move that was made may also end with a warning
		err = b.Refuse()
		m.press(keyPress(string(action)))
	default:
		if m.press(keyPress(string(action))); m.message.Style == theme.Warning && m.message.Text != "" {
			err = errors.New(m.message.Text)
		}
	}
	if err != nil {
		return fmt.Errorf("the debugger refuses `%s`: %w", action, err)
	}
	return nil
}

// DoAtOnce works on a screen of at least the size that lessons are written for.
func (l lessonScreen) DoAtOnce(actions []lesson.Action) (refusal error) {
	m := l.m
	width, height, instant, pending := m.width, m.height, m.jobs.Instant, m.jobs.Flush()
	d := drive(m, max(width, tutor.Width), max(height, tutor.Height))
	for _, action := range actions {
		m.frame() // some keys act on what was last drawn
		l.Type(action)
		refusal = cmp.Or(refusal, l.Do(action))
		d.feed(nil)
	}
	m.width, m.height, m.jobs.Instant = width, height, instant
	m.jobs.Send(pending)
	return refusal
}
