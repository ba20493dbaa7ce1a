package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/sandbox"
	"stepback/cmd/internal/worker"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// ErrNoFunctions refuses to run handlers when no template declares any.
var ErrNoFunctions = errors.New("--handlers found no Lambda function: the definition (for a history, --definition) must be the SAM, CloudFormation, CDK or Serverless template that declares them")

// worker is the real code that answers Tasks, or nil. A sample's own scripts answer unless the Spec has commands or mocks.
func (s *Setup) worker() (runtime.Worker, error) {
	execs := s.Spec.Exec
	if s.sample != nil && len(execs) == 0 && s.Spec.Mocks == "" {
		for _, state := range slices.Sorted(maps.Keys(s.sample.Handlers)) {
			script, err := fs.ReadFile(s.sample.Files, s.sample.Handlers[state])
			if err != nil {
				return nil, err
			}
			execs = append(execs, state+"="+string(script))
		}
	}
	values, _ := s.Spec.placeholderValues() // loading the definition has reported a mistake
	var workers []runtime.Worker
	var err error
	add := func(w runtime.Worker, failed error) { workers, err = append(workers, w), cmp.Or(err, failed) }
	if len(execs) > 0 {
		add(worker.Exec(execs, s.machines()...))
	}
	region := cmp.Or(values["AWS::Region"], "us-east-1")
	if s.Spec.Handlers {
		add(s.handlers(values))
	} else if len(s.Spec.HandlerEnv) > 0 || s.Spec.HandlerCredentials || s.Spec.DebugHandler != "" {
		return nil, errors.New("--handler-env, --handler-credentials and --debug-handler need --handlers")
	}
	if s.Handlers != nil && len(s.Handlers.Functions()) > 0 {
		region = s.Handlers.Functions()[0].Region // so that Tasks and handlers see the same tables
	}
	addRemote := func(w runtime.Worker, failed error) {
		if s.Spec.CallbackPort == 0 {
			w = worker.WithoutCallbacks(w)
		}
		add(w, failed)
	}
	if s.Spec.LambdaEndpoint != "" {
		addRemote(worker.Lambda(s.Spec.LambdaEndpoint))
	}
	if s.Spec.ServiceEndpoint != "" {
		addRemote(worker.Services(s.Spec.ServiceEndpoint, region))
	}
	if err = cmp.Or(err, s.serveCallbacks(len(execs) > 0 || s.Spec.Handlers || s.Spec.CallbackPort != 0)); err != nil {
		return nil, err
	}
	return worker.Combine(workers...), nil
}

func (s *Setup) handlers(values map[string]string) (*worker.Handlers, error) {
	paths := []string{s.Spec.Definition}
	if s.Spec.Definition == "" && InProject() { // the states are a history's, which can bring no code
		targets, _ := Spec{Definition: "."}.Targets() // with none, there is no function
		paths = lists.Map(targets, func(t Target) string { return t.Spec.Definition })
	}
	templates := &templates{paths: lists.Union(nil, append(paths, s.Spec.nestedFiles()...)...), values: values}
	h := &worker.Handlers{Functions: templates.functions, Options: sandbox.Options{
		ServiceEndpoint: s.Spec.ServiceEndpoint, OwnCredentials: s.Spec.HandlerCredentials, Environment: map[string]string{},
	}}
	// A template may well have no function, and then there is nothing to run.
	allowsOthers := len(s.Spec.Exec) > 0 || s.Spec.LambdaEndpoint != "" || s.Spec.ServiceEndpoint != ""
	if len(h.Functions()) == 0 && !allowsOthers && (s.Definition == nil || s.Definition.Path == "" || s.Definition.isBare()) {
		return nil, ErrNoFunctions
	}
	for _, given := range s.Spec.HandlerEnv {
		name, value, has := strings.Cut(given, "=")
		if !has {
			value, has = os.LookupEnv(name)
		}
		if !has || name == "" {
			return nil, &BadValue{"handler-env", given, errors.New("it must be NAME=VALUE, or the name of a variable that is set")}
		}
		h.Options.Environment[name] = value
	}
	if s.Spec.DebugHandler != "" {
		if err := debugHandler(h, s.Spec.DebugHandler); err != nil {
			return nil, &BadValue{"debug-handler", s.Spec.DebugHandler, err}
		}
	}
	s.Handlers = h
	return h, nil
}

