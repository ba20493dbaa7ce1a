package prefix

import (
	"cmp"

	"stepback/history"
	"stepback/history/payload"
)

// IsWhole reports whether a run has all its events, in order, so that frames can be rebuilt from them.
func IsWhole(run *history.Run) bool {
	for i := range run.Events {
		if run.Events[i].ID != i+1 {
			return false
		}
	}
	return len(run.Events) > 0 && run.Events[0].Type == history.ExecutionStarted
}

// IsStartOf reports whether whole has all the events of part, those of its children and nested runs too.
func IsStartOf(part, whole *history.Run) bool {
	if part == nil {
		return true
	}
	if whole == nil || part.ARN != whole.ARN {
		return false
	}
	if len(part.Earlier) < len(whole.Earlier) {
		whole = whole.Earlier[len(part.Earlier)]
	}
	if len(part.Events) > len(whole.Events) || len(part.MapRuns) > len(whole.MapRuns) || len(part.Nested) > len(whole.Nested) {
		return false
	}
	for i := range part.Events {
		a, b := &part.Events[i], &whole.Events[i]
		if !sameStep(a, b) || a.Source != b.Source || !payload.Equal(a.Payload.Value(), b.Payload.Value()) || !sameFailure(a.Failure, b.Failure) {
			return false
		}
	}
	for i, nested := range part.Nested {
		if !IsStartOf(nested.Run, whole.Nested[i].Run) {
			return false
		}
	}
	for i, record := range part.MapRuns {
		if record.Len() > whole.MapRuns[i].Len() {
			return false
		}
		for child := range record.Len() {
			if !IsStartOf(record.Open(child), whole.MapRuns[i].Open(child)) {
				return false
			}
		}
	}
	return true
}

func sameFailure(a, b *history.Failure) bool {
	return *cmp.Or(a, &history.Failure{}) == *cmp.Or(b, &history.Failure{})
}

// Mark finds an event again in another copy of its run.
type Mark struct {
	hops   []history.Hop
	cursor int
	Event  *history.Event
	// restarts counts, for each execution on the way to the event, how often Express had started it again.
	restarts []int
}

// MarkOf marks an event of the execution that hops lead to. Its Event is nil if there is none.
func MarkOf(run *history.Run, hops []history.Hop, cursor int) Mark {
	m := Mark{hops: hops, cursor: cursor, restarts: []int{len(run.Earlier)}}
	for _, hop := range hops {
		if run = run.At(hop); run == nil {
			return m
		}
		m.restarts = append(m.restarts, len(run.Earlier))
	}
	if cursor < len(run.Events) {
		m.Event = &run.Events[cursor]
	}
	return m
}

// IsIn reports whether a run has the marked event.
func (m Mark) IsIn(run *history.Run) bool {
	for i, restarts := range m.restarts {
		if i > 0 {
			run = run.At(m.hops[i-1])
		}
		if run == nil || len(run.Earlier) != restarts {
			return false
		}
	}
	return m.Event != nil && m.cursor < len(run.Events) && sameStep(&run.Events[m.cursor], m.Event)
}

func sameStep(a, b *history.Event) bool {
	return a.Type == b.Type && a.Name == b.Name && a.Previous == b.Previous && a.Time.Equal(b.Time)
}
