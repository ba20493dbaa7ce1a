// Package server is the Step Functions API on stepback's interpreter.
//
// Each execution has its own lock, and Server.mu guards all else. Whoever needs both takes the execution's first.
package server

import (
	"cmp"
	"container/list"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"stepback/cmd/internal/api"
	"stepback/cmd/internal/app"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/runtime/service"
)

// What the server keeps. The first three are AWS's quotas, or below them.
const (
	MaxMachines   = 10_000 // and as many activities
	MaxRunning    = 100_000
	maxVersions   = 1000
	MaxEnded      = 10_000
	MaxEndedBytes = 512 << 20
	MaxRealCalls  = 64 // at once
)

// Options say how a Server runs executions.
type Options struct {
	Served          *app.Served
	Account, Region string         // by default, those of AWS's documentation
	TimeScale       float64        // waits take this many times their length
	Unmocked        runtime.Worker // takes the Tasks that the test case does not mock; may be nil

	// Traps, if not nil, give each execution a Target for the debugger, and stand in for Served.Faults.
	// Ended Express executions are then kept too, though only Executions can reach them.
	Traps *debug.Traps
	// Ended, if not nil, is called each time that an execution has nothing left to do. That one is locked, and others may end at once.
	Ended func(e *Execution, run *history.Run)
}

// Server holds the machines, activities and executions of one account and region.
type Server struct {
	options   Options
	home      history.ARN
	loaded    map[string]*asl.Machine // by name
	ctx       context.Context         // ends at Close
	cancel    context.CancelFunc
	realCalls chan struct{}

	mu         sync.Mutex
	machines   map[string]*machine // by name
	activities map[string]*activity
	tokens     map[string]*Execution
	places     map[string]place // of Map Runs and children that were asked for lately, by ARN
	running    list.List        // of *Execution, oldest first
	ended      list.List
	endedBytes int64
	changes    int64 // how many starts, ends and redrives there have been
}

// New is a server with the machines that were loaded, and the activities that they name.
func New(options Options) (*Server, error) {
	s := &Server{
		options: options, home: service.LocalARN, loaded: map[string]*asl.Machine{}, realCalls: make(chan struct{}, MaxRealCalls),
		machines: map[string]*machine{}, activities: map[string]*activity{}, tokens: map[string]*Execution{}, places: map[string]place{},
	}
	s.home.Account, s.home.Region = cmp.Or(options.Account, s.home.Account), cmp.Or(options.Region, s.home.Region)
	s.ctx, s.cancel = context.WithCancel(context.Background())
	for _, setup := range options.Served.Loaded {
		if err := s.load(setup); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Operations are all those of the API.
func (s *Server) Operations() api.Operations {
	operations := api.Operations{
		"CreateStateMachine":               api.Typed(s.createMachine),
		"UpdateStateMachine":               api.Typed(s.updateMachine),
		"DeleteStateMachine":               locked(s, s.deleteMachine),
		"DescribeStateMachine":             locked(s, s.describeMachine),
		"ListStateMachines":                locked(s, s.listMachines),
		"ValidateStateMachineDefinition":   api.Typed(validateDefinition),
		"TestState":                        api.Typed(s.testState),
		"PublishStateMachineVersion":       locked(s, s.publishVersion),
		"DeleteStateMachineVersion":        locked(s, s.deleteVersion),
		"ListStateMachineVersions":         locked(s, s.listVersions),
		"CreateStateMachineAlias":          locked(s, s.createAlias),
		"UpdateStateMachineAlias":          locked(s, s.updateAlias),
		"DeleteStateMachineAlias":          locked(s, s.deleteAlias),
		"DescribeStateMachineAlias":        locked(s, s.describeAlias),
		"ListStateMachineAliases":          locked(s, s.listAliases),
		"TagResource":                      locked(s, s.tagResource),
		"UntagResource":                    locked(s, s.untagResource),
		"ListTagsForResource":              locked(s, s.listTags),
		"CreateActivity":                   locked(s, s.createActivity),
		"DeleteActivity":                   locked(s, s.deleteActivity),
		"DescribeActivity":                 locked(s, s.describeActivity),
		"ListActivities":                   locked(s, s.listActivities),
		"GetActivityTask":                  api.Typed(s.getActivityTask),
		"StartExecution":                   api.Typed(s.startExecution),
		"StartSyncExecution":               api.Typed(s.startSyncExecution),
		"StopExecution":                    api.Typed(s.stopExecution),
		"RedriveExecution":                 api.Typed(s.redriveExecution),
		"DescribeExecution":                api.Typed(s.describeExecution),
		"DescribeStateMachineForExecution": api.Typed(s.describeMachineForExecution),
		"GetExecutionHistory":              api.Typed(s.getHistory),
		"ListExecutions":                   api.Typed(s.listExecutions),
		"ListMapRuns":                      api.Typed(s.listMapRuns),
		"DescribeMapRun":                   api.Typed(s.describeMapRun),
		"UpdateMapRun":                     api.Typed(s.updateMapRun),
	}
	maps.Copy(operations, api.TokenOperations(s.send))
	return operations
}

// locked makes an operation of a function that touches no execution.
func locked[In, Out any](s *Server, do func(In) (Out, error)) api.Operation {
	return api.Typed(func(_ context.Context, in In) (Out, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		return do(in)
	})
}

// load makes a machine of one that was named on the command line.
func (s *Server) load(setup *app.Setup) error {
	d := setup.Definition
	name := fitName(d.Name)
	if s.machines[name] != nil {
		return fmt.Errorf("two of the machines are named %q", name)
	}
	now := time.Now()
	first := &revision{definition: newDefinition(payload.Indented(d.Source), setup), role: "arn:aws:iam::" + s.home.Account + ":role/stepback", updated: now}
	s.machines[name], s.loaded[name] = s.newMachine(name, d.Type.IsExpress(), first), d.Machine
	for _, state := range d.States {
		name := history.ResourceName(state.Resource.ARN)
		if state.Resource.Kind == asl.Activity && s.activities[name] == nil && !setup.Spec.Stub && !setup.Spec.Fake {
			s.activities[name] = s.newActivity(name)
		}
	}
	return nil
}

// MachineARNs are those of all machines, in order.
func (s *Server) MachineARNs() (arns []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.machines {
		arns = append(arns, m.arn)
	}
	slices.Sort(arns)
	return arns
}

// Executions are those that run or are kept, with the latest to start or end first.
func (s *Server) Executions() (all []Summary) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, group := range []*list.List{&s.running, &s.ended} {
		for at := group.Front(); at != nil; at = at.Next() {
			all = append(all, at.Value.(*Execution).summary)
		}
	}
	slices.SortFunc(all, func(a, b Summary) int { return cmp.Compare(b.change, a.change) })
	return all
}

// Machines has the Config of each machine's current revision, in the order of their names.
func (s *Server) Machines() (configs []runtime.Config) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.machines)) {
		configs = append(configs, s.machines[name].current.setup.Config)
	}
	return configs
}

// Close refuses new executions, and aborts those that run. Their Ended hooks have returned when it does.
func (s *Server) Close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	for _, summary := range s.Executions() {
		_ = summary.Execution.Do(func(x *runtime.Execution) error {
			if !x.Done() {
				x.Stop(&history.Failure{Cause: "stepback serve was shut down"})
				x.Abort() // for Express children, which outlive their parent
			}
			return nil
		})
		summary.Execution.letGo()
	}
}
