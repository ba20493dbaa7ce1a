package app

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/worker"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
	"stepback/runtime/mock"
)

// Served is a Spec resolved for a server, whose machines come and go. A command or a fault
// applies to each machine that has its state. It is safe for concurrent use.
type Served struct {
	Loaded []*Setup      // the machines that were named
	Faults []fault.Fault // the Spec's; no Setup has them

	spec      Spec
	url       string
	functions string   // the first file that declares Lambda functions
	piped     MockFile // what --mocks gave, if that can be read only once
	started   atomic.Uint64
}

// Serve loads every machine at the places, each a file, a folder or a sample. url is where real code finds the server.
func Serve(spec Spec, places []string, url string) (_ *Served, warnings []Warning, err error) {
	worker.UseCallbacks(url)
	var common Setup
	if err := common.applySettings(spec, &common.Config); err != nil {
		return nil, nil, err
	}
	for _, exec := range spec.Exec {
		if state, command, _ := strings.Cut(exec, "="); state == "" || strings.TrimSpace(command) == "" {
			return nil, nil, &BadValue{"exec", exec, errors.New("it must be STATE=COMMAND")}
		}
	}
	spec.Fail, spec.Slow, spec.Answers = nil, nil, EveryCase
	s := &Served{spec: spec, url: url, Faults: common.Config.Faults}
	if spec.Mocks != "" && !load.IsFile(spec.Mocks) {
		once := Setup{Spec: spec}
		if err := once.readMockFile(); err != nil {
			return nil, nil, err
		}
		s.piped = once.MockFile
	}
	for _, place := range places {
		spec.Definition = place
		targets, err := spec.Targets()
		if err != nil {
			return nil, warnings, err
		}
		for _, target := range targets {
			more, err := s.load(target.Spec)
			if warnings = append(warnings, more...); err != nil {
				return nil, warnings, err
			}
		}
	}
	for _, setup := range s.Loaded {
		if err := s.configure(setup); err != nil {
			return nil, warnings, err
		}
		warnings = slices.Concat(warnings, setup.handlerWarnings(), setup.Spec.withheldWarnings())
	}
	shared, err := s.Adopt(nil) // so that a mistake in the settings shows before a client comes
	return s, warnings, cmp.Or(err, shared.checkCases())
}

// checkCases refuses a mock file that has no machine, and a case that none of its machines has.
func (s *Setup) checkCases() (err error) {
	file := s.MockFile
	if file.Value == nil {
		return nil
	}
	machines, _ := payload.Field(file.Value, "StateMachines").(*payload.Object)
	if machines.Len() == 0 {
		_, err = mock.Cases(file.Value, "")
	}
	for _, machine := range machines.Keys() {
		if _, err = mock.Parse(file.Value, machine, s.Spec.Case); err == nil || s.Spec.Case == "" {
			return nil
		}
	}
	return fmt.Errorf("%s: %w", file.Path, err)
}

// load defines the Spec's machine, or each one of its file.
func (s *Served) load(spec Spec) ([]Warning, error) {
	setup := &Setup{Spec: spec}
	warnings, err := setup.define()
	if several, ok := errors.AsType[*SeveralMachines](err); ok && spec.Picked() == "" {
		for _, name := range several.Names {
			one := spec
			one.Machines = append([]string{name}, spec.Machines...)
			if warnings, err = s.load(one); err != nil {
				break
			}
		}
		return warnings, err
	} else if err != nil {
		return warnings, err
	}
	s.Loaded = append(s.Loaded, setup)
	if s.functions == "" && setup.declaresFunctions() {
		s.functions = spec.Definition
	}
	return warnings, nil
}

func (s *Setup) declaresFunctions() bool {
	values, _ := s.Spec.placeholderValues() // loading the definition has reported a mistake
	return s.Spec.Handlers && len((&templates{paths: []string{s.Spec.Definition}, values: values}).functions()) > 0
}

// Traps are the breakpoints and faults that the debugger begins with: those of the Spec and of the project.
func (s *Served) Traps() (*debug.Traps, error) {
	traps, specs := &debug.Traps{}, slices.Clone(s.spec.Break)
	for _, setup := range s.Loaded {
		specs = append(specs, setup.Spec.Break...)
	}
	for _, spec := range specs {
		if err := traps.Break(spec); err != nil {
			return nil, fmt.Errorf("--break %q: %w", spec, err)
		}
	}
	for _, f := range s.Faults {
		traps.Inject(f)
	}
	return traps, nil
}

