package timeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
)

// maxChanges is how many changes a Difference keeps.
const maxChanges = 200

// Diff compares two runs state by state, with their Map Runs' children and nested runs.
//
// The order in which branches interleave is no difference. Nor is what a run makes up
// for itself, even inside a payload: its times, event ids, names, ARNs, task tokens and UUIDs.
func Diff(a, b *history.Run) *Difference {
	c := comparison{report: &report{a: newVolatiles(a), b: newVolatiles(b), seen: map[changeKey]*mismatch{}}}
	c.runs(a, b)
	c.trim()
	return new(c.Difference)
}

// report gathers the changes of all the runs that are compared.
type report struct {
	Difference
	a, b  *volatiles
	trees Shared
	seen  map[changeKey]*mismatch
}

type changeKey struct{ about, a, b string }

// trim keeps the earliest changes.
func (r *report) trim() {
	slices.SortStableFunc(r.changes, func(x, y *mismatch) int { return x.at - y.at })
	if len(r.changes) > maxChanges {
		r.omitted += len(r.changes) - maxChanges
		r.changes = r.changes[:maxChanges]
		maps.DeleteFunc(r.seen, func(_ changeKey, change *mismatch) bool { return !slices.Contains(r.changes, change) })
	}
}

// A comparison is of two executions: the top ones, or ones that they started.
type comparison struct {
	*report
	ta, tb *Timeline
	outer  *nodePair // what started them
	label  string
}

// A nodePair is a node of each run, with a position in each.
type nodePair struct {
	c        *comparison
	a, b     *Node
	atA, atB int
}

func (c *comparison) start(a, b *Node) nodePair { return nodePair{c, a, b, a.First(), b.First()} }

func (c *comparison) end(a, b *Node) nodePair {
	end := func(t *Timeline, n *Node) int {
		if n.open() {
			return max(t.Len()-1, 0)
		}
		return int(n.at)
	}
	return nodePair{c, a, b, end(c.ta, a), end(c.tb, b)}
}

func (s nodePair) where() string {
	var parts []string
	for n := s.a; n.Kind != Execution; n = n.Parent {
		if n.Kind == Branch {
			continue
		}
		visit, words := n.Visit(), n.Name
		if n.Kind == Iteration {
			words, n = words+" #"+strconv.Itoa(n.Index), n.Parent
		}
		if visit.Index > 0 {
			words += ", visit " + strconv.Itoa(visit.Index+1)
		}
		if n.Kind == Attempt && len(visit.Children) > 1 {
			words += ", try " + strconv.Itoa(n.Index+1)
		}
		parts, n = append(parts, words), visit
	}
	if outer := s.c.outer; outer != nil {
		parts = append(parts, outer.where()+s.c.label)
	}
	slices.Reverse(parts)
	return cmp.Or(strings.Join(parts, " › "), "the execution")
}

// differ reports a change, if a and b are not the same.
func (s nodePair) differ(what, a, b string) {
	if a != b {
		s.report(what, "", a, b)
	}
}

func (s nodePair) counts(what string, a, b int) { s.differ(what, strconv.Itoa(a), strconv.Itoa(b)) }

func (s nodePair) report(what, path, a, b string) {
	top, r := s, s.c.report
	for top.c.outer != nil {
		top = *top.c.outer
	}
	key := changeKey{path, a, b}
	if path == "" && what != "error" && what != "cause" {
		key.about = what + " of " + s.a.Name
	}
	change := r.seen[key]
	if change == nil {
		change = &mismatch{}
		r.seen[key], r.changes = change, append(r.changes, change)
	} else if change.Again++; change.at <= top.atA {
		return
	}
	*change = mismatch{s.where(), what, path, a, b, change.Again, top.atA}
	if len(r.changes) >= 4*maxChanges {
		r.trim()
	}
}

func (s nodePair) payloads(what string, a, b payload.Text) {
	if a.IsZero() != b.IsZero() {
		s.c.uncompared++
	} else if a != b {
		s.values(what, "$", valueOf(a), valueOf(b))
	}
}

// valueOf is a payload's value, or its text if AWS cut it short.
func valueOf(text payload.Text) payload.Value {
	if value := text.Value(); value != nil {
		return value
	}
	return payload.String(text.String())
}

func (s nodePair) values(what, path string, a, b payload.Value) {
	compareValues(path, a, b, func(f Field) {
		if !alike(f, s.c.a, s.c.b) {
			textA, textB := contrast(f.A, f.B)
			s.report(what, f.Path, textA, textB)
		}
	})
}

func (s nodePair) failures(a, b *history.Failure) {
	if a != nil && b != nil {
		s.differ("error", cmp.Or(a.Error, absent), cmp.Or(b.Error, absent))
		s.values("cause", "", payload.String(a.Cause), payload.String(b.Cause))
	}
}

