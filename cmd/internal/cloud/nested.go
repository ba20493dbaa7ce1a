package cloud

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/history/timeline"
)

const (
	// MaxNested is how many nested executions are fetched for one ARN, at all depths together.
	MaxNested = 200
	// maxNesting ends the walk down a machine that goes on by starting itself.
	maxNesting = 8
)

// A nestedCall is a Task's call that started an execution.
type nestedCall struct {
	history.Nested
	arn       string
	succeeded bool
	err       error
}

// nestedCalls lists a run's calls that started an execution, those that did not succeed first.
func nestedCalls(run *history.Run) []nestedCall {
	var unsuccessful, succeeded []nestedCall
	t, end := timeline.New(run), len(run.Events)-1
	for _, call := range t.Calls() {
		arn := t.NestedARN(call.Node, end)
		if arn == "" {
			continue
		}
		nested := nestedCall{arn: arn, succeeded: call.Node.StatusAt(end) == timeline.Succeeded}
		if nested.Event = run.Events[t.Find(call.Node, end, timeline.IsStep("Started"))].ID; nested.succeeded {
			succeeded = append(succeeded, nested)
		} else {
			unsuccessful = append(unsuccessful, nested)
		}
	}
	slices.Reverse(unsuccessful) // the latest is the likeliest to have ended the run
	return append(unsuccessful, succeeded...)
}

// addNested gets the executions that a run's Tasks started, each with its definition. The run's Missing says which are left out.
func (c *client) addNested(ctx context.Context, run *history.Run) error {
	calls := nestedCalls(run)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentChildren)
	left := 0
	for i := range calls {
		call := &calls[i]
		// Successes get only half of the allowance, so that they can't crowd out a failure further down.
		if c.depth >= maxNesting || c.nested.Load() >= MaxNested || call.succeeded && c.nested.Load() >= MaxNested/2 {
			left++
			continue
		}
		c.report("%s", phrase.Count(int(c.nested.Add(1)), "nested execution"))
		group.Go(func() error {
			inner, err := c.inner(call.arn)
			if call.err = err; err != nil {
				return nil
			}
			inner.depth++
			if call.Run, call.err = inner.whole(ctx); IsLasting(call.err) {
				return call.err
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var reason error
	missed := 0
	for _, call := range calls {
		if call.err != nil {
			reason, missed = cmp.Or(reason, call.err), missed+1
		} else if call.Run != nil {
			run.Nested = append(run.Nested, call.Nested)
		}
	}
	slices.SortFunc(run.Nested, func(a, b history.Nested) int { return a.Event - b.Event })
	if missed > 0 {
		run.Missing.Add(history.LacksNested, "%s missing: %v.", phrase.Count(missed, "nested execution")+phrase.Agree(missed, " is", " are"), reason)
	}
	if left > 0 {
		run.Missing.Add(history.LacksNested, "%s left on AWS: stepback follows at most %d, %d deep, the unsuccessful ones first.",
			phrase.Count(left, "nested execution")+phrase.Agree(left, " is", " are"), MaxNested, maxNesting)
	}
	return nil
}

// withNested is some runs, and the executions nested in them at any depth.
func withNested(runs ...*history.Run) []*history.Run {
	for i := 0; i < len(runs); i++ {
		for _, nested := range runs[i].Nested {
			runs = append(runs, nested.Run)
		}
	}
	return runs
}
