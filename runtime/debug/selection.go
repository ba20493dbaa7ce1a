package debug

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"

	"stepback/history"
	"stepback/history/remedy"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Selector moves the selection among states, visits and iterations, and says what it stands on.
type Selector struct {
	session *Session
}

// Selector moves the session's selection.
func (s *Session) Selector() *Selector { return &Selector{s} }

// Selection is the state being looked at.
type Selection struct {
	State string
	Visit *timeline.Node // nil if the state has not been reached
	// Within decides which attempts and iterations are shown. It is the visit, a part of it, or a node near the state.
	Within *timeline.Node
}

func selectionOf(n *timeline.Node) Selection {
	visit := n.Visit()
	return Selection{State: visit.Name, Visit: visit, Within: n}
}

// Selection follows the cursor until it is chosen.
func (s *Session) Selection() Selection { return s.level().selection }

// Select chooses the visit of a node of Timeline.
func (sel *Selector) Select(n *timeline.Node) {
	if n.Visit() != nil {
		sel.session.level().selection = selectionOf(n)
	}
}

// SelectState chooses a state, with its visit if it has one, and keeps the iterations that are shown.
func (sel *Selector) SelectState(name string, visit *timeline.Node) {
	l := sel.session.level()
	l.selection.State, l.selection.Visit = name, visit
	if visit != nil && !l.selection.Within.Within(visit) {
		l.selection.Within = visit
	}
}

// machines are the one in view, the root's, and the nested ones.
func (f *fork) machines() []*asl.Machine {
	machines := []*asl.Machine{f.level().drawn(), f.top().drawn()}
	c, _ := f.config.Inherit(f.top().run, runtime.ForRedrive) // a redrive reports a broken setup
	for _, name := range slices.Sorted(maps.Keys(c.Machines)) {
		machines = append(machines, c.Machines[name])
	}
	return machines
}

// States are the names that breakpoints can have.
func (s *Session) States() []string {
	var names []string
	seen := map[string]bool{}
	for _, machine := range s.fork.machines() {
		for _, state := range machine.States {
			if !seen[state.Name] {
				names, seen[state.Name] = append(names, state.Name), true
			}
		}
	}
	return names
}

// Items are the items of the Maps around the selection, outermost first, as a Fault names them.
// A batch goes by its first item.
func (sel *Selector) Items() history.ItemPath {
	var items history.ItemPath
	for i, l := range sel.session.fork.levels[1:] {
		if hop := l.hop(); hop.Kind == history.ToChild {
			parent := sel.session.fork.levels[i]
			items = append(items, parent.timeline.Owner(l.anchor).Items()...)
			items = append(items, firstItem(parent.run.MapRuns[hop.MapRun], hop.Index))
		} else {
			items = nil // a nested execution counts its own
		}
	}
	if visit := sel.session.Selection().Visit; visit != nil {
		items = append(items, visit.Items()...)
	}
	return items
}

func firstItem(record *history.MapRun, child int) (item int) {
	for i := range child {
		item += max(record.Child(i).Items, 1)
	}
	return item
}

// GoToFailure selects the root cause of a run that has ended, and from there the state that failed,
// and moves the cursor on if that is still to come.
// From a Map Run or a nested execution that is already selected, it goes on into the child that failed.
func (sel *Selector) GoToFailure() error {
	sel.session.Pause()
	if sel.goToRootCause() {
		return nil
	}
	l := sel.session.level()
	failed := l.timeline.FailedVisit(l.cursor)
	if last := l.timeline.FailedVisit(l.last()); last != nil && (failed == nil || l.ended() && l.run.Status() != history.Succeeded) {
		if failed = last; failed.EndAt(l.cursor) < 0 && failed.StatusAt(l.last()) != timeline.Succeeded {
			l.cursor = max(failed.EndAt(l.last()), l.cursor)
		}
	}
	if failed == nil || failed == l.selection.Visit {
		if hop, ok := l.failedChild(); ok {
			return sel.session.Children().Enter(hop)
		}
		if l.mapRunRedrivenLater() {
			return remedy.ListChildren.Errorf("a later redrive has run the failed children again")
		}
	}
	if failed == nil {
		return errors.New("nothing has failed")
	}
	l.selection = selectionOf(failed)
	// A state that was mended by a retry or a redrive shows the attempt that failed.
	for _, attempt := range failed.Begun(l.cursor) {
		if attempt.HasFailed(l.cursor) {
			l.selection.Within = attempt
		}
	}
	return nil
}

