package debug

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/remedy"
	"stepback/history/timeline"
)

// Children opens and leaves the executions that a run started, and loads those that a recording lacks.
type Children struct {
	session *Session
	loader  Loader
}

// Children opens and loads the children of the run in view.
func (s *Session) Children() *Children { return &s.children }

// NotLoaded is the error for a child that ran, but whose events are not at hand.
// LoadChild may be able to get them.
type NotLoaded struct {
	MapRun *history.MapRun
	Hop    history.Hop
}

func (e *NotLoaded) Error() string {
	return fmt.Sprintf("the recording does not hold the events of child #%d", e.Hop.Index)
}

// MissingChildren is an error if Run has Map Runs of which the recording holds only the parent's events.
func (ch *Children) MissingChildren() error {
	if len(ch.session.Run().MapRuns) == 0 && len(ch.session.Timeline().MapRuns()) > 0 {
		return remedy.FetchChildren.Errorf("the recording lacks its Map Run's children")
	}
	return nil
}

// Started is the Map Run or nested execution that the selected visit had started by the cursor.
// For a Map Run, the hop's Index is 0.
func (ch *Children) Started() (history.Hop, bool) { return ch.session.level().started() }

func (l *level) started() (history.Hop, bool) {
	visit := l.selection.Visit
	if visit == nil || len(l.run.MapRuns)+len(l.run.Nested) == 0 {
		return history.Hop{}, false
	}
	attempts := visit.Children
	if within := l.selection.Within; within != nil && within.Kind == timeline.Attempt && within.Parent == visit {
		attempts = []*timeline.Node{within}
	}
	for _, attempt := range slices.Backward(attempts) {
		for _, position := range slices.Backward(attempt.Events) {
			if hop, ok := startedAt(l.run, position); ok && position <= l.cursor {
				return hop, true
			}
		}
	}
	return history.Hop{}, false
}

// Enter opens a child of Run at its last event.
func (ch *Children) Enter(hop history.Hop) error {
	run, err := childOf(ch.session.Run(), hop)
	if err != nil {
		return err
	}
	ch.session.Pause()
	ch.session.fork.enter(hop, run)
	ch.session.level().pinned = true
	return nil
}

// EnterAtCursor is Enter, but in the past it opens the child at its last event by the cursor's time, or else at its first.
func (ch *Children) EnterAtCursor(hop history.Hop) error {
	past, now := ch.session.InPast(), ch.session.Now()
	err := ch.Enter(hop)
	if events := ch.session.Run().Events; err == nil && past {
		ch.session.Seek(sort.Search(len(events), func(i int) bool { return events[i].Time.After(now) }) - 1)
	}
	return err
}

func childOf(parent *history.Run, hop history.Hop) (*history.Run, error) {
	if hop.Index < 0 || hop.Kind == history.ToChild && (hop.MapRun >= len(parent.MapRuns) || hop.Index >= parent.MapRuns[hop.MapRun].Len()) {
		return nil, fmt.Errorf("there is no child #%d", hop.Index)
	}
	if run := parent.At(hop); run != nil && len(run.Events) > 0 {
		return run, nil
	}
	if hop.Kind == history.ToNested || parent.MapRuns[hop.MapRun].StatusOf(hop.Index) == history.Pending {
		return nil, fmt.Errorf("child #%d has not started", hop.Index)
	}
	return nil, &NotLoaded{parent.MapRuns[hop.MapRun], hop}
}

// Leave goes back from a child to its parent, and gives the hop that led to the child.
func (ch *Children) Leave() (history.Hop, bool) {
	child := ch.session.level()
	if len(child.hops) == 0 {
		return history.Hop{}, false
	}
	ch.session.Pause()
	ch.session.fork.leave()
	ch.session.Selector().Select(ch.session.Timeline().Owner(child.anchor))
	return child.hop(), true
}

// chooseChild opens a child of the selected Map Run, or a sibling of the child in view.
// A sibling that is NotLoaded leaves the parent in view, from where it can be entered.
func (ch *Children) chooseChild(index int) error {
	if hop, ok := ch.Started(); ok && hop.Kind == history.ToChild {
		return ch.Enter(history.ChildHop(hop.MapRun, index))
	}
	if err := ch.MissingChildren(); err != nil {
		return err
	}
	if i := ch.session.level().mapRunAround(); i >= 0 {
		return ch.Enter(history.ChildHop(i, index))
	}
	l := ch.session.level()
	if len(l.hops) == 0 || l.hop().Kind == history.ToNested {
		return errors.New("the selected state is not in a Map that has started")
	}
	hop := history.ChildHop(l.hop().MapRun, index)
	_, err := childOf(ch.session.fork.levels[len(l.hops)-1].run, hop)
	if _, remote := errors.AsType[*NotLoaded](err); err != nil && !remote {
		return err
	}
	ch.Leave()
	return ch.Enter(hop)
}

// mapRunAround is the latest Map Run, by the cursor, whose children hold the visits of the selected state, or -1.
func (l *level) mapRunAround() int {
	if l.selection.Visit != nil || len(l.run.MapRuns) == 0 {
		return -1
	}
	state := l.drawn().State(l.selection.State)
	if state == nil || state.Scope.Parent == nil {
		return -1
	}
	for i, m := range slices.Backward(l.run.MapRuns) {
		if m.State == state.Scope.Parent.Name && m.Event <= l.run.Events[l.cursor].ID {
			return i
		}
	}
	return -1
}

func (l *level) failedChild() (history.Hop, bool) {
	hop, ok := l.started()
	if !ok {
		return hop, false
	}
	if hop.Kind == history.ToNested {
		return hop, failed(l.run.At(hop).Status())
	}
	hop.Index, ok = FirstFailed(l.run.MapRuns[hop.MapRun])
	return hop, ok
}

func failed(status history.Status) bool {
	return status == history.Failed || status == history.TimedOut
}

// FirstFailed is the first child of a Map Run that failed or timed out.
func FirstFailed(run *history.MapRun) (child int, ok bool) {
	for _, status := range [...]history.Status{history.Failed, history.TimedOut} {
		if first := run.Nth(status, 0); first >= 0 && (!ok || first < child) {
			child, ok = first, true
		}
	}
	return child, ok
}

// Trail names the children that were opened, from the root down.
func (ch *Children) Trail() []string {
	return lists.Map(ch.session.fork.levels[1:], ch.session.fork.crumb)
}

func (f *fork) crumb(l *level) string {
	parent, hop := f.levels[len(l.hops)-1], l.hop()
	if hop.Kind == history.ToChild {
		return fmt.Sprintf("%s #%d", parent.run.MapRuns[hop.MapRun].State, hop.Index)
	}
	return cmp.Or(l.run.Machine, parent.timeline.Owner(l.anchor).Name)
}
