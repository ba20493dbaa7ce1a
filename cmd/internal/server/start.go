package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/google/uuid"

	"stepback/cmd/internal/api"
	"stepback/cmd/internal/live"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/callback"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
	"stepback/runtime/service"
)

type startRequest struct {
	MachineARN  *string `json:"stateMachineArn"` // may end in #TestCase
	Name        *string `json:"name"`
	Input       *string `json:"input"`
	TraceHeader string  `json:"traceHeader"`
	Included

	sync  bool
	depth int
}

var errMachineType = refuse("StateMachineTypeNotSupported", "This operation is not supported by this type of state machine")

// checkPayload holds a member to AWS's quota, which is in bytes.
func checkPayload(member string, text *string) error {
	if text != nil && len(*text) > service.MaxPayload {
		return api.Violation(member, "have length less than or equal to 262144")
	}
	return nil
}

func readInput(text *string) (payload.Text, error) {
	if err := checkPayload("input", text); err != nil || text == nil {
		return payload.Of(payload.NewObject()), err
	}
	if _, err := payload.Parse(*text); err != nil {
		return payload.Text{}, refuse("InvalidExecutionInput", "Invalid State Machine Execution Input: '%s'", err)
	}
	return payload.Raw(*text), nil
}

// aim is a new Execution of the revision that an ARN stands for.
func (s *Server) aim(arn string) (*Execution, []fault.Fault, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, qualifier, err := s.catalog.qualified(&arn)
	if err != nil {
		return nil, nil, err
	}
	e := &Execution{server: s, machine: m, revision: m.current, ended: make(chan struct{})}
	v := m.versions[qualifier]
	if a := m.aliases[qualifier]; a != nil {
		v, e.alias = m.choose(a), a.ARN
	}
	if v != nil {
		e.revision, e.version = v.revision, v.arn
	} else if qualifier != "" {
		return nil, nil, noMachine(arn)
	}
	if traps := s.options.Traps; traps != nil {
		return e, traps.Faults(), nil
	}
	return e, s.options.Served.Faults, nil
}

// start gives the new execution, or the running one that an identical request started. The new one has taken no step.
func (s *Server) start(in startRequest) (*Execution, error) {
	input, err := readInput(in.Input)
	if in.Name == nil {
		in.Name = new(uuid.NewString())
	}
	if err = cmp.Or(api.CheckLength("stateMachineArn", in.MachineARN, 1, 2*maxARN), checkName(in.Name), api.CheckLength("traceHeader", &in.TraceHeader, 0, 256), in.check(), err); err != nil {
		return nil, err
	}
	arn, testCase, _ := strings.Cut(*in.MachineARN, "#")
	e, faults, err := s.aim(arn)
	if err != nil {
		return nil, err
	}
	if in.sync && !e.machine.express {
		return nil, errMachineType
	}
	e.Name, e.traceHeader, e.depth = *in.Name, in.TraceHeader, in.depth
	if e.Config, err = s.options.Served.Config(e.revision.setup, testCase, input, faults...); err != nil {
		return nil, invalid("%s", explain(err))
	}
	e.configure(in.sync)
	x, err := runtime.Start(e.Config)
	if err != nil {
		return nil, invalid("%s", explain(err))
	}
	e.Execution = live.New(x, s.options.TimeScale, host{e})
	if traps := s.options.Traps; traps != nil {
		e.Target = debug.NewTarget(e.Execution, traps, forFork(e.Config))
	}
	return s.admit(e, summarise(x.Run()))
}

// configure completes the Config with what only the server knows.
func (e *Execution) configure(sync bool) {
	s, c := e.server, &e.Config
	arn := s.catalog.home.With("execution", e.machine.name, e.Name)
	if c.Workflow = history.Standard; e.machine.express {
		arn = s.catalog.home.With("express", e.machine.name, e.Name, uuid.NewString())
		if c.Workflow = history.Express; sync {
			c.Workflow = history.ExpressSync
		}
	}
	e.ARN = arn.String()
	c.ARN, c.Name, c.MachineName, c.MaxMemory = e.ARN, e.Name, e.machine.name, live.MaxMemory
	c.Started = &history.Details{RoleARN: e.revision.role}
	if e.version != "" {
		c.Started.Unknown.Inner = payload.NewObject(
			payload.Member{Key: "stateMachineAliasArn", Value: payload.OptionalString(e.alias)},
			payload.Member{Key: "stateMachineVersionArn", Value: payload.String(e.version)})
	}
	if slices.ContainsFunc(c.Machine.States, func(state *asl.State) bool { return state.Type == asl.Task }) {
		c.Worker = &answerer{server: s, first: c.Worker, mocks: c.Mocks}
		// Nothing is posted there: each execution has its own only for the secret in its tokens.
		c.Callbacks = runtime.Callbacks{Mailbox: &callback.Mailbox{Secret: rand.Text()}}
	}
}

// admit registers an execution, unless its name is taken.
func (s *Server) admit(e *Execution, summary Summary) (*Execution, error) {
	crowded := live.Crowded()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch other := e.machine.executions[e.Name]; {
	case other != nil && other.summary.Status == history.Running && other.Config.Input.String() == e.Config.Input.String():
		return other, nil
	case other != nil:
		return nil, refuse("ExecutionAlreadyExists", "Execution Already Exists: '%s'", e.ARN)
	case e.machine.deleting.Load():
		return nil, e.machine.checkActive()
	case s.ctx.Err() != nil:
		return nil, &api.Error{Code: "ServiceUnavailable", Message: "stepback serve is shutting down.", Status: 503}
	case s.roster.running.Len() >= maxRunning || crowded:
		return nil, refuse("ExecutionLimitExceeded", "stepback runs at most %d executions at once, in %d MiB of memory. Some must end first.", maxRunning, live.MaxHeap>>20)
	}
	s.roster.note(e, summary)
	s.roster.enlist(e)
	return e, nil
}

type started struct {
	ARN   string  `json:"executionArn"`
	Start float64 `json:"startDate"`
}

func (s *Server) startExecution(_ context.Context, in startRequest) (started, error) {
	e, err := s.start(in)
	if err != nil {
		return started{}, err
	}
	return started{e.ARN, history.EpochSeconds(e.Config.StartTime)}, e.Do(nil)
}

type billing struct {
	Megabytes    int   `json:"billedMemoryUsedInMB"`
	Milliseconds int64 `json:"billedDurationInMilliseconds"`
}

func (s *Server) startSyncExecution(ctx context.Context, in startRequest) (out executionDescription, err error) {
	in.sync = true
	e, err := s.start(in)
	if err != nil {
		return out, err
	}
	_ = e.Do(nil) // only a change can fail
	select {
	case <-e.ended:
	case <-ctx.Done(): // as on AWS, it goes on without its client
		return out, ctx.Err()
	}
	e.View(func(x *runtime.Execution) {
		const leastMemory, unit = 64, 100
		run := x.Run()
		took := run.Last().Time.Sub(run.Events[0].Time).Milliseconds()
		out = e.describe(run, in.Included)
		out.OutputDetails, out.Billing = out.InputDetails, &billing{leastMemory, max((took+unit-1)/unit, 1) * unit}
		out.Redrives, out.Version, out.Alias = nil, "", ""
	})
	return out, nil
}
