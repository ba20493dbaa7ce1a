package probe

import (
	"cmp"
	"iter"
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Scope is one execution of a run: the run itself, or a Map Run's child at any depth.
type Scope struct {
	*timeline.Timeline
	Hops   []history.Hop
	nested string           // the name of the nested machine whose states these are, or ""
	items  history.ItemPath // of the Maps around a child
}

// Top is the scope of a run itself.
func Top(run *history.Run) Scope { return Scope{Timeline: timeline.New(run)} }

// End is the cursor at the last event.
func (s Scope) End() int { return s.Len() - 1 }

// FailureOf is the error with which a node ended. It is empty if there is none, or if the history does not record it.
func (s Scope) FailureOf(n *timeline.Node) history.Failure {
	return *cmp.Or(s.Failure(n, s.End()), &history.Failure{})
}

// Items are the items that a node is in, outermost first, as --fail counts them.
func (s Scope) Items(n *timeline.Node) history.ItemPath { return slices.Concat(s.items, n.Items()) }

// Children yields the children that an attempt's Map Run started, if it has one.
func (s Scope) Children(attempt *timeline.Node) iter.Seq[Scope] {
	return func(yield func(Scope) bool) {
		index := s.MapRun(attempt)
		if index < 0 {
			return
		}
		record, outer, item := s.Run().MapRuns[index], s.Items(attempt), 0
		for i := range record.Len() {
			if run := record.Open(i); run != nil && len(run.Events) > 0 {
				child := Scope{timeline.New(run), append(slices.Clip(s.Hops), history.ChildHop(index, i)), s.nested, append(slices.Clip(outer), item)}
				if !yield(child) {
					return
				}
			}
			item += max(record.Child(i).Items, 1)
		}
	}
}

// Walk goes through every visit, also those of Map Runs' children: each state, then what is inside it.
func (s Scope) Walk(f func(s Scope, visit *timeline.Node)) { s.walk(s.Root(), f) }

func (s Scope) walk(parent *timeline.Node, f func(Scope, *timeline.Node)) {
	for _, n := range parent.Children {
		if n.Kind == timeline.Visit {
			f(s, n)
		}
		s.walk(n, f)
		for child := range s.Children(n) {
			child.Walk(f)
		}
	}
}

// IsFirst reports whether a visit is its execution's first, at which a walk can do what it does once for each scope.
func (s Scope) IsFirst(visit *timeline.Node) bool { return visit == s.Root().Children[0] }

// WalkNested is Walk, and then goes through the executions that Tasks started.
func (s Scope) WalkNested(f func(s Scope, visit *timeline.Node)) {
	var nested []history.Nested
	s.Walk(func(s Scope, visit *timeline.Node) {
		if f(s, visit); s.IsFirst(visit) {
			nested = append(nested, s.Run().Nested...)
		}
	})
	for _, n := range nested {
		Scope{Timeline: timeline.New(n.Run), nested: n.Run.Machine}.WalkNested(f)
	}
}

// Catcher is the index of the catcher through which a visit left, or -1.
func (s Scope) Catcher(state *asl.State, visit *timeline.Node) int {
	if visit.StatusAt(s.End()) != timeline.Caught {
		return -1
	}
	name, next := s.FailureOf(visit).Error, visit.Next()
	return slices.IndexFunc(state.Catch, func(c asl.Catcher) bool {
		// A missed heartbeat is on record as a timeout.
		matches := runtime.ErrorMatches(c.Errors, name) || name == errname.Timeout && slices.Contains(c.Errors, errname.HeartbeatTimeout)
		return matches && (next == nil || c.Next.Name == next.Name)
	})
}

// Inside lists the states within a Parallel or a Map, at any depth.
func Inside(state *asl.State) []*asl.State {
	var states []*asl.State
	for _, branch := range state.Branches {
		for _, inner := range branch.States {
			states = append(append(states, inner), Inside(inner)...)
		}
	}
	return states
}
