package asl

import (
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/timeline"
)

// maxInferredErrors is how many error names label one inferred catcher.
const maxInferredErrors = 8

// Infer is the graph that the events prove: the states entered, their nesting
// and the transitions taken. It can be drawn but not run, and has no Source.
//
// A scope starts at the first state seen in it, and after a gap in the events a
// state may have no transition to it. A scope in which nothing was seen holds
// one state, named "(not recorded)".
func Infer(t *timeline.Timeline) *Machine {
	in := infer(t)
	for _, run := range t.Run().MapRuns {
		in.sampleChildren(run)
	}
	m := &Machine{Root: in.root, byName: make(map[string]*State, len(in.states))}
	in.fillEmpty(in.root)
	m.collect(m.Root)
	return m
}

type inference struct {
	root   *Scope
	states map[string]*State
	// taken gives each transition's index among its state's rules or catchers.
	taken   map[takenEdge]int
	sampled map[sample]bool
	empty   int
}

type takenEdge struct {
	from, to *State
	caught   bool
}

type sample struct {
	state     *State
	succeeded bool
}

func infer(t *timeline.Timeline) *inference {
	in := &inference{root: &Scope{}, states: map[string]*State{}, taken: map[takenEdge]int{}, sampled: map[sample]bool{}}
	in.walk(t, t.Root(), in.root)
	return in
}

// walk adds the visits of an execution, a branch or an iteration.
func (in *inference) walk(t *timeline.Timeline, parent *timeline.Node, scope *Scope) {
	for i, visit := range parent.Children {
		s := in.states[visit.Name]
		if s == nil {
			s = in.add(visit.Name, Type(visit.Type), scope)
		}
		if i > 0 && follows(t, parent.Children[i-1], visit) {
			in.connect(t, parent.Children[i-1], s)
		}
		for _, attempt := range visit.Children {
			if s.Type == Task && s.Resource == (Resource{}) && len(attempt.Events) > 0 {
				s.Resource = resourceOf(&t.Run().Events[attempt.Events[0]])
			}
			if s.Type == Map && startsMapRun(t, attempt) {
				s.Map.Distributed = true
			}
			for _, inner := range attempt.Children {
				if len(inner.Children) > 0 {
					in.walk(t, inner, in.scopeOf(s, inner))
				}
			}
		}
	}
}

// resourceOf is what an event scheduled, or zero.
func resourceOf(e *history.Event) Resource {
	switch d := e.Details; {
	case d == nil:
	case e.Type == "LambdaFunctionScheduled":
		return Resource{ARN: d.Resource, Kind: Function}
	case e.Type == "ActivityScheduled":
		return Resource{ARN: d.Resource, Kind: Activity}
	case d.ResourceType != "":
		return Resource{
			Service: d.ResourceType, Action: d.Resource,
			Sync: strings.Contains(d.Resource, ".sync"), Callback: strings.HasSuffix(d.Resource, ".waitForTaskToken"),
		}
	}
	return Resource{}
}

func startsMapRun(t *timeline.Timeline, attempt *timeline.Node) bool {
	return slices.ContainsFunc(attempt.Events, func(at int) bool { return strings.HasPrefix(string(t.Run().Events[at].Type), "MapRun") })
}

func (in *inference) add(name string, stateType Type, scope *Scope) *State {
	s := &State{Name: name, Type: stateType, Scope: scope}
	if stateType == Map {
		s.Map, s.Branches = &MapOptions{}, []*Scope{{Parent: s}}
	}
	if scope.States = append(scope.States, s); scope.Start == nil {
		scope.Start = s
	}
	in.states[name] = s
	return s
}

// scopeOf is the scope of s that a branch or iteration ran in. No event has a
// branch's index, so a branch is known by its states.
func (in *inference) scopeOf(s *State, inner *timeline.Node) *Scope {
	switch s.Type {
	case Map:
		return s.Branches[0]
	case Parallel:
		unseen := false
		for _, visit := range inner.Children {
			known := in.states[visit.Name]
			if known != nil && known.Scope.Parent == s && visit.Name != timeline.Unnamed {
				return known.Scope
			}
			unseen = unseen || known == nil
		}
		if unseen {
			s.Branches = append(s.Branches, &Scope{Parent: s, Index: len(s.Branches)})
			return s.Branches[len(s.Branches)-1]
		}
	}
	return s.Scope
}

// follows reports whether the events prove that one visit led straight to the next.
func follows(t *timeline.Timeline, from, to *timeline.Node) bool {
	if len(from.Events) == 0 || len(to.Events) == 0 || from.Name == timeline.Unnamed {
		return false
	}
	events := t.Run().Events
	left, came := from.Events[len(from.Events)-1], to.Events[0]
	exit, entry := &events[left], &events[came]
	return exit.Type.Exited() && entry.Type.Entered() && (entry.Previous == exit.ID || entry.ID-exit.ID == came-left)
}

func (in *inference) connect(t *timeline.Timeline, visit *timeline.Node, to *State) {
	from, end := in.states[visit.Name], t.Len()-1
	if from.Scope != to.Scope {
		return
	}
	// A state has one Next, so a second way out is a catcher, even if no event shows the error.
	caught := from.Type != Choice && (visit.StatusAt(end) == timeline.Caught || from.Next != nil && from.Next != to)
	edge := takenEdge{from, to, caught}
	index, known := in.taken[edge]
	switch {
	case known:
	case caught:
		index, from.Catch = len(from.Catch), append(from.Catch, Catcher{Next: to})
	case from.Type == Choice:
		index, from.Choices = len(from.Choices), append(from.Choices, &Rule{Next: to})
	default:
		from.Next = to
	}
	in.taken[edge] = index
	if !caught {
		return
	}
	names := &from.Catch[index].Errors
	if f := t.Failure(visit, end); f != nil && f.Error != "" && len(*names) < maxInferredErrors && !slices.Contains(*names, f.Error) {
		*names = append(*names, f.Error)
	}
}

// sampleChildren draws a Distributed Map's processor from one child that
// succeeded and one that did not. A Map Run may have a million.
func (in *inference) sampleChildren(run *history.MapRun) {
	s := in.states[run.State]
	if s == nil || s.Type != Map {
		return
	}
	s.Map.ExpressChildren = run.Workflow.IsExpress()
	for _, status := range []history.Status{history.Succeeded, history.Failed, history.TimedOut, history.Running} {
		kind := sample{s, status == history.Succeeded}
		if in.sampled[kind] || run.Executions.Of(status) == 0 {
			continue
		}
		first := run.Nth(status, 0)
		if first < 0 {
			continue
		}
		if child := run.Open(first); child != nil {
			in.sampled[kind] = true
			t := timeline.New(child)
			in.walk(t, t.Root(), s.Branches[0])
		}
	}
}

func (in *inference) fillEmpty(scope *Scope) {
	if scope.Start == nil {
		name := "(not recorded)"
		if in.empty++; in.empty > 1 {
			name = fmt.Sprintf("(not recorded %d)", in.empty)
		}
		in.add(name, Pass, scope)
	}
	for _, s := range scope.States {
		if s.Type == Parallel && len(s.Branches) == 0 {
			s.Branches = []*Scope{{Parent: s}}
		}
		for _, branch := range s.Branches {
			in.fillEmpty(branch)
		}
	}
}
