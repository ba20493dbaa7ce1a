package fake

import (
	"cmp"
	"maps"
	"slices"

	"stepback/cmd/internal/probe"
	"stepback/cmd/internal/shape"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// route is the way that a run is meant to take.
type route struct {
	via     map[*asl.State]asl.Edge // the first way out of each state on it
	throws  map[*asl.State]string   // the error of each Task that fails
	arrays  bool                    // see shape.Study.Arrays
	items   map[*asl.State]int      // see shape.Study.Items
	lessons shape.Lessons
}

func newRoute() route {
	return route{via: map[*asl.State]asl.Edge{}, throws: map[*asl.State]string{}, items: map[*asl.State]int{}}
}

func (r route) clone() route {
	return route{maps.Clone(r.via), maps.Clone(r.throws), r.arrays, maps.Clone(r.items), r.lessons}
}

func (r route) hasCatcher() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.via)), func(edge asl.Edge) bool { return edge.Kind == asl.CatchEdge })
}

// leadTo adds the way from the start to a state, through as few catchers as can be.
func (r route) leadTo(target *asl.State) {
	for ; target != nil; target = target.Scope.Parent {
		if outer := target.Scope.Parent; outer != nil && outer.Type == asl.Map {
			r.items[outer] = max(r.items[outer], 1)
		}
		for _, hop := range wayTo(target) {
			if _, set := r.via[hop.from]; set {
				continue
			}
			if r.via[hop.from] = hop.edge; hop.edge.Kind == asl.CatchEdge {
				if causes := causesOf(hop.from, hop.edge.Index); len(causes) > 0 {
					r.provoke(causes[0])
				}
			}
		}
	}
}

func (r route) provoke(c cause) {
	if _, set := r.throws[c.state]; !set && c.state.Type == asl.Task {
		r.throws[c.state] = c.error
	}
	r.leadTo(c.state)
}

type hop struct {
	from *asl.State
	edge asl.Edge
}

// wayTo is the hops within a state's own scope that lead to it, last first.
func wayTo(target *asl.State) []hop {
	came := map[*asl.State]hop{target.Scope.Start: {}}
	queue := []*asl.State{target.Scope.Start}
	var caught []hop // taken only once nothing else is left
	take := func(h hop) {
		if _, seen := came[h.edge.To]; !seen {
			came[h.edge.To], queue = h, append(queue, h.edge.To)
		}
	}
	for len(queue)+len(caught) > 0 {
		if len(queue) == 0 {
			take(caught[0])
			caught = caught[1:]
			continue
		}
		state := queue[0]
		queue = queue[1:]
		for _, edge := range state.Edges() {
			if edge.Kind == asl.CatchEdge {
				caught = append(caught, hop{state, edge})
			} else {
				take(hop{state, edge})
			}
		}
	}
	var way []hop
	for h := came[target]; h.from != nil; h = came[h.from] {
		way = append(way, h)
	}
	return way
}

// cause is a Task that throws an error, or a Fail state that is entered.
type cause struct {
	state *asl.State
	error string
}

// causesOf are the failures that may end in a state's catcher, the likeliest first.
func causesOf(state *asl.State, catcher int) []cause {
	takes := func(name string) bool {
		return slices.IndexFunc(state.Catch, func(c asl.Catcher) bool { return runtime.ErrorMatches(c.Errors, name) }) == catcher
	}
	distributed := state.Map != nil && state.Map.Distributed
	var direct, indirect []cause
	for _, inner := range append([]*asl.State{state}, probe.Inside(state)...) {
		switch inner.Type {
		case asl.Task:
			for _, name := range append(slices.Clone(state.Catch[catcher].Errors), probe.Unnamed, errname.Timeout) {
				if name == errname.All {
					continue
				}
				// A Distributed Map fails under its own name, whatever its children's errors are.
				if distributed && takes(errname.ToleratedFailureThreshold) && name != errname.ToleratedFailureThreshold || !distributed && takes(name) {
					if escapes(inner, state, name) {
						direct = append(direct, cause{inner, name})
					} else {
						indirect = append(indirect, cause{inner, name})
					}
				}
			}
		case asl.Fail:
			name, known := cmp.Or(inner.Error, &asl.Expr{Literal: payload.String("")}).Literal.(payload.String)
			if distributed && takes(errname.ToleratedFailureThreshold) || !distributed && (!known || takes(string(name))) {
				indirect = slices.Insert(indirect, 0, cause{state: inner})
			}
		}
	}
	return append(direct, indirect...)
}

// escapes reports whether no catcher from a Task up to, but not at, an enclosing state takes an error.
func escapes(task, outer *asl.State, name string) bool {
	for state := task; state != outer; state = state.Scope.Parent {
		if slices.ContainsFunc(state.Catch, func(c asl.Catcher) bool { return runtime.ErrorMatches(c.Errors, name) }) {
			return false
		}
	}
	return true
}
