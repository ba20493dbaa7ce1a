package debug

import (
	"slices"
	"time"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// place is an execution in which a move may stop. Its timeline is made only if something asks for it.
type place struct {
	root, run *history.Run
	hops      []history.Hop
	folded    *timeline.Timeline
}

func (l *level) place(root *history.Run) *place {
	return &place{root: root, run: l.run, hops: l.hops, folded: l.timeline}
}

func (p *place) timeline() *timeline.Timeline {
	if p.folded == nil {
		p.folded = timeline.New(p.run)
	}
	p.folded.Update()
	return p.folded
}

// visitAt is the visit at a position, with the definition that it runs. machine is that of the root.
func (p *place) visitAt(position int, machine *asl.Machine) runtime.VisitRef {
	parent := p.root
	for i, hop := range p.hops {
		child := p.run
		if i < len(p.hops)-1 {
			child = parent.At(hop)
		}
		machine, _ = childMachine(parent, machine, hop, child)
		parent = child
	}
	t := p.timeline()
	return runtime.VisitRef{Machine: machine, Root: p.root, Hops: p.hops, Timeline: t, Visit: t.VisitAt(position), Cursor: position}
}

// runningChildren remembers how many events of each running child have been checked for stops.
type runningChildren struct {
	since time.Time // events before it are not checked
	byRun map[*history.Run]*runningChild
}

type runningChild struct {
	place
	seen int
}

func childrenSince(since time.Time) runningChildren {
	return runningChildren{since, map[*history.Run]*runningChild{}}
}

// unseen gives the position from which a run's events are still to be checked, and counts them as checked.
func (cs runningChildren) unseen(root *history.Run, hops []history.Hop, run *history.Run) (p *place, from int) {
	c := cs.byRun[run]
	if c == nil {
		c = &runningChild{place: place{root: root, run: run, hops: slices.Clone(hops)}}
		for c.seen < len(run.Events) && run.Events[c.seen].Time.Before(cs.since) {
			c.seen++
		}
		cs.byRun[run] = c
	}
	if run.Status() != history.Running {
		delete(cs.byRun, run)
	}
	from, c.seen = c.seen, len(run.Events)
	return &c.place, from
}

// watchChild checks the events that a step wrote in a child that is out of view, and opens that child if the move stops there.
func (m *move) watchChild(hops []history.Hop, run *history.Run) Stop {
	f, l := m.s.fork, m.s.level()
	child, from := f.children.unseen(m.s.Root(), hops, run)
	if run.Status() != history.Running {
		m.ended++
	}
	if run == l.run {
		return Stop{} // the cursor will pass over these
	}
	below := isBelow(hops, l.hops)
	for position := from; position < len(run.Events); position++ {
		if stop := m.stopsIn(m.kind == Step && below, child, position); stop.Reason != Moving {
			l.cursor = l.last()
			l.follow()
			f.openPath(hops)
			f.level().cursor, f.level().ranLive = min(position, f.level().last()), true
			return stop
		}
	}
	if m.kind == Play && below && m.ended > 0 && l.cursor == l.last() {
		if hop := hops[len(l.hops)]; hop.Kind == history.ToChild && m.ended*watchFrames >= l.toWatch(hop.MapRun, m.ended) {
			return Stop{Reason: Arrived}
		}
	}
	return Stop{}
}

// stopsIn says whether the move stops at an event of a child that is out of view.
// round names a Map Run's work from its start or from one redrive.
type round struct{ mapRun, redrives int }

// toWatch is how many children had yet to end when a Map Run's round was first watched, given how many have ended since.
// After a redrive that may be a few of a million.
func (l *level) toWatch(mapRun, ended int) int {
	m := l.run.MapRuns[mapRun]
	key := round{mapRun, m.RedriveCount}
	if l.watched[key] == 0 {
		l.watched[key] = ended + m.Executions.Pending + m.Executions.PendingRedrive + m.Executions.Running
	}
	return l.watched[key]
}

func (m *move) stopsIn(stepping bool, p *place, position int) Stop {
	stop := m.s.breakpoints.hitAt(p, position)
	// A child that is redriven enters no state: it resumes one.
	if kind := p.run.Events[position].Type; stop.Reason == Moving && stepping && (kind.Entered() || kind == history.ExecutionRedriven) {
		stop.Reason = Arrived
	}
	return stop
}

// scan looks for a stop in children that have already run. It takes one child at a time, so that the move can be paused.
type scan struct {
	next      history.Hop
	step, end int // next.Index changes by step, which is 1 or -1, until it is end
}

// scanAt is the scan of the children that the event at a position started, or nil if the move can't stop in them.
func (m *move) scanAt(run *history.Run, position int) *scan {
	hop, ok := startedAt(run, position)
	if !ok || !m.stopsInChildren() {
		return nil
	}
	first, last := hop.Index, hop.Index
	if hop.Kind == history.ToChild {
		last = run.MapRuns[hop.MapRun].Len() - 1
	}
	if m.backwards() {
		hop.Index = last
		return &scan{hop, -1, first - 1}
	}
	return &scan{hop, 1, last + 1}
}

// scanSiblings is the scan of the children after, or before, the one in view.
func (m *move) scanSiblings(l *level) *scan {
	hop := l.hop()
	switch {
	case hop.Kind == history.ToNested || !m.stopsInChildren():
		return nil
	case m.backwards():
		return &scan{history.ChildHop(hop.MapRun, hop.Index-1), -1, -1}
	case l.ranLive:
		return nil
	}
	parent := m.s.fork.levels[len(l.hops)-1].run
	return &scan{history.ChildHop(hop.MapRun, hop.Index+1), 1, parent.MapRuns[hop.MapRun].Len()}
}

func (m *move) stopsInChildren() bool {
	return m.kind == Step || m.kind != Back && slices.ContainsFunc(m.s.breakpoints.list, func(b *Breakpoint) bool { return !b.Off })
}

func (m *move) scanNext() Stop {
	l, hop := m.s.level(), m.scan.next
	if hop.Index == m.scan.end {
		m.scan = nil
		if m.backwards() {
			return m.check(l)
		}
		return Stop{}
	}
	m.scan.next.Index += m.scan.step
	stop, hops, position := m.search(l.run, append(slices.Clip(l.hops), hop))
	if stop.Reason != Moving {
		m.scan = nil
		l.follow()
		m.s.fork.openPath(hops)
		for i := len(l.hops) + 1; i < len(m.s.fork.levels); i++ {
			m.s.fork.levels[i-1].cursor = m.s.fork.levels[i].anchor
		}
		m.s.level().cursor = position
	}
	return stop
}

// search finds the first stop, in the move's direction, in a child of parent or in what it started.
func (m *move) search(parent *history.Run, hops []history.Hop) (Stop, []history.Hop, int) {
	run := parent.At(hops[len(hops)-1])
	if run == nil {
		return Stop{}, nil, 0
	}
	p := &place{root: m.s.Root(), run: run, hops: hops}
	for i := range run.Events {
		position := i
		if m.backwards() {
			position = len(run.Events) - 1 - i
		}
		if stop := m.stopsIn(m.kind == Step, p, position); stop.Reason != Moving {
			return stop, hops, position
		}
		for inner := m.scanAt(run, position); inner != nil && inner.next.Index != inner.end; inner.next.Index += inner.step {
			if stop, found, at := m.search(run, append(slices.Clip(hops), inner.next)); stop.Reason != Moving {
				return stop, found, at
			}
		}
	}
	return Stop{}, nil, 0
}
