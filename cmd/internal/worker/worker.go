// Package worker answers Tasks with real code: a shell command, a template's functions, a Lambda endpoint or an emulator.
package worker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

const (
	// defaultTimeout is how long a handler may take when its Task has no TimeoutSeconds.
	defaultTimeout = 30 * time.Second
	// maxResult is Lambda's own limit on a response. A smaller result that is past
	// Step Functions' quota goes on to the interpreter, which fails it as AWS does.
	maxResult = 6 << 20
)

// Combine gives each call to the first of the workers that takes it. With none, it is nil.
func Combine(workers ...runtime.Worker) runtime.Worker {
	if len(workers) == 0 {
		return nil
	}
	return combined(workers)
}

type combined []runtime.Worker

func (c combined) find(call *runtime.Call) int {
	return slices.IndexFunc(c, func(w runtime.Worker) bool { return w.Takes(call) })
}

func (c combined) Takes(call *runtime.Call) bool { return c.find(call) >= 0 }

func (c combined) Do(ctx context.Context, call *runtime.Call) (runtime.Answer, error) {
	i := c.find(call)
	if i < 0 {
		return runtime.Answer{}, call
	}
	return c[i].Do(ctx, call)
}

// OnlyFor is w for the Tasks of one service, such as "sqs".
func OnlyFor(service string, w runtime.Worker) runtime.Worker {
	return narrowed{w, func(r asl.Resource) bool { return strings.TrimPrefix(r.Service, "aws-sdk:") == service }}
}

// WithoutCallbacks is w for all but .waitForTaskToken Tasks, for code that can't know where to send a token.
func WithoutCallbacks(w runtime.Worker) runtime.Worker {
	return narrowed{w, func(r asl.Resource) bool { return !r.Callback }}
}

type narrowed struct {
	runtime.Worker
	to func(asl.Resource) bool
}

func (w narrowed) Takes(call *runtime.Call) bool {
	return w.to(call.State.Resource) && w.Worker.Takes(call)
}

// event is what the Task's code is given. For lambda:invoke that is the Payload
// alone: as on AWS, {} for none or null, and the value that a string of JSON spells.
func event(call *runtime.Call) payload.Value {
	if resource := call.State.Resource; resource.Service != "lambda" || !strings.HasPrefix(resource.Action, "invoke") {
		return cmp.Or[payload.Value](call.Input, payload.NewObject())
	}
	return sentPayload(call)
}

func sentPayload(call *runtime.Call) payload.Value {
	sent := payload.Field(call.Input, "Payload")
	switch text := sent.(type) {
	case nil, payload.Null:
		return payload.NewObject()
	case payload.String:
		if spelled, err := payload.Parse(string(text)); err == nil {
			return spelled
		}
	}
	return sent
}

// timedOut is the outcome of a call that had no answer within limit. The Task's own timeout is
// an error that the machine can handle; stepback's is not AWS's, so it stops the run.
func timedOut(call *runtime.Call, limit time.Duration, handler, log string) (runtime.Answer, error) {
	if call.Timeout == 0 {
		return runtime.Answer{}, fmt.Errorf("%s for %q gave no answer in %s, so stepback stopped it: if it needs longer, give the Task a TimeoutSeconds%s", handler, call.State.Name, limit, lastWords(log))
	}
	log = logLine(log, fmt.Sprintf("stepback stopped %s at the Task's timeout of %s", handler, limit))
	return runtime.Answer{Failure: &history.Failure{Error: errname.Timeout}, Log: log}, nil
}

// lastWords is the end of a log, to close a message with.
func lastWords(log string) string {
	log = strings.TrimSpace(log)
	if log == "" {
		return ""
	}
	return "; its last line on stderr: " + payload.Printable(tail(log[strings.LastIndexByte(log, '\n')+1:], 200))
}

func tail(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-size:], "")
}

func excerpt(text string) string { return phrase.Clip(strings.TrimSpace(text), 200) }

// returned is the answer of a handler that ended well and wrote this. Nothing at all is null, as from a function that returns nothing.
// Other text is a mistake in the wiring, which no Catch of the machine may hide.
func returned(call *runtime.Call, what, text string) (runtime.Answer, error) {
	result, err := payload.Parse(cmp.Or(strings.TrimSpace(text), "null"))
	if err != nil && call.State.Resource.Callback {
		return runtime.Answer{}, nil // it is not the Task's result
	} else if err != nil {
		return runtime.Answer{}, fmt.Errorf("%s for %q is not JSON (%w): %q; it must hold the result alone, so send logs to stderr", what, call.State.Name, err, excerpt(text))
	}
	return runtime.Answer{Result: integration.Envelope(call.State, result)}, nil
}

// unawaited is the answer to an Event or DryRun invocation. What became of the handler goes only in the log.
func unawaited(call *runtime.Call, failure *history.Failure, log string) runtime.Answer {
	if failure != nil {
		log = logLine(log, fmt.Sprintf("the handler failed, which an Event invocation does not see: %s: %s", failure.Error, excerpt(failure.Cause)))
	}
	return runtime.Answer{Result: integration.Accepted(call.State.Resource, call.Input), Log: log}
}

func logLine(log, line string) string {
	return strings.TrimLeft(strings.TrimRight(log, "\n")+"\n"+line, "\n")
}

// thrown is the failure that an error document names, or nil if the text is none.
// Lambda's form is recorded whole as the cause; Step Functions' form has its own.
func thrown(text string) *history.Failure {
	document, _ := payload.Parse(text)
	if name := payload.StringOf(payload.Field(document, "errorType")); name != "" {
		return &history.Failure{Error: name, Cause: payload.JSON(document)}
	}
	if name := payload.StringOf(payload.Field(document, "Error")); name != "" {
		return &history.Failure{Error: name, Cause: payload.PlainText(payload.Field(document, "Cause"))}
	}
	return nil
}