// Adopt is the Setup for a machine that a client has sent.
func (s *Served) Adopt(d *Definition) (*Setup, error) {
	setup := &Setup{Spec: s.spec, Definition: d}
	if setup.Spec.Mocks == "" && os.Getenv("SFN_MOCK_CONFIG") == "" && len(s.Loaded) > 0 { // --case was for a sample or a project
		setup.Spec.Case = ""
	}
	if s.functions == "" && len(s.Loaded) > 0 { // --handlers was for a project's commands
		setup.Spec.Handlers, setup.Spec.HandlerEnv, setup.Spec.HandlerCredentials = false, nil, false
	}
	return setup, s.configure(setup)
}

func (s *Served) configure(setup *Setup) error {
	spec := &setup.Spec
	spec.Exec = slices.DeleteFunc(slices.Clone(spec.Exec), func(exec string) bool {
		return setup.Definition == nil || !HasTaskFor(setup.Definition.Machine, exec)
	})
	if s.functions != "" && !setup.declaresFunctions() {
		spec.Definition = s.functions
	}
	if err := setup.configure(); err != nil {
		return err
	}
	if setup.Handlers != nil {
		setup.Handlers.Options.CallbackEndpoint = s.url
	}
	if setup.MockFile = s.piped; s.piped.Value != nil {
		return nil
	}
	return setup.readMockFile()
}

// HasTaskFor reports whether STATE=COMMAND names a Task of the machine.
func HasTaskFor(machine *asl.Machine, exec string) bool {
	return slices.ContainsFunc(machine.States, func(s *asl.State) bool { return s.Type == asl.Task && strings.HasPrefix(exec, s.Name+"=") })
}

// Config is that of one execution, which starts now. testCase is what the client named, or "".
// It gets the faults that fit its machine, so that made-up lists are long enough for them.
func (s *Served) Config(setup *Setup, testCase string, input payload.Text, faults ...fault.Fault) (c runtime.Config, err error) {
	c = setup.Config
	c.Input, c.StartTime = input, time.Now()
	for _, f := range faults {
		if f = f.In(c.Machine); f.Check(c.Machine) == nil {
			c.Faults = append(slices.Clip(c.Faults), f)
		}
	}
	// Map Runs and $uuid() are named from the seed, so no two executions may share one.
	if c.Seed += s.started.Add(1) - 1; !c.SeedGiven {
		c.Seed = rand.Uint64N(1 << 53)
	}
	if c.Mocks, err = setup.servedMocks(testCase); err == nil && setup.Spec.Fake {
		c = setup.Fit(c)
	}
	return c, err
}

// servedMocks are those of the case that a client named. Without one, they are what `run` would take,
// if it would find any: but a file that only SFN_MOCK_CONFIG names mocks nothing, as in Step Functions Local.
func (s *Setup) servedMocks(testCase string) (*mock.Case, error) {
	file, machine := s.MockFile, s.machineName()
	switch {
	case testCase == "" && (file.Value == nil || s.Spec.Case == "" && s.Spec.Mocks == "" && s.sample == nil):
		return nil, nil
	case testCase == "":
		cases, _ := mock.Cases(file.Value, machine) // the file may have none for this machine
		if !slices.Contains(cases, s.Spec.Case) && (s.Spec.Case != "" || len(cases) != 1) {
			return nil, nil
		}
		testCase = s.Spec.Case
	case file.Value == nil:
		return nil, fmt.Errorf("the test case %q needs a mock file: start the server with --mocks FILE or SFN_MOCK_CONFIG", testCase)
	case file.OnDisk && load.IsFile(file.Path): // it may have been edited
		var err error
		if file.Value, err = load.JSON(file.Path); err != nil {
			return nil, err
		}
	}
	return mock.Parse(file.Value, machine, testCase)
}

// EndpointsInEnvironment are the services that Step Functions Local would call, or nil.
func EndpointsInEnvironment(region string) (runtime.Worker, error) {
	var workers []runtime.Worker
	for name, variable := range map[string]string{"lambda": "LAMBDA_ENDPOINT", "dynamodb": "DYNAMODB_ENDPOINT", "sqs": "SQS_ENDPOINT", "sns": "SNS_ENDPOINT"} {
		url := os.Getenv(variable)
		if url == "" {
			continue
		}
		w, err := worker.Services(url, region)
		if w = worker.OnlyFor(name, w); name == "lambda" {
			w, err = worker.Lambda(url)
		}
		if err != nil {
			return nil, fmt.Errorf("%s is %q, and must be a URL such as http://127.0.0.1:3001", variable, url)
		}
		workers = append(workers, w)
	}
	return worker.Combine(workers...), nil
}
