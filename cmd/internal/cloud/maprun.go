package cloud

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"stepback/history"
	"stepback/history/timeline"
)

const (
	// MaxListed is how many of a Map Run's children Fetch lists. Past it, those that did not succeed come first.
	MaxListed = 10000
	// MaxChildren is how many children LoadChildren gets. Past it, those that did not succeed come first.
	MaxChildren = 1000

	concurrentChildren = 8
)

func (c *client) addMapRuns(ctx context.Context, run *history.Run) error {
	var folded *timeline.Timeline
	for i, event := range run.Events {
		if event.Type != history.MapRunStarted || event.Details == nil || event.Details.MapRunARN == "" {
			continue
		}
		if folded == nil {
			folded = timeline.New(run)
		}
		m := &history.MapRun{ARN: event.Details.MapRunARN, Event: event.ID, Workflow: history.Standard}
		if visit := folded.VisitAt(i); visit != nil {
			m.State = visit.Name
		}
		if err := c.addMapRun(ctx, run, m); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) addMapRun(ctx context.Context, run *history.Run, m *history.MapRun) error {
	d, err := c.DescribeMapRun(ctx, &sfn.DescribeMapRunInput{MapRunArn: &m.ARN})
	if err != nil {
		return lacks(run, history.LacksChildren, fmt.Sprintf("The Map Run of %q", m.State), c.explain(err, "DescribeMapRun"))
	}
	run.MapRuns = append(run.MapRuns, m)
	m.Status, m.RedriveCount = history.Status(d.Status), int(aws.ToInt32(d.RedriveCount))
	m.Start, m.Stop, m.Redriven = aws.ToTime(d.StartDate), aws.ToTime(d.StopDate), aws.ToTime(d.RedriveDate)
	m.MaxConcurrency, m.ToleratedCount = int(d.MaxConcurrency), int(d.ToleratedFailureCount)
	// By way of its digits, so that 0.1 does not become 0.10000000149.
	m.ToleratedPercentage, _ = strconv.ParseFloat(fmt.Sprint(d.ToleratedFailurePercentage), 64)
	items, executions := counts(d.ItemCounts), counts((*types.MapRunItemCounts)(d.ExecutionCounts))

	children, err := c.listChildren(ctx, m, executions.Total)
	for _, child := range children {
		arn := aws.ToString(child.ExecutionArn)
		if parsed, _ := history.ParseARN(arn); parsed.Kind() == "express" {
			m.Workflow = history.Express
		}
		m.AddRemote(arn, history.Child{
			Status: history.Status(child.Status), Items: max(int(aws.ToInt32(child.ItemCount)), 1),
			Start: aws.ToTime(child.StartDate), Stop: aws.ToTime(child.StopDate), Redrives: int(aws.ToInt32(child.RedriveCount)),
		})
	}
	if len(children) >= executions.Total-executions.Pending {
		items, executions = completed(m.Items, items), completed(m.Executions, executions)
	}
	m.Items, m.Executions = items, executions
	if err != nil {
		return lacks(run, history.LacksChildren, fmt.Sprintf("The list of the children of %q", m.State), c.explain(err, "ListExecutions"))
	}
	if started := executions.Total - executions.Pending; len(children) == MaxListed && started > MaxListed {
		run.Missing.Add(history.LacksChildren, "Of the %d children of %q that started, stepback lists %d, the unsuccessful ones first.", started, m.State, MaxListed)
	}
	return nil
}

// completed adds to the counts of the listed children what only DescribeMapRun tells. Where
// the two disagree, as when a child ended between the calls, the list is what a redrive works on.
func completed(listed, described history.Counts) history.Counts {
	unlisted := max(described.Total-listed.Total, 0)
	listed.Pending, listed.Total = listed.Pending+unlisted, listed.Total+unlisted
	listed.ResultsWritten, listed.FailuresNotRedrivable = described.ResultsWritten, described.FailuresNotRedrivable
	return listed
}

func counts(c *types.MapRunItemCounts) history.Counts {
	if c == nil {
		return history.Counts{}
	}
	return history.Counts{
		Pending: int(c.Pending), Running: int(c.Running), Succeeded: int(c.Succeeded), Failed: int(c.Failed),
		TimedOut: int(c.TimedOut), Aborted: int(c.Aborted), Total: int(c.Total), ResultsWritten: int(c.ResultsWritten),
		FailuresNotRedrivable: int(aws.ToInt64(c.FailuresNotRedrivable)), PendingRedrive: int(aws.ToInt64(c.PendingRedrive)),
	}
}

// listChildren gives the children in the order in which they started. AWS does not say which items each had.
func (c *client) listChildren(ctx context.Context, m *history.MapRun, total int) ([]types.ExecutionListItem, error) {
	filters := []types.ExecutionStatus{""}
	if total > MaxListed {
		filters = []types.ExecutionStatus{
			types.ExecutionStatusFailed, types.ExecutionStatusTimedOut, types.ExecutionStatusAborted,
			types.ExecutionStatusPendingRedrive, types.ExecutionStatusRunning, types.ExecutionStatusSucceeded,
		}
	}
	var children []types.ExecutionListItem
	listed := map[string]bool{} // a child that ends meanwhile can be listed twice
	for _, filter := range filters {
		request := &sfn.ListExecutionsInput{MapRunArn: &m.ARN, StatusFilter: filter, MaxResults: pageSize}
		pages := sfn.NewListExecutionsPaginator(c, request, func(o *sfn.ListExecutionsPaginatorOptions) { o.StopOnDuplicateToken = true })
		for pages.HasMorePages() && len(children) < MaxListed {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, err
			}
			for _, child := range page.Executions {
				if arn := aws.ToString(child.ExecutionArn); !listed[arn] && len(children) < MaxListed {
					listed[arn], children = true, append(children, child)
				}
			}
			if !c.isInner {
				c.report("%d of %d children of %q listed", len(children), total, m.State)
			}
		}
	}
	slices.Reverse(children) // AWS lists the latest first
	slices.SortStableFunc(children, func(a, b types.ExecutionListItem) int {
		return aws.ToTime(a.StartDate).Compare(aws.ToTime(b.StartDate))
	})
	return children, nil
}
