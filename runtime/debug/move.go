package debug

import (
	"errors"
	"fmt"
	"time"

	"stepback/history"
	"stepback/history/remedy"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/drive"
)

// Move is a way to go through a run.
type Move uint8

// The moves. All stop at breakpoints.
const (
	Step      Move = iota // to the next state entered, in a child too, or failed attempt
	Play                  // as Step, but watching a Map Run from outside
	Over                  // to the next state that is not inside the selected one, nor beside it while its iteration lasts
	Out                   // to the state after the enclosing Map or Parallel
	Continue              // to the end
	Back                  // to where a Step stopped before
	Rewind                // to the first state
	Watch                 // as Play, for a front end that makes just one such step
	WatchBack             // as Back, but watching a Map Run from outside
	Resume                // on with the move that is under way
)

// move is a Move under way.
type move struct {
	s       *Session
	kind    Move
	from    *timeline.Node // Over and Out stop in a scope that encloses it
	fresh   bool           // the events ahead were written during this move, so their children were watched live
	scan    *scan
	opening *history.MapRun // a step ends once it has read its items
	ended   int             // children that ended during the move
	text    string          // what happened on the way
	remedy  remedy.Kind     // for text

	watching bool // it stops where a Map Run's children change
	between  bool // it began at a moment after the cursor's event
	timesOut bool // the next wait for a token goes on to its timeout
}

func (kind Move) backwards() bool { return kind == Back || kind == WatchBack || kind == Rewind }

func (m *move) backwards() bool { return m.kind.backwards() }

// Refusal says why a move can't be made now, or is nil.
func (s *Session) Refusal(kind Move) error {
	l, inChild := s.level(), len(s.fork.levels) > 1
	switch {
	case inChild:
		return nil
	case kind.backwards():
		if l.cursor <= l.firstStop() {
			return errAtStart
		}
	case l.cursor == l.last() && l.ended() && s.Halt() == nil:
		return fmt.Errorf("the run has ended: %s", l.run.Status())
	case l.cursor == l.last() && l.machine == nil:
		return remedy.CarryOnWith.Errorf("the recording ends here")
	case kind == Out && containerOf(l.current()) == nil:
		return errors.New("this state is not inside a Map or Parallel")
	}
	return nil
}

// CarriesOn reports whether a move would go past the end of an unfinished recording. That takes a fork, which the interpreter runs.
func (s *Session) CarriesOn(kind Move) bool {
	l := s.level()
	return !kind.backwards() && s.fork.execution == nil && !s.IsServed() && len(l.hops) == 0 && l.cursor == l.last() && !l.ended()
}

// begin sets up a move, which advance carries out.
func (s *Session) begin(kind Move) error {
	s.Pause()
	if err := s.Refusal(kind); err != nil {
		return err
	}
	m := &move{s: s, kind: kind}
	if s.CarriesOn(kind) {
		if err := s.forkAt(s.Cursor(), runtime.Edit{}, s.fork.config, "carried on"); err != nil {
			return err
		}
		m.text = "The recording ends here, so a fork carries on from it."
	}
	switch l := s.level(); kind {
	case Play, Watch:
		m.kind, m.watching = Play, true
	case WatchBack:
		m.kind, m.watching = Back, true
	default:
		m.between, l.moment = !l.between().IsZero(), time.Time{}
	}
	m.from = s.level().current()
	if kind == Out {
		if m.from = containerOf(m.from); m.from == nil { // so the step is out of a child
			anchor := s.level().anchor
			m.returnToParent()
			m.from = s.Timeline().VisitAt(anchor)
		}
	}
	s.move = m
	return nil
}

// current is the visit that a step over or out starts from: the selected one if it is under way.
func (l *level) current() *timeline.Node {
	if visit := l.selection.Visit; visit != nil && visit.StatusAt(l.cursor) == timeline.Running {
		return visit
	}
	return l.timeline.VisitAt(l.cursor)
}

// firstStop is the position of the first state entered.
func (l *level) firstStop() int {
	if visits := l.timeline.Root().Children; len(visits) > 0 {
		return visits[0].First()
	}
	return 0
}

// proceed is advance for a move forwards.
func (m *move) proceed() Stop {
	f, l := m.s.fork, m.s.level()
	if m.watching && !m.fresh && m.s.Scrubber().shiftMoment(false) {
		return Stop{Reason: Arrived}
	}
	if !m.fresh && l.entered != l.cursor && !f.atLiveEnd() && !f.atServedEnd() {
		l.entered = l.cursor
		if m.scan = m.scanAt(l.run, l.cursor); m.scan != nil {
			return Stop{}
		}
	}
	switch {
	case l.cursor < l.last():
		l.cursor++
		l.entered = -1
		if m.fresh {
			l.entered = l.cursor
		}
		return m.check(l)
	case f.atLiveEnd():
		return m.interpret()
	case f.atServedEnd():
		return m.release()
	case len(f.levels) == 1:
		return Stop{Reason: Ended}
	case m.kind == Continue:
		m.scan = m.scanSiblings(l)
		m.returnToParent()
		return Stop{}
	}
	m.returnToParent()
	return Stop{Reason: Arrived, Text: fmt.Sprintf("Back in the parent; %s is %s.", m.s.fork.crumb(l), l.run.Status())}
}

