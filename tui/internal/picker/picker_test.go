package picker

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

func TestTheSelectionSkipsHeadingsAndStaysInSight(t *testing.T) {
	var entries []Entry
	for i := range 12 {
		entries = append(entries, Entry{Group: fmt.Sprint("Group ", i/5), Name: fmt.Sprintf("entry-%02d", i)})
	}
	for height := 5; height < 26; height++ {
		p := New("Open", entries)
		p.Update(tea.WindowSizeMsg{Width: 40, Height: height})
		press := func(key rune, want int) {
			t.Helper()
			p.Update(tea.KeyPressMsg{Code: key})
			if screen := ansi.Strip(p.View().Content); !strings.Contains(screen, "▶ "+entries[want].Name) {
				t.Fatalf("entry %d is not selected in\n%s", want, screen)
			}
		}
		for i := 1; i <= 13; i++ {
			press(tea.KeyDown, min(i, 11))
		}
		p.Update(tea.WindowSizeMsg{Width: 40, Height: height + 3})
		for i := 10; i >= -2; i-- {
			press(tea.KeyUp, max(i, 0))
		}
	}
}
