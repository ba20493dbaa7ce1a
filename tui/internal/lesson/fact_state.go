package lesson

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
)

// target is a state in all iterations or, written STATE[N], in one.
type target struct {
	state string
	item  int // of the innermost Map; -1 for any
}

func (s Scene) target(text string) (target, error) {
	t, machine := target{text, -1}, s.Session.Definition()
	if open := strings.LastIndex(text, "["); open > 0 && machine.State(text) == nil && strings.HasSuffix(text, "]") {
		if item, err := strconv.Atoi(text[open+1 : len(text)-1]); err == nil && item >= 0 {
			t = target{text[:open], item}
		}
	}
	// What does not exist must not pass for "called 0 times".
	if err := (fault.Fault{State: t.state}).Check(machine); err != nil || t.item < 0 {
		return t, err
	}
	around := mapAround(machine.State(t.state), func(*asl.State) bool { return true })
	if around == nil {
		return t, fmt.Errorf("%s is in no Map, so write it without [%d]", t.state, t.item)
	}
	if inside := s.childOf(); inside != nil && inside.Name == around.Name {
		return t, fmt.Errorf("one child of %s is in view, so write %s without [%d]", around.Name, t.state, t.item)
	}
	if n, started := s.itemCount(around.Name); started && t.item >= n {
		return t, fmt.Errorf("%s has no item %d: it has %d, counted from 0", around.Name, t.item, n)
	}
	return t, nil
}

// mapAround is the innermost Map of a kind that holds a state, or nil.
func mapAround(state *asl.State, ofKind func(*asl.State) bool) *asl.State {
	for outer := state.Scope.Parent; outer != nil; outer = outer.Scope.Parent {
		if outer.Type == asl.Map && ofKind(outer) {
			return outer
		}
	}
	return nil
}

// itemCount is the most iterations or children that a Map has had.
func (s Scene) itemCount(name string) (n int, started bool) {
	for _, run := range s.run().MapRuns {
		if run.State == name {
			n, started = max(n, run.Len()), started || run.Len() > 0
		}
	}
	for _, visit := range s.Session.Timeline().Visits(name) {
		for _, attempt := range visit.Children {
			for _, at := range attempt.Events {
				if e := &s.run().Events[at]; e.Type == history.MapStateStarted && e.Number > 0 {
					n, started = max(n, e.Number), true
				}
			}
		}
	}
	return n, started
}

// childOf is the Map whose child is in view, or nil.
func (s Scene) childOf() *asl.State {
	if _, scope := s.Session.Machine(); scope != nil {
		return scope.Parent
	}
	return nil
}

// inView fails for a state whose events are in another execution than the one in view.
func (s Scene) inView(t target) error {
	inside := s.childOf()
	switch owner := mapAround(s.Session.Definition().State(t.state), func(m *asl.State) bool { return m.Map.Distributed }); {
	case owner == nil && inside != nil:
		return fmt.Errorf("%s is outside the child in view; esc goes back", t.state)
	case owner != nil && (inside == nil || inside.Name != owner.Name):
		return fmt.Errorf("%s runs in the children of %s; open one with :item N, or count calls", t.state, owner.Name)
	}
	return nil
}

// task is a target that makes calls.
func (s Scene) task(text string) (target, error) {
	t, err := s.target(text)
	if state := s.Session.Definition().State(t.state); err == nil && state.Type != asl.Task {
		err = fmt.Errorf("%s is a %s, and only a Task makes calls; count its visits", t.state, state.Type)
	}
	return t, err
}

func (t target) covers(n *timeline.Node) bool {
	items := n.Items()
	return n.Name == t.state && (t.item < 0 || len(items) > 0 && items[len(items)-1] == t.item)
}

// label names a node as a target would.
func label(n *timeline.Node) string {
	if items := n.Items(); len(items) > 0 {
		return fmt.Sprintf("%s[%d]", n.Name, items[len(items)-1])
	}
	return n.Name
}

func (s Scene) visits(text string) ([]*timeline.Node, error) {
	t, err := s.target(text)
	if err == nil {
		err = s.inView(t)
	}
	all := slices.Clone(s.Session.Timeline().Visits(t.state))
	return slices.DeleteFunc(all, func(n *timeline.Node) bool { return !t.covers(n) }), err
}

func (s Scene) visitCount(text string) (payload.Value, error) {
	visits, err := s.visits(text)
	return payload.Int(len(visits)), err
}

// ofVisit is a fact of a state's latest visit.
func ofVisit(measure func(Scene, *timeline.Node) payload.Value) fact {
	return fact{"STATE", func(s Scene, text string) (payload.Value, error) {
		visits, err := s.visits(text)
		switch {
		case err != nil:
			return nil, err
		case len(visits) == 0:
			return nil, fmt.Errorf("%s has not been entered", text)
		}
		return measure(s, visits[len(visits)-1]), nil
	}}
}

func (s Scene) output(state string) (payload.Value, error) {
	if state != "" {
		return ofVisit(func(s Scene, n *timeline.Node) payload.Value {
			return s.Session.Timeline().Output(n, s.last()).Value()
		}).measure(s, state)
	}
	if status := s.run().Status(); status != history.Succeeded {
		return nil, fmt.Errorf("the run is %s", status)
	}
	return s.run().Last().Payload.Value(), nil
}

// calls counts in children and in an Express run's earlier attempts too.
func (s Scene) calls(text string) (payload.Value, error) {
	t, err := s.task(text)
	if err != nil || t.item < 0 {
		return payload.Int(s.run().Tally().Calls[t.state]), err
	}
	n := len(s.requestsOf(t))
	for i := range s.run().MapRuns {
		if child := s.run().At(history.ChildHop(i, t.item)); child != nil {
			n += child.Tally().Calls[t.state]
		}
	}
	return payload.Int(n), nil
}

func (s Scene) requests(text string) (payload.Value, error) {
	t, err := s.task(text)
	if err == nil {
		err = s.inView(t)
	}
	return payload.NewArray(s.requestsOf(t)...), err
}

// requestsOf are the parameters of each call, from an Express run's first attempt on.
func (s Scene) requestsOf(t target) (requests []payload.Value) {
	for _, run := range append(slices.Clip(s.run().Earlier), s.run()) {
		line := timeline.New(run)
		for _, call := range line.Calls() {
			if t.covers(call.Node) {
				requests = append(requests, orNull(line.Input(call.Node).Value()))
			}
		}
	}
	return requests
}

// delays are the whole seconds from each attempt's end to the next one's beginning.
func (s Scene) delays(visit *timeline.Node) payload.Value {
	var delays []payload.Value
	events := s.run().Events
	for i := 1; i < len(visit.Children); i++ {
		next := visit.Children[i].First()
		if end := visit.Children[i-1].EndAt(next); end >= 0 {
			delays = append(delays, payload.Int(int(events[next].Time.Sub(events[end].Time).Seconds())))
		}
	}
	return payload.NewArray(delays...)
}

func (s Scene) workerEnds(visit *timeline.Node) payload.Value {
	for _, attempt := range slices.Backward(visit.Children) {
		for _, note := range s.Session.Timeline().Notes(attempt) {
			if note.Kind == history.NoteAbandoned {
				return s.since(note.Time)
			}
		}
	}
	return nil
}
