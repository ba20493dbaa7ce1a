package recording

import (
	"cmp"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/timeline"
	"stepback/runtime/clock"
)

// A file does not keep the faults of its run, only what they did. A fork of a saved run does the same again.

// InjectedAt is the failure that was injected at an instant into a state other than a Task, or into a stage of a Map Run. It may be nil.
func (v *Visit) InjectedAt(now clock.Millis, stage string) *history.Failure {
	for _, note := range v.of.line.Notes(v.node) {
		if note.Kind == history.NoteInjectedAt(stage) && clock.At(note.Time) == now {
			return note.Failure
		}
	}
	return nil
}

// Injected is the failure that was injected into the call, or nil.
func (c *Call) Injected() *history.Failure {
	if c == nil {
		return nil
	}
	if source, _ := c.line.Source(c.try, c.end()); source != history.FromFault {
		return nil
	}
	// No event has the error of a call that was cut short.
	return cmp.Or(c.failure(), &history.Failure{Error: errname.TaskFailed, Cause: "Injected by stepback"})
}

// Slowness is how long a simulated call took, which a fault may have decided, or 0.
func (c *Call) Slowness() clock.Millis {
	if c == nil || len(c.try.Events) < 2 {
		return 0
	}
	events, end := c.line.Run().Events, c.try.EndAt(c.end())
	started := &events[c.try.Events[1]]
	if end < 0 || !simulated(started.Source) {
		return 0
	}
	for _, note := range c.line.Notes(c.try) {
		if note.Kind == history.NoteAbandoned {
			return clock.Span(note.Time.Sub(started.Time))
		}
	}
	took := clock.Span(events[end].Time.Sub(started.Time))
	switch status := c.try.StatusAt(end); {
	case status == timeline.Succeeded || status == timeline.Failed:
		return took
	case took > clock.TaskTime: // all that is known is that it had not answered by then
		return took + clock.Second
	}
	return 0
}
