package prefix

import (
	"strings"

	"stepback/history"
)

// Written holds the failure and abort events that a fork has kept. No event says that a Parallel or a Map waits
// to retry, so its frames are rebuilt as they were before the failure, which then unwinds them once more.
// That must not write these events a second time.
type Written map[eventKey][]int

type eventKey struct {
	kind     history.Type
	previous int
}

// WrittenIn indexes the failure and abort events.
func WrittenIn(events []history.Event) (all Written) {
	for i := range events {
		e := &events[i]
		if IsConsequence(e.Type) && (strings.HasSuffix(string(e.Type), "Failed") || strings.HasSuffix(string(e.Type), "Aborted")) && e.Type != history.EvaluationFailed {
			if all == nil {
				all = Written{}
			}
			key := eventKey{e.Type, e.Previous}
			all[key] = append(all[key], e.ID)
		}
	}
	return all
}

// Take is the id of an event that has been written already, or 0.
func (t Written) Take(kind history.Type, previous int) int {
	key := eventKey{kind, previous}
	ids := t[key]
	if len(ids) == 0 {
		return 0
	}
	t[key] = ids[1:]
	return ids[0]
}
