package suite

import (
	"fmt"
	"slices"
	"strings"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/errname"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
)

// Coverage is the parts of a machine that some runs have used.
type Coverage struct {
	machine  *asl.Machine
	states   map[*asl.State]bool
	retriers map[*asl.Retrier]bool
	edges    map[transition]bool
}

type transition struct {
	from  *asl.State
	kind  asl.EdgeKind
	index int
}

// NewCoverage has nothing covered.
func NewCoverage(machine *asl.Machine) *Coverage {
	return &Coverage{machine, map[*asl.State]bool{}, map[*asl.Retrier]bool{}, map[transition]bool{}}
}

// Add counts a run, with the children of its Map Runs.
func (c *Coverage) Add(run *history.Run) {
	probe.Top(run).Walk(func(s probe.Scope, visit *timeline.Node) {
		state := c.machine.State(visit.Name)
		if state == nil {
			return
		}
		c.states[state] = true
		c.addRetriers(s, state, visit)
		switch catcher, next := s.Catcher(state, visit), visit.Next(); {
		case catcher >= 0:
			c.edges[transition{state, asl.CatchEdge, catcher}] = true
		case next == nil:
		case state.Type == asl.Choice:
			c.addRule(run, s, state, visit, next)
		default:
			c.edges[transition{state, asl.NextEdge, 0}] = true
		}
	})
}

func (c *Coverage) addRetriers(s probe.Scope, state *asl.State, visit *timeline.Node) {
	if len(state.Retry) == 0 {
		return
	}
	add := func(failure *history.Failure, retried bool) {
		if failure == nil {
			return
		}
		index := retrierFor(state, failure.Error)
		if index < 0 && retried && failure.Error == errname.Timeout {
			index = retrierFor(state, errname.HeartbeatTimeout) // which is on record as a timeout
		}
		if index >= 0 {
			c.retriers[&state.Retry[index]] = true
		}
	}
	for i, attempt := range visit.Children {
		if attempt.StatusAt(s.End()) != timeline.Aborted {
			add(s.Failure(attempt, s.End()), i+1 < len(visit.Children))
		}
	}
	for _, position := range visit.Events {
		if e := &s.Run().Events[position]; e.Type == history.EvaluationFailed {
			add(e.Failure, false)
		}
	}
}

// retrierFor is the index of the retrier that takes an error, or -1.
func retrierFor(state *asl.State, name string) int {
	return runtime.ProblemOf(history.Failure{Error: name}).Retrier(state)
}

func (c *Coverage) addRule(root *history.Run, s probe.Scope, state *asl.State, visit, next *timeline.Node) {
	ways := slices.DeleteFunc(state.Edges(), func(e asl.Edge) bool { return e.To.Name != next.Name })
	if all(ways, func(e asl.Edge) bool { return c.Edge(state, e.Kind, e.Index) }) {
		return
	}
	taken := ways[0]
	if len(ways) > 1 { // the events do not say which of the rules held
		taken, _ = analysis.EdgeTaken(runtime.VisitRef{Machine: c.machine, Root: root, Hops: s.Hops, Timeline: s.Timeline, Visit: visit, Cursor: s.End()})
	}
	if slices.Contains(ways, taken) {
		c.edges[transition{state, taken.Kind, taken.Index}] = true
	}
}

// State reports whether a state was entered.
func (c *Coverage) State(state *asl.State) bool { return c.states[state] }

// Edge reports whether a transition was taken.
func (c *Coverage) Edge(from *asl.State, kind asl.EdgeKind, index int) bool {
	return c.edges[transition{from, kind, index}]
}

// share is the coverage of one kind of part.
type share struct {
	title  string
	total  int
	missed []string
}

func (s *share) count(covered bool, format string, args ...any) {
	if s.total++; !covered {
		s.missed = append(s.missed, fmt.Sprintf(format, args...))
	}
}

func (c *Coverage) shares() []share {
	states, rules, retriers, catchers := share{title: "states"}, share{title: "Choice rules"}, share{title: "retriers"}, share{title: "catchers"}
	for _, state := range c.machine.States {
		states.count(c.states[state], "%s", state.Name)
		for i, retrier := range state.Retry {
			retriers.count(c.retriers[&state.Retry[i]], "%s: Retry[%d] %s", state.Name, i, strings.Join(retrier.Errors, ", "))
		}
		for _, edge := range state.Edges() {
			switch taken := c.Edge(state, edge.Kind, edge.Index); edge.Kind {
			case asl.ChoiceEdge:
				rules.count(taken, "%s: Choices[%d] %s", state.Name, edge.Index, edge.Label)
			case asl.DefaultEdge:
				rules.count(taken, "%s: Default", state.Name)
			case asl.CatchEdge:
				catchers.count(taken, "%s: Catch[%d] %s", state.Name, edge.Index, edge.Label)
			}
		}
	}
	return []share{states, rules, retriers, catchers}
}

// Count is how many states, Choice rules, retriers and catchers are covered, and how many there are.
func (c *Coverage) Count() (covered, total int) {
	for _, s := range c.shares() {
		covered, total = covered+s.total-len(s.missed), total+s.total
	}
	return covered, total
}

// Lines give the share that is covered of each kind of part, and name the rest.
func (c *Coverage) Lines() (lines []string) {
	for _, s := range c.shares() {
		covered, percent := s.total-len(s.missed), ""
		if s.total > 0 {
			percent = fmt.Sprintf(" (%d%%)", 100*covered/s.total)
		}
		lines = append(lines, fmt.Sprintf("%-13s %d/%d%s", s.title, covered, s.total, percent))
		for _, name := range s.missed {
			lines = append(lines, "  not covered: "+name)
		}
	}
	return lines
}
