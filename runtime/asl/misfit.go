package asl

import (
	"fmt"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/spell"
)

const maxMisfits = 5

// Misfits says in plain words where the definition does not fit the events.
// It lists the first five, and then how many more there are.
func (m *Machine) Misfits(t *timeline.Timeline) []string {
	seen := &Machine{Root: infer(t).root, byName: map[string]*State{}}
	seen.collect(seen.Root)
	f := fit{machine: m, timeline: t}
	for _, s := range m.States {
		f.names = append(f.names, s.Name)
		f.vagueNames = f.vagueNames || findPlaceholder(s.Name) != ""
	}
	f.checkStart()
	for _, s := range seen.States {
		f.checkState(s)
	}
	f.checkEnd()
	if more := f.count - len(f.misfits); more > 0 {
		return append(f.misfits, fmt.Sprintf("and %d more", more))
	}
	return f.misfits
}

// fit holds a definition against the events of a run.
type fit struct {
	machine    *Machine
	timeline   *timeline.Timeline
	names      []string
	vagueNames bool // a placeholder may stand for any state
	misfits    []string
	count      int
}

func (f *fit) note(format string, args ...any) {
	if f.count++; f.count <= maxMisfits {
		f.misfits = append(f.misfits, payload.Printable(fmt.Sprintf(format, args...)))
	}
}

// outermost reports whether a run can begin in a scope: the machine's own, or a Distributed
// Map's processor, in which its children begin.
func (f *fit) outermost(scope *Scope) bool {
	return scope == f.machine.Root || scope.Parent != nil && scope.Parent.Type == Map && scope.Parent.Map.Distributed
}

// whole reports whether the run has all its events so far, from the machine's first state on.
func (f *fit) whole() bool {
	run := f.timeline.Run()
	midway := run.Setup != nil && run.Setup.StartAt != ""
	return len(run.Events) > 0 && run.Last().ID == len(run.Events) && !midway
}

func (f *fit) checkStart() {
	visits := f.timeline.Root().Children
	if len(visits) == 0 || !f.whole() {
		return
	}
	s := f.machine.State(visits[0].Name)
	if s != nil && f.outermost(s.Scope) && s.Scope.Start != s && s.Scope.Start.Unfilled == "" {
		f.note("the run starts at %s, but the definition at %s", quote(s.Name), quote(s.Scope.Start.Name))
	}
}

func (f *fit) checkEnd() {
	visits := f.timeline.Root().Children
	if len(visits) == 0 || !f.whole() || f.timeline.Run().Status() != history.Succeeded {
		return
	}
	if s := f.machine.State(visits[len(visits)-1].Name); s != nil && s.Next != nil && s.Next.Unfilled == "" {
		f.note("the run ends after %s, but the definition goes on to %s", quote(s.Name), quote(s.Next.Name))
	}
}

func (f *fit) checkState(seen *State) {
	s := f.machine.State(seen.Name)
	switch {
	case seen.Name == timeline.Unnamed, s == nil && f.vagueNames, s != nil && s.Unfilled != "":
	case s == nil:
		hint := ""
		if f.count < maxMisfits {
			if near := spell.Nearest(clip(seen.Name, maxName), f.names); near != "" {
				hint = " (it has " + quote(near) + ")"
			}
		}
		f.note("the run enters %s, which the definition lacks%s", quote(seen.Name), hint)
	case s.Type != seen.Type:
		f.note("%s is a %s in the run, but a %s in the definition", quote(s.Name), clip(string(seen.Type), maxName), s.Type)
	case s.Type == Map && seen.Map.Distributed && !s.Map.Distributed:
		f.note("%s is a Distributed Map in the run, but inline in the definition", quote(s.Name))
	case s.Type == Map && s.Map.Distributed && seen.Branches[0].Start != nil:
		f.note("%s is an inline Map in the run, but distributed in the definition", quote(s.Name))
	case !f.whole(): // across a gap, neither nesting nor a transition is proven
	case !f.nestedAlike(seen, s):
		f.note("%s is %s in the run, but %s in the definition", quote(s.Name), nesting(seen), nesting(s))
	default:
		f.checkTransitions(seen, s)
	}
}

func (f *fit) nestedAlike(seen, s *State) bool {
	if seen.Scope.Parent == nil {
		return f.outermost(s.Scope)
	}
	container := seen.Scope.Parent.Name
	// A container that the definition lacks is reported once, not for each state in it.
	return s.Scope.Parent != nil && s.Scope.Parent.Name == container || f.machine.State(container) == nil
}

func nesting(s *State) string {
	if s.Scope.Parent == nil {
		return "at the top level"
	}
	return "inside " + quote(s.Scope.Parent.Name)
}

func (f *fit) checkTransitions(seen, s *State) {
	edges := s.Edges()
	if slices.ContainsFunc(edges, func(e Edge) bool { return e.To.Unfilled != "" }) {
		return
	}
	allowed, catches := map[*State]bool{}, map[*State]bool{}
	for _, edge := range edges {
		allowed[edge.To] = true
		catches[edge.To] = catches[edge.To] || edge.Kind == CatchEdge
	}
	for _, edge := range seen.Edges() {
		switch to := f.machine.State(edge.To.Name); {
		case to == nil: // reported as a state that is lacking
		case !allowed[to]:
			f.note("the run goes from %s to %s, but the definition has no such transition", quote(s.Name), quote(to.Name))
		case edge.Kind == CatchEdge && edge.Label != "" && !catches[to]:
			f.note("the run catches %s in %s and goes to %s, but no catcher in the definition does", edge.Label, quote(s.Name), quote(to.Name))
		}
	}
}
