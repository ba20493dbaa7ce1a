package cloud

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
)

// expressSpan is more than the five minutes that an Express execution can last, since its records may be late.
const expressSpan = 10 * time.Minute

// lookBacks are the steps in which a log is searched for an execution, whose ARN does not say when it ran. The last takes all.
var lookBacks = []time.Duration{time.Hour, 24 * time.Hour, 7 * 24 * time.Hour, 30 * 24 * time.Hour, 0}

// What a listing has found out, so that each of its executions takes one short search.
var (
	expressMachines sync.Map // by ARN, *expressMachine
	expressEnds     sync.Map // by an execution's ARN, the time.Time of its end
)

// notLogged is the error for an Express execution that left no records.
type notLogged string

func (e notLogged) Error() string { return payload.Printable(string(e)) }

// An expressMachine is a machine as it is now, with the log group that has its executions.
type expressMachine struct {
	definition string
	group      string // the name
	level      types.LogLevel
}

func (c *client) expressMachine(ctx context.Context) (*expressMachine, error) {
	arn := c.execution.With("stateMachine", c.execution.Name()).String()
	_, listed := expressEnds.Load(c.execution.String())
	if known, ok := expressMachines.Load(arn); ok && listed {
		return known.(*expressMachine), nil
	}
	described, err := c.DescribeStateMachine(ctx, &sfn.DescribeStateMachineInput{StateMachineArn: &arn})
	if err != nil {
		return nil, c.explain(err, "DescribeStateMachine")
	}
	m := &expressMachine{definition: aws.ToString(described.Definition)}
	if logging := described.LoggingConfiguration; logging != nil && len(logging.Destinations) > 0 && logging.Destinations[0].CloudWatchLogsLogGroup != nil {
		group, _ := history.ParseARN(aws.ToString(logging.Destinations[0].CloudWatchLogsLogGroup.LogGroupArn))
		m.group, m.level = group.Name(), logging.Level
	}
	if m.group == "" || m.level == types.LogLevelOff {
		return nil, notLogged(fmt.Sprintf("the Express machine %s has logging off, and AWS keeps no other history of its executions: set its log level to ALL, with execution data", c.execution.Name()))
	}
	expressMachines.Store(arn, m)
	return m, nil
}

// A record is one line of a log.
type record struct {
	text string
	at   time.Time
}

// search gets a log's records that fit a pattern, from one time up to another. A zero time is no bound.
// If most is not 0, it stops at that many.
func (c *client) search(ctx context.Context, group, pattern string, from, to time.Time, most int) (records []record, _ error) {
	request := &cloudwatchlogs.FilterLogEventsInput{LogGroupName: &group, FilterPattern: &pattern}
	if !from.IsZero() {
		request.StartTime = new(max(from.UnixMilli(), 0))
	}
	if !to.IsZero() {
		request.EndTime = new(to.UnixMilli())
	}
	logs := cloudwatchlogs.NewFromConfig(c.config, func(o *cloudwatchlogs.Options) { o.Retryer = c.retryer() })
	pages := cloudwatchlogs.NewFilterLogEventsPaginator(logs, request, func(o *cloudwatchlogs.FilterLogEventsPaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		c.report("searching the log group %s: %s", group, phrase.Count(len(records), "record"))
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, c.explain(err, "FilterLogEvents")
		}
		for _, e := range page.Events {
			if records = append(records, record{aws.ToString(e.Message), time.UnixMilli(aws.ToInt64(e.Timestamp))}); len(records) == most {
				return records, nil
			}
		}
	}
	return records, nil
}

// records finds all that the log has of the execution.
func (c *client) records(ctx context.Context, group string) (found []record, _ error) {
	pattern := fmt.Sprintf(`{ $.execution_arn = %q }`, c.execution)
	if listed, ok := expressEnds.Load(c.execution.String()); ok {
		end := listed.(time.Time)
		return c.search(ctx, group, pattern, end.Add(-expressSpan), end.Add(expressSpan), 0)
	}
	var to time.Time
	for _, back := range lookBacks {
		var from time.Time
		if back > 0 {
			from = time.Now().Add(-back)
		}
		if len(found) > 0 { // only its beginning can be further back
			from = to.Add(-expressSpan)
		}
		more, err := c.search(ctx, group, pattern, from, to, 0)
		if err != nil {
			return nil, err
		}
		if len(found) > 0 || len(more) > 0 && more[0].at.After(from.Add(expressSpan)) {
			return append(more, found...), nil
		}
		found, to = more, from
	}
	return found, nil
}

// logged gets an Express execution from its machine's log group.
func (c *client) logged(ctx context.Context) (*history.Run, error) {
	m, err := c.expressMachine(ctx)
	if err != nil {
		return nil, err
	}
	records, err := c.records(ctx, m.group)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, notLogged(fmt.Sprintf("the log group %s has no record of %s, and the machine's log level is %s: only ALL records a success, and records can be late or have expired", m.group, c.execution.String(), m.level))
	}
	runs, err := history.Read(strings.Join(lists.Map(records, func(r record) string { return r.text + "\n" }), ""))
	if err != nil {
		return nil, fmt.Errorf("the records in the log group %s can't be read: %w", payload.Printable(m.group), err)
	}
	run := runs[0]
	if run.Definition, err = payload.Parse(m.definition); err != nil {
		return nil, fmt.Errorf("the definition that AWS sent is not JSON: %w", err)
	}
	run.Missing.Add(history.LacksExtras, "The definition is the machine's when the run was fetched: AWS does not say which one an Express execution ran.")
	return run, c.addNested(ctx, run)
}

// endings are the events with which an execution comes to have a status.
var endings = map[history.Status]string{
	history.Succeeded: "ExecutionSucceeded", history.Failed: "ExecutionFailed", history.TimedOut: "ExecutionTimedOut", history.Aborted: "ExecutionAborted",
}

// loggedExecutions is Executions for an Express machine. A log can't tell which are running. If most is not 0, it gives the earliest.
func (c *client) loggedExecutions(ctx context.Context, status history.Status, since time.Time, most int) (arns []string, _ error) {
	m, err := c.expressMachine(ctx)
	if err != nil || endings[status] == "" {
		return nil, err
	}
	pattern := fmt.Sprintf(`{ $.type = %q && $.execution_arn = %q }`, endings[status], c.execution.With("express", c.execution.Name(), "*"))
	records, err := c.search(ctx, m.group, pattern, since, time.Time{}, most)
	for _, r := range slices.Backward(records) {
		var about struct {
			ARN string `json:"execution_arn"`
		}
		if json.Unmarshal([]byte(r.text), &about) == nil {
			expressEnds.Store(about.ARN, r.at)
			arns = append(arns, about.ARN)
		}
	}
	return arns, err
}
