package app

import (
	"cmp"
	"context"
	"time"

	"stepback/cmd/internal/cloud"
	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/triage"
)

// Candidate is one of several executions to redrive on AWS.
type Candidate struct {
	ARN      string
	Prospect analysis.Prospect // zero if the execution could not be read
	Warnings []analysis.Warning
	Redrives int  // before this one
	Spent    bool // it has had as many redrives as are allowed
	Err      error
	Redriven time.Time // when AWS did
}

// IsChosen reports whether the plan is to redrive it. One whose verdict is unknown is, since the user has named it.
func (c *Candidate) IsChosen() bool {
	return c.Prospect.Worth != "" && !c.Spent && c.Prospect.Worth != analysis.Futile && c.Prospect.Worth != analysis.Refused
}

// Name is that of the execution.
func (c *Candidate) Name() string {
	arn, _ := history.ParseARN(c.ARN)
	return cmp.Or(arn.Execution(), c.ARN)
}

// PlanRedrives reads executions, and judges each. AWS's count of redrives is the only record of what has been done:
// one that has had maxRedrives is left out, so the same plan can be made again after an interruption, on any computer.
func PlanRedrives(ctx context.Context, arns []string, maxRedrives int, progress func(done, total int)) (candidates []*Candidate, _ error) {
	var machines Machines
	work := func(run *history.Run) *Candidate {
		described, err := cloud.Redrivable(ctx, run.ARN)
		if err != nil {
			return &Candidate{Err: err}
		}
		c := &Candidate{Redrives: max(described.Count, run.Redrives())}
		if refusal := described.Refusal(); refusal != nil {
			c.Prospect = analysis.RefusedFor(refusal.Reason)
			return c
		}
		machine, _ := machines.Of(run) // the verdict says so if there is none
		// AWS has just said that it is not too late, so the clock has no say.
		p := analysis.JudgeRedrive(run, runtime.Config{Machine: machine}, time.Time{})
		if p.Plan != nil {
			c.Warnings = p.Plan.Warnings
		}
		c.Prospect = triage.Detached(p)
		c.Spent = c.IsChosen() && c.Redrives >= maxRedrives
		return c
	}
	err := Each(ctx, Source{Places: arns}, work, func(batch Batch[*Candidate]) error {
		progress(batch.Done, batch.Total)
		c := &Candidate{Err: batch.Err}
		if batch.Err == nil {
			c = batch.Results[0]
		}
		if c.ARN, candidates = batch.Name, append(candidates, c); cloud.IsLasting(c.Err) {
			return c.Err
		}
		return nil
	})
	return candidates, err
}

// RedriveAll redrives executions on AWS, one at a time with a pause between them, and reports each.
// It goes on after one is refused, and stops at an error that the rest would meet too.
func RedriveAll(ctx context.Context, chosen []*Candidate, pause time.Duration, report func(*Candidate)) error {
	for i, c := range chosen {
		if i > 0 {
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		c.Redriven, c.Err = cloud.Redrive(ctx, c.ARN, c.Redrives)
		if c.Err != nil && (ctx.Err() != nil || cloud.IsLasting(c.Err)) {
			return c.Err
		}
		report(c)
	}
	return nil
}
