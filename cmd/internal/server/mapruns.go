package server

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/service"
)

type mapRunRequest struct {
	ARN                 *string  `json:"mapRunArn"`
	MaxConcurrency      *int     `json:"maxConcurrency"`
	ToleratedCount      *int     `json:"toleratedFailureCount"`
	ToleratedPercentage *float64 `json:"toleratedFailurePercentage"`
}

type listedMapRun struct {
	ARN          string  `json:"mapRunArn"`
	ExecutionARN string  `json:"executionArn"`
	MachineARN   string  `json:"stateMachineArn"`
	Start        float64 `json:"startDate"`
	Stop         float64 `json:"stopDate,omitzero"`
}

func (t target) listed(record *history.MapRun) listedMapRun {
	machine := service.IdentityOf(&history.Run{ARN: record.ARN}).MachineARN()
	return listedMapRun{record.ARN, t.run.ARN, machine, history.EpochSeconds(record.Start), history.EpochSeconds(record.Stop)}
}

func (s *Server) listMapRuns(_ context.Context, in executionRequest) (out listing[listedMapRun], err error) {
	err = s.viewExecution(in.ARN, func(t target) (err error) {
		out, err = page("mapRuns", in.Paging, slices.Values(t.run.MapRuns), func(r *history.MapRun) string { return descending(int64(r.Event)) }, t.listed)
		return err
	})
	return out, err
}

func (s *Server) describeMapRun(_ context.Context, in mapRunRequest) (out jsontext.Value, err error) {
	err = s.viewMapRun(in.ARN, func(t target) error {
		r := t.record
		described := r.Describe(t.run.ARN)
		// A file has its dates as text, and the API as numbers.
		for member, date := range map[string]time.Time{"startDate": r.Start, "stopDate": r.Stop, "redriveDate": r.Redriven} {
			if !date.IsZero() {
				described = described.With(member, payload.Float(history.EpochSeconds(date)))
			}
		}
		out = payload.Append(nil, described)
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
