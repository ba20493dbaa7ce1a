package fake

import (
	"slices"

	"stepback/history/lazy"
	"stepback/runtime/asl"
)

// way is an edge of a Choice, with what lies ahead of it.
type way struct {
	asl.Edge
	succeeds  bool // the scope can end well without another visit to the Choice
	comesBack bool
	unhappy   bool // it is named as the handling of a failure is
	work      int  // the Tasks, Maps and Parallels ahead
}

func (w way) isHopeless() bool { return !w.succeeds && !w.comesBack }

// rule is the index of the edge's rule. The Default comes after the last.
func (w way) rule(choice *asl.State) int {
	if w.Kind == asl.DefaultEdge {
		return len(choice.Choices)
	}
	return w.Index
}

func (w way) score() int {
	score := w.work
	for bit, holds := range []bool{!w.unhappy, !w.comesBack, !w.isHopeless(), w.succeeds} {
		if holds {
			score += 1 << (24 + bit)
		}
	}
	return score
}

var unhappyName = lazy.Regexp(`(?i)fail|error|reject|denied|deny|declin|cancel|invalid|abort|roll ?back|compensat|time[d ]*out|unknown|unsupported|not ?found`)

// ways keeps the ways out of each Choice, the happiest first.
type ways map[*asl.State][]way

func (known ways) of(choice *asl.State) []way {
	if known[choice] == nil {
		for _, edge := range choice.Edges() {
			known[choice] = append(known[choice], lookAhead(choice, edge))
		}
		slices.SortStableFunc(known[choice], func(a, b way) int { return b.score() - a.score() })
	}
	return known[choice]
}

// farthest is how many states ahead are looked at. A way that goes on beyond those is taken to succeed.
const farthest = 200

func lookAhead(from *asl.State, edge asl.Edge) way {
	w, seen := way{Edge: edge, unhappy: unhappyName().MatchString(edge.To.Name)}, map[*asl.State]bool{}
	for queue := []*asl.State{edge.To}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		if len(seen) == farthest {
			w.succeeds = true
			break
		}
		if w.comesBack = w.comesBack || state == from; state == from || seen[state] {
			continue
		}
		if seen[state] = true; state.Type == asl.Task || state.Branches != nil {
			w.work++
		}
		w.succeeds = w.succeeds || state.Next == nil && state.Type != asl.Fail && state.Type != asl.Choice
		if state.Next != nil {
			queue = append(queue, state.Next)
		}
		for _, rule := range state.Choices {
			queue = append(queue, rule.Next)
		}
	}
	return w
}
