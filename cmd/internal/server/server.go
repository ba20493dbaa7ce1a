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
	maxMachines   = 10_000 // and as many activities
	maxRunning    = 100_000
	maxVersions   = 1000
	maxEnded      = 10_000
	maxEndedBytes = 512 << 20
	maxRealCalls  = 64 // at once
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

// Server runs executions of the machines in its catalog.
type Server struct {
	options   Options
	loaded    map[string]*asl.Machine // by name
	ctx       context.Context         // ends at Close
	cancel    context.CancelFunc
	realCalls chan struct{}

	mu      sync.Mutex
	catalog catalog
	roster  roster
	tokens  map[string]*Execution // that clients may answer
	places  map[string]place      // of Map Runs and children that were asked for lately, by ARN
}

// New is a server with the machines that were loaded, and the activities that they name.
func New(options Options) (*Server, error) {
	home := service.LocalARN
	home.Account, home.Region = cmp.Or(options.Account, home.Account), cmp.Or(options.Region, home.Region)
	s := &Server{
		options: options, loaded: map[string]*asl.Machine{}, realCalls: make(chan struct{}, maxRealCalls),
		catalog: catalog{home, map[string]*machine{}, map[string]*activity{}}, tokens: map[string]*Execution{}, places: map[string]place{},
	}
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
		"DeleteStateMachine":               locked(s, s.catalog.deleteMachine),
		"DescribeStateMachine":             locked(s, s.catalog.describeMachine),
		"ListStateMachines":                locked(s, s.catalog.listMachines),
		"ValidateStateMachineDefinition":   api.Typed(validateDefinition),
		"TestState":                        api.Typed(s.testState),
		"PublishStateMachineVersion":       locked(s, s.catalog.publishVersion),
		"DeleteStateMachineVersion":        locked(s, s.catalog.deleteVersion),
		"ListStateMachineVersions":         locked(s, s.catalog.listVersions),
		"CreateStateMachineAlias":          locked(s, s.catalog.createAlias),
		"UpdateStateMachineAlias":          locked(s, s.catalog.updateAlias),
		"DeleteStateMachineAlias":          locked(s, s.catalog.deleteAlias),
		"DescribeStateMachineAlias":        locked(s, s.catalog.describeAlias),
		"ListStateMachineAliases":          locked(s, s.catalog.listAliases),
		"TagResource":                      locked(s, s.catalog.tagResource),
		"UntagResource":                    locked(s, s.catalog.untagResource),
		"ListTagsForResource":              locked(s, s.catalog.listTags),
		"CreateActivity":                   locked(s, s.catalog.createActivity),
		"DeleteActivity":                   locked(s, s.catalog.deleteActivity),
		"DescribeActivity":                 locked(s, s.catalog.describeActivity),
		"ListActivities":                   locked(s, s.catalog.listActivities),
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

// locked makes an operation of a method of the catalog.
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
	if s.catalog.machines[name] != nil {
		return fmt.Errorf("two of the machines are named %q", name)
	}
	now := time.Now()
	first := &revision{definition: newDefinition(payload.Indented(d.Source), setup), role: "arn:aws:iam::" + s.catalog.home.Account + ":role/stepback", updated: now}
	s.catalog.machines[name], s.loaded[name] = s.catalog.newMachine(name, d.Type.IsExpress(), first), d.Machine
	for _, state := range d.States {
		name := history.ResourceName(state.Resource.ARN)
		if state.Resource.Kind == asl.Activity && s.catalog.activities[name] == nil && !setup.Spec.Stub && !setup.Spec.Fake {
			s.catalog.activities[name] = s.catalog.newActivity(name)
		}
	}
	return nil
}

// MachineARNs are those of all machines, in order.
func (s *Server) MachineARNs() (arns []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.catalog.machines {
		arns = append(arns, m.arn)
	}
	slices.Sort(arns)
	return arns
}

// Executions are those that run or are kept, with the latest to start or end first.
func (s *Server) Executions() (all []Summary) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, group := range []*list.List{&s.roster.running, &s.roster.ended} {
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
	for _, name := range slices.Sorted(maps.Keys(s.catalog.machines)) {
		configs = append(configs, s.catalog.machines[name].current.setup.Config)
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
