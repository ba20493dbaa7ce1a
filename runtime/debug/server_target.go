package debug

import (
	"slices"
	"sync/atomic"
	"time"

	"stepback/history"
	"stepback/runtime"
)

// Process is an execution that a server runs on its own goroutines, behind a lock.
type Process interface {
	View(look func(*runtime.Execution))
	Do(change func(*runtime.Execution) error) error
	Hold() // stops it and its clock
	Release()
}

// Target is the server's side of the debugger for one execution. It holds the execution at a
// breakpoint, or where a move ends, whether or not a session is attached.
type Target struct {
	process Process
	traps   *Traps
	config  runtime.Config // for a session's forks
	halt    atomic.Pointer[Halt]

	// Guarded by the process's lock.
	goal        goal
	steps       int
	root        runningChild
	children    runningChildren // since the latest redrive
	breakpoints *Breakpoints
	parsed      []Trap // what breakpoints was made of
}

// Halt is where an execution is held.
type Halt struct {
	State      string // or "" between states
	Breakpoint string // or "" if a person stopped it there
	// Ending says that the step which met the breakpoint also ended the execution, as an error that nothing handles does.
	// Clients learn of the end once it is released.
	Ending bool
	at     runtime.Position
}

// goal is where a move that has released the execution ends. The zero goal is nowhere.
type goal struct {
	kind Move
	hops []history.Hop
	from int          // for Over and Out, the position at which move.from begins, or -1
	run  *history.Run // the one at hops
}

// NewTarget watches a process through Stepped. Nothing that is run with the Config may reach the server.
func NewTarget(process Process, traps *Traps, forks runtime.Config) *Target {
	return &Target{process: process, traps: traps, config: forks}
}

// Halt is nil unless the execution is held. It takes no lock.
func (t *Target) Halt() *Halt { return t.halt.Load() }

// Shown is the run as clients may see it. Call it with the process locked.
func (t *Target) Shown(x *runtime.Execution) *history.Run {
	if halt := t.Halt(); halt == nil || !halt.Ending {
		return x.Run()
	}
	run := *x.Run()
	run.Events = slices.Clip(run.Events[:len(run.Events)-1])
	return &run
}

// Stepped reports whether to hold the execution. Call it after each step, with the process locked.
func (t *Target) Stepped(x *runtime.Execution) (hold bool) {
	t.steps++
	root := x.Run()
	ended := root.Status() != history.Running
	if t.halt.Store(nil); ended && t.root.seen == len(root.Events) { // only children that outlive it are left
		return false
	} else if ended {
		t.goal = goal{}
	}
	if t.root.run != root { // a start or a redrive
		t.root.place, t.children = place{root: root, run: root}, childrenSince(time.Time{})
		for i := range root.Events {
			if e := &root.Events[i]; e.Type == history.ExecutionRedriven {
				t.root.seen, t.children.since = i, e.Time
			}
		}
	}
	if traps := t.traps.Breakpoints(); !slices.Equal(traps, t.parsed) {
		t.parsed, t.breakpoints = traps, breakpointsFor(t.config)
		t.breakpoints.take(traps)
	}
	var halt *Halt
	if hops, run := x.Stepped(); run != root {
		halt = t.check(t.children.unseen(root, hops, run))
	}
	if halt == nil {
		halt, t.root.seen = t.check(&t.root.place, t.root.seen), len(root.Events)
	}
	if halt == nil && t.goal.run != nil && t.goal.run.Status() != history.Running { // the child in view has ended
		halt = haltAt(&t.root.place, len(root.Events)-1)
	}
	if ended {
		t.children, t.root = runningChildren{}, runningChild{seen: len(root.Events)}
	}
	if halt != nil {
		if t.goal = (goal{}); ended {
			halt.Ending, halt.at = true, runtime.Position{Cursor: len(root.Events) - 1}
		}
		t.halt.Store(halt)
	}
	return halt != nil
}

// check looks for a stop among the events from a position on.
func (t *Target) check(p *place, from int) *Halt {
	for position := from; position < len(p.run.Events); position++ {
		if t.breakpoints != nil {
			if b := t.breakpoints.holdingAt(p, position); b != nil {
				halt := haltAt(p, position)
				halt.Breakpoint = b.String()
				return halt
			}
		}
		if t.goal.isAt(p, position) {
			return haltAt(p, position)
		}
	}
	return nil
}

func haltAt(p *place, position int) *Halt {
	halt := &Halt{at: runtime.Position{Hops: p.hops, Cursor: position}}
	if visit := p.timeline().VisitAt(position); visit != nil {
		halt.State = visit.Name
	}
	return halt
}

func (g *goal) isAt(p *place, position int) bool {
	switch e := &p.run.Events[position]; {
	case g.run == nil:
		return false
	case p.run != g.run:
		return g.kind == Step && e.Type.Entered() && isBelow(p.hops, g.hops)
	case g.kind == Step || g.kind == Play || e.Type.Outcome() != history.Running:
		return stopsStep(e)
	default:
		return e.Type.Entered() && (g.from < 0 || isPast(p.timeline().Owner(position), p.timeline().Owner(g.from), position))
	}
}

// Hold stops the execution where it is, unless it has ended.
func (t *Target) Hold() {
	t.process.Hold()
	ended := false
	t.process.View(func(x *runtime.Execution) {
		run := x.Run()
		if t.goal, ended = (goal{}), run.Status() != history.Running; !ended {
			t.halt.CompareAndSwap(nil, haltAt(&place{root: run, run: run}, len(run.Events)-1))
		}
	})
	if ended && t.Halt() == nil {
		t.process.Release() // children may outlive it
	}
}

// Release lets a held execution go on to the next breakpoint.
func (t *Target) Release() {
	if halt := t.Halt(); halt != nil {
		t.release(halt, goal{kind: Continue})
	}
}

// release does nothing if the execution has come to another halt than the one that the caller has seen.
func (t *Target) release(seen *Halt, to goal) {
	t.process.Hold() // or it could reach the goal before the Release below, which would undo that halt
	free := false
	t.process.View(func(x *runtime.Execution) {
		if free = t.halt.CompareAndSwap(seen, nil) || t.Halt() == nil; free {
			if t.goal = to; to.kind != Continue {
				t.goal.run = x.Run().At(to.hops...)
			}
		}
	})
	if free {
		t.process.Release()
	}
}
