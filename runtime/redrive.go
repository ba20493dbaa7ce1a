package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"stepback/history"
	"stepback/runtime/asl"
)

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
	errExpressRedrive = &Refusal{Code: "InvalidArn", Reason: reasonExpress}
)

const (
	reasonExpress = "Execution is EXPRESS and cannot be redriven"
	reasonPeriod  = "Execution redrivable period exceeded"
	reasonAge     = "Execution has exceeded the max execution time"
	reasonEvents  = "Execution history event limit exceeded"
	reasonLaunch  = "Execution was started before the launch of RedriveExecution"
)

// redriveLaunch is 2023-11-15. An older run only gets a warning, as any run does that is too old by the real clock.
const redriveLaunch = millis(1_700_006_400_000)

func limitReached(events int, start, stop, now millis) (reason string) {
	switch {
	case events >= maxEvents-1:
		return reasonEvents
	case now-stop > redrivablePeriod:
		return reasonPeriod
	case now-start >= standardLifetime:
		return reasonAge
	}
	return ""
}

func refusal(run *history.Run, after time.Duration, noLimits bool) (reason string) {
	switch status := run.Status(); {
	case run.Workflow.IsExpress():
		return reasonExpress
	case status == history.Running || status == history.Succeeded:
		return fmt.Sprintf("Execution is %s and cannot be redriven", status)
	case noLimits || run.Setup != nil && run.Setup.NoLimits:
		return ""
	}
	stop := instant(run.Last().Time)
	return limitReached(run.Last().ID, instant(run.Events[0].Time), stop, stop+span(after))
}

// Redrivable gives DescribeExecution's redriveStatus and redriveStatusReason, at a time after the run's end.
func Redrivable(run *history.Run, after time.Duration) (status, reason string) {
	reason = refusal(run, after, false)
	switch {
	case identityOf(run).isChild() && (reason == "" || reason == reasonExpress && run.Status() != history.Succeeded && run.Status() != history.Running):
		return "REDRIVABLE_BY_MAP_RUN", ""
	case reason == "":
		return "REDRIVABLE", ""
	}
	return "NOT_REDRIVABLE", reason
}

// Redrive carries on a run that failed, timed out or was aborted, from its
// events. The new history ends in ExecutionRedriven; run stays as it is.
//
// It keeps the run's own definition, mocks, stubbing and S3 folder where c has
// none, and never its faults. If AWS would refuse, the error is a *Refusal.
func Redrive(run *history.Run, c Config) (*Execution, error) {
	x, b, err := redrive(run, c)
	if err != nil {
		return nil, err
	}
	if b.lacks != nil {
		return nil, b.lacks
	}
	return x, nil
}

func redrive(run *history.Run, c Config) (*Execution, *past, error) {
	if run.Status() == history.Running && run.Setup == nil && len(run.Missing) > 0 {
		return nil, nil, errGaps
	}
	switch reason := refusal(run, c.After, c.NoLimits); {
	case identityOf(run).isChild():
		return nil, nil, ErrChildRedrive
	case reason == reasonExpress:
		return nil, nil, errExpressRedrive
	case reason != "":
		return nil, nil, &Refusal{Reason: reason}
	}
	x, err := reopen(continuation(run), c)
	if err != nil {
		return nil, nil, err
	}
	x.origin, x.base, x.predecessor = origin{c, func(c Config) (*Execution, error) { return Redrive(run, c) }}, run, c.From
	x.now = max(instant(run.Last().Time)+span(c.After), lastActivity(run)+transitionTime)
	return x, x.root.redrive(), nil
}

// lastActivity is the run's end, or that of the Express children that outlived it.
func lastActivity(run *history.Run) millis {
	last := instant(run.Last().Time)
	for _, record := range run.MapRuns {
		last = max(last, instant(record.Stop))
	}
	return last
}

func (p *process) redrive() *past {
	p.emit(&history.Event{Type: history.ExecutionRedriven, Previous: p.run.Last().ID, Number: p.run.Redrives() + 1})
	return p.rebuild()
}

var errGaps = errors.New("the history lacks some of its events, so there is no telling where the run stood: get all of its pages")

// isWhole reports whether a run has all its events, in order, so that frames can be rebuilt from them.
func isWhole(run *history.Run) bool {
	for i := range run.Events {
		if run.Events[i].ID != i+1 {
			return false
		}
	}
	return len(run.Events) > 0 && run.Events[0].Type == history.ExecutionStarted
}

// reopen makes an execution around a run that it may change. It has no frames yet.
func reopen(run *history.Run, c Config) (*Execution, error) {
	if !isWhole(run) {
		return nil, errGaps
	}
	if c.Machine == nil {
		if run.Definition == nil {
			return nil, errors.New("the history has no definition: give one with --definition")
		}
		var err error
		if c.Machine, err = asl.FromValue(run.Definition, run.Workflow); err != nil {
			return nil, err
		}
	}
	run.Definition, run.Workflow = c.Machine.Source, cmp.Or(run.Workflow, history.Standard)
	run.Setup = cmp.Or(run.Setup, &history.Setup{Seed: c.Seed})
	x, err := newExecution(c, run.Setup)
	if err != nil {
		return nil, err
	}
	x.root = x.newProcess(run, c.Machine, place(run.Setup.Seed).then(0))
	x.stepped = x.root
	return x, nil
}
