package pane

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// open reads a saved run. In orders, a Map is retried, leaves a worker behind, and is
// redriven 13 days later. In rows, a Map Run fails and is retried.
func open(t testing.TB, name string) *timeline.Timeline {
	text, err := os.ReadFile("testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	runs, err := history.Read(string(text))
	if err != nil {
		t.Fatal(err)
	}
	return timeline.New(runs[0])
}

func value(text string) payload.Value { return payload.Raw(text).Value() }

func sampleDocument() *Document {
	d := new(Document)
	d.Set(
		Text(theme.Bad, "Card.Declined\n  The card has expired, and the \x1b[2Jbank will not say any more than that."),
		Section{},
		Section{Title: "Output", Note: "after ResultPath",
			Before: value(`{"order":"A-17","total":40,"coupon":"TEA","customer":{"name":"山田 太郎","vip":false},"items":[1,2,3]}`),
			Value: value(`{"order":"A-17","total":45.5,"customer":{"name":"山田 太郎","vip":true},"items":[1,2,3],
				"charge":{"id":null,"note":"A long string wraps under its own key, so that all of it can be read.","the body":"{\"retry\":{\"after\":30}}"}}`)},
		Section{},
		Heading("Cut short"),
		Section{Payload: payload.Raw(`{"order":"A-`)},
	)
	return d
}

func samplePanes(t testing.TB) map[string]func() (Pane, *timeline.Timeline) {
	orders, rows := open(t, "orders"), open(t, "rows")
	return map[string]func() (Pane, *timeline.Timeline){
		"events":        func() (Pane, *timeline.Timeline) { return new(Events), orders },
		"table":         func() (Pane, *timeline.Timeline) { return new(Table), orders },
		"calls":         func() (Pane, *timeline.Timeline) { return new(Calls), orders },
		"calls-map-run": func() (Pane, *timeline.Timeline) { return new(Calls), rows },
		"document":      func() (Pane, *timeline.Timeline) { return sampleDocument(), rows },
		"map-run":       func() (Pane, *timeline.Timeline) { return NewMapRun(rows.Run().MapRuns[1], nil), rows },
	}
}

func plain(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("│" + ansi.Strip(line) + "│\n")
	}
	return text.String()
}

func TestGoldens(t *testing.T) {
	for name, build := range samplePanes(t) {
		var got strings.Builder
		for i, f := range []Frame{{Width: 44, Height: 19}, {Width: 44, Height: 19}, {Width: 95, Height: 45}} {
			p, tl := build()
			f.Timeline, f.Cursor = tl, tl.Len()-1
			if i == 0 {
				if tl.Root().Children[0].Name != "Load cart" {
					continue
				}
				f.Cursor = tl.Root().Events[1] // the first failure of the execution
			}
			f.Focused = true
			p.In(f).Follow()
			fmt.Fprintf(&got, "%dx%d at %d\n%s", f.Width, f.Height, f.Cursor, plain(p.In(f).View()))
		}
		file := "testdata/" + name + ".golden"
		if os.Getenv("UPDATE") != "" {
			if err := os.WriteFile(file, []byte(got.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(file); got.String() != string(want) {
			t.Errorf("%s is now\n%s", file, &got)
		}
	}
}

func checkFrame(t rapid.TB, p Pane, f Frame) {
	lines := p.In(f).View()
	if len(lines) != f.Height {
		t.Fatalf("%d lines in a height of %d", len(lines), f.Height)
	}
	for _, line := range lines {
		if ansi.StringWidth(line) != f.Width || strings.Contains(line, "\x1b[2J") {
			t.Fatalf("in a width of %d: %q", f.Width, line)
		}
	}
}

func TestAnyKeysAtAnySize(t *testing.T) {
	for name, build := range samplePanes(t) {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			p, tl := build()
			for range 12 {
				f := Frame{
					Timeline: tl, Cursor: rapid.IntRange(-1, 140).Draw(t, "cursor"), Focused: rapid.Bool().Draw(t, "focused"),
					Width: rapid.IntRange(0, 130).Draw(t, "width"), Height: rapid.IntRange(0, 30).Draw(t, "height"),
					Query: rapid.SampledFrom([]string{"", "CARD", "確保", "#1", "after", "nowhere"}).Draw(t, "query"),
				}
				switch key := rapid.IntRange(0, int(Toggle)+4).Draw(t, "key"); key - int(Toggle) {
				case 1:
					p.In(f).Click(rapid.IntRange(-1, 8).Draw(t, "x"), rapid.IntRange(-1, 31).Draw(t, "y"))
				case 2:
					f.Selected = tl.Owner(rapid.IntRange(0, tl.Len()).Draw(t, "selected"))
					p.In(f).Follow()
				case 3, 4:
					p.In(f).Find(f.Query, key%2 == 0)
				default:
					p.In(f).Move(Motion(key))
				}
				checkFrame(t, p, f)
				p.In(f).Selection()
			}
		}))
	}
}

