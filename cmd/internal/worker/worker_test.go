package worker

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

func machine(t *testing.T) *asl.Machine {
	t.Helper()
	m, err := asl.Parse(asl.Source{JSON: `{"StartAt": "Function", "States": {
		"Function": {"Type": "Task", "Resource": "arn:aws:lambda:eu-west-1:123456789012:function:Charge", "Next": "Invoke"},
		"Invoke": {"Type": "Task", "Resource": "arn:aws:states:::lambda:invoke", "Parameters": {"FunctionName": "f"}, "Next": "Callback"},
		"Callback": {"Type": "Task", "Resource": "arn:aws:states:::lambda:invoke.waitForTaskToken", "Parameters": {"FunctionName": "f", "Payload.$": "$$.Task.Token"}, "Next": "Queue"},
		"Queue": {"Type": "Task", "Resource": "arn:aws:states:::sqs:sendMessage", "Parameters": {"QueueUrl": "q", "MessageBody": "m"}, "Next": "Queue=2"},
		"Queue=2": {"Type": "Task", "Resource": "${Refund.Arn}", "Next": "Done"},
		"Done": {"Type": "Succeed"}}}`})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func callOf(t *testing.T, state, input string) *runtime.Call {
	t.Helper()
	value, err := payload.Parse(input)
	if err != nil {
		t.Fatal(err)
	}
	return &runtime.Call{State: machine(t).State(state), Input: value}
}

func outcome(answer runtime.Answer, err error) string {
	switch {
	case err != nil:
		return "error: " + err.Error()
	case answer.Failure != nil:
		return answer.Failure.Error + ": " + answer.Failure.Cause
	}
	return payload.JSON(answer.Result)
}

func TestSpecs(t *testing.T) {
	for spec, want := range map[string]string{
		"Queue=A=1 ./run": "Queue|A=1 ./run",
		"Queue=2=./run":   "Queue=2|./run",
		"Queue":           "it must be STATE=COMMAND",
		"Queue= ":         "the command is empty",
		"Done=cat":        `"Done" is a Succeed state`,
		"Qeue=cat":        `no state is named "Qeue"; the Tasks are "Function", "Invoke"`,
	} {
		state, command, err := splitSpec(spec, []*asl.Machine{machine(t)})
		got := state + "|" + command
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func TestWhoTakesACall(t *testing.T) {
	if w := Combine(); w != nil {
		t.Errorf("with no workers: got %v", w)
	}
	if _, err := Lambda("localhost:3001"); err == nil {
		t.Error("an endpoint with no scheme was accepted")
	}
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	command, noCommand := Exec([]string{"Function=cat"}, machine(t))
	endpoint, noEndpoint := Lambda(server.URL)
	w, err := Combine(command, endpoint), errors.Join(noCommand, noEndpoint)
	if err != nil {
		t.Fatal(err)
	}
	for state, want := range map[string]int{"Function": 0, "Invoke": 1, "Queue=2": 1, "Callback": 1, "Queue": -1} {
		if got := w.(combined).find(callOf(t, state, `{}`)); got != want {
			t.Errorf("%s goes to worker %d, want %d", state, got, want)
		}
	}
}

func TestLambdaEndpoint(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `[%q,%s]`, r.URL.RequestURI(), body)
	}
	reply := func(status int, header, value, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(header, value)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	hang := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
		<-r.Context().Done()
	}
	for _, c := range []struct {
		name, state, input string
		handler            http.HandlerFunc
		want               string
	}{
		{"function ARN", "Function", `{"n":1.0}`, echo, `["/2015-03-31/functions/Charge/invocations",{"n":1.0}]`},
		{"placeholder", "Queue=2", `1`, echo, `["/2015-03-31/functions/Refund/invocations",1]`},
		{"invoke", "Invoke", `{"FunctionName":"F:live","Qualifier":"live","Payload":[2]}`, echo, `{"ExecutedVersion":"$LATEST","Payload":["/2015-03-31/functions/F/invocations",[2]],"StatusCode":200}`},
		{"asynchronous", "Invoke", `{"FunctionName":"F","InvocationType":"Event"}`, reply(202, "A", "b", ""), `{"Payload":null,"StatusCode":202}`},
		{"asynchronous, and thrown", "Invoke", `{"FunctionName":"F","InvocationType":"Event"}`, reply(200, "X-Amz-Function-Error", "Unhandled", `{"errorType": "Declined"}`), `{"Payload":null,"StatusCode":202}`},
		{"asynchronous, and refused", "Invoke", `{"FunctionName":"F","InvocationType":"Event"}`, reply(429, "X-Amzn-Errortype", "TooManyRequestsException", `{}`), `Lambda.TooManyRequestsException`},
		{"dry run", "Invoke", `{"FunctionName":"F","InvocationType":"DryRun"}`, reply(204, "A", "b", ""), `{"Payload":null,"StatusCode":204}`},
		{"not JSON", "Function", `1`, reply(200, "A", "b", "<html>"), `error: the response of the function for "Function" is not JSON`},
		{"thrown", "Function", `1`, reply(200, "X-Amz-Function-Error", "Unhandled", `{"errorMessage": "no", "errorType": "Declined"}`), `Declined: {"errorMessage":"no","errorType":"Declined"}`},
		{"thrown with no type", "Function", `1`, reply(200, "X-Amz-Function-Error", "Unhandled", `{"errorMessage":"x"}`), `Lambda.Unknown: `},
		{"no such function", "Function", `1`, reply(404, "X-Amzn-Errortype", "ResourceNotFound", `{"Type":"User","Message":"Function not found: f"}`), `Lambda.ResourceNotFoundException: Function not found: f (Service: AWSLambda; Status Code: 404;`},
		{"throttled", "Function", `1`, reply(429, "X-Amzn-Errortype", "TooManyRequestsException", `{"message":"Rate"}`), `Lambda.TooManyRequestsException: Rate`},
		{"server error", "Function", `1`, reply(500, "A", "b", `{}`), `Lambda.ServiceException`},
		{"server error in HTML", "Function", `1`, reply(502, "A", "b", `<html>`), `Lambda.ServiceException`},
		{"flood", "Function", `1`, reply(200, "A", "b", strings.Repeat(" ", maxResult+1)), `error: the function for "Function" returned more than 6 MiB`},
		{"hang", "Function", `"slow"`, hang, `States.Timeout`},
	} {
		t.Run(c.name, func(t *testing.T) {
			var calls atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if calls.Add(1); r.URL.RawQuery != "" { // as sam local answers
					reply(400, "X-Amzn-Errortype", "InvalidRequestContent", `{"Message":"Query Parameters are not supported"}`)(w, r)
					return
				}
				c.handler(w, r)
			}))
			defer server.Close()
			w, err := Lambda(server.URL)
			if err != nil {
				t.Fatal(err)
			}
			call := callOf(t, c.state, c.input)
			if c.input == `"slow"` {
				call.Timeout = 100 * time.Millisecond
			}
			if got := outcome(w.Do(t.Context(), call)); !strings.HasPrefix(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if calls.Load() > 1 {
				t.Errorf("the function was called %d times", calls.Load())
			}
		})
	}
}

func TestEndpointThatHangsUp(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	w, _ := Lambda(server.URL)
	if got := outcome(w.Do(t.Context(), callOf(t, "Function", `1`))); !strings.Contains(got, "got no answer from the Lambda endpoint "+server.URL) {
		t.Error(got)
	}
}
