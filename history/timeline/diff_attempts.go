package timeline

import (
	"cmp"
	"strconv"
	"strings"

	"stepback/history"
)

func (c *comparison) attempts(a, b *Node) {
	switch a.Type {
	case "Parallel":
		c.branches(a, b)
	case "Map":
		c.iterations(a, b)
		if runA, runB := c.ta.MapRunOf(a), c.tb.MapRunOf(b); runA != nil && runB != nil {
			c.mapRuns(c.start(a, b), runA, runB)
		} else if runA != nil || runB != nil {
			c.uncompared++
		}
	default:
		c.calls(a, b)
	}
	// The only attempt of a Map or Parallel ends as its visit does, and that is compared already.
	if !a.container() || len(a.Parent.Children) > 1 || len(b.Parent.Children) > 1 {
		c.outcome(a, b, "result")
	}
}

func (c *comparison) calls(a, b *Node) {
	s := c.start(a, b)
	c.a.learnTokens(c.ta, a)
	c.b.learnTokens(c.tb, b)
	s.differ("resource", c.ta.resource(a), c.tb.resource(b))
	s.payloads("parameters", c.ta.Input(a), c.tb.Input(b))
	if i, j := c.ta.Nested(a), c.tb.Nested(b); i >= 0 && j >= 0 {
		s.inner(" › nested run", c.ta.run.Nested[i].Run, c.tb.run.Nested[j].Run)
	}
}

// resource is the service and action that a call names. A function's or activity's ARN is no difference.
func (t *Timeline) resource(call *Node) string {
	e := t.event(call.First())
	if e.Details == nil || e.Details.ResourceType == "" {
		return strings.TrimSuffix(string(e.Type), e.Type.CallStep())
	}
	return e.Details.ResourceType + ":" + e.Details.Resource
}

// branches pairs branches by their first states, since they start in any order. Those left over are paired in order.
func (c *comparison) branches(a, b *Node) {
	firstState := func(branch *Node) string {
		if len(branch.Children) == 0 {
			return ""
		}
		return branch.Children[0].Name
	}
	unpaired := map[string][]*Node{}
	for _, branch := range b.Children {
		unpaired[firstState(branch)] = append(unpaired[firstState(branch)], branch)
	}
	var restA, restB []*Node
	for _, branch := range a.Children {
		if others := unpaired[firstState(branch)]; len(others) > 0 {
			unpaired[firstState(branch)] = others[1:]
			c.scopes(branch, others[0])
		} else {
			restA = append(restA, branch)
		}
	}
	for _, branch := range b.Children {
		if element(unpaired[firstState(branch)], 0) == branch {
			restB = append(restB, branch)
		}
	}
	for i := range min(len(restA), len(restB)) {
		c.scopes(restA[i], restB[i])
	}
	c.start(a, b).counts("branches", len(a.Children), len(b.Children))
}

func (c *comparison) iterations(a, b *Node) {
	c.start(a, b).counts("items", c.ta.event(a.First()).Number, c.tb.event(b.First()).Number)
	for _, iteration := range a.Children {
		if other := b.Iteration(iteration.Index); other != nil {
			c.scopes(iteration, other)
		}
	}
	c.end(a, b).counts("iterations started", len(a.Children), len(b.Children))
}

func (c *comparison) mapRuns(s nodePair, a, b *history.MapRun) {
	s.counts("children", a.Len(), b.Len())
	for i := range min(a.Len(), b.Len()) {
		label := " child #" + strconv.Itoa(i)
		if runA, runB := a.Open(i), b.Open(i); runA != nil && runB != nil {
			s.inner(label, runA, runB)
			continue
		}
		// One never started, or its events are still on AWS.
		child := nodePair{c: &comparison{report: c.report, outer: &s, label: label}, a: c.ta.root}
		childA, childB := a.Child(i), b.Child(i)
		child.payloads("input", childA.Input, childB.Input)
		if childA.Status != childB.Status {
			word := func(c history.Child) string {
				return ending(strings.ToLower(string(cmp.Or(c.Status, history.Pending))), c.Failure)
			}
			child.report("status", "", word(childA), word(childB))
			continue
		}
		child.failures(childA.Failure, childB.Failure)
		child.payloads("output", childA.Output, childB.Output)
	}
}
