// Package sandbox runs Lambda functions on this computer, each in processes that stay warm and
// speak Lambda's Runtime API. It keeps the user's AWS access from them, but does not confine them.
package sandbox

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"stepback/cmd/internal/load"
)

// maxConcurrency is how many processes one function gets. Further calls wait.
const maxConcurrency = 8

// Options say what a function's process gets beyond what its template says.
type Options struct {
	// ServiceEndpoint is where the handler's SDK calls go. By default they go to loopback, and are refused.
	ServiceEndpoint string
	// CallbackEndpoint is where its calls to Step Functions go, if elsewhere.
	CallbackEndpoint string
	// OwnCredentials passes on the user's AWS_ variables and home folder, and lets calls reach AWS.
	OwnCredentials bool
	// Environment outranks every other variable.
	Environment map[string]string
	// Debug lifts every time limit. With a DebugPort, the process first waits there for a debugger.
	Debug     bool
	DebugPort int
}

// Invocation is one call of a function.
type Invocation struct {
	Event         []byte
	ClientContext string // JSON on one line, or ""
	// Patience is how long the caller waits, if not until the function's own timeout.
	Patience time.Duration
}

// Outcome is how an invocation ended.
type Outcome struct {
	Body    string // the result, or Lambda's error document if Failed
	Failed  bool
	GivenUp bool // the caller's patience ran out
	Log     string
}

// Pool keeps processes warm between calls. Its zero value is ready, and it is safe for concurrent use.
type Pool struct {
	mu        sync.Mutex
	functions map[functionKey]*warm
	running   map[*process]bool
}

type functionKey struct{ template, id string }

// warm is the processes of one function, as it is declared now.
type warm struct {
	function load.Function
	options  Options
	slots    chan struct{}
	code     codeWatch
	idle     []*process
	replaced bool // the declaration has changed since, so no further call comes here
}

// Invoke calls a function. An error means that the call could not be made, and may be an *Obstacle.
func (p *Pool) Invoke(ctx context.Context, f *load.Function, options Options, call Invocation) (Outcome, error) {
	w := p.warmFor(f, options)
	select {
	case w.slots <- struct{}{}:
		defer func() { <-w.slots }()
	case <-ctx.Done():
		return Outcome{}, ctx.Err()
	}
	for {
		if outcome, err := p.invoke(ctx, w, call); !errors.Is(err, errRetired) {
			return outcome, err
		}
	}
}

func (p *Pool) invoke(ctx context.Context, w *warm, call Invocation) (Outcome, error) {
	proc, err := p.take(w)
	if err != nil {
		return Outcome{}, err
	}
	outcome, reusable, err := proc.invoke(ctx, call)
	p.mu.Lock()
	defer p.mu.Unlock()
	if reusable && !w.replaced {
		proc.used, w.idle = true, append(w.idle, proc)
	} else {
		p.stop(proc)
	}
	return outcome, err
}

func (p *Pool) warmFor(f *load.Function, options Options) *warm {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := functionKey{f.Template, f.ID}
	w := p.functions[key]
	if w != nil && reflect.DeepEqual(&w.function, f) && reflect.DeepEqual(w.options, options) {
		return w
	}
	if w != nil {
		p.stop(w.idle...)
		w.idle, w.replaced = nil, true
	}
	if p.functions == nil {
		p.functions, p.running = map[functionKey]*warm{}, map[*process]bool{}
	}
	slots := maxConcurrency
	if options.Debug {
		slots = 1
	}
	w = &warm{function: *f, options: options, slots: make(chan struct{}, slots), code: watch(f)}
	p.functions[key] = w
	return w
}

// take gives an idle process that has the present code, or else a new one.
func (p *Pool) take(w *warm) (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	version := w.code.version()
	for len(w.idle) > 0 {
		proc := w.idle[len(w.idle)-1]
		w.idle = w.idle[:len(w.idle)-1]
		if proc.version == version && proc.alive() {
			return proc, nil
		}
		p.stop(proc)
	}
	proc, err := start(&w.function, w.options)
	if err != nil {
		return nil, err
	}
	proc.version, p.running[proc] = version, true
	return proc, nil
}

func (p *Pool) stop(processes ...*process) {
	for _, proc := range processes {
		if p.running[proc] {
			delete(p.running, proc)
			proc.stop()
		}
	}
}

// Close ends every process. The next call starts cold.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for proc := range p.running {
		p.stop(proc)
	}
}
