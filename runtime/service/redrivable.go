package service

import (
	"cmp"
	"fmt"
	"time"

	"stepback/history"
	"stepback/runtime/clock"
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
	return LimitReached(run.Last().ID, clock.At(start), clock.At(stop), clock.At(today))
}

// Refusal is the error with which AWS's RedriveExecution refuses.
type Refusal struct {
	Code   string // by default, ExecutionNotRedrivable
	Reason string // in AWS's words
}

func (r *Refusal) Error() string { return cmp.Or(r.Code, "ExecutionNotRedrivable") + ": " + r.Reason }

// The refusals that go by the ARN alone.
var (
	// ErrChildRedrive is for a Map Run's child, which only a redrive of its parent resumes.
	ErrChildRedrive   = &Refusal{Code: "ValidationException", Reason: "Labeled Execution ARNs are not supported for this API"}
	ErrExpressRedrive = &Refusal{Code: "InvalidArn", Reason: ReasonExpress}
)

// AWS's reasons for refusing.
const (
	ReasonExpress = "Execution is EXPRESS and cannot be redriven"
	ReasonPeriod  = "Execution redrivable period exceeded"
	ReasonAge     = "Execution has exceeded the max execution time"
	ReasonEvents  = "Execution history event limit exceeded"
	ReasonLaunch  = "Execution was started before the launch of RedriveExecution"
)

// RedriveLaunch is 2023-11-15. An older run only gets a warning, as any run does that is too old by the real clock.
const RedriveLaunch = clock.Millis(1_700_006_400_000)

// LimitReached is the reason why an execution is too long or too old to redrive, or "".
func LimitReached(events int, start, stop, now clock.Millis) (reason string) {
	switch {
	case events >= MaxEvents-1:
		return ReasonEvents
	case now-stop > RedrivablePeriod:
		return ReasonPeriod
	case now-start >= StandardLifetime:
		return ReasonAge
	}
	return ""
}

// RefusalReason is why AWS would refuse a redrive some time after the run's end, or "".
func RefusalReason(run *history.Run, after time.Duration, noLimits bool) (reason string) {
	switch status := run.Status(); {
	case run.Workflow.IsExpress():
		return ReasonExpress
	case status == history.Running || status == history.Succeeded:
		return fmt.Sprintf("Execution is %s and cannot be redriven", status)
	case noLimits || run.Setup != nil && run.Setup.NoLimits:
		return ""
	}
	stop := clock.At(run.Last().Time)
	return LimitReached(run.Last().ID, clock.At(run.Events[0].Time), stop, stop+clock.Span(after))
}

// Redrivable gives DescribeExecution's redriveStatus and redriveStatusReason, at a time after the run's end.
func Redrivable(run *history.Run, after time.Duration) (status, reason string) {
	reason = RefusalReason(run, after, false)
	switch {
	case IdentityOf(run).IsChild() && (reason == "" || reason == ReasonExpress && run.Status() != history.Succeeded && run.Status() != history.Running):
		return "REDRIVABLE_BY_MAP_RUN", ""
	case reason == "":
		return "REDRIVABLE", ""
	}
	return "NOT_REDRIVABLE", reason
}
