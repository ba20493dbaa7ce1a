package tui

import (
	"testing"

	"stepback/history"
)

func TestDataOfARunFromAWS(t *testing.T) {
	const started = `{"id":1,"previousEventId":0,"timestamp":1767225600,"type":"ExecutionStarted","executionStartedEventDetails":{"input":"{\"row\":7}"}},`
	for name, c := range map[string]struct {
		events string
		sees   []string
	}{
		"a Lambda Task has its request id and its logs": {`
			{"id":2,"previousEventId":0,"timestamp":1767225600,"type":"TaskStateEntered","stateEnteredEventDetails":{"name":"Bill","input":"{}"}},
			{"id":3,"previousEventId":2,"timestamp":1767225600,"type":"LambdaFunctionScheduled","lambdaFunctionScheduledEventDetails":{"resource":"arn:aws:lambda:us-east-1:123456789012:function:bill","input":"{}"}},
			{"id":4,"previousEventId":3,"timestamp":1767225600,"type":"LambdaFunctionStarted"},
			{"id":5,"previousEventId":4,"timestamp":1767225601,"type":"LambdaFunctionFailed","lambdaFunctionFailedEventDetails":{"error":"Down","cause":"{\"requestId\":\"0f8fad5b-d9cb-469f-a165-70867728950e\"}"}},
			{"id":6,"previousEventId":5,"timestamp":1767225601,"type":"ExecutionFailed","executionFailedEventDetails":{"error":"Down"}}`,
			keys("its logs", "0f8fad5b", "aws logs")},
		"a run with no states has its input and its error": {`
			{"id":2,"previousEventId":1,"timestamp":1767225601,"type":"ExecutionFailed","executionFailedEventDetails":{"error":"Down","cause":"no route"}}`,
			keys("no route", "row: 7", "not Not reached")},
	} {
		t.Run(name, func(t *testing.T) {
			replay(t, must(history.Read(`{"events":[` + started + c.events + `]}`))[0], Options{}).do("5", "tab", "z").sees(c.sees...)
		})
	}
}
