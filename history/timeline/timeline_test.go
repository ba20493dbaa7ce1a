package timeline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"stepback/history"
	"stepback/history/payload"
)

// script reads a run from lines of `id link Type [name] [#number] [!error] [=payload]`
// and `note kind event after error`.
func script(text string) *history.Run {
	run := &history.Run{}
	number := func(word string) int { n, _ := strconv.Atoi(word); return n }
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line, data, hasData := strings.Cut(strings.TrimSpace(line), " =")
		words := strings.Fields(line)
		if words[0] == "note" {
			run.Notes = append(run.Notes, history.Note{Kind: history.NoteKind(words[1]), Event: number(words[2]), After: number(words[3]), Failure: &history.Failure{Error: words[4]}})
			continue
		}
		e := history.Event{ID: number(words[0]), Previous: number(words[1]), Type: history.Type(words[2])}
		e.Time = time.Date(2026, 1, 1, 0, 0, 0, e.ID*1e6, time.UTC)
		if hasData {
			e.Payload = payload.Raw(data)
		}
		for _, word := range words[3:] {
			switch word[0] {
			case '#':
				e.Number = number(word[1:])
			case '!':
				e.Failure = &history.Failure{Error: word[1:]}
			default:
				e.Name = word
			}
		}
		run.Events = append(run.Events, e)
	}
	return run
}

// outline spells a tree: each node's events, and each change of its status or error, by event id.
func outline(t *Timeline) string {
	var out strings.Builder
	var write func(n *Node, indent string)
	write = func(n *Node, indent string) {
		label := [...]string{"execution", n.Type + " " + n.Name, "attempt", "branch", "iteration"}[n.Kind]
		var ids []int
		for _, at := range n.Events {
			ids = append(ids, t.event(at).ID)
		}
		fmt.Fprintf(&out, "%s%s %d %v", indent, label, n.Index, ids)
		for at, was := 0, NotReached; at < t.Len(); at++ {
			if status := n.StatusAt(at); status != was {
				if was != NotReached || status != Running {
					fmt.Fprintf(&out, " | %d %s", t.event(at).ID, ending(status.String(), t.Failure(n, at)))
				}
				was = status
			}
		}
		out.WriteByte('\n')
		for _, child := range n.Children {
			write(child, indent+"  ")
		}
	}
	write(t.Root(), "")
	if failed := t.FailedVisit(t.Len() - 1); failed != nil {
		fmt.Fprintf(&out, "failed visit: %s %v\n", failed.Name, []int(failed.Items()))
	}
	for _, call := range t.Calls() {
		if call.Repeat != NoRepeat {
			fmt.Fprintf(&out, "call %d repeats %d: %s of %s\n", t.event(call.Node.First()).ID, t.event(call.Earlier.First()).ID, call.Repeat, call.Container.Name)
		}
	}
	return out.String()
}

func scripts(t testing.TB) map[string]string {
	files, _ := filepath.Glob("testdata/*.txt")
	found := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		found[file] = string(text)
	}
	return found
}

func TestTrees(t *testing.T) {
	for file, text := range scripts(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			events, want, _ := strings.Cut(text, "--\n")
			whole := script(events)
			tl := New(whole)
			checkShape(t, tl)
			if got := outline(tl); os.Getenv("UPDATE") != "" {
				if err := os.WriteFile(file, []byte(events+"--\n"+got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}

			growing := &history.Run{}
			live := New(growing)
			for i, e := range whole.Events {
				growing.Events = whole.Events[:i+1]
				growing.Notes = slices.DeleteFunc(slices.Clone(whole.Notes), func(n history.Note) bool { return n.After >= e.ID })
				live.Update()
				live.Calls()
			}
			if got, want := outline(live), outline(tl); got != want {
				t.Errorf("event by event, got\n%swant\n%s", got, want)
			}
		})
	}
}

