package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"

	"stepback/cmd/internal/load"
	"stepback/history/payload"
)

const (
	// initTime is what Lambda allows for loading the code, beyond the function's timeout.
	initTime = 10 * time.Second
	// keptLog is how much of the end of a call's log is kept; a handler that writes maxLog is flooding it.
	keptLog = 64 << 10
	maxLog  = 64 << 20
	// debugTimeout is what a handler under a debugger is told that it has left.
	debugTimeout = 24 * time.Hour
)

// errRetired says that a warm process ended before it took the call, as Go's runtime does after it reports a panic.
var errRetired = errors.New("the process has ended")

// A process is one execution environment. It takes one call at a time.
type process struct {
	*launch
	version uint64 // of the code that it loaded
	used    bool
	api     runtimeAPI
	server  *http.Server
	// log is a file and not a pipe, so that all that was written before a result is there when the result arrives.
	log    *os.File
	cmd    *exec.Cmd
	kill   func()
	exited chan struct{}
}

func start(f *load.Function, options Options) (_ *process, err error) {
	l, obstacle := planFor(f)
	if obstacle != nil {
		return nil, obstacle
	}
	l.options = options
	p := &process{launch: l, exited: make(chan struct{})}
	if p.scratch, err = os.MkdirTemp("", "stepback-handler-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.stop()
		}
	}()
	if real, err := filepath.EvalSymlinks(p.scratch); err == nil {
		p.scratch = real
	}
	if err = p.unpack(); err != nil {
		return nil, err
	}
	command, err := p.command()
	if err != nil {
		return nil, err
	}
	if p.log, err = os.OpenFile(filepath.Join(p.scratch, "log"), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	if local := p.language.interpreter(); local != nil && local.version != f.Runtime {
		fmt.Fprintf(p.log, "stepback: started on %s; the template says %s\n", local.version, f.Runtime)
	}
	if p.code != "" && p.code == f.Built {
		fmt.Fprintf(p.log, "stepback: started what `sam build` made, in %s\n", p.code)
	}
	if err = portIsFree(options.DebugPort); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p.api = runtimeAPI{deliveries: make(chan delivery), reports: make(chan report), log: p.log}
	// It has no timeouts, since a process connects before it waits for its debugger.
	p.server = &http.Server{Handler: p.api.handler()}
	go p.server.Serve(listener) //nolint:errcheck // it ends with stop

	p.cmd = &exec.Cmd{Dir: p.root, Env: p.environment(listener.Addr().String()), Stdout: p.log, Stderr: p.log}
	if p.kill, err = startTree(p.cmd, command, p.scratch); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState tells how it ended
		close(p.exited)
	}()
	return p, nil
}

// portIsFree is asked first, since Node.js would carry on without its debugger.
func portIsFree(port int) error {
	if port == 0 {
		return nil
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fmt.Errorf("the debugger's port is taken: %w", err)
	}
	return listener.Close()
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) stop() {
	if p.kill != nil {
		p.kill()
		<-p.exited
	}
	if p.server != nil {
		_ = p.server.Close()
	}
	_ = p.log.Close()
	_ = os.RemoveAll(p.scratch)
}

// invoke makes one call. The clock starts when the process has loaded its code and takes the event.
func (p *process) invoke(ctx context.Context, call Invocation) (outcome Outcome, reusable bool, err error) {
	defer func() { outcome.Log = p.takeLog() }()
	d := delivery{Invocation: call, id: uuid.NewString(), arn: p.function.ARN, timeout: p.function.Timeout}
	limit, flood := time.NewTimer(initTime+d.timeout), time.NewTicker(100*time.Millisecond)
	defer flood.Stop()
	expired, deliveries := limit.C, p.api.deliveries
	if p.options.Debug {
		expired, d.timeout = nil, debugTimeout
	}
	impatient := call.Patience > 0 && call.Patience < d.timeout
	failure := func(kind, message string) Outcome {
		return Outcome{Failed: true, Body: errorDocument(kind, "RequestId: "+d.id+" Error: "+message)}
	}
	for {
		select {
		case deliveries <- d:
			deliveries = nil
			if limit.Reset(d.timeout); impatient {
				limit.Reset(call.Patience)
			}
		case posted := <-p.api.reports:
			if posted.id != d.id && !posted.fatal {
				continue // a second answer to an earlier call
			}
			if obstacle := p.missingPackage(posted); obstacle != nil {
				return outcome, false, obstacle
			}
			return Outcome{Body: posted.body, Failed: posted.failed}, !posted.fatal, nil
		case <-p.exited:
			if p.used && deliveries != nil {
				return outcome, false, errRetired
			}
			if p.cmd.ProcessState.Success() {
				return failure("Runtime.ExitError", "Runtime exited without providing a reason"), false, nil
			}
			return failure("Runtime.ExitError", "Runtime exited with error: "+p.cmd.ProcessState.String()), false, nil
		case <-expired:
			if impatient {
				return Outcome{GivenUp: true}, false, nil
			}
			return failure("Sandbox.Timedout", fmt.Sprintf("Task timed out after %.2f seconds", d.timeout.Seconds())), false, nil
		case <-flood.C:
			if p.logSize() > maxLog {
				return outcome, false, fmt.Errorf("it logged more than %d MiB in one call, so stepback stopped it", maxLog>>20)
			}
		case <-ctx.Done():
			return outcome, false, ctx.Err()
		}
	}
}

func errorDocument(kind, message string) string {
	return payload.JSON(payload.ObjectOf("errorType", payload.String(kind)).With("errorMessage", payload.String(message)))
}

func (p *process) logSize() int64 {
	info, err := p.log.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

// takeLog gives the end of what was logged since the last call, and empties the file.
func (p *process) takeLog() string {
	size := p.logSize()
	if size == 0 {
		return ""
	}
	var text strings.Builder
	skipped := max(size-keptLog, 0)
	if skipped > 0 {
		fmt.Fprintf(&text, "[the first %d bytes are left out]\n", skipped)
	}
	_, _ = io.Copy(&text, io.NewSectionReader(p.log, skipped, keptLog)) // a log is not worth failing the call for
	_ = os.Truncate(p.log.Name(), 0)
	return strings.ToValidUTF8(text.String(), "\uFFFD")
}
