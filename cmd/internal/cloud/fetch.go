package cloud

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"stepback/history"
	"stepback/history/payload"
)

// Fetch gets an execution: its whole history, the definition that it ran, its nested
// executions, and its Map Runs with a summary of each child. If any but the first
// is denied or gone, the run comes without it, and its Missing says why.
func Fetch(ctx context.Context, arn string, progress Progress) (*history.Run, error) {
	c, err := connect(ctx, arn, progress)
	if err != nil {
		return nil, err
	}
	return c.whole(ctx)
}

func (c *client) whole(ctx context.Context) (*history.Run, error) {
	if c.execution.isExpress() && !c.execution.isChild() {
		return c.logged(ctx)
	}
	run, err := c.run(ctx)
	if err != nil {
		return nil, err
	}
	return run, c.addDefinition(ctx, run)
}

// LoadChild gets one child by its ChildARN, for the caller to Attach.
func LoadChild(ctx context.Context, arn string) (*history.Run, error) {
	c, err := connect(ctx, arn, nil)
	if err != nil {
		return nil, err
	}
	return c.run(ctx)
}

// run gets an execution without its definition.
func (c *client) run(ctx context.Context) (*history.Run, error) {
	e, read, workflow := c.execution, c.history, history.Standard
	if e.isExpress() {
		read, workflow = c.outcome, history.Express
	}
	events, err := read(ctx, e.String())
	if err != nil {
		return nil, err
	}
	if len(events) == 0 {
		return nil, fmt.Errorf("AWS has no events for %s yet", payload.Printable(e.String()))
	}
	// The SDK's types, as encoding/json writes them, are one of the forms that history reads.
	text, err := json.Marshal(sfn.GetExecutionHistoryOutput{Events: events})
	if err != nil {
		return nil, err
	}
	runs, err := history.Read(string(text))
	if err != nil {
		return nil, fmt.Errorf("the history that AWS sent can't be read: %w", err)
	}
	run := runs[0]
	run.ARN, run.Name, run.Machine, run.Workflow = e.String(), strings.Join(e.Resource[2:], ":"), e.Name(), workflow
	if e.isExpress() {
		run.Missing.Add(history.LacksEvents, "Only the input and the outcome of an Express child are here: its events are in CloudWatch Logs.")
	}
	if err := c.addMapRuns(ctx, run); err != nil {
		return nil, err
	}
	return run, c.addNested(ctx, run)
}

func (c *client) history(ctx context.Context, arn string) ([]types.HistoryEvent, error) {
	var events []types.HistoryEvent
	request := &sfn.GetExecutionHistoryInput{ExecutionArn: &arn, MaxResults: pageSize, IncludeExecutionData: aws.Bool(true)}
	pages := sfn.NewGetExecutionHistoryPaginator(c, request, func(o *sfn.GetExecutionHistoryPaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, c.explain(err, "GetExecutionHistory")
		}
		if events = append(events, page.Events...); !c.isInner {
			c.report("%d events", len(events))
		}
	}
	return events, nil
}

// outcome makes the first and last events of an Express child, which is all that the API knows of it.
func (c *client) outcome(ctx context.Context, arn string) ([]types.HistoryEvent, error) {
	d, err := c.DescribeExecution(ctx, &sfn.DescribeExecutionInput{ExecutionArn: &arn})
	if err != nil {
		return nil, c.explain(err, "DescribeExecution")
	}
	start := types.HistoryEvent{Id: 1, Timestamp: d.StartDate, Type: types.HistoryEventTypeExecutionStarted, ExecutionStartedEventDetails: &types.ExecutionStartedEventDetails{Input: d.Input}}
	end := types.HistoryEvent{Id: 2, PreviousEventId: 1, Timestamp: d.StopDate}
	switch d.Status {
	case types.ExecutionStatusSucceeded:
		end.Type, end.ExecutionSucceededEventDetails = types.HistoryEventTypeExecutionSucceeded, &types.ExecutionSucceededEventDetails{Output: d.Output}
	case types.ExecutionStatusFailed:
		end.Type, end.ExecutionFailedEventDetails = types.HistoryEventTypeExecutionFailed, &types.ExecutionFailedEventDetails{Error: d.Error, Cause: d.Cause}
	case types.ExecutionStatusTimedOut:
		end.Type, end.ExecutionTimedOutEventDetails = types.HistoryEventTypeExecutionTimedOut, &types.ExecutionTimedOutEventDetails{Error: d.Error, Cause: d.Cause}
	case types.ExecutionStatusAborted:
		end.PreviousEventId = 0
		end.Type, end.ExecutionAbortedEventDetails = types.HistoryEventTypeExecutionAborted, &types.ExecutionAbortedEventDetails{Error: d.Error, Cause: d.Cause}
	default:
		return []types.HistoryEvent{start}, nil
	}
	return []types.HistoryEvent{start, end}, nil
}

// lacks notes in the run that a part could not be had, or gives the error if nothing more can be.
func lacks(run *history.Run, kind history.LackKind, what string, err error) error {
	if !canGoOn(err) {
		return err
	}
	run.Missing.Add(kind, "%s is missing: %v.", what, err)
	return nil
}