// isBare reports whether the definition came in a file of its own, with no template round it.
func (d *Definition) isBare() bool {
	return len(d.siblings) == 1 && !d.siblings[0].InTemplate
}

// debugHandler reads FUNCTION or FUNCTION:PORT.
func debugHandler(h *worker.Handlers, given string) error {
	name, port, hasPort := strings.Cut(given, ":")
	ids := lists.Map(h.Functions(), func(f load.Function) string { return f.ID })
	// CDK ends a logical ID with eight digits of a hash.
	if at := slices.IndexFunc(ids, func(id string) bool { return len(id) == len(name)+8 && strings.HasPrefix(id, name) }); at >= 0 && !slices.Contains(ids, name) {
		name = ids[at]
	}
	f := load.FunctionCalled(h.Functions(), name)
	if f == nil {
		return fmt.Errorf("the template has no such function; it has %s", payload.Printable(cmp.Or(strings.Join(ids, ", "), "none")))
	}
	if obstacle := sandbox.Check(f); obstacle != nil {
		return obstacle
	}
	h.Debugged = f.ID
	if _, h.DebugPort = sandbox.DebuggerFor(f); hasPort {
		number, err := strconv.ParseUint(port, 10, 16)
		if h.DebugPort = int(number); err != nil || number == 0 {
			return errors.New("it must be FUNCTION or FUNCTION:PORT, with a port from 1 to 65535")
		}
	}
	return nil
}

// templates reads the functions of some files, and again whenever one is edited.
type templates struct {
	paths  []string
	values map[string]string

	mu       sync.Mutex
	modified []time.Time
	declared []load.Function
}

func (t *templates) functions() []load.Function {
	t.mu.Lock()
	defer t.mu.Unlock()
	var files []string
	var modified []time.Time
	for _, path := range t.paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() { // a pipe can be read only once
			files, modified = append(files, path), append(modified, info.ModTime())
		}
	}
	if len(files) < len(t.modified) || slices.Equal(modified, t.modified) {
		return t.declared
	}
	t.modified = modified
	var declared []load.Function
	for _, path := range files {
		text, err := load.Text(path)
		found, unreadable := load.Functions(path, text, t.values)
		if cmp.Or(err, unreadable) != nil && t.declared != nil {
			return t.declared // an edit that is half done
		}
		declared = append(declared, found...)
	}
	t.declared = declared
	return declared
}

func (s *Setup) hasCommand(state *asl.State) bool {
	return slices.ContainsFunc(s.Spec.Exec, func(exec string) bool { return strings.HasPrefix(exec, state.Name+"=") })
}

// undeclared is the warning for a Task whose function is not among the handlers.
func (s *Setup) undeclared(task *asl.State, function string) Warning {
	if filepath.Ext(s.Spec.Definition) == ".tf" {
		return Warning{TerraformFunction, function, task.Name}
	}
	return Warning{FunctionNotRun, function, "the template does not declare it"}
}

// handlerWarnings say which of the functions that the machines call will not run, and which waits for a debugger.
func (s *Setup) handlerWarnings() (warnings []Warning) {
	if s.Handlers == nil {
		return nil
	}
	functions := s.Handlers.Functions()
	note := func(w Warning) { warnings = lists.Union(warnings, w) }
	check := func(f *load.Function) {
		if obstacle := sandbox.Check(f); obstacle != nil {
			note(Warning{FunctionNotRun, f.ID, obstacle.Error()})
		}
	}
	for _, machine := range s.machines() {
		for _, state := range machine.States {
			if state.Type != asl.Task || !worker.CallsLambda(state.Resource) || s.hasCommand(state) {
				continue
			}
			called := worker.CalledFunction(state.Resource, requestOf(state))
			if f := load.FunctionCalled(functions, called); f != nil {
				check(f)
			} else if called != "" && !strings.HasPrefix(called, "{%") {
				note(s.undeclared(state, called))
			} else { // the data decides, so it may be any
				for i := range functions {
					check(&functions[i])
				}
			}
		}
	}
	if f := load.FunctionCalled(functions, s.Handlers.Debugged); f != nil {
		if debugger, _ := sandbox.DebuggerFor(f); debugger != "" {
			note(Warning{AwaitsDebugger, f.ID, fmt.Sprintf("%s at 127.0.0.1:%d", debugger, s.Handlers.DebugPort)})
		}
	}
	return warnings
}
