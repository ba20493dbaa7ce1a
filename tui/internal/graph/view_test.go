package graph

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/pane"
)

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/" + name + ".golden"
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || got != string(want) {
		t.Errorf("%s differs (UPDATE=1 refreshes it): %v\n%s", path, err, got)
	}
}

func picture(g *Graph, f Frame) string {
	var text strings.Builder
	for _, line := range g.View(f) {
		text.WriteString(strings.TrimRight(ansi.Strip(line), " ") + "\n")
	}
	return text.String()
}

func atEnd(tl *timeline.Timeline, width, height int) Frame {
	return Frame{Timeline: tl, Cursor: tl.Len() - 1, Width: width, Height: height}
}

func TestPictures(t *testing.T) {
	order, poll, many := load(t, "order"), load(t, "poll"), load(t, "many")
	declined := play(t, order, "state=Charge card,error=Card.Declined,item=1", "state=Reserve,seconds=60,item=2")
	failing := atEnd(declined, 44, 19)
	failing.Visit = declined.Visits("Charge card")[1]
	failing.Selected, failing.Cursor = "Charge card", failing.Visit.EndAt(failing.Cursor)
	failing.Breakpoints, failing.Faults = map[string]bool{"Reserve": true}, map[string]bool{"Charge card": true}
	abandoned := atEnd(declined, 95, 45)
	abandoned.Visit = declined.Visits("Reserve")[1]
	fine := atEnd(play(t, order), 44, 34)

	for _, c := range []struct {
		name    string
		machine *asl.Machine
		frame   Frame
		before  func(*Graph)
	}{
		{"order-failing", order, failing, nil},
		{"order-abandoned", order, abandoned, nil},
		{"order-succeeded", order, fine, nil},
		{"order-compact", order, fine, func(g *Graph) { g.ToggleCompact() }},
		{"order-folded", order, fine, func(g *Graph) { g.ToggleFold("Reserve"); g.ToggleFold("Notify") }},
		{"order-narrow", order, Frame{Width: 24, Height: 52}, nil},
		{"poll-44", poll, atEnd(play(t, poll, "state=Publish,error=Busy,times=1"), 44, 26), nil},
		{"poll-80", poll, atEnd(play(t, poll, "Publish"), 80, 30), nil},
		{"many", many, atEnd(play(t, many, "state=Resize,item=3", "state=Upload,item=120"), 44, 19), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := New(c.machine)
			if c.before != nil {
				c.before(g)
			}
			golden(t, c.name, picture(g, c.frame))
		})
	}
}

func TestCoverage(t *testing.T) {
	golden(t, "poll-coverage", Plain(load(t, "poll"), 80, &Coverage{
		State: func(*asl.State) bool { return true },
		Edge: func(_ *asl.State, kind asl.EdgeKind, index int) bool {
			return kind != asl.CatchEdge && index < 2
		},
	}))
}

func TestEverySize(t *testing.T) {
	for _, name := range []string{"order", "poll"} {
		m := load(t, name)
		g, tl, r := New(m), play(t, m), rand.New(rand.NewPCG(1, 1))
		for width := range 100 {
			for _, height := range []int{0, 1, 2, 7, 60} {
				g.Pan(r.IntN(21)-10, r.IntN(21)-10)
				lines := g.View(Frame{Timeline: tl, Cursor: r.IntN(tl.Len()+2) - 1, Selected: m.States[r.IntN(len(m.States))].Name, Width: width, Height: height})
				if len(lines) != height || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) != width }) {
					t.Fatalf("%s is not %dx%d:\n%s", name, width, height, strings.Join(lines, "\n"))
				}
			}
		}
	}
}

func TestWindowFollowsTheSelection(t *testing.T) {
	m := shaped(t, "chain", 30)
	g, f := New(m), Frame{Width: 44, Height: 19, Selected: "Step 0020"}
	first := picture(g, f)
	if !strings.Contains(first, "Step 0020") {
		t.Errorf("the selection is missing:\n%s", first)
	}
	if f.Selected = g.Neighbour(f, pane.Up); f.Selected != "Step 0019" || picture(g, f) != first {
		t.Errorf("the window moved for %q, which was in view", f.Selected)
	}
	for y, line := range g.View(f) {
		if selected := strings.Contains(line, "\x1b[7m"); selected != strings.Contains(line, "Step 0019") || selected && g.StateAt(22, y) != "Step 0019" {
			t.Errorf("row %d is %q, and has %q", y, line, g.StateAt(22, y))
		}
	}
	if g.Pan(0, -1000); !strings.Contains(picture(g, f), "Step 0000") {
		t.Error("a pan does not hold")
	}
	if g.Follow(); !strings.Contains(picture(g, f), "Step 0019") {
		t.Error("the window does not come back")
	}
	if g.Neighbour(f, pane.Top) != "Step 0000" || g.Neighbour(f, pane.Bottom) != "Step 0029" {
		t.Errorf("the ends are %q and %q", g.Neighbour(f, pane.Top), g.Neighbour(f, pane.Bottom))
	}
}

