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
	machine *asl.Machine
	used    map[part]bool
}

type partKind uint8

const (
	statePart partKind = iota
	rulePart           // the Default comes after the rules
	retrierPart
	catcherPart
	nextPart
)

type part struct {
	state *asl.State
	kind  partKind
	index int
}

// NewCoverage has nothing covered.
func NewCoverage(machine *asl.Machine) *Coverage { return &Coverage{machine, map[part]bool{}} }

// Add counts a run, with the children of its Map Runs.
func (c *Coverage) Add(run *history.Run) {
	probe.Top(run).Walk(func(s probe.Scope, visit *timeline.Node) {
		state := c.machine.State(visit.Name)
		if state == nil {
			return
		}
		c.used[part{state, statePart, 0}] = true
		c.addRetriers(s, state, visit)
		switch catcher, next := s.Catcher(state, visit), visit.Next(); {
		case catcher >= 0:
			c.used[part{state, catcherPart, catcher}] = true
		case next == nil:
		case state.Type == asl.Choice:
			c.addRule(run, s, state, visit, next)
		default:
			c.used[part{state, nextPart, 0}] = true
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
		first := func(name string) int {
			return slices.IndexFunc(state.Retry, func(r asl.Retrier) bool { return runtime.ErrorMatches(r.Errors, name) })
		}
		index := first(failure.Error)
		if index < 0 && retried && failure.Error == errname.Timeout {
			index = first(errname.HeartbeatTimeout) // which is on record as a timeout
		}
		c.used[part{state, retrierPart, index}] = true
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

func (c *Coverage) addRule(root *history.Run, s probe.Scope, state *asl.State, visit, next *timeline.Node) {
	var ways []part
	for _, edge := range state.Edges() {
		if edge.To.Name == next.Name {
			ways = append(ways, edgePart(state, edge.Kind, edge.Index))
		}
	}
	if len(ways) == 1 {
		c.used[ways[0]] = true
	}
	if !slices.ContainsFunc(ways, func(p part) bool { return !c.used[p] }) {
		return
	}
	// Several rules lead there, and the events do not say which one held.
	verdicts := analysis.Explain(runtime.VisitRef{Machine: c.machine, Root: root, Hops: s.Hops, Timeline: s.Timeline, Visit: visit, Cursor: s.End()}).Rules
	verdicts = slices.DeleteFunc(verdicts, func(v analysis.Verdict) bool { return v.Depth > 0 })
	if held := (part{state, rulePart, slices.IndexFunc(verdicts, func(v analysis.Verdict) bool { return v.Holds })}); slices.Contains(ways, held) {
		c.used[held] = true
	}
}

func edgePart(state *asl.State, kind asl.EdgeKind, index int) part {
	switch kind {
	case asl.ChoiceEdge:
		return part{state, rulePart, index}
	case asl.DefaultEdge:
		return part{state, rulePart, len(state.Choices)}
	case asl.CatchEdge:
		return part{state, catcherPart, index}
	}
	return part{state, nextPart, 0}
}

// State reports whether a state was entered.
func (c *Coverage) State(state *asl.State) bool { return c.used[part{state, statePart, 0}] }

// Edge reports whether a transition was taken.
func (c *Coverage) Edge(from *asl.State, kind asl.EdgeKind, index int) bool {
	return c.used[edgePart(from, kind, index)]
}

// Count is how many states, Choice rules, retriers and catchers are covered, and how many there are.
func (c *Coverage) Count() (covered, all int) {
	total, missed := c.byKind()
	for kind := range total {
		covered, all = covered+total[kind]-len(missed[kind]), all+total[kind]
	}
	return covered, all
}

// byKind counts the parts, and names those that are not covered.
func (c *Coverage) byKind() (total [nextPart]int, missed [nextPart][]string) {
	count := func(p part, label string) {
		if total[p.kind]++; !c.used[p] {
			missed[p.kind] = append(missed[p.kind], strings.TrimSuffix(p.state.Name+": "+label, ": "))
		}
	}
	for _, state := range c.machine.States {
		count(part{state, statePart, 0}, "")
		for i, retrier := range state.Retry {
			count(part{state, retrierPart, i}, fmt.Sprintf("Retry[%d] %s", i, strings.Join(retrier.Errors, ", ")))
		}
		for _, edge := range state.Edges() {
			switch p := edgePart(state, edge.Kind, edge.Index); edge.Kind {
			case asl.ChoiceEdge:
				count(p, fmt.Sprintf("Choices[%d] %s", edge.Index, edge.Label))
			case asl.DefaultEdge:
				count(p, "Default")
			case asl.CatchEdge:
				count(p, fmt.Sprintf("Catch[%d] %s", edge.Index, edge.Label))
			}
		}
	}
	return total, missed
}

// Lines give the share that is covered of each kind of part, and name the rest.
func (c *Coverage) Lines() (lines []string) {
	total, missed := c.byKind()
	for kind, title := range [...]string{"states", "Choice rules", "retriers", "catchers"} {
		covered, share := total[kind]-len(missed[kind]), ""
		if total[kind] > 0 {
			share = fmt.Sprintf(" (%d%%)", 100*covered/total[kind])
		}
		lines = append(lines, fmt.Sprintf("%-13s %d/%d%s", title, covered, total[kind], share))
		for _, name := range missed[kind] {
			lines = append(lines, "  not covered: "+name)
		}
	}
	return lines
}
