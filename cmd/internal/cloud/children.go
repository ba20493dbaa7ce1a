package cloud

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"stepback/history"
)

// A remoteChild is a child whose events are still on AWS.
type remoteChild struct {
	mapRun *history.MapRun
	index  int
}

// LoadChildren attaches the children of a fetched run, at any depth, so that the
// run is whole when it is saved or redriven locally: a redrive resumes the
// unsuccessful ones, and takes the others' outputs. It may replace the run's Map
// Runs. It stops at MaxChildren, and the run's Missing says what was left out.
func LoadChildren(ctx context.Context, run *history.Run, progress Progress) error {
	c, err := connect(ctx, run.ARN, progress)
	if err != nil {
		return err
	}
	budget, left := MaxChildren, 0
	var denied error
	for parents := []*history.Run{run}; len(parents) > 0; {
		wanted := remoteChildren(withNested(parents...))
		taken := min(len(wanted), budget)
		budget, left = budget-taken, left+len(wanted)-taken
		if parents, err = c.attach(ctx, wanted[:taken]); err != nil && !canGoOn(err) {
			return err
		}
		denied = cmp.Or(denied, err)
	}
	for _, parent := range withNested(run) {
		placeChildren(parent)
	}
	if left > 0 {
		run.Missing.Add(history.LacksChildren, "The events of %d Map Run children are left on AWS: stepback fetches at most %d, the unsuccessful ones first.", left, MaxChildren)
	}
	if denied != nil {
		return lacks(run, history.LacksChildren, "The history of some Map Run children", denied)
	}
	return nil
}

// LoadFailures attaches a few of the children that failed, which is enough to tell why they did. One that can't be had stays on AWS.
func LoadFailures(ctx context.Context, run *history.Run, progress Progress) error {
	const most = 50
	wanted := slices.DeleteFunc(remoteChildren(withNested(run)), func(child remoteChild) bool {
		status := child.mapRun.StatusOf(child.index)
		return status != history.Failed && status != history.TimedOut
	})
	if len(wanted) == 0 {
		return nil
	}
	c, err := connect(ctx, run.ARN, progress)
	if err != nil {
		return err
	}
	if _, err := c.attach(ctx, wanted[:min(len(wanted), most)]); !canGoOn(err) {
		return err
	}
	return nil
}

// remoteChildren lists the children that are not loaded, the unsuccessful ones first.
func remoteChildren(parents []*history.Run) []remoteChild {
	var unsuccessful, succeeded []remoteChild
	for _, parent := range parents {
		for _, m := range parent.MapRuns {
			for i := range m.Len() {
				switch child := m.Child(i); {
				case child.Events > 0 || child.Status == history.Pending:
				case child.Status == history.Succeeded:
					succeeded = append(succeeded, remoteChild{m, i})
				default:
					unsuccessful = append(unsuccessful, remoteChild{m, i})
				}
			}
		}
	}
	return append(unsuccessful, succeeded...)
}

// attach gets children, attaches them to their Map Runs, and returns them. If canGoOn holds of its error, it has got the others.
func (c *client) attach(ctx context.Context, children []remoteChild) (attached []*history.Run, _ error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentChildren)
	runs, denied := make([]*history.Run, len(children)), make([]error, len(children))
	var done atomic.Int64
	for i, child := range children {
		arn := child.mapRun.ChildARN(child.index)
		group.Go(func() error {
			inner, err := c.inner(arn)
			if err == nil {
				runs[i], err = inner.run(ctx)
			}
			if denied[i] = err; err != nil && !canGoOn(err) {
				return err
			}
			c.report("%d of %d children", done.Add(1), len(children))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, child := range children {
		if denied[i] == nil {
			child.mapRun.Attach(child.index, runs[i])
			attached = append(attached, runs[i])
		}
	}
	return attached, cmp.Or(denied...)
}
