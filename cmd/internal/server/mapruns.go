package server

import (
	"cmp"
	"context"
	"math"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/service"
)

type mapRunRequest struct {
	ARN                 *string  `json:"mapRunArn"`
	MaxConcurrency      *int     `json:"maxConcurrency"`
	ToleratedCount      *int     `json:"toleratedFailureCount"`
	ToleratedPercentage *float64 `json:"toleratedFailurePercentage"`
}

// ListedMapRun is an item of ListMapRuns.
type ListedMapRun struct {
	ARN          string  `json:"mapRunArn"`
	ExecutionARN string  `json:"executionArn"`
	MachineARN   string  `json:"stateMachineArn,omitzero"`
	Start        float64 `json:"startDate"`
	Stop         float64 `json:"stopDate,omitzero"`
}

func listedMapRun(run *history.Run, record *history.MapRun) ListedMapRun {
	machine := service.IdentityOf(&history.Run{ARN: record.ARN}).MachineARN()
	return ListedMapRun{record.ARN, run.ARN, machine, history.EpochSeconds(record.Start), history.EpochSeconds(record.Stop)}
}

func (s *Server) listMapRuns(_ context.Context, in executionRequest) (out struct {
	MapRuns []ListedMapRun `json:"mapRuns"`
	Next    string         `json:"nextToken,omitzero"`
}, err error) {
	err = s.viewExecution(in.ARN, func(t target) (err error) {
		out.MapRuns, out.Next, err = page(in.Paging, maxPageToken, t.run.MapRuns, func(record *history.MapRun) string { return descending(int64(record.Event)) },
			func(record *history.MapRun) ListedMapRun { return listedMapRun(t.run, record) })
		return err
	})
	return out, err
}

// counts is history.Counts with the API's names.
type counts struct {
	Pending               int `json:"pending"`
	Running               int `json:"running"`
	Succeeded             int `json:"succeeded"`
	Failed                int `json:"failed"`
	TimedOut              int `json:"timedOut"`
	Aborted               int `json:"aborted"`
	Total                 int `json:"total"`
	ResultsWritten        int `json:"resultsWritten"`
	FailuresNotRedrivable int `json:"failuresNotRedrivable"`
	PendingRedrive        int `json:"pendingRedrive"`
}

type mapRunDescription struct {
	ListedMapRun
	Status              history.Status `json:"status"`
	MaxConcurrency      int            `json:"maxConcurrency"`
	ToleratedCount      int            `json:"toleratedFailureCount"`
	ToleratedPercentage float64        `json:"toleratedFailurePercentage"`
	Items               counts         `json:"itemCounts"`
	Executions          counts         `json:"executionCounts"`
	Redrives            int            `json:"redriveCount"`
	Redriven            float64        `json:"redriveDate,omitzero"`
}

func (s *Server) describeMapRun(_ context.Context, in mapRunRequest) (out mapRunDescription, err error) {
	err = s.viewMapRun(in.ARN, func(t target) error {
		r := t.record
		out = mapRunDescription{
			listedMapRun(t.run, r), r.Status, r.MaxConcurrency, r.ToleratedCount, r.ToleratedPercentage,
			counts(r.Items), counts(r.Executions), r.RedriveCount, history.EpochSeconds(r.Redriven),
		}
		out.MachineARN = ""
		return nil
	})
	return out, err
}

func (s *Server) updateMapRun(_ context.Context, in mapRunRequest) (empty, error) {
	var e *Execution
	err := cmp.Or(
		checkRange("maxConcurrency", in.MaxConcurrency, 0, math.MaxInt32), checkRange("toleratedFailureCount", in.ToleratedCount, 0, math.MaxInt),
		checkRange("toleratedFailurePercentage", in.ToleratedPercentage, 0, 100),
		s.viewMapRun(in.ARN, func(t target) error { e = t.Execution; return nil }))
	if err != nil {
		return empty{}, err
	}
	return empty{}, e.Do(func(x *runtime.Execution) error {
		if !x.UpdateMapRun(*in.ARN, service.MapSettings{MaxConcurrency: in.MaxConcurrency, ToleratedCount: in.ToleratedCount, ToleratedPercentage: in.ToleratedPercentage}) {
			return invalid("The Map Run '%s' has ended, and can't be updated", *in.ARN)
		}
		return nil
	})
}
