package tui

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/debug"
)

// matchesFile compares text with a file, which UPDATE=1 rewrites.
func matchesFile(t *testing.T, path, text string) {
	t.Helper()
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); string(want) != text {
		t.Errorf("%s is not what the program gives (%v); UPDATE=1 go test rewrites it as:\n%s", path, err, text)
	}
}

func TestScreens(t *testing.T) {
	scenes := []struct {
		name   string
		config func() runtime.Config
		keys   []string
	}{
		{"start", shop, nil},
		{"failed", shop, keys(declined, "c")},
		{"why and table", shop, keys(declined, "c", "w", "2")},
		{"events", shop, keys(declined, "c", "3", "k", "k", "k")},
		{"plan", shop, keys(declined, "c", "R")},
		{"map run", distributedShop, keys(declined, "c", "enter")},
		{"help", shop, keys("?")},
	}
	for _, size := range [][2]int{{80, 24}, {160, 50}, {50, 16}} {
		var all strings.Builder
		for _, scene := range scenes {
			d := drive(newModel(must(debug.Start(scene.config())), Options{}), size[0], size[1])
			d.keys(scene.keys...)
			fmt.Fprintf(&all, "-- %s --\n%s", scene.name, d.screen())
		}
		matchesFile(t, fmt.Sprintf("testdata/screens-%dx%d.golden", size[0], size[1]), all.String())
	}
}

func TestTheManualHasEveryKeyAndCommand(t *testing.T) {
	const path, marker = "../docs/keys.md", "<!-- The rest is written by UPDATE=1 go test ./tui -->\n"
	prose, _, _ := strings.Cut(readFile(path), marker)
	var doc strings.Builder
	doc.WriteString(prose + marker)
	row := func(name, help string) {
		fmt.Fprintf(&doc, "| `%s` | %s |\n", strings.ReplaceAll(name, "|", `\|`), help)
	}
	for _, group := range begin(t, shop(), Options{}).keymap {
		fmt.Fprintf(&doc, "\n## Keys: %s\n\n| Key | Action |\n|---|---|\n", strings.ToLower(group.Title))
		for _, b := range group.Bindings {
			if b.Help != "" {
				row(strings.ReplaceAll(b.Shown(), " ", "` `"), b.Help)
			}
		}
	}
	doc.WriteString("\n## Commands\n\n| Command | Action |\n|---|---|\n")
	for _, c := range begin(t, shop(), Options{}).prompt.Commands {
		row(c.Synopsis(), c.Help)
	}
	for _, glyphs := range legend() {
		fmt.Fprintf(&doc, "\n## Legend: %s\n\n| Glyph | Means |\n|---|---|\n", strings.ToLower(glyphs.Title))
		for _, look := range glyphs.Looks {
			row(look.Glyph, look.Word)
		}
	}
	matchesFile(t, path, doc.String())
}

func randomSession(r *rand.Rand) *debug.Session {
	c := []func() runtime.Config{shop, distributedShop}[r.IntN(2)]()
	c.Input = configOf(`{"StartAt":"a","States":{"a":{"Type":"Succeed"}}}`, strings.Replace(shopInput, "tea", `\u001b[2J\u202e茶\n`, 1)).Input
	if c.Stub = r.IntN(5) > 0; r.IntN(5) == 0 && !c.Machine.State("Each item").Map.Distributed {
		c.Workflow = history.Express
	}
	s := must(debug.Start(c))
	if r.IntN(3) > 0 {
		return s
	}
	d := drive(newModel(s, Options{}), 80, 24)
	d.keys(declined, "c")
	run := *s.Root()
	if r.IntN(2) == 0 { // a page from the middle, with nothing beside it
		from := r.IntN(len(run.Events))
		run = history.Run{Events: run.Events[from : from+1+r.IntN(len(run.Events)-from)]}
	}
	return debug.Open(&run, runtime.Config{})
}

func TestRandomInputStaysInsideTheTerminal(t *testing.T) {
	names := keys(declined, ":crash", ":abort", ":break error", ":break Charge card #1", ":watch $.sku", ":print $", ":diff", ":item 1",
		":fail state=Load cart,cause=\\x1b", ":slow state=Charge card,seconds=9", ":wait 20d", "/e", "ctrl+s", "a", "u", "i", "d", "esc", "esc", "esc", "enter", "enter", "s", "s", "c", "漢")
	for _, group := range begin(t, shop(), Options{}).keymap {
		for _, b := range group.Bindings {
			names = append(names, strings.Fields(b.Keys)...)
		}
	}
	seeds, err := strconv.ParseUint(cmp.Or(os.Getenv("SEEDS"), "25"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			session := randomSession(r)
			t.Chdir(t.TempDir()) // in case the keys spell a command that writes
			d := drive(newModel(session, Options{}), 80, 24)
			for range 200 {
				at := tea.Mouse{X: r.IntN(d.width + 2), Y: r.IntN(d.height + 2), Button: tea.MouseButton(r.IntN(8))}
				switch r.IntN(20) {
				case 0:
					d.feed(tea.WindowSizeMsg{Width: 1 + r.IntN([]int{4, 45, 180, 180}[r.IntN(4)]), Height: 1 + r.IntN([]int{4, 14, 60, 60}[r.IntN(4)])})
				case 1:
					d.feed(tea.MouseClickMsg(at))
				case 2:
					d.feed(tea.MouseWheelMsg(at))
				default:
					if d.tooSmall() {
						d.feed(tea.WindowSizeMsg{Width: leastWidth + r.IntN(90), Height: leastHeight + r.IntN(20)})
					}
					d.keys(names[r.IntN(len(names))])
				}
				checkFrame(t, d)
			}
		})
	}
}

func checkFrame(t *testing.T, d *driver) {
	t.Helper()
	lines := d.frame().lines()
	if len(lines) != d.height {
		t.Fatalf("%d lines at %dx%d:\n%s", len(lines), d.width, d.height, d.screen())
	}
	for _, line := range lines {
		if ansi.StringWidth(line) != d.width || strings.Contains(line, "\x1b[2J") || strings.ContainsAny(line, "\n\r\t\u202e") {
			t.Fatalf("%q at %dx%d:\n%s", line, d.width, d.height, d.screen())
		}
	}
	if !d.tooSmall() {
		checkTimeline(t, d)
	}
	if !d.tooSmall() && !d.prompt.IsOpen() && len(d.dialogs) == 0 && !strings.Contains(ansi.Strip(lines[len(lines)-1]), "? help  q quit") {
		t.Fatalf("the footer lacks help and quit:\n%s", d.screen())
	}
}