// outcome compares how two nodes ended.
func (c *comparison) outcome(a, b *Node, output string) {
	s := c.end(a, b)
	failureA, failureB := c.ta.Failure(a, s.atA), c.tb.Failure(b, s.atB)
	if a.status != b.status {
		s.report("status", "", ending(a.status.String(), failureA), ending(b.status.String(), failureB))
		return
	}
	s.failures(failureA, failureB)
	s.payloads(output, c.ta.Output(a, s.atA), c.tb.Output(b, s.atB))
}

func ending(status string, failure *history.Failure) string {
	if failure == nil || failure.Error == "" {
		return status
	}
	return status + ": " + failure.Error
}

func (c *comparison) runs(a, b *history.Run) {
	outerA, outerB := c.a.run, c.b.run
	defer func() { c.a.run, c.b.run = outerA, outerB }()
	c.a.run, c.b.run, c.ta, c.tb = a, b, c.trees.New(a), c.trees.New(b)
	s := c.start(c.ta.root, c.tb.root)
	s.payloads("input", c.ta.Input(s.a), c.tb.Input(s.b))
	s.counts("restarts", len(a.Earlier), len(b.Earlier))
	for i := range min(len(a.Earlier), len(b.Earlier)) {
		s.inner(fmt.Sprintf(" before restart %d", i+1), a.Earlier[i], b.Earlier[i])
	}
	c.scopes(s.a, s.b)
	c.end(s.a, s.b).counts("redrives", len(c.ta.redrives), len(c.tb.redrives))
	c.outcome(s.a, s.b, "output")
}

func (s nodePair) inner(label string, a, b *history.Run) {
	c := comparison{report: s.c.report, outer: &s, label: label}
	c.runs(a, b)
}

// scopes pairs the nth visit of a state in one run with its nth visit in the other. It skips a pair that would be out of order.
func (c *comparison) scopes(a, b *Node) {
	var places map[place]int
	i, j := 0, 0 // the first visits that are not yet compared
	for next, visit := range a.Children {
		match := j
		if other := element(b.Children, j); other == nil || other.Name != visit.Name {
			if places == nil {
				places = map[place]int{}
				for at, other := range b.Children {
					places[place{name: other.Name, index: other.Index}] = at
				}
			}
			var found bool
			if match, found = places[place{name: visit.Name, index: visit.Index}]; !found || match < j {
				continue
			}
		}
		c.detour(a, b, i, next, j, match)
		c.visits(visit, b.Children[match])
		i, j = next+1, match+1
	}
	c.detour(a, b, i, len(a.Children), j, len(b.Children))
}

// detour reports the visits that only one of the runs makes, between two that they share.
func (c *comparison) detour(a, b *Node, fromA, toA, fromB, toB int) {
	if fromA == toA && fromB == toB {
		return
	}
	s, what := c.start(a, b), "first state"
	if fromA > 0 {
		s, what = c.end(a.Children[fromA-1], b.Children[fromB-1]), "next state"
	}
	s.report(what, "", route(a.Children, fromA, toA), route(b.Children, fromB, toB))
}

func route(visits []*Node, from, to int) string {
	const shown = 5
	var names []string
	for _, visit := range visits[from:min(to+1, len(visits), from+shown)] {
		names = append(names, visit.Name)
	}
	if to-from > shown {
		names = append(names, phrase.Count(to-from-shown, "more visit"))
	}
	return cmp.Or(strings.Join(names, " → "), absent)
}

func (c *comparison) visits(a, b *Node) {
	s := c.start(a, b)
	s.differ("type", a.Type, b.Type)
	s.payloads("input", c.ta.Input(a), c.tb.Input(b))
	if a.Type == b.Type {
		for i := range min(len(a.Children), len(b.Children)) {
			c.attempts(a.Children[i], b.Children[i])
		}
	}
	s = c.end(a, b)
	s.counts("attempts", len(a.Children), len(b.Children))
	s.counts("failed evaluations", c.ta.evaluationFailures(a), c.tb.evaluationFailures(b))
	c.outcome(a, b, "output")
	if a.status == b.status {
		assignedA, assignedB := c.ta.assigned(a), c.tb.assigned(b)
		compareValues("", assignedA, assignedB, func(f Field) {
			s.values("variable", "$"+strings.TrimPrefix(f.Path, "."), f.A, f.B)
		})
	}
}

func (t *Timeline) evaluationFailures(visit *Node) (count int) {
	for _, at := range visit.Events {
		if t.event(at).Type == history.EvaluationFailed {
			count++
		}
	}
	return count
}

func (t *Timeline) assigned(visit *Node) *payload.Object {
	var members []payload.Member
	if details := t.event(int(visit.at)).Details; details != nil && t.owners[visit.at] == visit {
		for _, v := range details.Assigned {
			members = append(members, payload.Member{Key: v.Name, Value: v.Value.Value()})
		}
	}
	return payload.NewObject(members...)
}
