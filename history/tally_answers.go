package history

import "slices"

// answered is a state, with the source of one of its answers.
type answered struct {
	state  string
	source Source
}

func (t *Tally) addAnswers(a answered, n int) { put(&t.answers, a, t.answers[a]+n) }

// AnsweredBy lists, in order of name, the states that had an answer from one of the sources.
func (t Tally) AnsweredBy(sources ...Source) []string {
	var states []string
	for a := range t.answers {
		if slices.Contains(sources, a.source) {
			states = append(states, a.state)
		}
	}
	slices.Sort(states)
	return slices.Compact(states)
}

// AnsweredOutside lists, in order of name, the states that had an answer from real code, the user, a recording
// or AWS. Running the saved Setup again would not give those answers.
func (t Tally) AnsweredOutside() []string {
	return t.AnsweredBy(FromWorker, FromUser, FromRecording, FromLender, FromAWS)
}

// MadeUp lists, in order of name, the Tasks that were given made-up answers and the Maps that were
// given made-up items: in the run, its earlier attempts, its nested runs and its children.
// A mocked or typed answer is the user's own, and does not count.
func (r *Run) MadeUp() []string {
	madeUp, _ := r.StandIns()
	return madeUp
}

// Borrowed lists, in the same way, the Tasks that were given the answers of other calls.
func (r *Run) Borrowed() []string {
	_, borrowed := r.StandIns()
	return borrowed
}

// StandIns gives MadeUp and Borrowed for one pass over the events.
func (r *Run) StandIns() (madeUp, borrowed []string) {
	// Every run is asked this, and a tally would add a tenth to the time of a long one.
	possible := len(r.Earlier)+len(r.Nested)+len(r.MapRuns) > 0
	for i := 0; i < len(r.Events) && !possible; i++ {
		possible = r.Events[i].Source == FromStub || r.Events[i].Source == FromLender
	}
	if !possible {
		return nil, nil
	}
	t := r.Tally()
	return t.AnsweredBy(FromStub), t.AnsweredBy(FromLender)
}

// Answered reports whether a state had an answer from one of the sources.
func (t Tally) Answered(state string, sources ...Source) bool {
	return slices.ContainsFunc(sources, func(source Source) bool { return t.answers[answered{state, source}] > 0 })
}
