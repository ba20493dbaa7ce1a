package graph

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
)

// eachCell visits a wire's cells from its start to its end.
func eachCell(w *wire, visit func(from, to point)) error {
	for i, end := range w.path[1:] {
		at := w.path[i]
		if at.x != end.x && at.y != end.y {
			return fmt.Errorf("a line slants from %v to %v", at, end)
		}
		for at != end {
			next := point{at.x + draw.Clamp(end.x-at.x, -1, 1), at.y + draw.Clamp(end.y-at.y, -1, 1)}
			visit(at, next)
			at = next
		}
	}
	return nil
}

// audit checks a scope's drawing as an eye would: by following the lines, whatever they were meant to stand for.
func audit(b *body) error {
	var problems []error
	complain := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	boxes := slices.Concat(b.rows...)
	if len(boxes) != len(b.scope.States) {
		complain("%d of %d states are drawn", len(boxes), len(b.scope.States))
	}
	boxAt, labelAt := map[point]*box{}, map[point]*label{}
	cover := func(r rect, visit func(point)) {
		if !b.holds(r.x, r.y) || !b.holds(r.x+r.w-1, r.y+r.h-1) {
			complain("%v sticks out of its scope %v", r, b.rect)
		}
		for i := range r.w * r.h {
			at := point{r.x + i%r.w, r.y + i/r.w}
			if boxAt[at] != nil || labelAt[at] != nil {
				complain("two things lie at %v", at)
			}
			visit(at)
		}
	}
	for _, bx := range boxes {
		cover(bx.rect, func(at point) { boxAt[at] = bx })
		for i, inner := range bx.bodies {
			if inner.x <= bx.x || inner.x+inner.w >= bx.x+bx.w || inner.y+inner.h >= bx.y+bx.h || i > 0 && inner.meets(bx.bodies[i-1].rect) {
				complain("a scope of %q is out of place", bx.state.Name)
			}
			problems = append(problems, audit(inner))
		}
	}
	for i := range b.labels {
		cover(b.labels[i].rect, func(at point) { labelAt[at] = &b.labels[i] })
	}

	type visitor struct {
		wire    *wire
		upright bool
	}
	onward, visitors := map[point][]point{}, map[point][]visitor{}
	for i := range b.wires {
		w := &b.wires[i]
		problems = append(problems, eachCell(w, func(from, to point) {
			if !slices.Contains(onward[from], to) {
				onward[from] = append(onward[from], to)
			}
			for _, at := range []point{from, to} {
				visitors[at] = append(visitors[at], visitor{w, from.x == to.x})
				if bx := boxAt[at]; bx != nil && at != w.path[0] && at != w.path[len(w.path)-1] {
					complain("a line crosses %q at %v", bx.state.Name, at)
				}
				if l := labelAt[at]; l != nil && l.link != w.link {
					complain("a line crosses the label %q", l.lines)
				}
				if !b.holds(at.x, at.y) {
					complain("a line leaves its scope at %v", at)
				}
			}
		}))
	}
	// Where lines of two families pass straight through a cell, they cross. Anywhere else, what touches is joined.
	crossing := func(at point) bool {
		var through [2][]family
		for _, v := range visitors[at] {
			if v.upright {
				through[0] = append(through[0], v.wire.family)
			} else {
				through[1] = append(through[1], v.wire.family)
			}
		}
		return len(through[0]) > 1 && len(through[1]) > 1 && !slices.ContainsFunc(through[0], func(f family) bool { return slices.Contains(through[1], f) })
	}
	follow := func(starts ...point) []string {
		reached, seen := map[string]bool{}, map[[2]point]bool{}
		var walk func(from, at point)
		walk = func(from, at point) {
			if bx := boxAt[at]; bx != nil {
				reached[bx.state.Name] = true
				return
			}
			if l := labelAt[point{at.x + 2, at.y}]; len(onward[at]) == 0 && l != nil && l.link.jump {
				reached[l.link.to.state.Name] = true
			} else if l := labelAt[point{at.x - 2, at.y}]; len(onward[at]) == 0 && l != nil && l.link.jump {
				reached[l.link.to.state.Name] = true
			} else if l := labelAt[at]; len(onward[at]) == 0 && l != nil && l.link.jump {
				reached[l.link.to.state.Name] = true
			} else if len(onward[at]) == 0 {
				complain("a line ends nowhere at %v", at)
			}
			for _, next := range onward[at] {
				straight := next.x-at.x == at.x-from.x && next.y-at.y == at.y-from.y
				if step := [2]point{at, next}; !seen[step] && (straight || !crossing(at)) {
					seen[step] = true
					walk(at, next)
				}
			}
		}
		for _, start := range starts {
			for _, next := range onward[start] {
				walk(start, next)
			}
		}
		return slices.Sorted(maps.Keys(reached))
	}
	if got := follow(point{b.x + b.entry, b.y}); b.scope.Start != nil && !slices.Equal(got, []string{b.scope.Start.Name}) {
		complain("the way in leads to %q", got)
	}
	ports := map[*box][]point{}
	for at := range onward {
		ports[boxAt[at]] = append(ports[boxAt[at]], at)
	}
	for _, bx := range boxes {
		want := map[string]bool{}
		for _, e := range bx.state.Edges() {
			want[e.To.Name] = true
		}
		if got := follow(ports[bx]...); !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
			complain("the lines from %q lead to %q, not %v", bx.state.Name, got, want)
		}
	}
	return errors.Join(problems...)
}

