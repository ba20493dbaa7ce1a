package runtime

import (
	"strings"

	"stepback/history"
)

// told holds the failure and abort events that a fork has kept. No event says that a Parallel or a Map waits
// to retry, so its frames are rebuilt as they were before the failure, which then unwinds them once more.
type told map[toldKey][]int

type toldKey struct {
	kind     history.Type
	previous int
}

func toldIn(events []history.Event) (all told) {
	for i := range events {
		e := &events[i]
		if isConsequence(e.Type) && (strings.HasSuffix(string(e.Type), "Failed") || strings.HasSuffix(string(e.Type), "Aborted")) && e.Type != history.EvaluationFailed {
			if all == nil {
				all = told{}
			}
			key := toldKey{e.Type, e.Previous}
			all[key] = append(all[key], e.ID)
		}
	}
	return all
}

// take is the id of an event that has been written already, or 0.
func (t told) take(kind history.Type, previous int) int {
	key := toldKey{kind, previous}
	ids := t[key]
	if len(ids) == 0 {
		return 0
	}
	t[key] = ids[1:]
	return ids[0]
}