func (l *level) mapRunRedrivenLater() bool {
	hop, started := l.started()
	return started && hop.Kind == history.ToChild && l.run.MapRuns[hop.MapRun].Redriven.After(l.run.Events[l.cursor].Time)
}

// ShiftVisit selects a later or earlier visit of the selected state, and moves the cursor on to it if need be.
func (sel *Selector) ShiftVisit(by int) error {
	l := sel.session.level()
	visits := l.timeline.Visits(l.selection.State)
	at := -1
	if l.selection.Visit != nil {
		at = sort.Search(len(visits), func(i int) bool { return visits[i].First() >= l.selection.Visit.First() })
	}
	if at += by; at < 0 || at >= len(visits) {
		return fmt.Errorf("%s has no %s visit", l.selection.State, direction(by))
	}
	l.cursor, l.selection = max(l.cursor, visits[at].First()), selectionOf(visits[at])
	return nil
}

func direction(by int) string {
	if by < 0 {
		return "earlier"
	}
	return "later"
}

// Iteration is the iteration that the selection is in, or that a selected Map shows. It may be nil.
func (sel *Selector) Iteration() *timeline.Node {
	l := sel.session.level()
	visit := l.selection.Visit
	if visit != nil && visit.Type == string(asl.Map) {
		if shown := cmp.Or(iterationOf(visit, l.selection.Within), iterationOf(visit, l.timeline.Owner(l.cursor))); shown != nil {
			return shown
		}
		if attempt := visit.ChildAt(l.cursor); attempt != nil && attempt.ChildAt(l.cursor) != nil {
			return attempt.ChildAt(l.cursor)
		}
	}
	return cmp.Or(visit, l.selection.Within).Nearest(timeline.Iteration)
}

// ShiftIteration selects the next or the previous iteration or, in a child of a Map Run, opens its sibling.
func (sel *Selector) ShiftIteration(by int) error {
	if iteration := sel.Iteration(); iteration != nil {
		return sel.ChooseIteration(iteration.Index + by)
	}
	if l := sel.session.level(); len(l.hops) > 0 {
		return sel.ChooseIteration(l.hop().Index + by)
	}
	return sel.ChooseIteration(max(by-1, 0))
}

// ChooseIteration selects the same state in another iteration, or else the state where that iteration is.
func (sel *Selector) ChooseIteration(index int) error {
	l, current := sel.session.level(), sel.Iteration()
	if current == nil {
		return sel.session.Children().chooseChild(index)
	}
	var iteration *timeline.Node
	if index >= 0 {
		iteration = current.Parent.Iteration(index)
	}
	if iteration == nil {
		return fmt.Errorf("%s has no iteration #%d", current.Name, index)
	}
	if iteration.First() > l.cursor {
		return fmt.Errorf("iteration #%d has not started at the cursor", index)
	}
	switch visit, latest := visitIn(iteration, l.selection.State, l.cursor), iteration.ChildAt(l.cursor); {
	case l.selection.Visit == current.Visit() || latest == nil:
		l.selection = selectionOf(iteration)
	case visit != nil:
		l.selection = selectionOf(visit)
	default:
		l.selection = selectionOf(latest)
	}
	return nil
}

// visitIn is the latest visit of a state below a node, as of the cursor.
func visitIn(n *timeline.Node, state string, cursor int) *timeline.Node {
	for _, child := range slices.Backward(n.Children) {
		if child.First() > cursor {
			continue
		}
		if child.Kind == timeline.Visit && child.Name == state {
			return child
		}
		if visit := visitIn(child, state, cursor); visit != nil {
			return visit
		}
	}
	return nil
}