// retreat is advance for a move backwards.
func (m *move) retreat() Stop {
	l := m.s.level()
	switch {
	case m.between:
		m.between = false
		return m.check(l)
	case m.watching && m.s.Scrubber().shiftMoment(true):
		return Stop{Reason: Arrived}
	case l.cursor > l.firstStop():
		l.cursor--
		l.entered = -1
		if m.watching && m.s.Scrubber().endOfGap() {
			return Stop{Reason: Arrived}
		}
		if m.scan = m.scanAt(l.run, l.cursor); m.scan != nil {
			return Stop{}
		}
		if stop := m.check(l); stop.Reason != Moving || l.cursor > l.firstStop() {
			return stop
		}
		if l.pinned {
			return Stop{Reason: Ended}
		}
		return Stop{}
	case len(l.hops) == 0:
		return Stop{Reason: Ended}
	}
	m.scan = m.scanSiblings(l)
	m.s.fork.leave()
	m.s.level().cursor, m.s.level().entered = l.anchor, -1
	if m.kind == Back {
		return Stop{Reason: Arrived}
	}
	return Stop{}
}

// returnToParent leaves a child on the way forward.
func (m *move) returnToParent() {
	child := m.s.level()
	m.s.fork.leave()
	parent := m.s.level()
	if !child.ranLive {
		parent.cursor = child.anchor
	}
	parent.entered, m.fresh = parent.cursor, false
}

// check says whether the move stops at the cursor.
func (m *move) check(l *level) Stop {
	if len(m.s.breakpoints.list) > 0 {
		if stop := m.s.breakpoints.hitAt(l.place(m.s.Root()), l.cursor); stop.Reason == Hit {
			return stop
		}
	}
	e := &l.run.Events[l.cursor]
	if !m.backwards() && l.cursor == l.last() && l.ended() && (len(l.hops) == 0 || l.pinned || m.kind != Continue) {
		return Stop{Reason: Ended}
	}
	switch m.kind {
	case Step, Play, Back:
		if hop, ok := startedAt(l.run, l.cursor); ok && hop.Kind == history.ToChild && m.kind != Back && m.s.fork.atLiveEnd() && l.run.MapRuns[hop.MapRun].Len() == 0 {
			m.opening = l.run.MapRuns[hop.MapRun]
		} else if stopsStep(e) {
			return Stop{Reason: Arrived}
		}
	case Over, Out:
		if e.Type.Entered() && (m.from == nil || isPast(l.timeline.Owner(l.cursor), m.from, l.cursor)) {
			return Stop{Reason: Arrived}
		}
	}
	return Stop{}
}

func stopsStep(e *history.Event) bool {
	switch e.Type {
	case history.MapRunStarted, history.MapRunRedriven, history.ExecutionRedriven:
		return true
	}
	return e.Type.Entered() || failedCall(e) || e.Type.Outcome() != history.Running
}

func failedCall(e *history.Event) bool { return e.Failure != nil && e.Type.CallStep() != "" }

// isPast reports whether a step over or out of from ends at a visit, which is entered at the cursor.
// It does in a scope that holds from. Once from's iteration has ended, it also does in another iteration of the same Map.
func isPast(visit, from *timeline.Node, cursor int) bool {
	scope := visit.Parent
	if scope == nil {
		return false
	}
	if from.Within(scope) {
		return true
	}
	own := iterationOf(scope.Visit(), from)
	return scope.Kind == timeline.Iteration && own != nil && own.EndAt(cursor) >= 0
}

// iterationOf is the iteration of a Map's visit that a node is in, or nil.
func iterationOf(visit, n *timeline.Node) *timeline.Node {
	iteration := n.Nearest(timeline.Iteration)
	for iteration != nil && iteration.Visit() != visit {
		iteration = iteration.Parent.Nearest(timeline.Iteration)
	}
	return iteration
}

// containerOf is the visit of the Map or Parallel that a visit is in. It is nil at the top level, and for nil.
func containerOf(visit *timeline.Node) *timeline.Node {
	if visit == nil {
		return nil
	}
	return visit.Parent.Visit()
}

// interpret has the interpreter take one step.
func (m *move) interpret() Stop {
	f := m.s.fork
	errand, err := f.driver.Next()
	if _, waits := errors.AsType[*drive.Waiting](err); waits && m.timesOut {
		m.timesOut, err = false, f.execution.Step()
	}
	if errand != nil || err != nil {
		f.refresh()
		return m.stopFor(errand, err)
	}
	m.fresh = true
	if m.s.restarted() {
		f.top().cursor, m.from, m.text, m.remedy = 0, nil, expressRestart, remedy.ListAttempts
		return Stop{}
	}
	f.refresh()
	hops, run := f.execution.Stepped()
	stop := m.watchChild(hops, run)
	if stop.Reason == Moving && m.opening != nil && m.opening.Len() > 0 && f.atLiveEnd() {
		stop.Reason = Arrived
	}
	return stop
}

const expressRestart = "The service crashed, and Express began again from the first state."

// restarted reports whether a crash has made an Express run start again, and if so shows the new attempt.
func (s *Session) restarted() bool {
	f := s.fork
	if f.execution.Run() == f.top().run {
		return false
	}
	f.attach(f.execution, nil)
	s.listInterrupted()
	return true
}