// auditPaths takes each link alone, and checks that heavy lines lead from its source to its target and nowhere else.
func auditPaths(l *layout, b *body) error {
	for _, bx := range slices.Concat(b.rows...) {
		for _, inner := range bx.bodies {
			if err := auditPaths(l, inner); err != nil {
				return err
			}
		}
		for _, e := range bx.state.Edges() {
			s := newScene(Frame{}, nil, l.root.scope, nil)
			s.coverage = &Coverage{
				State: func(*asl.State) bool { return false },
				Edge: func(from *asl.State, kind asl.EdgeKind, i int) bool {
					return from == bx.state && kind == e.Kind && i == e.Index
				},
			}
			surplus, jumps := map[point]int{}, false
			for i := range b.wires {
				if w := &b.wires[i]; s.carries(w) {
					surplus[w.path[0]]--
					surplus[w.path[len(w.path)-1]]++
					jumps = jumps || w.link != nil && w.link.jump
				}
			}
			maps.DeleteFunc(surplus, func(_ point, n int) bool { return n == 0 })
			for at, n := range surplus {
				if n < 0 && !bx.holds(at.x, at.y) || n > 0 && !jumps && !l.byName[e.To.Name].holds(at.x, at.y) {
					return fmt.Errorf("the way from %q to %q breaks at %v", bx.state.Name, e.To.Name, at)
				}
			}
			if len(surplus) != 2 {
				return fmt.Errorf("the way from %q to %q has %d ends", bx.state.Name, e.To.Name, len(surplus))
			}
		}
	}
	return nil
}

