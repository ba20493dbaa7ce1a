package runtime

import (
	"time"

	"stepback/history"
)

// RedrivableOn is Redrivable as AWS would answer at a time of the real clock. A run
// that stepback made, or that has no times, has no place on that clock, and is judged at its end.
func RedrivableOn(run *history.Run, today time.Time) (status, reason string) {
	status, reason = Redrivable(run, 0)
	if late := Expired(run, today); late != "" && reason == "" && run.Setup == nil {
		return "NOT_REDRIVABLE", late
	}
	return status, reason
}

// Expired is AWS's reason for refusing, at a time of the real clock, a run that was redrivable at its end. It is "" if there is none.
func Expired(run *history.Run, today time.Time) (reason string) {
	start, stop := run.Events[0].Time, run.Last().Time
	if _, refused := Redrivable(run, 0); refused != "" || start.IsZero() || stop.IsZero() || today.IsZero() || run.Setup != nil && run.Setup.NoLimits {
		return ""
	}
	return limitReached(run.Last().ID, instant(start), instant(stop), instant(today))
}
