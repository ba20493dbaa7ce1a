package history

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"stepback/history/internal/pack"
)

func TestPackKeepsAll(t *testing.T) {
	packed, attached := newMapRun(Standard), newMapRun(Standard)
	for _, child := range variedChildren() {
		addChild(packed, child)
	}
	for i, child := range variedChildren() {
		attached.Add(child.Events[0].Payload, 1)
		attached.Attach(i, child)
		attached.SetStatus(i, child.Status())
	}
	if len(packed.attached) > 0 {
		t.Errorf("%d children were not packed", len(packed.attached))
	}
	if got, want := dump(parentOf(packed)), dump(parentOf(attached)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got, want := parentOf(packed).Tally(), parentOf(attached).Tally(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if child := packed.Open(0); child.Machine != "orders/Each" || child.Workflow != Standard || !strings.HasSuffix(child.ARN, ":execution:orders/Each:"+child.Name) {
		t.Errorf("the child is %s of %s, %s", child.ARN, child.Machine, child.Workflow)
	}
}

func TestChildrenShareAShapeWhateverTheirTimes(t *testing.T) {
	m := newMapRun(Express)
	for i := range 20 {
		child := fail(called(noon.Add(time.Duration(i)*time.Second), item(i)), item(i).String()+"!")
		child.Last().Time = child.Last().Time.Add(time.Duration(i) * time.Second)
		addChild(m, child)
	}
	m = readOne(t, written(t, parentOf(m))).MapRuns[0].Clone()
	addChild(m, fail(called(noon, item(20)), "later"))
	if len(m.packer.shapes) != 1 {
		t.Errorf("there are %d shapes", len(m.packer.shapes))
	}
}

func TestMembersThatNoFileHoldsDoNotSpoilARow(t *testing.T) {
	m, child := newMapRun(Standard), called(noon, item(0))
	addChild(m, extend(child, noon, Event{Type: "TaskStateAborted", Payload: item(1), Failure: &Failure{"E", "c"}}, Event{Type: ExecutionAborted}))
	if got, want := dump(readOne(t, written(t, parentOf(m)))), dump(parentOf(m)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestChildStaysAttachedWhileItsNestedRunGoesOn(t *testing.T) {
	m, child := newMapRun(Standard), succeed(called(noon, item(0)), item(1))
	child.Nested = []Nested{{4, called(noon, item(2))}}
	if addChild(m, child); m.Open(0) != child {
		t.Error("it was packed")
	}
}

func TestCloneLeavesTheOriginal(t *testing.T) {
	run := kinds()["maprun"]
	before, tally := written(t, run), run.Tally()
	clone := run.MapRuns[0].Clone()
	for i := range clone.Len() {
		clone.Attach(i, succeed(called(noon, item(i)), data(`[]`)))
		clone.SetStatus(i, Succeeded)
		clone.Pack(i)
	}
	if written(t, run) != before || !reflect.DeepEqual(run.Tally(), tally) {
		t.Error("the original changed")
	}
	if got := parentOf(clone).Tally(); got.Calls["Charge"] != clone.Len() || got.Executions != clone.Len()+1 {
		t.Errorf("the replaced children still count: %v", got)
	}
	if clone.Attach(0, nil); clone.Open(0) != nil || clone.Child(0).Input.String() != item(0).String() {
		t.Errorf("a child with no run is %v", clone.Child(0))
	}
}

func TestNth(t *testing.T) {
	m, random := newMapRun(Standard), rand.New(rand.NewPCG(1, 2))
	for range 2*pack.BlockSize + 5 {
		m.Add(data("1"), 2)
	}
	for range m.Len() {
		m.SetStatus(random.IntN(m.Len()), childStatuses[random.IntN(len(childStatuses))])
	}
	seen := map[Status]int{}
	for i := range m.Len() {
		status := m.StatusOf(i)
		if got := m.Nth(status, seen[status]); got != i {
			t.Fatalf("child %d of those %s is %d, want %d", seen[status], status, got, i)
		}
		seen[status]++
	}
	want := slices.DeleteFunc(slices.Collect(m.With(childStatuses[:]...)), func(i int) bool { return m.StatusOf(i) != Failed && m.StatusOf(i) != TimedOut })
	if got := slices.Collect(m.With(Failed, TimedOut)); !slices.Equal(got, want) || len(got) != seen[Failed]+seen[TimedOut] {
		t.Errorf("With gives %d failures, want %d", len(got), seen[Failed]+seen[TimedOut])
	}
	for status, n := range seen {
		if m.Nth(status, n) != -1 || m.Nth(status, -1) != -1 || m.Executions.Of(status) != n || m.Items.Of(status) != 2*n {
			t.Errorf("%s is miscounted", status)
		}
	}
}

func TestTally(t *testing.T) {
	const step = 100 * time.Millisecond
	children := func(w Workflow) *Run {
		m := newMapRun(w)
		addChild(m, succeed(called(noon, item(0)), item(1)))
		addChild(m, fail(called(noon, item(0)), ""))
		m.Add(item(2), 1)
		return parentOf(m)
	}
	retried := extend(called(noon, item(0)), noon, Event{Type: "TaskFailed"}, Event{Type: "TaskScheduled"}, Event{Type: "TaskStarted"})
	interleaved := extend(&Run{}, noon, Event{Type: ExecutionStarted}, Event{Type: "ParallelStateEntered", Name: "P"}, Event{Type: ParallelStateStarted},
		Event{Type: "TaskStateEntered", Name: "A"}, Event{Type: "TaskStateEntered", Name: "B", Previous: 3},
		Event{Type: "ActivityScheduled", Previous: 4}, Event{Type: "ActivityFailed"}, Event{Type: ParallelStateStarted})
	charge := func(n int) map[string]int { return map[string]int{"Charge": n} }
	for name, c := range map[string]struct {
		run  *Run
		want Tally
	}{
		"retry":             {succeed(retried, item(1)), Tally{charge(2), 4, 1, 2 * step, 0, 0, 0, nil}},
		"retried branches":  {interleaved, Tally{map[string]int{"A": 1}, 5, 1, step, 0, 0, 0, nil}},
		"redrive":           {kinds()["redriven"], Tally{charge(2), 4, 1, 13 * step, 0, 0, 0, nil}},
		"restart":           {kinds()["express"], Tally{charge(2), 5, 2, 3 * step, 0, 0, 1, nil}},
		"nested":            {kinds()["plain"], Tally{charge(2), 6, 2, 4 * step, 0, 0, 0, nil}},
		"Standard children": {children(Standard), Tally{charge(2), 11, 3, 5 * step, 0, 0, 0, nil}},
		"Express children":  {children(Express), Tally{charge(2), 5, 3, 5 * step, 2, 4 * step, 0, nil}},
	} {
		got := c.run.Tally()
		if got.answers = nil; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