// checkShape holds for any events at all.
func checkShape(t rapid.TB, tl *Timeline) {
	owned, end := 0, tl.Len()-1
	var check func(n *Node)
	check = func(n *Node) {
		for _, at := range n.Events {
			if owned++; tl.Owner(at) != n || at < n.First() {
				t.Fatalf("event %d is not its node's", at)
			}
		}
		if tl.run.Status() != history.Running && n.StatusAt(end) == Running {
			t.Fatalf("%s runs after the end:\n%s", n.Name, outline(tl))
		}
		for i, child := range n.Children {
			if child.Parent != n || child.First() < n.First() || i > 0 && child.First() <= n.Children[i-1].First() {
				t.Fatalf("%s is out of order:\n%s", child.Name, outline(tl))
			}
			if (child.Kind == Visit) != n.scope() || (child.Kind == Attempt) != (n.Kind == Visit) {
				t.Fatalf("kind %d is under kind %d", child.Kind, n.Kind)
			}
			check(child)
		}
		if end >= 0 {
			tl.Input(n)
			tl.Output(n, end)
			tl.Failure(n, end)
		}
	}
	if check(tl.Root()); owned != tl.Len() {
		t.Fatalf("nodes have %d of %d events", owned, tl.Len())
	}
}

func TestDamagedHistories(t *testing.T) {
	var pool []history.Event
	all := scripts(t)
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		events, _, _ := strings.Cut(all[file], "--\n")
		pool = append(pool, script(events).Events...)
	}
	rapid.Check(t, func(t *rapid.T) {
		run := &history.Run{}
		for range rapid.IntRange(0, 5).Draw(t, "pieces") {
			from := rapid.IntRange(0, len(pool)-1).Draw(t, "from")
			run.Events = append(run.Events, pool[from:min(from+rapid.IntRange(1, 30).Draw(t, "length"), len(pool))]...)
		}
		if rapid.Bool().Draw(t, "renumber") {
			for i := range run.Events {
				e := &run.Events[i]
				e.ID, e.Previous = i+1, i+1-(e.ID-e.Previous)+rapid.SampledFrom([]int{0, 0, 0, 0, -2, 1, 5}).Draw(t, "slip")
			}
		}
		tl := New(run)
		checkShape(t, tl)
		outline(tl)
		if d := Diff(run, run); !d.Same() {
			t.Fatalf("a run differs from itself:\n%s", d)
		}
	})
}

func TestEndlessNestingIsBounded(t *testing.T) {
	run := &history.Run{}
	for id := 1; id < 6000; id += 2 {
		run.Events = append(run.Events,
			history.Event{ID: id, Previous: id - 1, Type: "ParallelStateEntered", Name: "P"},
			history.Event{ID: id + 1, Previous: id, Type: history.ParallelStateStarted})
	}
	for _, visit := range New(run).Visits("P") {
		if visit.depth > maxDepth+1 {
			t.Fatalf("a visit is %d deep", visit.depth)
		}
	}
}

func TestFruitlessSearchesAreBounded(t *testing.T) {
	const events = 20_000
	run := script("1 0 ExecutionStarted\n2 0 ParallelStateEntered P\n3 2 ParallelStateStarted")
	for id := 4; id < events; id++ {
		kind := history.Type("PassStateEntered")
		if id > events/2 {
			kind = "TaskStateAborted"
		}
		run.Events = append(run.Events, history.Event{ID: id, Previous: 3, Type: kind, Name: "Q"})
	}
	if tl := New(run); tl.folder.searched > searchAllowance+searchPerEvent*events || len(tl.Visits("Q")) != events/2-3 {
		t.Errorf("it looked at %d nodes, and has %d visits", tl.folder.searched, len(tl.Visits("Q")))
	}
}

// A log at the level ERROR has only the events of a failure.
func TestATaskThatFailedOutsideItsLostContainerIsFailed(t *testing.T) {
	tl := New(script("23 16 TaskFailed !E\n24 23 MapIterationFailed M #1\n25 23 MapStateFailed\n26 23 ExecutionFailed !E"))
	if status := tl.Visits(Unnamed)[0].StatusAt(tl.Len() - 1); status != Failed {
		t.Errorf("it is %s:\n%s", status, outline(tl))
	}
}

