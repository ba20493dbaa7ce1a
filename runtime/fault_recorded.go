package runtime

import (
	"cmp"
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/timeline"
	"stepback/runtime/clock"
)

// A file does not keep the faults of its run, only what they did. A fork of a saved run does the same again.

// recordedFault is the failure that was injected into this try of the visit in the saved run, or nil.
func (v *visit) recordedFault() *history.Failure {
	x := v.thread.process.x
	if v.recorded == nil || !x.repeatsFaults {
		return nil
	}
	line := v.recorded.line
	if v.call == nil {
		notes := line.Notes(v.recorded.node)
		if at := slices.IndexFunc(notes, func(n history.Note) bool { return n.Kind == history.NoteInjected && clock.At(n.Time) == x.now }); at >= 0 {
			return notes[at].Failure
		}
		return nil
	}
	try := v.recorded.attempt(v.call.Attempt)
	if try == nil {
		return nil
	}
	if source, _ := line.Source(try, line.Len()-1); source != history.FromFault {
		return nil
	}
	// A call that was cut short never told its error.
	return cmp.Or(line.Failure(try, line.Len()-1), &history.Failure{Error: errname.TaskFailed, Cause: "Injected by stepback"})
}

// recordedSlowness is how long the visit's simulated call took in the saved run, if a fault made it slow, or 0.
func (v *visit) recordedSlowness() clock.Millis {
	try := v.recorded.attempt(v.call.Attempt)
	if try == nil || !v.thread.process.x.repeatsFaults || len(try.Events) < 2 {
		return 0
	}
	line := v.recorded.line
	events, end := line.Run().Events, try.EndAt(line.Len()-1)
	started := &events[try.Events[1]]
	if end < 0 || !slices.Contains([]history.Source{history.FromMock, history.FromStub, history.FromFault, history.FromNested}, started.Source) {
		return 0
	}
	for _, note := range line.Notes(try) {
		if note.Kind == history.NoteAbandoned {
			return clock.Span(note.Time.Sub(started.Time))
		}
	}
	took := clock.Span(events[end].Time.Sub(started.Time))
	switch status := try.StatusAt(end); {
	case status == timeline.Succeeded || status == timeline.Failed:
		return took
	case took > clock.TaskTime: // all that is known is that it had not answered by then
		return took + clock.Second
	}
	return 0
}

// nestedAt is the nth execution that the recording started, or nil.
func (r *recording) nestedAt(n int) *history.Run {
	return r.line.Run().At(history.NestedHop(n))
}

// turnTo has a fork follow the attempt that an Express execution is in, after so many restarts.
func (r *recording) turnTo(restarts int) {
	attempt := r.latestAttempt
	if restarts < len(attempt.Earlier) && len(attempt.Earlier[restarts].Events) > 0 {
		attempt = attempt.Earlier[restarts]
	}
	if !r.rerun && attempt != r.line.Run() {
		other := newRecording(attempt, false)
		r.line, r.visits = other.line, other.visits
	}
}
