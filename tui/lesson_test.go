package tui

import (
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/samples"
	"stepback/tui/internal/lesson/lessontest"
	"stepback/tui/internal/tutor"
)

// panelTextLines is what a built-in lesson may take at 80x24. It leaves a list 12 lines.
const panelTextLines = 5

func eachLesson(t *testing.T, test func(*testing.T, *Lesson)) {
	if len(samples.Lessons()) < 11 {
		t.Fatalf("there are only %d lessons", len(samples.Lessons()))
	}
	for _, built := range samples.Lessons() {
		t.Run(built.Name, func(t *testing.T) {
			l, err := ReadLesson(LessonFile{Resolve: lessontest.Resolve, Folder: built.Files, Name: built.File})
			if err != nil {
				t.Fatal(err)
			}
			test(t, l)
		})
	}
}

func openLesson(t *testing.T, l *Lesson, width, height int) (*tutor.Tutor, *driver) {
	t.Helper()
	m := l.screen(nil)
	if err := m.tutor.Open(0); err != nil {
		t.Fatal(err)
	}
	return m.tutor, drive(m, width, height)
}

func TestLessonsHold(t *testing.T) {
	eachLesson(t, func(t *testing.T, l *Lesson) {
		var out strings.Builder
		refuted, err := l.Print(t.Context(), &out)
		if err != nil || len(refuted) > 0 {
			t.Fatalf("%v\n%s", err, strings.Join(refuted, "\n"))
		}
		if text := out.String(); !strings.Contains(text, "In your own workflow") || !strings.Contains(text, "Predict:") && !strings.Contains(text, "As given:") {
			t.Errorf("the lesson lacks advice, or has nothing to predict or fix:\n%s", text)
		}
	})
}

func TestLessonsFitThePanel(t *testing.T) {
	for _, language := range []Language{English, Japanese} {
		t.Run(string(language), func(t *testing.T) { testLessonsFitThePanel(t, language) })
	}
}

func testLessonsFitThePanel(t *testing.T, language Language) {
	eachLesson(t, func(t *testing.T, l *Lesson) {
		if err := l.Translate(language); err != nil {
			t.Fatal(err)
		}
		panel, _ := openLesson(t, l, tutor.Width, tutor.Height)
		for at, step := range l.plan.Steps {
			if step.Question != nil {
				panel.Guesses[at] = 0 // so that the last page has its score
			}
			for _, page := range panel.Pages(at, tutor.Width-4) {
				if len(page) > panelTextLines {
					t.Errorf("step %d takes %d lines:\n%s", at+1, len(page), ansi.Strip(strings.Join(page, "\n")))
					break
				}
			}
		}
	})
}

// A step must be noticed at its last key, and not before: its checks tell done from not done.
func TestLessonsNoticeTheLearnersKeys(t *testing.T) {
	eachLesson(t, func(t *testing.T, l *Lesson) {
		panel, d := openLesson(t, l, tutor.Width, tutor.Height)
		for at, step := range l.plan.Steps {
			if step.Question != nil {
				d.keys(step.Question.Keys()[step.Question.Answer])
			}
			for step.Exercise != nil && panel.Phase != tutor.Done {
				if d.keys("d"); strings.Contains(d.screen(), "read all") {
					t.Errorf("step %d does not fit:\n%s", at+1, d.screen())
				}
			}
			for _, action := range step.Do {
				if _, unmet := step.Unmet((lessonScreen{d.model}).Scene()); panel.Phase != tutor.Doing || unmet == nil {
					t.Errorf("step %d is done before %s", at+1, action)
				}
				d.keys(string(action))
			}
			if panel.At != at || panel.Phase != tutor.Done || panel.Refuted || step.Question != nil && !strings.Contains(d.screen(), "✓ Right") {
				t.Fatalf("step %d is not done:\n%s", at+1, d.screen())
			}
			d.keys("d")
		}
		if !d.exited {
			t.Errorf("d on the last page did not finish:\n%s", d.screen())
		}
	})
}

const smallLesson = `title: Small
steps:
  - start: {sample: payment}
    say: Step once.
    do: [s]
    check: {selected: Ship}
    then: Charged.
  - ask: How often is Ship called?
    choices: [0, 1]
    answer: 1
    fact: calls Ship
    do: [":print 1", c]
    check: {status: SUCCEEDED}
    then: Once.
advice: Go and try.
`

func lessonOf(t *testing.T, text string) *Lesson {
	t.Helper()
	l, err := ReadLesson(LessonFile{Resolve: lessontest.Resolve, Folder: fstest.MapFS{"x.yaml": {Data: []byte(text)}}, Name: "x.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestLessonJourneys(t *testing.T) {
	for _, c := range []struct{ name, keys, shows string }{
		{"done for the learner", "enter", "✓ Charged."},
		{"a wrong prediction", "s enter 0 c", "✗ You said: 0. Answer: 1. Once."},
		{"a prediction by arrows", "s enter right enter enter", "✓ Right: 1."},
		{"no prediction", "d d d d", "✓ Answer: 1."},
		{"the answer is hidden until the step is done", "s enter 0", "You predict: 0"},
		{"the score", "s enter 1 c enter", "Right predictions: 1 of 1."},
		{"back a step", "s enter 1 c p", "PAUSED  redrives 0  event 2/2"},
		{"undo", ":abort u", "PAUSED  redrives 0  event 2/2"},
		{"done from astray", ":abort d", "✓ Charged."},
		{"the next step begins where it should", "s :abort enter", "PAUSED  redrives 0  event 7/7"},
		{"and says so", "s :abort enter", "your keys are undone"},
		{"set aside", "i d d", "Lesson set aside"},
		{"and back", "i d i", "Step once."},
		{"typing is not the lesson's", ": d", "Step once."},
		{"a talk", "a", "In your own workflow: Go and try."},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, d := openLesson(t, lessonOf(t, smallLesson), tutor.Width, tutor.Height)
			if d.keys(strings.Fields(c.keys)...); !strings.Contains(d.screen(), c.shows) {
				t.Errorf("no %q in\n%s", c.shows, d.screen())
			}
		})
	}
}

