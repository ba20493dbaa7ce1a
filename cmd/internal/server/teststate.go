package server

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/teststate"
)

// longestTest is when AWS gives up on a state.
const longestTest = 5 * time.Minute

type testResponse struct {
	Status     string      `json:"status"`
	Output     string      `json:"output,omitzero"`
	Next       string      `json:"nextState,omitzero"`
	Error      string      `json:"error,omitzero"`
	Cause      string      `json:"cause,omitzero"`
	Inspection *inspection `json:"inspectionData,omitzero"`
}

type inspection struct {
	Data                map[string]string `json:",embed"` //nolint:staticcheck // it does not know this option of json/v2
	MaxConcurrency      *int              `json:"maxConcurrency,omitzero"`
	ToleratedCount      *int              `json:"toleratedFailureCount,omitzero"`
	ToleratedPercentage *float64          `json:"toleratedFailurePercentage,omitzero"`
	Handlers            struct {
		Catcher *int `json:"catchIndex,omitzero"`
		Retrier *int `json:"retryIndex,omitzero"`
		Backoff *int `json:"retryBackoffIntervalSeconds,omitzero"`
	} `json:"errorDetails,omitzero"`
}

func (s *Server) testState(ctx context.Context, in testRequest) (out testResponse, err error) {
	input, err := readInput(in.Input)
	if err = cmp.Or(in.check(), err); err != nil {
		return out, err
	}
	machine, state, err := in.state()
	if err != nil {
		return out, err
	}
	test, err := in.test(machine, state)
	variables, badVariables := in.variables()
	if err = cmp.Or(err, badVariables); err != nil {
		return out, err
	}
	c, err := s.testConfig(machine, input, *cmp.Or(in.Role, new(string)))
	if err != nil {
		return out, err
	}
	c.StartAt, c.Variables = state.Name, variables
	outcome, err := s.tryState(ctx, c, test)
	if errors.Is(err, teststate.ErrTooManyFailures) {
		return out, invalid("Map iteration failure count must be less than or equal to the number of Map iterations")
	}
	if call, ok := errors.AsType[*runtime.Call](err); ok {
		return testResponse{Status: "FAILED", Error: errname.Runtime, Cause: "Give the request a mock for " + call.State.Resource.ARN + ". Otherwise: " + explain(err)}, nil
	} else if err != nil {
		return testResponse{Status: "FAILED", Error: errname.Runtime, Cause: explain(err)}, nil
	}
	select {
	case <-time.After(time.Duration(min(float64(min(outcome.Waits, longestTest))*s.options.TimeScale, float64(longestTest)))):
	case <-ctx.Done():
	}
	if outcome.Waits > longestTest {
		outcome = teststate.Outcome{Failure: &history.Failure{Error: errname.Timeout}, Data: outcome.Data}
	}
	return describeTest(outcome, in.Level), nil
}

// testConfig is that of a synchronous Express execution, as which AWS runs a test.
func (s *Server) testConfig(machine *asl.Machine, input payload.Text, role string) (runtime.Config, error) {
	name := uuid.NewString()
	setup, err := s.adopt(machine, name, history.ExpressSync)
	if err != nil {
		return runtime.Config{}, err
	}
	c, err := s.options.Served.Config(setup, "", input)
	c.Name, c.ARN, c.Started = name, s.catalog.home.With("express", name, name, uuid.NewString()).String(), &history.Details{RoleARN: role}
	return c, err
}

// tryState has real code answer a Task that has no mock.
func (s *Server) tryState(ctx context.Context, c runtime.Config, test teststate.Test) (teststate.Outcome, error) {
	outcome, err := teststate.Run(c, test)
	call, ok := errors.AsType[*runtime.Call](err)
	if !ok {
		return outcome, err
	}
	var answer runtime.Answer
	s.inTurn(ctx, func() { answer, err = (&answerer{server: s, first: c.Worker}).Do(ctx, call) })
	if err != nil {
		return outcome, err
	}
	test.Answer = &answer
	return teststate.Run(c, test)
}

func describeTest(outcome teststate.Outcome, level string) testResponse {
	out := testResponse{Status: "SUCCEEDED"}
	if outcome.Output != nil {
		out.Output = payload.JSON(outcome.Output)
	}
	if outcome.Next != nil {
		out.Next = outcome.Next.Name
	}
	if failure := outcome.Failure; failure != nil {
		out.Status, out.Error, out.Cause = "FAILED", failure.Error, failure.Cause
		if outcome.Output != nil {
			out.Status = "CAUGHT_ERROR"
		} else if outcome.Backoff != nil {
			out.Status = "RETRIABLE"
		}
	}
	if level == "DEBUG" || level == "TRACE" {
		shown := &inspection{Data: map[string]string{}, MaxConcurrency: outcome.MaxConcurrency, ToleratedCount: outcome.ToleratedCount, ToleratedPercentage: outcome.ToleratedPercentage}
		shown.Handlers.Catcher, shown.Handlers.Retrier, shown.Handlers.Backoff = outcome.Catcher, outcome.Retrier, outcome.Backoff
		for name, value := range outcome.Data {
			shown.Data[name] = payload.JSON(value)
		}
		out.Inspection = shown
	}
	return out
}
