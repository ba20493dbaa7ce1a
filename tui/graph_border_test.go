package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestTheScrollbarCanBeClickedAndDragged(t *testing.T) {
	j := begin(t, shop(), Options{}).sees("○ start")
	graph := j.layout().left
	x, top, bottom := graph.Width-1, graph.Y+1, graph.Y+graph.Height-2
	j.feed(tea.MouseClickMsg{X: x, Y: bottom, Button: tea.MouseLeft})
	j.sees("not ○ start")
	j.feed(tea.MouseMotionMsg{X: x - 5, Y: top - 1, Button: tea.MouseLeft})
	j.sees("○ start")
	j.feed(tea.MouseReleaseMsg{})
	j.feed(tea.MouseMotionMsg{X: x, Y: bottom, Button: tea.MouseLeft})
	j.sees("○ start")
}

func TestALessonsTimelineHidesNoTraits(t *testing.T) {
	for _, c := range []struct {
		width, height int
		want          string
	}{{80, 24, "Charge card: Lambda, retry 2"}, {120, 35, "╰ Lambda, retry 2"}} {
		_, d := openLesson(t, builtInLesson("tour"), c.width, c.height)
		if d.keys(":state Charge card"); !strings.Contains(d.screen(), c.want) {
			t.Errorf("no %q in:\n%s", c.want, d.screen())
		}
	}
}

func TestATallDialogLeavesTheTimelineInSight(t *testing.T) {
	j := begin(t, shop(), Options{}).do("c")
	if before := j.timeline(); j.do("?").timeline() != before {
		t.Error(j.screen())
	}
}