func TestLessonTalkPauses(t *testing.T) {
	panel, d := openLesson(t, lessonOf(t, smallLesson), tutor.Width, tutor.Height)
	_, timer := d.Update(tea.KeyPressMsg{Code: 'a', Text: "a"})
	d.keys("space")
	if d.feed(timer()); panel.At != 0 || panel.Phase != tutor.Doing || !strings.Contains(d.screen(), "space resume") {
		t.Fatalf("it went on:\n%s", d.screen())
	}
	if d.feed(tea.WindowSizeMsg{Width: 200, Height: 50}); strings.Contains(d.screen(), "space play") {
		t.Errorf("the footer offers the lesson's key:\n%s", d.screen())
	}
	if d.keys("space"); !panel.AtEnd() {
		t.Errorf("it did not resume:\n%s", d.screen())
	}
}

func TestLessonWithAFalseClaimFails(t *testing.T) {
	l := lessonOf(t, strings.Replace(smallLesson, "answer: 1", "answer: 0", 1))
	var out strings.Builder
	refuted, err := l.Print(t.Context(), &out)
	if want := "x.yaml:11:11: calls Ship = 0, but it is 1"; err != nil || len(refuted) != 1 || refuted[0] != want {
		t.Errorf("got %q, %v; want %q", refuted, err, want)
	}
	panel, d := openLesson(t, l, tutor.Width, tutor.Height)
	if d.keys("a"); !panel.Refuted || !strings.Contains(d.screen(), "claim does not hold: calls Ship = 0") {
		t.Errorf("the talk did not stop at it:\n%s", d.screen())
	}
}

// Pressed as keys, this command's q would close the dialog, and the rest would be a command of its own.
func TestLessonCommandsAreNotPressedIntoDialogs(t *testing.T) {
	text := strings.Replace(smallLesson, "do: [s]", `do: [":abort", R, ":print q:mouse"]`, 1)
	_, d := openLesson(t, lessonOf(t, text), tutor.Width, tutor.Height)
	if d.keys("d"); !d.mouse {
		t.Error("the lesson gave a command that it may not")
	}
}

func TestLessonAtAnySize(t *testing.T) {
	l := lessonOf(t, strings.Replace(smallLesson, "Step once.", `"\e[2J 漢字 `+strings.Repeat("long ", 200)+`"`, 1))
	for width := 1; width <= 170; width += 13 {
		for _, height := range []int{1, 8, 9, 12, 24, 50} {
			_, d := openLesson(t, l, width, height)
			for _, key := range strings.Fields("I esc d d 1 d d p i") {
				d.keys(key)
				lines := d.frame().lines()
				for _, line := range lines {
					if len(lines) != height || ansi.StringWidth(line) != width || strings.Contains(line, "\x1b[2J") {
						t.Fatalf("%dx%d after %s:\n%s", width, height, key, d.screen())
					}
				}
			}
		}
	}
}

func TestLessonMistakes(t *testing.T) {
	const unanswered = "{machine: {StartAt: A, States: {A: {Type: Task, Resource: 'arn:aws:lambda:us-east-1:123456789012:function:a', End: true}}}}"
	for _, c := range []struct{ old, with, want string }{
		{"do: [s]", `do: [":fail Shp", s]`, `refuses ` + "`:fail Shp`" + `: there is no state "Shp" (did you mean "Ship"?)`},
		{"do: [s]", "do: [m, s]", "has no Map Run"},
		{"do: [s]", "do: [R, s]", "refuses `R`"},
		{"do: [s]", "do: [s]\n    prepare: [':event 99']", "there is no event 99"},
		{"{sample: payment}", unanswered, "the Task A waits for an answer; give the start `stub: true`"},
	} {
		l := lessonOf(t, strings.Replace(smallLesson, c.old, c.with, 1))
		refuted, err := l.Print(t.Context(), io.Discard)
		if err == nil || refuted != nil || !strings.HasPrefix(err.Error(), "x.yaml:3:5: step 1: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q, %v; want %s", c.with, refuted, err, c.want)
		}
		panel, d := openLesson(t, l, tutor.Width, tutor.Height)
		if d.keys("a"); !panel.Refuted || !strings.Contains(strings.Join(panel.Failures, ""), c.want) {
			t.Errorf("%s: the talk did not stop at it:\n%s", c.with, d.screen())
		}
	}
}

func TestARefusalAfterAFalseClaimIsNoMistake(t *testing.T) {
	l := lessonOf(t, strings.NewReplacer("selected: Ship", "status: FAILED", `":print 1"`, "R").Replace(smallLesson))
	if refuted, err := l.Print(t.Context(), io.Discard); err != nil || len(refuted) != 2 || !strings.Contains(refuted[1], "refuses `R`") {
		t.Errorf("got %q, %v", refuted, err)
	}
}

// The guard reads the activity that it gave the model, so a new run must keep it.
func TestLessonUnderTheGuard(t *testing.T) {
	panel, d := openLesson(t, lessonOf(t, smallLesson), tutor.Width, tutor.Height)
	g := newGuard(d.model)
	g.patience = time.Hour
	g.Update(keyPresses("s")[0])
	turn := g.start(keyPresses("enter")[0])
	if <-turn.done; panel.At != 1 || d.jobs.Activity != turn.Activity {
		t.Errorf("step %d does not report to the guard", panel.At+1)
	}
}
