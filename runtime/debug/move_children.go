package debug

import (
	"slices"
	"time"

	"stepback/history"
	"stepback/history/timeline"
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

// machine is the definition that the place runs, given that of the root.
func (p *place) machine(machine *asl.Machine) *asl.Machine {
	parent := p.root
	for i, hop := range p.hops {
		child := p.run
		if i < len(p.hops)-1 {
			child = parent.At(hop)
		}
		machine, _ = childMachine(parent, machine, hop, child)
		parent = child
	}
	return machine
}

// runningChild remembers how many events of a running execution were checked for stops.
type runningChild struct {
	place
	seen int
}

// watched is the entry of a run among children. A new one has seen the events before a time.
func watched(children map[*history.Run]*runningChild, root *history.Run, hops []history.Hop, run *history.Run, since time.Time) *runningChild {
	c := children[run]
	if c == nil {
		c = &runningChild{place: place{root: root, run: run, hops: slices.Clone(hops)}}
		for c.seen < len(run.Events) && run.Events[c.seen].Time.Before(since) {
			c.seen++
		}
		children[run] = c
	}
	return c
}

// watchChild checks the events that a step wrote in a child that is out of view, and opens that child if the move stops there.
func (m *move) watchChild(hops []history.Hop, run *history.Run) Stop {
	f, l := m.s.fork, m.s.level()
	t := watched(f.children, m.s.Root(), hops, run, f.since)
	from := t.seen
	t.seen = len(run.Events)
	if run.Status() != history.Running {
		delete(f.children, run)
		m.ended++
	}
	if run == l.run {
		return Stop{} // the cursor will pass over these
	}
	below := len(hops) > len(l.hops) && slices.Equal(hops[:len(l.hops)], l.hops)
	for position := from; position < len(run.Events); position++ {
		if stop := m.stopsIn(m.kind == Step && below, &t.place, position); stop.Reason != Moving {
			l.cursor = l.last()
			l.follow()
			f.openPath(hops)
			f.level().cursor, f.level().ranLive = min(position, f.level().last()), true
			return stop
		}
	}
	const frames = 20 // in which Play shows a whole Map Run
	if m.kind == Play && below && m.ended > 0 && l.cursor == l.last() {
		if hop := hops[len(l.hops)]; hop.Kind == history.ToChild && m.ended*frames >= l.run.MapRuns[hop.MapRun].Len() {
			return Stop{Reason: Arrived}
		}
	}
	return Stop{}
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
	step, end int
}

// scanAt is the scan of the children that the event at the cursor started, or nil if the move can't stop in them.
func (m *move) scanAt(l *level) *scan {
	hop, ok := l.startedAt(l.cursor)
	if !ok || !m.stopsInChildren() {
		return nil
	}
	first, last := hop.Index, hop.Index
	if hop.Kind == history.ToChild {
		last = l.run.MapRuns[hop.MapRun].Len() - 1
	}
	if m.backwards() {
		hop.Index = last
		return &scan{hop, -1, first - 1}
	}
	return &scan{hop, 1, last + 1}
}

// scanSiblings is the scan of the children after, or before, the one in view.
func (m *move) scanSiblings(l *level) *scan {
	hop := l.hops[len(l.hops)-1]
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
	p, index := &place{root: m.s.Root(), run: run, hops: hops}, &level{run: run}
	for i := range run.Events {
		position := i
		if m.backwards() {
			position = len(run.Events) - 1 - i
		}
		if stop := m.stopsIn(m.kind == Step, p, position); stop.Reason != Moving {
			return stop, hops, position
		}
		if len(run.MapRuns)+len(run.Nested) == 0 {
			continue
		}
		index.cursor = position
		for inner := m.scanAt(index); inner != nil && inner.next.Index != inner.end; inner.next.Index += inner.step {
			if stop, found, at := m.search(run, append(slices.Clip(hops), inner.next)); stop.Reason != Moving {
				return stop, found, at
			}
		}
	}
	return Stop{}, nil, 0
}
