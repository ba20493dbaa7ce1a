//go:build unix

package worker

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stepback/runtime"
)

func commandWorker(t *testing.T, call *runtime.Call, command string) *commands {
	t.Helper()
	w, err := Exec([]string{call.State.Name + "=" + command}, machine(t))
	if err != nil {
		t.Fatal(err)
	}
	return w.(*commands)
}

func TestCommandAnswers(t *testing.T) {
	for _, c := range []struct{ name, state, input, command, want, log string }{
		{"input on stdin", "Function", `{"b":1.0,"a":"$(false) '"}`, "cat", `{"b":1.0,"a":"$(false) '"}`, ""},
		{"envelope", "Invoke", `{"FunctionName":"f","Payload":{"n":1}}`, "cat", `{"ExecutedVersion":"$LATEST","Payload":{"n":1},"StatusCode":200}`, ""},
		{"no Payload", "Callback", `{"FunctionName":"f"}`, "cat", `{}`, ""},
		{"null Payload", "Callback", `{"Payload":null}`, "cat", `{}`, ""},
		{"Payload as JSON text", "Callback", `{"Payload":"[1]"}`, "cat", `[1]`, ""},
		{"other integration", "Queue", `{"Payload":1}`, "cat", `{"Payload":1}`, ""},
		{"stderr is the log", "Function", `1`, "echo note >&2; echo 2", `2`, "note\n"},
		{"no output", "Function", `1`, "true", `null`, ""},
		{"byte order mark", "Function", `1`, `printf '\357\273\2772\r\n'`, `2`, ""},
		{"unread input", "Function", `"` + strings.Repeat("x", 200000) + `"`, "echo 1", `1`, ""},
		{"not JSON", "Function", `1`, "echo hello", `error: the stdout of the command for "Function" is not JSON`, ""},
		{"two values", "Function", `1`, "echo 1; echo 2", `error: the stdout of the command for "Function" is not JSON`, ""},
		{"no such program", "Function", `1`, "./no-such-handler", `error: the shell could not run the command for "Function"`, ""},
		{"Event, with any output", "Invoke", `{"InvocationType":"Event"}`, "echo hello; echo ran >&2", `{"Payload":null,"StatusCode":202}`, "ran"},
		{"Event, and a failure", "Invoke", `{"InvocationType":"Event"}`, `echo '{"errorType": "Declined"}'; exit 1`, `{"Payload":null,"StatusCode":202}`, "does not see: Declined"},
		{"Event, for a callback", "Callback", `{"InvocationType":"Event"}`, "echo 7", `7`, ""},
		{"DryRun", "Invoke", `{"InvocationType":"DryRun"}`, "./no-such-handler", `{"Payload":null,"StatusCode":204}`, "was not run"},
		{"errorType", "Function", `1`, `echo '{"errorType": "Declined", "errorMessage": "no"}'; exit 1`, `Declined: {"errorType":"Declined","errorMessage":"no"}`, ""},
		{"Error on stderr, among logs", "Function", `1`, `printf 'a\n{\n "Error": "Busy",\n "Cause": "later"\n}\n{"level":1}\nbye' >&2; exit 1`, "Busy: later", "bye"},
		{"unnamed", "Function", `1`, "echo boom >&2; exit 3", "States.TaskFailed: The command ended with exit status 3: boom", "boom"},
		{"an error document with exit 0", "Function", `1`, `echo '{"Error":"x"}'`, `{"Error":"x"}`, ""},
		{"long log", "Function", `1`, "head -c 300000 /dev/zero | tr '\\0' x >&2; echo end >&2; echo 1", `1`, "xxend"},
	} {
		t.Run(c.name, func(t *testing.T) {
			call := callOf(t, c.state, c.input)
			answer, err := commandWorker(t, call, c.command).Do(t.Context(), call)
			if got := outcome(answer, err); !strings.HasPrefix(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if !strings.Contains(answer.Log, c.log) || len(answer.Log) > keptLog+100 {
				t.Errorf("the log of %d bytes lacks %q, or is too long", len(answer.Log), c.log)
			}
		})
	}
}

func TestCommandIsStopped(t *testing.T) {
	for _, c := range []struct {
		name, command string
		task, own     time.Duration
		want          string
	}{
		{"Task's timeout", "sleep 60", 50 * time.Millisecond, time.Minute, "States.Timeout"},
		{"default timeout", "sleep 60", 0, 50 * time.Millisecond, "gave no answer in 50ms"},
		{"stdout flood", "yes", 0, time.Minute, "more than 6 MiB to stdout"},
		{"stderr flood", "yes >&2", 0, time.Minute, "more than 64 MiB to stderr"},
	} {
		t.Run(c.name, func(t *testing.T) {
			call := callOf(t, "Function", `{}`)
			w := commandWorker(t, call, c.command)
			call.Timeout, w.timeout = c.task, c.own
			if got := outcome(w.Do(t.Context(), call)); !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestCancelStopsWhatTheCommandStarted(t *testing.T) {
	ticks := filepath.Join(t.TempDir(), "ticks")
	size := func() int {
		data, _ := os.ReadFile(ticks)
		return len(data)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for size() == 0 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	call := callOf(t, "Function", `{}`)
	_, err := commandWorker(t, call, "(for i in $(seq 500); do echo >> '"+ticks+"'; sleep 0.01; done) & wait").Do(ctx, call)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	before := size()
	if time.Sleep(100 * time.Millisecond); size() != before {
		t.Error("the command's child is still running")
	}
}
