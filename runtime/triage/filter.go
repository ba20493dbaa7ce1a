package triage

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/analysis"
)

// Filter picks runs. The zero Filter takes all.
type Filter struct {
	Since    time.Time // the earliest end; a run that has not ended, or has no times, passes
	Statuses []history.Status
	Match    string // text in the name, the input, the error or the root cause, in any case
}

// Admits reports whether a run with this status and end can pass.
func (f Filter) Admits(status history.Status, stop time.Time) bool {
	return (len(f.Statuses) == 0 || slices.Contains(f.Statuses, status)) && (status == history.Running || stop.IsZero() || !stop.Before(f.Since))
}

// Matches reports whether the run, or its root cause, which may be nil, has the filter's text.
func (f Filter) Matches(run *history.Run, cause *analysis.RootCause) bool {
	if f.Match == "" {
		return true
	}
	texts := []string{cmp.Or(run.Name, run.ARN)}
	if strings.HasPrefix(f.Match, "arn:") {
		texts = append(texts, run.ARN)
	}
	if cause != nil {
		texts = append(texts, cause.State, cause.Error+": "+cause.Message)
	}
	if first := run.Events[0]; first.Type == history.ExecutionStarted {
		// As it was sent, and with its spaces and escapes evened out.
		if texts = append(texts, first.Payload.String()); first.Payload.Value() != nil {
			texts = append(texts, payload.JSON(first.Payload.Value()))
		}
	}
	if failure := run.Last().Failure; failure != nil {
		texts = append(texts, failure.Error, failure.Cause)
	}
	wanted := strings.ToLower(f.Match)
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), wanted) })
}
