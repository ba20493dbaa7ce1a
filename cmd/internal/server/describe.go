package server

import (
	"cmp"
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"stepback/history"
	"stepback/runtime/service"
)

type executionRequest struct {
	ARN         *string `json:"executionArn"`
	Reverse     bool    `json:"reverseOrder"`
	WithData    *bool   `json:"includeExecutionData"`
	Error       string  `json:"error"`
	Cause       string  `json:"cause"`
	ClientToken *string `json:"clientToken"`
	Included
	Paging
}

// ListedExecution is an item of ListExecutions.
type ListedExecution struct {
	ARN        string         `json:"executionArn"`
	MachineARN string         `json:"stateMachineArn"`
	Name       string         `json:"name"`
	Status     history.Status `json:"status"`
	Start      float64        `json:"startDate"`
	Stop       float64        `json:"stopDate,omitzero"`
	MapRun     string         `json:"mapRunArn,omitzero"`
	Items      int            `json:"itemCount,omitzero"`
	Version    string         `json:"stateMachineVersionArn,omitzero"`
	Alias      string         `json:"stateMachineAliasArn,omitzero"`
	Redrives   *int           `json:"redriveCount,omitzero"`
	Redriven   float64        `json:"redriveDate,omitzero"`
}

type executionDescription struct {
	ListedExecution
	Input         string       `json:"input,omitzero"`
	InputDetails  *dataDetails `json:"inputDetails,omitzero"`
	Output        string       `json:"output,omitzero"`
	OutputDetails *dataDetails `json:"outputDetails,omitzero"`
	Error         string       `json:"error,omitzero"`
	Cause         string       `json:"cause,omitzero"`
	TraceHeader   string       `json:"traceHeader,omitzero"`
	RedriveStatus string       `json:"redriveStatus,omitzero"`
	RedriveReason string       `json:"redriveStatusReason,omitzero"`
	Billing       *billing     `json:"billingDetails,omitzero"`
}

type dataDetails struct {
	Included bool `json:"included"`
}

func (s Summary) listed() ListedExecution {
	e := s.Execution
	return ListedExecution{
		ARN: e.ARN, MachineARN: e.machine.arn, Name: e.Name, Status: s.Status, Version: e.version, Alias: e.alias,
		Start: history.EpochSeconds(s.Start), Stop: history.EpochSeconds(s.Stop), Redrives: &s.Redrives, Redriven: history.EpochSeconds(s.Redriven),
	}
}

// describe gives what DescribeExecution and StartSyncExecution share.
func (e *Execution) describe(run *history.Run, included Included) executionDescription {
	summary := summarise(run)
	summary.Execution = e
	out := executionDescription{ListedExecution: summary.listed(), TraceHeader: e.traceHeader, InputDetails: &dataDetails{included.withData()}}
	if out.Status == history.Succeeded {
		out.OutputDetails = out.InputDetails
	}
	if included.withData() {
		failure := cmp.Or(service.DescribedFailure(run), &history.Failure{})
		if out.Input = run.Events[0].Payload.String(); out.Status == history.Succeeded {
			out.Output = run.Last().Payload.String()
		} else if out.Status != history.Running {
			out.Error, out.Cause = failure.Error, failure.Cause
		}
	}
	return out
}

func (s *Server) describeExecution(_ context.Context, in executionRequest) (out executionDescription, err error) {
	err = s.viewExecution(in.ARN, func(t target) error {
		out = t.describe(t.run, in.Included)
		if t.record != nil {
			out.ListedExecution, out.TraceHeader = listedChild(t.record, t.child), ""
			out.Items = 0
		}
		out.RedriveStatus, out.RedriveReason = service.Redrivable(t.run, t.sinceEnd())
		if t.machine.deleting.Load() {
			out.RedriveStatus, out.RedriveReason = "NOT_REDRIVABLE", reasonDeleting
		}
		return in.check()
	})
	return out, err
}

// sinceEnd is the real time since the execution last ended, or 0.
func (e *Execution) sinceEnd() time.Duration {
	if e.endedAt.IsZero() {
		return 0
	}
	return time.Since(e.endedAt)
}

func (s *Server) describeMachineForExecution(_ context.Context, in executionRequest) (out machineDescription, err error) {
	err = s.viewExecution(in.ARN, func(t target) error {
		out, _ = t.machine.describe(t.revision, service.IdentityOf(t.run).ARN, in.Included) // a child's label is in the definition
		if out.Updated = history.EpochSeconds(t.revision.updated); t.record != nil {
			out.MapRun = t.record.ARN
		}
		return in.check()
	})
	return out, err
}

type historyPage struct {
	Events []jsontext.Value `json:"events"`
	Next   string           `json:"nextToken,omitzero"`
}

func (s *Server) getHistory(_ context.Context, in executionRequest) (out historyPage, err error) {
	size, from, err := in.readIndex()
	if err != nil {
		return out, err
	}
	err = s.viewExecution(in.ARN, func(t target) error {
		if t.run.Workflow.IsExpress() {
			return refuse("InvalidArn", "Invalid Arn: 'Resource type not valid in this context: express'")
		}
		out = in.pageOf(t.run.Events, size, from)
		return nil
	})
	return out, err
}

func (in executionRequest) pageOf(events []history.Event, size, from int) (out historyPage) {
	const mostBytes = 8 << 20 // a page may be shorter than was asked for
	at, step, bytes := max(from, 0), 1, 0
	if in.Reverse {
		if step = -1; from < 0 {
			at = len(events) - 1
		}
	}
	for ; at >= 0 && at < len(events); at += step {
		if len(out.Events) == size || bytes > mostBytes {
			out.Next = pageToken(at)
			break
		}
		text := events[at].Wire(in.WithData == nil || *in.WithData)
		out.Events, bytes = append(out.Events, text), bytes+len(text)
	}
	return out
}
