package debug

import (
	"slices"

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

// tracker knows how much of a running execution has been looked at.
type tracker struct {
	place
	seen int
}

// watchChild looks at what a step wrote in an execution that may be out of view.
func (s *Session) watchChild(m *move, hops []history.Hop, run *history.Run) Stop {
	f, l := s.fork, s.level()
	t := f.children[run]
	if t == nil {
		t = &tracker{place: place{root: s.Root(), run: run, hops: slices.Clone(hops)}}
		for t.seen < len(run.Events) && run.Events[t.seen].Time.Before(f.since) {
			t.seen++
		}
		f.children[run] = t
	}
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
		if stop := s.stopsIn(m.kind == Step && below, &t.place, position); stop.Reason != Moving {
			l.cursor = l.last()
			l.follow()
			f.reach(hops)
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

func (s *Session) stopsIn(stepping bool, p *place, position int) Stop {
	stop := s.hitAt(p, position)
	// A child that is redriven enters no state: it resumes one.
	if kind := p.run.Events[position].Type; stop.Reason == Moving && stepping && (kind.Entered() || kind == history.ExecutionRedriven) {
		stop.Reason = Arrived
	}
	return stop
}

// scan goes through children that have already run, one for each unit of work.
type scan struct {
	next      history.Hop
	step, end int
}

// scanAt is the scan of the children that the event at the cursor started, or nil if the move can't stop in them.
func (s *Session) scanAt(m *move, l *level) *scan {
	hop, ok := l.startedAt(l.cursor)
	if !ok || !s.stopsInChildren(m) {
		return nil
	}
	first, last := hop.Index, hop.Index
	if hop.Kind == history.ToChild {
		last = l.run.MapRuns[hop.MapRun].Len() - 1
	}
	if m.backwards() {
		return &scan{history.ChildHop(hop.MapRun, last), -1, first - 1}
	}
	return &scan{hop, 1, last + 1}
}

// scanSiblings is the scan of the children after, or before, the one in view.
func (s *Session) scanSiblings(m *move, l *level) *scan {
	hop := l.hops[len(l.hops)-1]
	switch {
	case hop.Kind == history.ToNested || !s.stopsInChildren(m):
		return nil
	case m.backwards():
		return &scan{history.ChildHop(hop.MapRun, hop.Index-1), -1, -1}
	case l.ranLive:
		return nil
	}
	parent := s.fork.levels[len(l.hops)-1].run
	return &scan{history.ChildHop(hop.MapRun, hop.Index+1), 1, parent.MapRuns[hop.MapRun].Len()}
}

func (s *Session) stopsInChildren(m *move) bool {
	return m.kind == Step || m.kind != Back && slices.ContainsFunc(s.breakpoints, func(b *Breakpoint) bool { return !b.Off })
}

func (s *Session) scanNext(m *move) Stop {
	l, hop := s.level(), m.scan.next
	if hop.Index == m.scan.end {
		m.scan = nil
		if m.backwards() {
			return s.check(m, l)
		}
		return Stop{}
	}
	m.scan.next.Index += m.scan.step
	stop, hops, position := s.search(m, l.run, append(slices.Clip(l.hops), hop))
	if stop.Reason != Moving {
		m.scan = nil
		l.follow()
		s.fork.reach(hops)
		for i := len(l.hops) + 1; i < len(s.fork.levels); i++ {
			s.fork.levels[i-1].cursor = s.fork.levels[i].anchor
		}
		s.level().cursor = position
	}
	return stop
}

// search finds the first stop, in the move's direction, in a child of parent or in what it started.
func (s *Session) search(m *move, parent *history.Run, hops []history.Hop) (Stop, []history.Hop, int) {
	run := parent.At(hops[len(hops)-1])
	if run == nil {
		return Stop{}, nil, 0
	}
	p, index := &place{root: s.Root(), run: run, hops: hops}, &level{run: run}
	for i := range run.Events {
		position := i
		if m.backwards() {
			position = len(run.Events) - 1 - i
		}
		if stop := s.stopsIn(m.kind == Step, p, position); stop.Reason != Moving {
			return stop, hops, position
		}
		if len(run.MapRuns)+len(run.Nested) == 0 {
			continue
		}
		index.cursor = position
		for inner := s.scanAt(m, index); inner != nil && inner.next.Index != inner.end; inner.next.Index += inner.step {
			if stop, found, at := s.search(m, run, append(slices.Clip(hops), inner.next)); stop.Reason != Moving {
				return stop, found, at
			}
		}
	}
	return Stop{}, nil, 0
}