func TestALogIsOneRow(t *testing.T) {
	run := open(t, "orders").Run()
	run.Notes = []history.Note{{Kind: history.NoteLog, Event: 4, After: 4, Text: "first\tline\r\nsecond line\n"}}
	view := plain(new(Events).In(Frame{Width: 120, Height: 20, Timeline: timeline.New(run), Cursor: 6}).View())
	if !strings.Contains(view, "logged: first line | second line ") {
		t.Error(view)
	}
}

func TestEmptyPanes(t *testing.T) {
	for _, tl := range []*timeline.Timeline{nil, timeline.New(&history.Run{})} {
		for _, p := range []Pane{new(Events), new(Table), new(Calls), NewMapRun(&history.MapRun{}, nil), new(Document)} {
			f := Frame{Timeline: tl, Width: 20, Height: 5}
			p.In(f).Move(Down)
			p.In(f).Follow()
			p.In(f).Click(1, 1)
			if checkFrame(t, p, f); p.In(f).Find("x", false) || p.In(f).Row() != noRow || p.In(f).Selection() != (Selection{}) {
				t.Errorf("%T has something in it", p)
			}
		}
	}
}

func TestDownAndUpPassTheSameRows(t *testing.T) {
	for name, build := range samplePanes(t) {
		p, tl := build()
		f := Frame{Timeline: tl, Cursor: 1000, Width: 60, Height: 400}
		f.Focused = true
		pass := func(start, m Motion) (rows []int) {
			for p.In(f).Move(start); ; p.In(f).Move(m) {
				y := slices.IndexFunc(p.In(f).View(), func(line string) bool { return strings.HasPrefix(ansi.Strip(line), "›") })
				if slices.Contains(rows, y) {
					return rows
				}
				rows = append(rows, y)
			}
		}
		down, up := pass(Top, Down), pass(Bottom, Up)
		if slices.Reverse(up); !slices.Equal(down, up) || len(down) < 2 || down[len(down)-1]-down[0] != len(down)-1 {
			t.Errorf("%s: down %v, up %v", name, down, up)
		}
	}
}

func TestDocumentFindsAndCopies(t *testing.T) {
	d, f := sampleDocument(), Frame{Width: 40, Height: 6, Focused: true}
	for _, c := range []struct{ query, path, text string }{
		{"太郎", "$.customer.name", `"山田 太郎"`},
		{"VIP", "$.customer.vip", "true"},
		{"30", "$.charge['the body']", "30"},
		{"45.5", "$.total", "45.5"},
	} {
		found := d.In(f).Find(c.query, false)
		if s := d.In(f).Selection(); !found || s.Path != c.path || s.Text != c.text {
			t.Errorf("%q: found %v at %s: %s", c.query, found, s.Path, s.Text)
		}
		mark, _, _ := strings.Cut(theme.Selected.With(theme.Match).Paint("x"), "x")
		if f.Query = c.query; !strings.Contains(strings.Join(d.In(f).View(), ""), mark) {
			t.Errorf("%q is not marked in\n%s", c.query, plain(d.In(f).View()))
		}
	}
}

func TestDocumentKeepsItsPlace(t *testing.T) {
	d, f := new(Document), Frame{Width: 40, Height: 8}
	d.Set(JSON("Input", value(`{"a":{"n":1},"b":2}`)))
	for _, m := range []Motion{Down, Right, Down} {
		d.In(f).Move(m)
	}
	d.Set(JSON("Input", value(`{"a":{"n":7},"b":2}`)))
	if s := d.In(f).Selection(); s.Path != "$.a.n" || s.Text != "7" {
		t.Errorf("the selection is at %s: %s", s.Path, s.Text)
	}
}

func TestTableFoldsAndFindsWhatIsFolded(t *testing.T) {
	p, f := new(Table), Frame{Timeline: open(t, "orders"), Cursor: 1000, Width: 44, Height: 60}
	for _, m := range []Motion{Top, Down, Left, Down} {
		p.In(f).Move(m)
	}
	if got := p.In(f).Row().Node.Name; got != "Tell everyone" {
		t.Errorf("after the folded Map comes %q", got)
	}
	if !p.In(f).Find("declined", false) || !slices.Equal(p.In(f).Row().Node.Items(), []int{1}) || p.In(f).Row().Node.Kind != timeline.Attempt {
		t.Errorf("the failed call is not selected in\n%s", plain(p.In(f).View()))
	}
}

func TestMapRunFilters(t *testing.T) {
	p, f := NewMapRun(open(t, "rows").Run().MapRuns[0], nil), Frame{Width: 44, Height: 19}
	var got []int
	for _, m := range []Motion{Right, Down, Left, Down} {
		p.In(f).Move(m)
		got = append(got, p.In(f).Row().Child)
	}
	if want := []int{2, 6, 6, 7}; !slices.Equal(got, want) {
		t.Errorf("selected %v, want %v", got, want)
	}
}

func TestMiddleKeepsBothEnds(t *testing.T) {
	for name, want := range map[string]string{"Send receipt 2": "Send …pt 2", "在庫を確保する": "在庫…する", "short": "short"} {
		if got := draw.Middle(name, 10); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
