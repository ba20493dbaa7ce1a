package timeline

import (
	"strings"
	"testing"

	"stepback/history"
)

func TestRequestIDInCause(t *testing.T) {
	const id = "0f8fad5b-d9cb-469f-a165-70867728950e"
	for cause, want := range map[string]string{
		`{"errorMessage": "no", "errorType": "KeyError", "requestId": "ID"}`:                             id,
		`{"errorMessage":"2026-01-01T00:00:03.000Z ID Task timed out after 3.00 seconds"}`:               id,
		`{"errorType":"Sandbox.Timedout","errorMessage":"RequestId: ID Error: Task timed out"}`:          id,
		`Rate Exceeded. (Service: Lambda, Status Code: 429, Request ID: ID)`:                             id,
		`{"errorMessage":"Too slow (Service: AmazonDynamoDBv2; Status Code: 400; Request ID: ID; etc)"}`: "",
		`{"errorMessage":"no order ID"}`:                                                                 "",
	} {
		if got := requestID(&history.Event{Failure: &history.Failure{Cause: strings.ReplaceAll(strings.ReplaceAll(cause, "ID", id), "Request "+id, "Request ID")}}); got != want {
			t.Errorf("%s: got %q", cause, got)
		}
	}
}
