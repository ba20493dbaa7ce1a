package worker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

const (
	// keptLog is how much of the end of stderr is kept; a handler that writes maxLog is flooding it.
	keptLog = 64 << 10
	maxLog  = 64 << 20
	// pipeGrace is how long what a handler left running may hold its output open.
	pipeGrace = time.Second
	// A POSIX shell exits with these when it can't start a program.
	exitNotExecutable, exitNotFound = 126, 127
)

type commands struct {
	byState map[string]string
	timeout time.Duration
}

// Exec answers Tasks by shell commands. Each spec is STATE=COMMAND, for a Task of one of the machines.
func Exec(specs []string, machines ...*asl.Machine) (runtime.Worker, error) {
	c := &commands{byState: map[string]string{}, timeout: defaultTimeout}
	for _, spec := range specs {
		state, command, err := splitSpec(spec, machines)
		if err != nil {
			return nil, fmt.Errorf("--exec %q: %w", spec, err)
		}
		if _, twice := c.byState[state]; twice {
			return nil, fmt.Errorf("--exec names the state %q twice", state)
		}
		c.byState[state] = command
	}
	return c, nil
}

// splitSpec cuts at the last = that follows a Task's name, since names and commands may both hold one.
func splitSpec(spec string, machines []*asl.Machine) (state, command string, err error) {
	var other *asl.State
	var tasks []string
	for _, m := range machines {
		for _, s := range m.States {
			named := strings.HasPrefix(spec, s.Name+"=")
			switch {
			case s.Type != asl.Task && named:
				other = s
			case s.Type != asl.Task:
			case named && len(s.Name) >= len(state):
				state = s.Name
			default:
				tasks = append(tasks, fmt.Sprintf("%q", s.Name))
			}
		}
	}
	name, _, hasCommand := strings.Cut(spec, "=")
	switch {
	case state != "" && strings.TrimSpace(spec[len(state)+1:]) == "":
		return "", "", errors.New("the command is empty")
	case state != "":
		return state, spec[len(state)+1:], nil
	case !hasCommand:
		return "", "", errors.New("it must be STATE=COMMAND")
	case other != nil:
		return "", "", fmt.Errorf("%q is a %s state, and only a Task runs code", other.Name, other.Type)
	case len(tasks) == 0:
		return "", "", errors.New("the machine has no Task")
	case len(tasks) > 12:
		tasks = append(tasks[:12], "…")
	}
	return "", "", fmt.Errorf("no state is named %q; the Tasks are %s", name, strings.Join(tasks, ", "))
}

func (c *commands) Takes(call *runtime.Call) bool { return c.byState[call.State.Name] != "" }

func (c *commands) Do(ctx context.Context, call *runtime.Call) (runtime.Answer, error) {
	kind := integration.Invocation(call.State.Resource, call.Input)
	if kind == integration.InvokeDryRun {
		return unawaited(call, nil, "the command was not run, since the InvocationType is DryRun"), nil
	}
	limit, awaited := cmp.Or(call.Timeout, c.timeout), kind == integration.InvokeRequestResponse
	if !awaited {
		limit = max(limit, c.timeout) // the Task's timeout does not bind the function
	}
	running, stop := context.WithTimeout(ctx, limit)
	defer stop()
	stdout := &capture{keep: maxResult, limit: maxResult, flooded: stop}
	stderr := &capture{keep: keptLog, limit: maxLog, flooded: stop}

	cmd := shell(running, c.byState[call.State.Name])
	cmd.Stdin = strings.NewReader(payload.JSON(event(call)) + "\n")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, stderr, pipeGrace
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	if url := callbackURL(); url != "" {
		cmd.Env = append(os.Environ(), "AWS_ENDPOINT_URL_SFN="+url)
	}
	err := runTree(ctx, cmd, call.State.Resource.Callback)

	log := strings.ToValidUTF8(stderr.text(), "\uFFFD")
	var answer runtime.Answer
	var exit *exec.ExitError
	switch {
	case err != nil && ctx.Err() != nil:
		return answer, ctx.Err()
	case stdout.total > stdout.limit:
		return answer, fmt.Errorf("the command for %q wrote more than %d MiB to stdout, so stepback stopped it: a Task's result is at most 256 KiB", call.State.Name, maxResult>>20)
	case stderr.total > stderr.limit:
		return answer, fmt.Errorf("the command for %q wrote more than %d MiB to stderr, so stepback stopped it", call.State.Name, maxLog>>20)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		if awaited {
			answer, err = returned(call, "the stdout of the command", stdout.text())
			answer.Log = log
			return answer, err
		}
	case running.Err() != nil && awaited:
		return timedOut(call, limit, "the command", log)
	case running.Err() != nil:
		log = logLine(log, fmt.Sprintf("stepback stopped the command after %s", limit))
	case errors.As(err, &exit):
		answer.Failure = cmp.Or(printedError(stdout.text()), printedError(log))
		if code := exit.ExitCode(); answer.Failure == nil && (code == exitNotExecutable || code == exitNotFound) {
			return answer, fmt.Errorf("the shell could not run the command for %q (%w)%s", call.State.Name, exit, lastWords(log))
		}
		answer.Failure = cmp.Or(answer.Failure, unnamedError(exit, cmp.Or(log, stdout.text())))
	default:
		return answer, fmt.Errorf("the command for %q could not be run: %w", call.State.Name, err)
	}
	if !awaited {
		return unawaited(call, answer.Failure, log), nil
	}
	answer.Log = log
	return answer, nil
}

// printedError finds the last error document in a stream. It starts a line, and may have log lines round it.
func printedError(stream string) *history.Failure {
	const maxTries = 200
	rest := "\n" + stream
	for range maxTries {
		start := strings.LastIndex(rest, "\n{")
		if start < 0 {
			break
		}
		document, _ := jsontext.NewDecoder(strings.NewReader(rest[start:]), jsontext.AllowDuplicateNames(true)).ReadValue()
		if failure := thrown(string(document)); failure != nil {
			return failure
		}
		rest = rest[:start]
	}
	return thrown(stream)
}

func unnamedError(exit *exec.ExitError, printed string) *history.Failure {
	cause := "The command ended with " + exit.Error()
	if printed = strings.TrimSpace(printed); printed != "" {
		cause += ": " + tail(printed, 2000)
	}
	return &history.Failure{Error: errname.TaskFailed, Cause: cause}
}

// A capture keeps the end of a stream, and tells when it passes a limit.
type capture struct {
	keep, limit int
	flooded     func()
	data        []byte
	total       int
}

func (c *capture) Write(p []byte) (int, error) {
	if c.total += len(p); c.total > c.limit {
		c.flooded()
		return 0, errors.New("too much output")
	}
	if c.data = append(c.data, p...); len(c.data) > 2*c.keep {
		c.data = append(c.data[:0], c.data[len(c.data)-c.keep:]...)
	}
	return len(p), nil
}

func (c *capture) text() string {
	if c.total > c.keep {
		return fmt.Sprintf("[the first %d bytes are left out]\n%s", c.total-c.keep, c.data[max(len(c.data)-c.keep, 0):])
	}
	text, _ := payload.ReadText(bytes.NewReader(c.data), len(c.data)) // memory can't fail to be read
	return text
}
