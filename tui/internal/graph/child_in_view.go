package graph

import (
	"cmp"
	"slices"
	"time"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
)

// A shownChild is the one child of a Map Run whose path through the Map's processor is drawn.
type shownChild struct {
	index    int
	events   int
	start    time.Time
	timeline *timeline.Timeline
	memory   memory
}

// shownChild chooses the first child that failed, or else the first that runs, or else #0. It is nil if that child's events are not loaded.
func (m *memory) shownChild(run *history.MapRun) *shownChild {
	if run.Len() == 0 {
		return nil
	}
	index, failed := debug.FirstFailed(run)
	if !failed {
		index = max(run.Nth(history.Running, 0), 0)
	}
	child, known := run.Child(index), m.shownChildren.Get(run, func() *shownChild { return new(shownChild) })
	switch {
	case child.Events == 0:
		return nil
	case known.index == index && known.start.Equal(child.Start) && known.events == child.Events:
		return known
	}
	if opened := run.Open(index); known.timeline == nil || known.timeline.Run() != opened {
		*known = shownChild{index: index, start: child.Start, timeline: timeline.New(opened)}
	}
	known.timeline.Update()
	known.events = child.Events
	return known
}

// of is the scene that knows of a scope: this one or, inside a Distributed Map, that of a child.
func (s *scene) of(scope *asl.Scope) *scene {
	var processor *asl.Scope
	for in := scope; s.Timeline != nil && in != s.top && in.Parent != nil; in = in.Parent.Scope {
		if in.Parent.Map != nil && in.Parent.Map.Distributed {
			processor = in
		}
	}
	if processor == nil {
		return s
	}
	if child := s.children.Get(processor, func() *scene { return s.childScene(processor) }); child != nil {
		return child.of(scope)
	}
	return s
}

// childScene is nil if no child has started in a processor.
func (s *scene) childScene(processor *asl.Scope) *scene {
	attempt := s.attempt(s.visit(processor.Parent))
	run, started, current := s.mapRun(attempt)
	if !started || run != nil && run.Executions.Pending == run.Executions.Total {
		return nil
	}
	f := Frame{Breakpoints: s.Breakpoints, Faults: s.Faults}
	if run != nil && current {
		if child := s.shownChild(run); child != nil {
			f.Timeline, f.Cursor = child.timeline, child.timeline.Len()-1
			f.Root, f.Hops = cmp.Or(s.Root, s.Timeline.Run()), append(slices.Clip(s.Hops), history.ChildHop(s.Timeline.MapRun(attempt), child.index))
			return newScene(f, s.machine, processor, &child.memory)
		}
	}
	blank := newScene(f, s.machine, processor, nil)
	blank.unknown = true
	return blank
}
