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

func TestNothingHidesTheSelectedStatesTraits(t *testing.T) {
	messages := map[string][]string{
		"no message": nil, "a failure": keys(":fail Charge card,cause="+strings.Repeat("long ", 30), "c"),
		"a long message": keys(":print " + strings.Repeat("$.long", 40) + "["), "the prompt": keys(":"),
	}
	for _, size := range sizesFrom80x24() {
		for name, presses := range messages {
			_, inLesson := openLesson(t, builtInLesson("tour"), size.Width, size.Height)
			for _, d := range []*driver{inLesson, drive(begin(t, shop(), Options{}).model, size.Width, size.Height)} {
				d.keys(":state Charge card")
				if d.keys(presses...); !strings.Contains(d.screen(), "Lambda, retry 2") {
					t.Fatalf("with %s:\n%s", name, d.screen())
				}
			}
		}
	}
}