// checkDrawings audits a machine in every form, and checks that the arrow keys reach all of it.
func checkDrawings(t *testing.T, name string, m *asl.Machine, widths ...int) {
	t.Helper()
	for _, width := range widths {
		for _, f := range []form{{}, {compact: true}, {airy: true, plain: true}} {
			l := layOut(m.Root, f, width)
			if err := errors.Join(audit(l.root), auditPaths(l, l.root)); err != nil {
				p := painter{scene: newScene(Frame{}, m, m.Root, nil), canvas: &canvas{}, layout: l}
				p.reset(rect{0, 0, l.w, min(l.h, 150)})
				p.paint()
				t.Fatalf("%s at width %d, %+v:\n%.1000v\n%s", name, width, f, err, strings.Join(p.lines(nil), "\n"))
			}
		}
	}
	g, f := New(m), Frame{Width: widths[0], Height: 19}
	seen := map[string]bool{g.Neighbour(f, pane.Top): true}
	for queue := []string{g.Neighbour(f, pane.Top)}; len(queue) > 0; queue = queue[1:] {
		f.Selected = queue[0]
		for d := pane.Up; d <= pane.Right; d++ {
			if next := g.Neighbour(f, d); !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	if len(seen) != len(m.States) {
		t.Errorf("%s: the arrows reach %d of %d states", name, len(seen), len(m.States))
	}
}

func outside(t *testing.T, pattern string) []string {
	t.Helper()
	files, _ := filepath.Glob("../../../../shared/" + pattern)
	if len(files) == 0 {
		t.Skip("../shared is not beside the project")
	}
	return files
}

func yamlAsJSON(t *testing.T, text []byte) []byte {
	var definition any
	err := yaml.Unmarshal(text, &definition)
	if err == nil {
		text, err = json.Marshal(definition)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestRealDefinitions(t *testing.T) {
	drawn := 0
	for _, file := range outside(t, "real/definitions/*") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(file, "sfn-iot-data-analytics-dataset") || strings.Contains(file, "shared-fallback-state-jsonata") {
			continue // broken at the source
		}
		if strings.HasSuffix(file, ".yaml") {
			text = yamlAsJSON(t, text)
		}
		m := parse(t, string(text))
		checkDrawings(t, file, m, 43, 79, 159)
		if l := layOut(m.Root, form{}, 43); l.w > 43 {
			t.Errorf("%s takes %d columns of 43", file, l.w)
		}
		drawing := Plain(m, 100, nil)
		for _, s := range m.States {
			if !strings.Contains(drawing, s.Name) {
				t.Errorf("%s: %q is not on one line", file, s.Name)
			}
		}
		if w := widest(strings.Split(drawing, "\n")); w > 100 {
			t.Errorf("%s takes %d columns of 100", file, w)
		}
		drawn++
	}
	t.Log(drawn, "definitions")
}

func TestRecordedDefinitions(t *testing.T) {
	seen := map[string]bool{}
	for _, file := range outside(t, "conformance/cases/*.jsonl") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			var c struct {
				ID, Compare string
				Definition  json.RawMessage
			}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			if c.Compare != "rejected" && !seen[string(c.Definition)] {
				seen[string(c.Definition)] = true
				checkDrawings(t, c.ID, parse(t, string(c.Definition)), 30, 79)
			}
		}
	}
}

func TestRandomMachines(t *testing.T) {
	for seed := range uint64(45) {
		r := rand.New(rand.NewPCG(seed, 1))
		m := compile(t, randomScope(r, new(int), int(seed%3)))
		checkDrawings(t, fmt.Sprint("seed ", seed), m, 1+r.IntN(60), 60+r.IntN(140))
	}
}

func TestLargeShapes(t *testing.T) {
	for _, shape := range shapes {
		checkDrawings(t, shape, shaped(t, shape, 70), 79)
	}
}

func TestDeepNesting(t *testing.T) {
	scope := object{"StartAt": "Core", "States": object{"Core": task("")}}
	for i := range 30 {
		name, handler := fmt.Sprint("Level ", i), fmt.Sprint("Failed ", i)
		scope = object{"StartAt": name, "States": object{
			name:    object{"Type": "Map", "ItemProcessor": scope, "End": true, "Catch": []object{catcher("States.ALL", handler)}},
			handler: object{"Type": "Fail"},
		}}
	}
	checkDrawings(t, "nest", compile(t, scope), 43)
}

// A drawing's area bounds the work of making it.
func TestAreaIsLinear(t *testing.T) {
	for _, shape := range shapes {
		l := layOut(shaped(t, shape, 400).Root, form{}, 94)
		if perState := l.w * l.h / 400; perState > 800 {
			t.Errorf("%s: %dx%d cells", shape, l.w, l.h)
		}
	}
}

func BenchmarkLayout(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(1600)) // the 64 MiB of headroom that the program gives itself
	for _, shape := range shapes {
		for _, n := range []int{50, 1000} {
			m := shaped(b, shape, n)
			b.Run(fmt.Sprintf("%s/%d", shape, n), func(b *testing.B) {
				for b.Loop() {
					New(m).layout(Frame{Width: 95, Height: 45})
				}
			})
		}
	}
}
