package runtime

import (
	"cmp"
	"errors"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/remedy"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/internal/random"
	"stepback/runtime/service"
)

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

func redrive(run *history.Run, c Config) (*Execution, *eventReader, error) {
	if run.Status() == history.Running && run.Setup == nil && len(run.Missing) > 0 {
		return nil, nil, errGaps
	}
	switch reason := service.RefusalReason(run, c.After, c.NoLimits); {
	case service.IdentityOf(run).IsChild():
		return nil, nil, service.ErrChildRedrive
	case reason == service.ReasonExpress:
		return nil, nil, service.ErrExpressRedrive
	case reason != "":
		return nil, nil, &service.Refusal{Reason: reason}
	}
	x, err := reopen(prefix.Copy(run), c)
	if err != nil {
		return nil, nil, err
	}
	x.origin, x.base, x.predecessor = origin{c, func(c Config) (*Execution, error) { return Redrive(run, c) }}, run, c.From
	x.now = max(clock.At(run.Last().Time)+clock.Span(c.After), lastActivity(run)+clock.TransitionTime)
	return x, x.root.redrive(), nil
}

// lastActivity is the run's end, or that of the Express children that outlived it.
func lastActivity(run *history.Run) clock.Millis {
	last := clock.At(run.Last().Time)
	for _, record := range run.MapRuns {
		last = max(last, clock.At(record.Stop))
	}
	return last
}

func (p *process) redrive() *eventReader {
	p.emit(&history.Event{Type: history.ExecutionRedriven, Previous: p.run.Last().ID, Number: p.run.Redrives() + 1})
	return p.rebuild()
}

var errGaps = errors.New("the history lacks some of its events, so there is no telling where the run stood: get all of its pages")

// reopen makes an execution around a run that it may change. It has no frames yet.
func reopen(run *history.Run, c Config) (*Execution, error) {
	if !prefix.IsWhole(run) {
		return nil, errGaps
	}
	if c.Machine == nil {
		if run.Definition == nil {
			return nil, remedy.Definition.Errorf("the history has no definition")
		}
		var err error
		if c.Machine, err = asl.FromValue(run.Definition, run.Workflow); err != nil {
			return nil, err
		}
	}
	redefined := !payload.Equal(run.Definition, c.Machine.Source)
	run.Definition, run.Workflow = c.Machine.Source, cmp.Or(run.Workflow, history.Standard)
	run.Setup = cmp.Or(run.Setup, &history.Setup{Seed: c.Seed})
	x, err := newExecution(c, run.Setup)
	if err != nil {
		return nil, err
	}
	x.root = x.newProcess(run, c.Machine, random.Place(run.Setup.Seed).Then(0))
	x.stepped, x.redefined = x.root, redefined
	return x, nil
}
