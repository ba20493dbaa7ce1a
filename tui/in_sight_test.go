package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/scrub"
	"stepback/tui/internal/tutor"
)

// sizesFrom80x24 has a height on each side of those at which the layout changes.
func sizesFrom80x24() (sizes []tea.WindowSizeMsg) {
	for i, height := range []int{24, 25, 26, 28, 31, 34, 35, 38, 39, 46, 55} {
		sizes = append(sizes, tea.WindowSizeMsg{Width: []int{80, 81, 120, 200}[i%4], Height: height})
	}
	return sizes
}

// checkTimeline wants the whole timeline on the screen, in its own colours.
func checkTimeline(t *testing.T, d *driver) {
	t.Helper()
	at := d.layout().timeline
	if bar := scrub.New(d.session, at.Width).View(); !strings.Contains(d.frame().lines()[at.Y], bar) {
		t.Fatalf("at %dx%d, the timeline is not in sight:\n%s", d.width, d.height, d.screen())
	}
}

// checkAtEverySize also wants the open dialog's whole box, above the timeline.
func checkAtEverySize(t *testing.T, d *driver) {
	t.Helper()
	for _, size := range sizesFrom80x24() {
		d.feed(size)
		checkFrame(t, d)
		above := d.frame().body[:d.layout().timeline.Y-1]
		box := d.dialogs.View(d.width, len(above))
		for _, line := range []string{box[0], box[len(box)-1]} {
			if !strings.Contains(ansi.Strip(strings.Join(above, "\n")), ansi.Strip(line)) {
				t.Fatalf("at %dx%d, the dialog is cut:\n%s", d.width, d.height, d.screen())
			}
		}
	}
}

func TestNoDialogCoversTheTimeline(t *testing.T) {
	dialogs := map[string][]string{
		"help": keys("?"), "help's search": keys("?", "/", "e"), "plan": keys("R"), "fault": keys("f"), "edit menu": keys("e"), "editor": keys("e", "d"),
		"value": keys(":print $$"), "root cause": keys("O"), "origin": keys("tab", "down", "down", "down", "down", "O"), "breakpoints": keys("b", "B"),
		"forks": keys("r", "F"), "diff": keys("r", "c", ":diff 1"),
	}
	for name, presses := range dialogs {
		for _, view := range []string{"1", "3"} {
			t.Run(fmt.Sprint(name, " over view ", view), func(t *testing.T) {
				_, inLesson := openLesson(t, builtInLesson("tour"), tutor.Width, tutor.Height)
				for _, d := range []*driver{inLesson, begin(t, shop(), Options{}).driver} {
					d.keys(":fail Charge card", "c", view)
					for _, name := range presses {
						for _, key := range keyPresses(name) {
							d.frame()
							d.press(key) // past the lesson, which has some of these keys
							d.feed(nil)
						}
					}
					if len(d.dialogs) == 0 {
						t.Fatalf("no dialog opened:\n%s", d.screen())
					}
					checkAtEverySize(t, d)
				}
			})
		}
	}
}

func TestEveryStepOfALessonShowsTheTimeline(t *testing.T) {
	eachLesson(t, func(t *testing.T, l *Lesson) {
		for _, d := openLesson(t, l, tutor.Width, tutor.Height); !d.exited; d.keys("d") {
			checkTimeline(t, d)
		}
	})
}

func TestALessonsOwnDialogsLeaveTheTimelineInSight(t *testing.T) {
	for _, c := range [][2]string{{"tour", "I"}, {"fix-lost-input", "e"}, {"incident", tutor.RunsKey}} {
		panel, d := openStep(t, c[0], 1)
		for c[1] == "e" && !panel.Takes("e") {
			d.keys("d")
		}
		if d.keys(c[1]); len(d.dialogs) == 0 {
			t.Fatalf("%s opened no dialog:\n%s", c[1], d.screen())
		}
		checkAtEverySize(t, d)
	}
}
