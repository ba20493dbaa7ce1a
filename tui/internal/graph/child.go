package graph

import (
	"time"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
)

// A specimen is the child of a Map Run whose way through the Map's processor is drawn.
type specimen struct {
	index    int
	events   int
	start    time.Time
	timeline *timeline.Timeline
	memory   memory
}

// specimen is the first child that failed, or else that runs, or else the first of all. It is nil if that one's events are not at hand.
func (m *memory) specimen(run *history.MapRun) *specimen {
	if run.Len() == 0 {
		return nil
	}
	index, failed := debug.FirstFailed(run)
	if !failed {
		index = max(run.Nth(history.Running, 0), 0)
	}
	child, known := run.Child(index), m.specimens[run]
	switch {
	case child.Events == 0:
		return nil
	case known != nil && known.index == index && known.start.Equal(child.Start) && known.events == child.Events:
		return known
	}
	opened := run.Open(index)
	if known == nil || known.timeline.Run() != opened {
		known = &specimen{index: index, start: child.Start, timeline: timeline.New(opened)}
		m.specimens[run] = known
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
	child, known := s.children[processor]
	if !known {
		child = s.childScene(processor)
		s.children[processor] = child
	}
	if child == nil {
		return s
	}
	return child.of(scope)
}

// childScene is nil if no child has started in a processor.
func (s *scene) childScene(processor *asl.Scope) *scene {
	run, started, current := s.mapRun(s.attempt(s.visit(processor.Parent)))
	if !started || run != nil && run.Executions.Pending == run.Executions.Total {
		return nil
	}
	f := Frame{Breakpoints: s.Breakpoints, Faults: s.Faults}
	if run != nil && current {
		if child := s.specimen(run); child != nil {
			f.Timeline, f.Cursor = child.timeline, child.timeline.Len()-1
			return newScene(f, processor, &child.memory)
		}
	}
	blank := newScene(f, processor, nil)
	blank.unknown = true
	return blank
}
