package tui

import (
	"slices"
	"strings"
	"testing"

	"stepback/samples"
	"stepback/tui/internal/lesson/lessontest"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/tutor"
)

func builtInLesson(name string) *Lesson {
	built := samples.Lessons()[slices.IndexFunc(samples.Lessons(), func(l samples.Lesson) bool { return l.Name == name })]
	return must(ReadLesson(LessonFile{Resolve: lessontest.Resolve, Folder: built.Files, Name: built.File}))
}

// openStep is a built-in lesson at the beginning of a step, counted from 1.
func openStep(t *testing.T, name string, step int) (*tutor.Tutor, *driver) {
	t.Helper()
	panel, d := openLesson(t, builtInLesson(name), tutor.Width, tutor.Height)
	if err := panel.Open(step - 1); err != nil {
		t.Fatal(err)
	}
	return panel, d
}

func TestThePanesShowWhatALessonSays(t *testing.T) {
	for _, c := range []struct {
		lesson string
		step   int
		shows  []string // in this order
	}{
		{"retry-catch", 2, keys("101ms", "2.10s", "2.20s", "8.20s", "8.30s", "18.3s")},
		{"map-retry", 4, keys("IterationFailed", "MapStateStarted", "#0")},
		{"two-pass", 3, keys("6 calls")},
		{"redrive", 4, keys("ExecutionFailed", "ExecutionRedriven", "TaskScheduled")},
		{"redrive", 6, keys("Charge #0", "Charge #0")},
		{"parallel", 5, keys("3 calls", "Check stock", "Confirm", "Confirm")},
		{"map-run-redrive", 3, keys("3 calls", "✓ Bill", "✗ Email", "✓ Email")},
		{"map-run-scale", 6, keys("2 Map Runs", "300 children ran again")},
		{"map-run-redrive", 7, keys("✓ Bill", "✗ Email", "✓ Bill", "↻")},
		{"tokens", 5, keys("heartbeats", "refused")},
		{"express", 4, keys("3 calls", "✓ Charge", "✓ Charge", "✓ Ship")},
	} {
		panel, d := openStep(t, c.lesson, c.step)
		for panel.Phase != tutor.Done {
			d.keys("d")
		}
		rest, _, _ := strings.Cut(d.screen(), "╭ Step ")
		for _, text := range c.shows {
			var found bool
			if _, rest, found = strings.Cut(rest, text); !found {
				t.Errorf("%s, step %d: no %q in its place:\n%s", c.lesson, c.step, text, d.screen())
				break
			}
		}
	}
}

func TestCallsMarksOnlyWhatTheInspectorShows(t *testing.T) {
	_, d := openStep(t, "tour", 3)
	if d.keys("3", "c", "4"); !strings.Contains(d.screen(), "╭ ✓ Fulfil") || strings.Contains(d.screen(), "›") {
		t.Fatalf("a call is marked while the Parallel is selected:\n%s", d.screen())
	}
	if d.keys("up"); !strings.Contains(d.screen(), "╭ ✓ Notify") || !strings.Contains(d.screen(), "›✓ Notify") {
		t.Errorf("the arrow did not select the last call:\n%s", d.screen())
	}
}

func TestTheTourTakesAnyFailure(t *testing.T) {
	const recovers = ":fail Charge card,error=Gateway.Busy,times=1"
	for _, c := range []struct {
		keys  []string
		shows string
	}{
		{keys("f", "enter", "c"), "✓ Acting in the past"},
		{keys("f", "right", "right", "enter", "c"), "✓ Acting in the past"},
		{keys(":fail Charge card,error=Bank.Down", "c"), "✓ Acting in the past"},
		{keys(recovers, "c"), `Waiting for status = "FAILED"; it is "SUCCEEDED"`},
		{keys(recovers, "c", "C", "f", "enter", "c"), "✓ Acting in the past"},
	} {
		_, d := openStep(t, "tour", 5)
		if d.keys(c.keys...); !strings.Contains(d.screen(), c.shows) {
			t.Errorf("%q: no %q in\n%s", c.keys, c.shows, d.screen())
		}
	}
}

func TestEnterHasOneMeaningInALesson(t *testing.T) {
	eachLesson(t, func(t *testing.T, l *Lesson) {
		panel, d := openLesson(t, l, tutor.Width, tutor.Height)
		check := func() {
			if slices.Contains(panel.Hints(), "enter") && strings.Contains(d.footer(), "enter") {
				t.Fatalf("the panel and the footer both offer enter:\n%s", d.screen())
			}
		}
		for !d.exited {
			check()
			panel.Auto = true
			check()
			panel.Auto = false
			d.prompt.Open(prompt.ForSearch, "")
			check()
			d.prompt.Close()
			d.keys("d")
		}
	})
}

func TestEnterOpensWhatTheLearnerMovesTo(t *testing.T) {
	panel, d := openStep(t, "map-run-redrive", 1)
	if d.keys("enter", "up", "enter"); panel.At != 0 || len(d.session.Children().Trail()) != 1 {
		t.Fatalf("enter did not open the child:\n%s", d.screen())
	}
	if d.keys("enter"); panel.At != 1 {
		t.Errorf("enter did not go on from the child:\n%s", d.screen())
	}
}

func TestEnterAloneGoesThroughALessonAndUndoesNothing(t *testing.T) {
	eachLesson(t, func(t *testing.T, l *Lesson) {
		panel, d := openLesson(t, l, tutor.Width, tutor.Height)
		for presses := 0; !d.exited; presses++ {
			if d.keys("enter"); presses > 6*len(l.plan.Steps) || strings.Contains(d.screen(), tutor.English.Undone) {
				t.Fatalf("after %d presses:\n%s", presses, d.screen())
			}
		}
		if !panel.Finished || panel.Refuted {
			t.Errorf("finished %v, refuted %v", panel.Finished, panel.Refuted)
		}
	})
}

func TestTheTourKeepsTheRedriveThatEnterConfirmed(t *testing.T) {
	panel, d := openStep(t, "tour", 7)
	d.keys("2", "R", "enter")
	if panel.At != 7 || d.session.Root().Redrives() != 0 {
		t.Fatalf("enter did not go to the next step:\n%s", d.screen())
	}
	d.keys("enter")
	session := d.session
	if d.keys("enter"); d.session != session || session.Root().Redrives() != 1 || panel.Phase != tutor.Done {
		t.Errorf("enter did not go on from the redrive:\n%s", d.screen())
	}
}

func TestAnAnswerLeavesTheRunWhereItIs(t *testing.T) {
	panel, d := openStep(t, "tour", 3)
	if d.keys("c", "3"); !d.session.Ended() {
		t.Fatalf("the answer rewound the run:\n%s", d.screen())
	}
	if d.keys("4"); panel.Phase != tutor.Done {
		t.Errorf("the step is not done:\n%s", d.screen())
	}
}