func TestVisitOf(t *testing.T) {
	m := load(t, "order")
	tl := play(t, m, "state=Reserve,item=1")
	g, f := New(m), atEnd(tl, 44, 19)
	if got := g.VisitOf(f, "Charge card").Items(); !slices.Equal(got, []int{1}) {
		t.Errorf("iteration %v is shown, not the one that failed", got)
	}
	if f.Visit = tl.Visits("Reserve")[0]; g.VisitOf(f, "Charge card") != tl.Visits("Charge card")[0] {
		t.Error("the selected iteration is not shown")
	}
	if g.VisitOf(f, "Email") != nil || g.VisitOf(f, "No such state") != nil {
		t.Error("a state that did not run has a visit")
	}
}

func TestChildOfAMapRun(t *testing.T) {
	m := load(t, "many")
	f := atEnd(timeline.New(play(t, m, "state=Resize,item=3").Run().MapRuns[0].Open(3)), 44, 19)
	f.Scope = m.State("In children").Branches[0]
	if got := picture(New(m), f); !strings.Contains(got, "✗ Resize") || strings.Contains(got, "Upload") {
		t.Errorf("the child's picture is\n%s", got)
	}
}

// What a pane remembers must never show: a frame is the same however the cursor got there, also in a run that is still growing.
func TestFrameDependsOnlyOnTheCursor(t *testing.T) {
	m := load(t, "many")
	whole := play(t, m, "state=Upload,item=30").Run()
	growing := &history.Run{Events: whole.Events[:1], MapRuns: whole.MapRuns}
	tl, g, r := timeline.New(growing), New(m), rand.New(rand.NewPCG(2, 2))
	for len(growing.Events) < len(whole.Events) {
		growing.Events = whole.Events[:len(growing.Events)+1]
		tl.Update()
		for _, back := range []int{r.IntN(4), 0} {
			f := atEnd(tl, 44, 19)
			f.Cursor -= back
			if got, want := picture(g, f), picture(New(m), f); got != want {
				t.Fatalf("at %d of %d:\n%s\nbut afresh:\n%s", f.Cursor, tl.Len(), got, want)
			}
		}
	}
}

func TestInferredMachines(t *testing.T) {
	for _, name := range []string{"order", "poll", "many"} {
		whole := play(t, load(t, name)).Run()
		for from := 0; from < 12; from += 5 {
			for to := from; to < min(len(whole.Events), 60); to += 3 {
				tl := timeline.New(&history.Run{Events: whole.Events[from:to]})
				m := asl.Infer(tl)
				if len(m.States) > 0 {
					checkDrawings(t, fmt.Sprint(name, from, to), m, 43)
				}
				g, f := New(m), atEnd(tl, 44, 60)
				got := picture(g, f)
				if f.Selected = g.Neighbour(f, pane.Bottom); (f.Selected == "") != (len(m.States) == 0) || len(m.States) > 0 && !strings.Contains(got, "╯") && !strings.Contains(got, "╝") {
					t.Errorf("events %d to %d of %s:\n%s", from, to, name, got)
				}
			}
		}
	}
}

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text         string
		width, limit int
		want         string
	}{
		{"Charge card", 11, 3, "Charge card"},
		{"Wait for the snapshot now", 21, 3, "Wait for the|snapshot now"},
		{"CheckDeletingStackSet", 14, 3, "CheckDeleting|StackSet"},
		{"Update process number 12", 12, 1, "Update…er 12"},
		{"one two three four five", 5, 2, "one|…five"},
		{"注文を確認する", 7, 0, "注文を|確認す|る"},
	} {
		if got := strings.Join(wrap(c.text, c.width, c.limit), "|"); got != c.want {
			t.Errorf("wrap(%q, %d, %d) = %q, want %q", c.text, c.width, c.limit, got, c.want)
		}
	}
}

// BenchmarkStep moves the cursor by one event and paints, in runs and machines of very different sizes.
func BenchmarkStep(b *testing.B) {
	step := func(name string, m *asl.Machine, selected string) {
		g, f := New(m), atEnd(play(b, m), 95, 45)
		f.Selected, f.Cursor = selected, f.Cursor/2
		g.View(f)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.Cursor ^= 1
				g.View(f)
			}
		})
	}
	for _, n := range []int{8, 5000} {
		step(fmt.Sprintf("items/%d", n), compile(b, object{"StartAt": "List", "States": object{
			"List": object{"Type": "Pass", "Result": make([]int, n), "Next": "Each"},
			"Each": object{"Type": "Map", "End": true, "ItemProcessor": object{"StartAt": "Work", "States": object{"Work": task("")}}},
		}}), "Work")
	}
	for _, n := range []int{50, 1000} {
		step(fmt.Sprintf("states/%d", n), shaped(b, "catch", n), "Step 0025")
	}
}

func TestFoldsDoNotChangeTheWidth(t *testing.T) {
	m := shaped(t, "parallel", 9)
	folded := New(m)
	folded.ToggleFold("Step 0000")
	if got, want := folded.Width(44, 130), New(m).Width(44, 130); got != want {
		t.Errorf("the pane wants %d columns when folded, and else %d", got, want)
	}
}
