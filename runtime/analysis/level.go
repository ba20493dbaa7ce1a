package analysis

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/tracing"
)

// Place is an event of a state, in a run or in one below it. It keeps no part of the run in memory.
type Place struct {
	Hops    []history.Hop    // from the root run
	Machine string           // the name of the nested machine that it is in, or ""
	State   string           // "" for the execution itself
	Items   history.ItemPath // of the Maps around it, Distributed ones too
	Event   int              // an id
}

// A level is one run in a tree of Map Runs and nested executions, as it stood at a cursor.
type level struct {
	*timeline.Timeline
	cursor  int
	root    *history.Run
	hops    []history.Hop
	above   *level
	starter *timeline.Node      // the attempt, in the level above, that started this run
	machine func() *asl.Machine // gives nil if there is no definition
	below   map[history.Hop]*level
	values  map[holder]payload.Value
	turns   int // how many Catches and Choices the current search for a cause has looked into
}

// topLevel is the whole of a run. With no machine, it compiles the run's own definition when that is first needed.
func topLevel(run *history.Run, machine *asl.Machine) *level {
	l := &level{Timeline: timeline.New(run), cursor: len(run.Events) - 1, root: run, machine: machineOf(run)}
	if machine != nil {
		l.machine = func() *asl.Machine { return machine }
	}
	return l
}

func machineOf(run *history.Run) func() *asl.Machine {
	return sync.OnceValue(func() *asl.Machine {
		machine, _ := asl.FromValue(run.Definition, run.Workflow) // nil if there is none, or if it does not compile
		return machine
	})
}

// down is the level of a run that this one started. It is nil if the history lacks that run's events.
func (l *level) down(hop history.Hop) *level {
	if known := l.below[hop]; known != nil {
		return known
	}
	run := l.Run().At(hop)
	if run == nil || len(run.Events) == 0 {
		return nil
	}
	at, _ := l.Run().Index(l.Run().StartedBy(hop))
	inner := &level{Timeline: timeline.New(run), cursor: len(run.Events) - 1, root: l.root,
		hops: append(slices.Clip(l.hops), hop), above: l, starter: l.Owner(at), machine: l.machine}
	if hop.Kind == history.ToNested {
		inner.machine = machineOf(run)
	}
	if l.below == nil {
		l.below = map[history.Hop]*level{}
	}
	l.below[hop] = inner
	return inner
}

// causeOfChild is the root cause of a child of a Map Run, whose level it does not keep: there may be a million.
func (l *level) causeOfChild(mapRun, child int) *RootCause {
	defer func() { clear(l.below) }()
	return l.down(history.ChildHop(mapRun, child)).rootCause()
}

// at follows hops. It is nil if they lead to no run.
func (l *level) at(hops []history.Hop) *level {
	for _, hop := range hops {
		if l = l.down(hop); l == nil {
			break
		}
	}
	return l
}

// newSearch gives the next search for a cause its whole limit of turns, here and in the runs above.
func (l *level) newSearch() *level {
	for in := l; in != nil; in = in.above {
		in.turns = 0
	}
	return l
}

// hop is the one that leads here from the level above.
func (l *level) hop() history.Hop { return l.hops[len(l.hops)-1] }

// state is the definition of a node's state. It is nil if there is none, or if it is of another type.
func (l *level) state(n *timeline.Node) *asl.State {
	if machine := l.machine(); machine != nil {
		if state := machine.State(n.Name); state != nil && string(state.Type) == n.Type {
			return state
		}
	}
	return nil
}

func (l *level) event(position int) *history.Event { return &l.Run().Events[position] }

// place names the event at a position as one of a node's state.
func (l *level) place(n *timeline.Node, position int) Place {
	p := Place{Hops: l.hops, State: strings.Clone(n.Name), Items: n.Items(), Event: l.event(position).ID}
	for in := l; in.above != nil; in = in.above {
		if in.hop().Kind == history.ToNested {
			p.Machine = strings.Clone(in.Run().Machine)
			break
		}
		p.Items = slices.Concat(in.starter.Items(), history.ItemPath{in.hop().Index}, p.Items)
	}
	return p
}

// endOf is the position of the node's last own event, or else that of its beginning.
func (l *level) endOf(n *timeline.Node) int {
	return max(l.Find(n, l.cursor, func(history.Type) bool { return true }), n.First())
}

// attempt is the node itself if it is an attempt, and else its latest one, or nil.
func (l *level) attempt(n *timeline.Node) *timeline.Node {
	if n.Kind == timeline.Visit {
		return n.ChildAt(l.cursor)
	}
	return n
}

// nested is the level of the execution that a Task's attempt started, or nil.
func (l *level) nested(attempt *timeline.Node) *level {
	if i := l.Nested(attempt); i >= 0 {
		return l.down(history.NestedHop(i))
	}
	return nil
}

// called is what a Task's latest attempt called. It is zero if the events do not say.
func (l *level) called(visit *timeline.Node) history.Details {
	if attempt := l.attempt(visit); attempt != nil {
		return *cmp.Or(l.event(attempt.First()).Details, &history.Details{})
	}
	return history.Details{}
}

// decide evaluates a Choice again. It is false if that does not lead where the run went.
func (l *level) decide(choice *timeline.Node) ([]tracing.Rule, bool) {
	if l.state(choice) == nil {
		return nil, false
	}
	frame, err := runtime.VisitRef{Machine: l.machine(), Root: l.root, Hops: l.hops, Timeline: l.Timeline, Visit: choice, Cursor: l.endOf(choice)}.Frame()
	if err != nil {
		return nil, false
	}
	var trace tracing.Trace
	next, went := frame.Traced(&trace).Decide().Next, choice.Next()
	return trace.Rules, went == nil || next != nil && next.Name == went.Name
}
