package debug

import (
	"slices"
	"time"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
)

// level is one execution on the way from the root to the child in view.
type level struct {
	hops     []history.Hop
	run      *history.Run
	timeline *timeline.Timeline
	machine  *asl.Machine // nil if unknown
	inferred *asl.Machine
	scope    *asl.Scope

	reached     int // the furthest that the cursor has stood between moves
	cursor      int
	moment      time.Time // if not zero, the cursor stands at this time after its event; read it with between
	momentAfter int       // that event's position
	selection   Selection

	cause   *analysis.RootCause // as it was at causeAt
	causeAt Version

	marker  marker
	pasts   map[int]*mapRunPast // by Map Run
	watched map[round]int       // see toWatch

	anchor  int  // the position in the parent of the event that started this child
	entered int  // the position whose children a forward move has already searched, or -1
	pinned  bool // opened by the user, so Continue stops at its end
	ranLive bool // the interpreter stepped while it was in view
}

func newLevel(line *timeline.Timeline, machine *asl.Machine) *level {
	l := &level{run: line.Run(), timeline: line, machine: machine, entered: -1, pasts: map[int]*mapRunPast{}, watched: map[round]int{}}
	l.cursor = l.last()
	return l
}

// child is the level for a run that this one started.
func (l *level) child(hop history.Hop, run *history.Run) *level {
	machine, scope := childMachine(l.run, l.machine, hop, run)
	c := newLevel(l.timeline.Child(hop, run), machine)
	c.hops, c.scope = append(slices.Clip(l.hops), hop), scope
	c.anchor, _ = l.run.Index(l.run.StartedBy(hop))
	return c
}

func childMachine(parent *history.Run, machine *asl.Machine, hop history.Hop, child *history.Run) (*asl.Machine, *asl.Scope) {
	if hop.Kind == history.ToNested {
		nested, _ := asl.FromValue(child.Definition, child.Workflow) // with none that compiles, it is drawn from its events
		return nested, nil
	}
	if machine != nil {
		if state := machine.State(parent.MapRuns[hop.MapRun].State); state != nil && len(state.Branches) > 0 {
			return machine, state.Branches[0]
		}
	}
	return nil, nil
}

// startedAt is the Map Run or nested run that the event at a position started. A Map Run's Index is 0.
func startedAt(run *history.Run, position int) (history.Hop, bool) {
	id := run.Events[position].ID
	if i, ok := slices.BinarySearchFunc(run.Nested, id, func(n history.Nested, id int) int { return n.Event - id }); ok {
		return history.NestedHop(i), true
	}
	i, ok := slices.BinarySearchFunc(run.MapRuns, id, func(m *history.MapRun, id int) int { return m.Event - id })
	return history.ChildHop(i, 0), ok
}

// hop leads here from the parent. The root has none.
func (l *level) hop() history.Hop { return l.hops[len(l.hops)-1] }

// outcome is the status with which the cursor's event ends the execution, or Running.
func (l *level) outcome() history.Status { return l.run.Events[l.cursor].Type.Outcome() }

func (l *level) last() int { return len(l.run.Events) - 1 }

func (l *level) ended() bool { return l.run.Status() != history.Running }

func (l *level) drawn() *asl.Machine {
	if l.machine != nil {
		return l.machine
	}
	if l.inferred == nil {
		l.inferred = asl.Infer(l.timeline)
	}
	return l.inferred
}

// follow selects the visit at the cursor. On the last event of a failed run, it selects the visit that failed.
func (l *level) follow() {
	visit := l.timeline.VisitAt(l.cursor)
	if outcome := l.outcome(); outcome != history.Running && outcome != history.Succeeded {
		if failed := l.timeline.FailedVisit(l.cursor); failed != nil && failed.StatusAt(l.cursor) != timeline.Caught {
			visit = failed
		}
	}
	if visit != nil {
		l.selection = selectionOf(visit)
		return
	}
	l.selection = Selection{}
	scope := l.scope
	if scope == nil {
		scope = l.drawn().Root
	}
	if scope != nil && scope.Start != nil {
		l.selection.State = scope.Start.Name
	}
}

func isPrefix(prefix, hops []history.Hop) bool {
	return len(prefix) <= len(hops) && slices.Equal(prefix, hops[:len(prefix)])
}

// isBelow reports whether the execution at hops was started by the one at outer, directly or not.
func isBelow(hops, outer []history.Hop) bool { return len(hops) > len(outer) && isPrefix(outer, hops) }
