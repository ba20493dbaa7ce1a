package server

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"stepback/cmd/internal/api"
	"stepback/cmd/internal/app"
	"stepback/history/payload"
)

const (
	prefix = "arn:aws:states:us-east-1:123456789012:"
	role   = "arn:aws:iam::123456789012:role/r"
)

type object = map[string]any

// client calls a server's operations with no network between, so that a test can run on a fake clock.
type client struct {
	*testing.T
	server     *Server
	operations api.Operations
	fakeClock  bool
}

func newClient(t *testing.T, spec app.Spec, options Options) client {
	t.Helper()
	t.Setenv("SFN_MOCK_CONFIG", "")
	var err error
	if options.Served, _, err = app.Serve(spec, nil, ""); err != nil {
		t.Fatal(err)
	}
	s, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return client{T: t, server: s, operations: s.Operations()}
}

// try gives the response, or the code of the refusal.
func (c client) try(operation string, request object) (response payload.Value, code string) {
	c.Helper()
	body, _ := json.Marshal(request)
	out, err := c.operations[operation](c.Context(), body)
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return payload.String(refusal.Message), refusal.Code
	}
	text, unwritten := json.Marshal(out)
	if err != nil || unwritten != nil {
		c.Fatal(operation, err, unwritten)
	}
	return payload.Raw(string(text)).Value(), ""
}

func (c client) call(operation string, request object) payload.Value {
	c.Helper()
	response, code := c.try(operation, request)
	if code != "" {
		c.Fatalf("%s: %s: %s", operation, code, response)
	}
	return response
}

func (c client) refused(want, operation string, request object) {
	c.Helper()
	if response, code := c.try(operation, request); code != want {
		c.Errorf("%s: want %s, got %s %s", operation, want, code, payload.JSON(response))
	}
}

// create makes a machine that starts at the state A.
func (c client) create(name, states string) string {
	c.Helper()
	return text(c.call("CreateStateMachine", object{"name": name, "roleArn": role, "definition": `{"StartAt":"A","States":{` + states + `}}`}), "stateMachineArn")
}

func (c client) start(machine, input string) string {
	c.Helper()
	return text(c.call("StartExecution", object{"stateMachineArn": machine, "input": input}), "executionArn")
}

func (c client) describe(execution string) payload.Value {
	c.Helper()
	return c.call("DescribeExecution", object{"executionArn": execution})
}

func (c client) expect(execution, status string) payload.Value {
	c.Helper()
	if status != "RUNNING" && !c.fakeClock {
		c.await(execution)
	}
	got := c.describe(execution)
	if text(got, "status") != status {
		c.Fatalf("want %s, got %s", status, payload.JSON(got))
	}
	return got
}

func (c client) history(execution string) string {
	c.Helper()
	return payload.JSON(c.call("GetExecutionHistory", object{"executionArn": execution}))
}

// take gives the token of the next task of the activity "work".
func (c client) take() string {
	c.Helper()
	return text(c.call("GetActivityTask", object{"activityArn": prefix + "activity:work", "workerName": "w1"}), "taskToken")
}

func text(v payload.Value, keys ...string) string {
	if s, ok := payload.Field(v, keys...).(payload.String); ok {
		return string(s)
	}
	return payload.JSON(payload.Field(v, keys...))
}

func items(v payload.Value, key string) []payload.Value {
	return payload.Field(v, key).(*payload.Array).Items()
}

func activityState(name, more string) string {
	return fmt.Sprintf(`%q:{"Type":"Task","Resource":"%sactivity:work",%s"End":true}`, name, prefix, more)
}

// parallel is the state A, with a branch for each list of states.
func parallel(branches ...string) string {
	for i, states := range branches {
		first, _, _ := strings.Cut(states, ":")
		branches[i] = `{"StartAt":` + first + `,"States":{` + states + `}}`
	}
	return `"A":{"Type":"Parallel","End":true,"Branches":[` + strings.Join(branches, ",") + `]}`
}

func distributed(more, inner string) string {
	return `"A":{"Type":"Map","Label":"each","End":true,` + more + `"ItemProcessor":{"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":"STANDARD"},"StartAt":"B","States":{` + inner + `}}}`
}

// await returns when an execution has ended, which on a busy computer may take it more than one turn.
func (c client) await(execution string) {
	for text(c.describe(execution), "status") == "RUNNING" {
		time.Sleep(time.Millisecond)
	}
}
