package history

import "stepback/history/payload"

// Holds reports whether r has everything that old has, so that replacing old with r loses nothing.
// That is all its events and children, with no value masked that old shows. r may be nil.
func (r *Run) Holds(old *Run) bool {
	if r == nil || len(r.Nested) < len(old.Nested) || len(r.MapRuns) < len(old.MapRuns) || r.IsRedacted() && !old.IsRedacted() {
		return false
	}
	for i := range old.Events {
		was := &old.Events[i]
		at, found := r.Index(was.ID)
		if !found || r.Events[at].Type != was.Type || r.Events[at].Time.UnixMilli() != was.Time.UnixMilli() {
			return false
		}
		if !old.IsRedacted() && !was.Truncated && !samePayload(r.Events[at].Payload, was.Payload) {
			return false
		}
	}
	return len(old.MapRuns) == 0 || r.Tally().Executions >= old.Tally().Executions
}

func samePayload(now, was payload.Text) bool {
	return was.IsZero() || now == was || now.String() == was.String()
}

// Recorded is the part of the run that happened on AWS, which can't be produced again. If stepback has continued
// the run, that is the events up to AWS's last answer. It is nil if AWS gave none.
func (r *Run) Recorded() *Run {
	if r.Setup == nil {
		return r
	}
	for i := len(r.Events) - 1; i >= 0; i-- {
		end := &r.Events[i]
		if step := end.Type.CallStep(); step != "Succeeded" && step != "Failed" {
			continue
		}
		if started := r.startOfCall(end); started != nil && started.Source == FromAWS {
			return &Run{Events: r.Events[:i+1], Missing: r.Missing}
		}
	}
	return nil
}

// startOfCall is the …Started event of the call that an event ends, or nil.
func (r *Run) startOfCall(end *Event) *Event {
	at, found := r.Index(end.Previous)
	if found && r.Events[at].Type == TaskSubmitted {
		at, found = r.Index(r.Events[at].Previous)
	}
	if found && r.Events[at].Type.CallStep() == "Started" {
		return &r.Events[at]
	}
	return nil
}
