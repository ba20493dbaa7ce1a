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
	run    *history.Run
	err    error
}

// LoadChildren attaches the children of a fetched run, at any depth, so that the
// run is whole when it is saved or redriven locally: a redrive resumes the
// unsuccessful ones, and takes the others' outputs. It may replace the run's Map
// Runs. It stops at MaxChildren, and the run's Missing says what was left out.
func LoadChildren(ctx context.Context, run *history.Run, progress Progress) error {
	var c *client
	budget, left := MaxChildren, 0
	var denied error
	for parents := []*history.Run{run}; len(parents) > 0; {
		wanted := remoteChildren(withNested(parents...))
		left += max(len(wanted)-budget, 0)
		wanted = wanted[:min(len(wanted), budget)]
		budget, parents = budget-len(wanted), nil
		if c == nil && len(wanted) > 0 {
			var err error
			if c, err = connect(ctx, run.ARN, progress); err != nil {
				return err
			}
		}
		if err := c.loadAll(ctx, wanted); err != nil {
			return err
		}
		for _, child := range wanted {
			if child.err != nil {
				denied = cmp.Or(denied, child.err)
				continue
			}
			child.mapRun.Attach(child.index, child.run)
			parents = append(parents, child.run)
		}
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
	if wanted = wanted[:min(len(wanted), most)]; len(wanted) == 0 {
		return nil
	}
	c, err := connect(ctx, run.ARN, progress)
	if err != nil {
		return err
	}
	if err := c.loadAll(ctx, wanted); err != nil {
		return err
	}
	for _, child := range wanted {
		if child.err == nil {
			child.mapRun.Attach(child.index, child.run)
		}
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
					succeeded = append(succeeded, remoteChild{mapRun: m, index: i})
				default:
					unsuccessful = append(unsuccessful, remoteChild{mapRun: m, index: i})
				}
			}
		}
	}
	return append(unsuccessful, succeeded...)
}

// loadAll gives each child its run, or the reason why that one can't be had.
func (c *client) loadAll(ctx context.Context, children []remoteChild) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentChildren)
	var done atomic.Int64
	for i := range children {
		child := &children[i]
		arn := child.mapRun.ChildARN(child.index)
		group.Go(func() error {
			e, err := parseExecution(arn)
			if err != nil {
				return err
			}
			if child.run, child.err = c.about(e).run(ctx, false); child.err != nil && !canGoOn(child.err) {
				return child.err
			}
			c.report("%d of %d children", done.Add(1), len(children))
			return nil
		})
	}
	return group.Wait()
}