func TestVariablesAreScoped(t *testing.T) {
	run := script(`
		1 0 ExecutionStarted
		2 0 PassStateEntered Set
		3 2 PassStateExited Set
		4 3 ParallelStateEntered Both
		5 4 ParallelStateStarted
		6 5 PassStateEntered Left
		7 5 PassStateEntered Right
		8 6 PassStateExited Left
		9 7 PassStateExited Right
		10 9 ParallelStateSucceeded
		11 9 ParallelStateExited Both`)
	run.Setup = &history.Setup{Variables: payload.NewObject(payload.Member{Key: "given", Value: payload.Int(0)})}
	for id, name := range map[int]string{3: "outer", 8: "inner", 11: "given"} {
		run.Events[id-1].Details = &history.Details{Assigned: []history.Variable{{Name: name, Value: payload.Of(payload.Int(id))}}}
	}
	tl := New(run)
	for _, c := range []struct {
		state string
		id    int
		want  string
	}{
		{"Set", 2, "given=0"}, {"Left", 7, "given=0 outer=3"}, {"Left", 8, "given=0 outer=3 inner=8"},
		{"Right", 9, "given=0 outer=3"}, {"Both", 11, "given=11 outer=3"},
	} {
		var got []string
		for _, v := range tl.Variables(tl.Visits(c.state)[0], c.id-1) {
			got = append(got, v.Name+"="+v.Value.String())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("at %s, event %d: got %v, want %s", c.state, c.id, got, c.want)
		}
	}
}

// loops is a Map whose iterations take turns, each calling one Task so many times.
func loops(iterations, rounds int) *history.Run {
	run := script("1 0 ExecutionStarted\n2 0 MapStateEntered Each\n3 2 MapStateStarted")
	links := make([]int, iterations)
	add := func(i int, kind history.Type, name string) {
		run.Events = append(run.Events, history.Event{ID: len(run.Events) + 1, Previous: max(links[i], 3), Type: kind, Name: name, Number: i})
		links[i] = len(run.Events)
	}
	for i := range iterations {
		add(i, history.MapIterationStarted, "Each")
	}
	for range rounds {
		for _, kind := range []history.Type{"TaskStateEntered", "TaskScheduled", "TaskStarted", "TaskSucceeded", "TaskStateExited"} {
			for i := range iterations {
				add(i, kind, "Poll")
			}
		}
	}
	return run
}

func TestLoopsAreCountedByScopeAndAreNoRepeats(t *testing.T) {
	tl := New(loops(3, 40))
	for i, call := range tl.Calls() {
		if visit := call.Node.Parent; visit.Index != i/3 || visit.Items()[0] != i%3 || call.Repeat != NoRepeat {
			t.Fatalf("call %d is visit %d of item %v, repeat %q", i, visit.Index, visit.Items(), call.Repeat)
		}
	}
}

func TestExpressRestartRepeatsCalls(t *testing.T) {
	run := loops(1, 3)
	run.Earlier = []*history.Run{loops(1, 2)}
	var got []Repeat
	for _, call := range New(run).Calls() {
		got = append(got, call.Repeat)
	}
	if want := []Repeat{ExpressRestart, ExpressRestart, NoRepeat}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestElapsedLeavesOutTheWaitForARedrive(t *testing.T) {
	run := script(`
		1 0 ExecutionStarted
		2 1 FailStateEntered Stop
		3 2 ExecutionFailed
		4 3 ExecutionRedriven
		5 4 ExecutionFailed`)
	for i, seconds := range []time.Duration{0, 1, 3, 3600, 3604} {
		run.Events[i].Time = time.Time{}.Add(seconds * time.Second)
	}
	for span, want := range map[[2]int]time.Duration{{1, 4}: 6, {1, 2}: 2, {2, 3}: 0, {3, 4}: 4} {
		if got := New(run).Elapsed(span[0], span[1]); got != want*time.Second {
			t.Errorf("%v: got %v", span, got)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for _, rounds := range []int{125, 1250} {
		run := loops(40, rounds)
		b.Run(strconv.Itoa(rounds*200), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				New(run)
			}
		})
	}
}
