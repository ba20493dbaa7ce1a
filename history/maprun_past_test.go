package history

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"stepback/history/internal/pack"
)

// The past of several blocks, asked for in any order, is what each child's own events say.
func TestMapRunPast(t *testing.T) {
	const day = 24 * time.Hour
	m, random := newMapRun(Standard), rand.New(rand.NewPCG(1, 3))
	var children []*Run
	for i := range 3*pack.BlockSize + 5 {
		child := called(noon.Add(time.Duration(i/100)*50*time.Millisecond), item(0))
		switch {
		case i == 7: // too long for its times to be noted
			child = succeed(extend(child, noon.Add(30*day), Event{Type: TaskSubmitted}), item(1))
		case i == 2*pack.BlockSize+1:
			child = succeed(redrive(fail(child, "")), item(1))
		case i%1000 == 0:
			child = fail(child, "")
		default:
			child = succeed(child, item(1))
		}
		addChild(m, child)
		children = append(children, child)
	}
	m.Add(item(0), 3)
	// A fork replaces the child that was the last of its block to end.
	children[2*pack.BlockSize-1] = fail(called(noon, item(0)), "")
	m.Attach(2*pack.BlockSize-1, children[2*pack.BlockSize-1])
	m.SetStatus(2*pack.BlockSize-1, Failed)
	m.Pack(2*pack.BlockSize - 1)

	var changes []int64
	for _, child := range children {
		for _, at := range turningEvents(child.Events) {
			changes = append(changes, child.Events[at].Time.UnixMilli())
		}
	}
	slices.Sort(changes)
	for name, m := range map[string]*MapRun{"live": m, "read": readOne(t, written(t, parentOf(m))).MapRuns[0]} {
		var past MapRunPast
		if !past.Read(m, []Round{{Start: noon}}) {
			t.Fatalf("%s: the past can't be told", name)
		}
		for range 40 {
			when := noon.Add(time.Duration(random.IntN(6500)) * time.Millisecond)
			passed, _ := slices.BinarySearch(changes, when.UnixMilli()+1)
			if last, next := past.Changes(when); last.UnixMilli() != changes[passed-1] || next.UnixMilli() != changes[passed] {
				t.Fatalf("%s: the changes around %v are %v and %v", name, when, last, next)
			}
			then, want := past.At(when), Counts{Total: m.Len(), Pending: 1}
			for i, child := range children {
				status := Pending
				if run := child.Until(when); run != nil {
					status = run.Status()
				}
				if *want.counter(status)++; then.StatusOf(i) != status {
					t.Fatalf("%s: at %v child %d is %s, want %s", name, when, i, then.StatusOf(i), status)
				}
			}
			if then.Executions != want || then.Items.Pending != want.Pending+2 || then.Items.Running != want.Running {
				t.Fatalf("%s: at %v there are %v with %v, want %v", name, when, then.Executions, then.Items, want)
			}
		}
	}
}

// BenchmarkFirstLookAtThePast has a million children, of which 10,000 run at once.
func BenchmarkFirstLookAtThePast(b *testing.B) {
	for _, c := range []struct {
		name             string
		uneven, redriven bool
	}{{name: "in step"}, {name: "uneven", uneven: true}, {name: "redriven", redriven: true}} {
		b.Run(c.name, func(b *testing.B) {
			m, random := newMapRun(Standard), rand.New(rand.NewPCG(1, 4))
			input, rounds := item(0), []Round{{Start: noon}}
			for i := range 1_000_000 {
				start := noon.Add(time.Duration(i/10_000) * time.Second)
				if c.uneven {
					start = start.Add(time.Duration(random.IntN(900)) * time.Millisecond)
				}
				child := called(start, input)
				if c.redriven && i%1000 == 0 {
					child = redrive(fail(child, ""))
				}
				addChild(m, succeed(child, input))
			}
			if c.redriven {
				rounds = append(rounds, Round{Start: noon.Add(time.Hour)})
			}
			for b.Loop() {
				var past MapRunPast
				if !past.Read(m, rounds) || past.At(noon.Add(95*time.Second)).Executions.Running == 0 {
					b.Fatal("no child is running")
				}
			}
		})
	}
}
