package tui

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/job"
)

// slowSave is a guarded screen that is in the middle of a :save, which finish lets end.
func slowSave(t *testing.T) (g *guard, finish func()) {
	entered, release := make(chan struct{}), make(chan struct{})
	j := begin(t, shop(), Options{Files: plainFiles{saving: func() {
		close(entered)
		<-release
	}}}).do(":", "save run.json")
	g = newGuard(j.model)
	g.patience = time.Hour
	g.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	g.patience = 0
	g.Update(keyPresses("enter")[0])
	<-entered
	return g, func() {
		close(release)
		<-g.turn.done
		g.patience = time.Hour
		g.Update(stillBusy{})
	}
}

func shows(t *testing.T, g *guard, texts ...string) {
	t.Helper()
	screen := ansi.Strip(g.View().Content)
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			t.Fatalf("want %q on the screen:\n%s", text, screen)
		}
	}
}

func TestKeysWaitForSlowWork(t *testing.T) {
	g, finish := slowSave(t)
	shows(t, g, "Load cart", "Saving to run.json…", "esc cancel")
	g.Update(keyPresses("c")[0])
	g.Update(tea.WindowSizeMsg{Width: 50, Height: 9})
	if lines := strings.Split(g.View().Content, "\n"); len(lines) != 9 || ansi.StringWidth(lines[0]) != 50 {
		t.Errorf("the frame does not fit 50x9:\n%s", g.View().Content)
	}
	shows(t, g, "PAUSED", "Saving")
	finish()
	shows(t, g, "event ", "? help")
	if len(g.model.session.Root().Events) <= 2 {
		t.Error("c was lost")
	}
}

func TestEscSaysWhenWorkCannotBeInterrupted(t *testing.T) {
	g, finish := slowSave(t)
	g.Update(keyPresses("c")[0])
	g.Update(keyPresses("esc")[0])
	shows(t, g, "can't be interrupted")
	finish()
	shows(t, g, "Saved 2 events", "event 2/2")
}

func TestASecondCtrlCLeavesSlowWork(t *testing.T) {
	g, finish := slowSave(t)
	defer finish()
	if _, cmd := g.Update(keyPresses("ctrl+c")[0]); cmd != nil {
		t.Fatal("the first ctrl+c did more than cancel")
	}
	if _, cmd := g.Update(keyPresses("ctrl+c")[0]); cmd == nil || cmd() != (tea.QuitMsg{}) {
		t.Error("the second ctrl+c did not quit")
	}
}

func TestUnwantedWorkIsDropped(t *testing.T) {
	j := begin(t, distributedShop(), Options{}).do(declined, "c", "R").sees("Redrive would")
	j.feed(job.GaveUp{})
	j.sees("Cancelled", "not Redrive would")
	j.jobs.Activity.Unwanted.Store(true)
	for _, view := range keys("2", "4", "m") {
		j.do(view, "/pot").sees("search was cancelled")
	}
}

func TestTheHeaderSaysRunningDuringASlowMove(t *testing.T) {
	g, finish := slowSave(t)
	defer finish()
	g.turn.Moving.Store(true)
	shows(t, g, "RUNNING")
}
