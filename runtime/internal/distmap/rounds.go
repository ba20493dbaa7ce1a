package distmap

import (
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/timeline"
	"stepback/runtime/internal/prefix"
)

// A round is a Map Run's first run, or one of its redrives. Each writes the successes that are new since the round before.
type rounds struct {
	earlier []round // those that wrote results, oldest first
	latest  int
}

// round wrote the successes that came before until, and that no earlier round had written.
type round struct {
	redrive int
	until   time.Time
}

// rounds reads them off the events, so that it serves AWS's histories too.
func (r Results) rounds() (all rounds) {
	run := r.Run
	if r.Record.RedriveCount == 0 {
		return all
	}
	started, _ := run.Index(r.Record.Event)
	previous := started
	for _, at := range timeline.New(run).Owner(started).Events {
		e := &run.Events[at]
		if !strings.HasPrefix(string(e.Type), "MapRun") {
			continue
		}
		if e.Type == history.MapRunRedriven {
			if wroteResults(&run.Events[prefix.EndOfRound(run, previous)]) {
				all.earlier = slices.DeleteFunc(all.earlier, func(one round) bool { return one.redrive == all.latest })
				all.earlier = append(all.earlier, round{all.latest, e.Time})
			}
			// The first release linked this event to MapRunStarted, and wrote every round over the first.
			if all.latest = e.Number; e.Previous == r.Record.Event {
				all.latest = 0
			}
		}
		previous = at
	}
	all.earlier = slices.DeleteFunc(all.earlier, func(one round) bool { return one.redrive == all.latest })
	return all
}

// wroteResults reports whether a round wrote its results, given the event that ended it.
func wroteResults(last *history.Event) bool {
	failed := last.Type == history.MapRunFailed || last.Type == history.ExecutionFailed
	return !failed || last.Failure != nil && last.Failure.Error == errname.ToleratedFailureThreshold
}

// ofSuccess is the place in earlier of the round that wrote child i, or the place after them.
func (all rounds) ofSuccess(record *history.MapRun, i int) int {
	if len(all.earlier) > 0 {
		stop := record.Child(i).Stop
		if n := slices.IndexFunc(all.earlier, func(one round) bool { return stop.Before(one.until) }); n >= 0 {
			return n
		}
	}
	return len(all.earlier)
}
