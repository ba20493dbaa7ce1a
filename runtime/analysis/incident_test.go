package analysis_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
	"stepback/runtime/redaction"
)

// script answers each Task from a list, whose last answer repeats. {"throw", "cause"} fails the call, and "echo" returns the request.
type script struct {
	answers payload.Value
	calls   map[string]int
}

func (s script) Takes(call *runtime.Call) bool { return call.State.Resource.Service != "states" }

func (s script) Do(_ context.Context, call *runtime.Call) (runtime.Answer, error) {
	list := payload.ItemsOf(payload.Field(s.answers, call.State.Name))
	if len(list) == 0 {
		return runtime.Answer{Result: payload.ObjectOf("MessageId", payload.String("m-1"))}, nil
	}
	answer := list[min(s.calls[call.State.Name], len(list)-1)]
	s.calls[call.State.Name]++
	if name := payload.Field(answer, "throw"); name != nil {
		return runtime.Answer{Failure: &history.Failure{Error: payload.StringOf(name), Cause: payload.StringOf(payload.Field(answer, "cause"))}}, nil
	}
	if answer == payload.String("echo") {
		answer = call.Input
	}
	return runtime.Answer{Result: answer}, nil
}

// shorthand keeps the cases short.
var shorthand = strings.NewReplacer(
	"LAMBDA", `"Type": "Task", "Resource": "arn:aws:lambda:us-east-1:123456789012:function:f"`,
	"SNS", `"Type": "Task", "Resource": "arn:aws:states:::sns:publish"`,
	"NESTED", `"Type": "Task", "Resource": "arn:aws:states:::states:startExecution.sync:2"`,
	"ALL", `"ErrorEquals": ["States.ALL"]`)

// eachCase runs the machines of an archive, and gives each run with and then without its definitions.
func eachCase(t *testing.T, file string, check func(t *testing.T, c payload.Value, run *history.Run, blind bool)) {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		t.Run(f.Name, func(t *testing.T) {
			c, err := payload.Parse(shorthand.Replace(string(f.Data)))
			if err != nil {
				t.Fatal(err)
			}
			compile := func(states payload.Value) *asl.Machine {
				machine, err := asl.FromValue(payload.ObjectOf("StartAt", payload.String(payload.MembersOf(states)[0].Key)).With("States", states).
					With("QueryLanguage", payload.Field(c, "language")).With("TimeoutSeconds", payload.Field(c, "timeout")), history.Standard)
				if err != nil {
					t.Fatal(err)
				}
				return machine
			}
			config := runtime.Config{Machine: compile(payload.Field(c, "states")), Input: payload.Of(payload.Field(c, "input")), Worker: script{payload.Field(c, "answers"), map[string]int{}}}
			if child := payload.Field(c, "child"); child != nil {
				config.Machines = map[string]*asl.Machine{"child": compile(child)}
			}
			x, err := runtime.Start(config)
			if err == nil {
				err = drive.Finish(t.Context(), x, func() error { return nil })
			}
			if err == nil && payload.Field(c, "redrive") != nil {
				if x, err = runtime.Redrive(x.Run(), config); err == nil {
					err = drive.Finish(t.Context(), x, func() error { return nil })
				}
			}
			if err != nil {
				t.Fatal(err)
			}
			run := x.Run()
			check(t, c, run, false)
			run.Definition, run.Notes, run.Setup = nil, nil, nil
			for _, nested := range run.Nested {
				nested.Run.Definition = nil
			}
			check(t, c, run, true)
		})
	}
}

// wanted is what a case expects. With no definition, that is "blind" if the case has it.
func wanted(c payload.Value, blind bool) string {
	if other := payload.Field(c, "blind"); blind && other != nil {
		return payload.StringOf(other)
	}
	return payload.StringOf(payload.Field(c, "want"))
}

func TestRootCause(t *testing.T) {
	eachCase(t, "testdata/incidents.txtar", func(t *testing.T, c payload.Value, run *history.Run, blind bool) {
		cause := analysis.RootCauseOf(run, nil)
		if cause == nil {
			t.Fatalf("the run has no root cause: it is %s", run.Status())
		}
		got := fmt.Sprintf("%s %s%s | %s | %s", cause.Kind, cause.State, cause.Items.Label(), cause.Error, cause.Message)
		if want := wanted(c, blind); !strings.HasPrefix(got, want) || want == "" {
			t.Errorf("with no definition: %v\n got %s\nwant %s\n%+v", blind, got, want, cause.Chain)
		}
		if !blind && cause.Inferred && payload.Field(c, "inferred") == nil {
			t.Errorf("the cause is inferred in spite of the definition: %+v", cause.Chain)
		}
	})
}

func TestOriginOfTheOutput(t *testing.T) {
	eachCase(t, "testdata/origins.txtar", func(t *testing.T, c payload.Value, run *history.Run, blind bool) {
		var ends []string
		line := timeline.New(run)
		ref := runtime.VisitRef{Timeline: line, Cursor: line.Len() - 1}
		for _, end := range analysis.OriginOf(ref, analysis.InOutput, payload.Path{}.Key("it")).Ends() {
			ends = append(ends, fmt.Sprintf("%s %s%s %s", end.How, end.State, end.Items.Label(), end.Path))
		}
		if got, want := strings.Join(ends, "; "), wanted(c, blind); got != want {
			t.Errorf("with no definition: %v\n got %s\nwant %s", blind, got, want)
		}
	})
}

func TestRedactionMasksWhatWasComputed(t *testing.T) {
	eachCase(t, "testdata/secrets.txtar", func(t *testing.T, c payload.Value, run *history.Run, blind bool) {
		paths, err := redaction.Parse([]string{"$.ssn"})
		if err != nil {
			t.Fatal(err)
		}
		redacted, _ := paths.Redact(run)
		last := redacted.Last()
		got := last.Payload.String()
		if last.Failure != nil {
			got = last.Failure.Cause
		}
		if got, want := strings.NewReplacer("[redacted]", "#", `"`, "").Replace(got), wanted(c, blind); got != want {
			t.Errorf("with no definition: %v\n got %s\nwant %s", blind, got, want)
		}
	})
}
