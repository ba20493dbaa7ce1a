package analysis

import (
	"cmp"
	"slices"

	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/tracing"
)

// EdgeTaken is the rule, Default or catcher by which a visit left. The events tell only the next state, which several may share.
// It is not known if the history lacks the data, or a recorded Choice drew on the clock, the context or chance.
func EdgeTaken(ref runtime.VisitRef) (edge asl.Edge, known bool) {
	ref = untilItEnded(ref)
	state := ref.Machine.State(ref.Visit.Name)
	if state == nil || ref.Machine.Source == nil {
		return edge, false
	}
	kind, index := asl.NextEdge, 0
	switch {
	case state.Type == asl.Choice:
		kind, index = asl.ChoiceEdge, winningRule(ref)
		if index == len(state.Choices) {
			kind, index = asl.DefaultEdge, 0
		}
	case ref.Visit.StatusAt(ref.Cursor) == timeline.Caught:
		kind, index = asl.CatchEdge, -1
		if failure := ref.Timeline.Failure(ref.Visit, ref.Cursor); failure != nil {
			index = runtime.ProblemOf(*failure).Catcher(state)
		}
	}
	edges := state.Edges()
	if i := slices.IndexFunc(edges, func(e asl.Edge) bool { return e.Kind == kind && e.Index == index }); i >= 0 {
		return edges[i], true
	}
	return edge, false
}

// winningRule is the index of the Choice rule that held, or the number of rules if none did. It is -1 if that is not known.
func winningRule(ref runtime.VisitRef) (index int) {
	frame, err := ref.Frame()
	if err != nil {
		return -1
	}
	exact := ranHere(ref.Machine, cmp.Or(ref.Root, ref.Timeline.Run()))
	if !exact {
		frame = frame.Guessing()
	}
	var trace tracing.Trace
	frame.Traced(&trace).Decide()
	if len(trace.Rules) == 0 || !exact && frame.Guessed() {
		return -1
	}
	for _, rule := range trace.Rules {
		switch {
		case rule.Depth > 0:
		case rule.Problem != nil:
			return -1
		case !rule.Holds:
			index++
		}
	}
	return index
}
