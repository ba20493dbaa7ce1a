package wording

import (
	"testing"
	"time"

	"stepback/history/timeline"
)

func TestLogCommandLeavesOutBlankedTimes(t *testing.T) {
	const want = `aws logs filter-log-events --log-group-name /aws/lambda/work --filter-pattern '"id"'`
	if got := LogCommand(timeline.Invocation{Function: "work", RequestID: "id", Start: time.Unix(0, 0), End: time.Unix(0, 0)}); got != want {
		t.Errorf("got %s", got)
	}
}
