package history

import (
	"fmt"
	"strings"
	"testing"
)

func TestLogsAsPeopleSaveThem(t *testing.T) {
	var records []string
	for i, kind := range []Type{ExecutionStarted, ExecutionSucceeded} {
		records = append(records, fmt.Sprintf(`{"id":"%d","type":%q,"details":{},"previous_event_id":"%d","event_timestamp":"1767225600000","execution_arn":"arn:aws:states:r:1:express:m:a:b"}`, i+1, kind, i))
	}
	each := func(before, after string) string { return before + strings.Join(records, after+before) + after }
	quoted := func(before, after string) string {
		return before + `"` + strings.ReplaceAll(records[0], `"`, `""`) + `"` + after + before + `"` + strings.ReplaceAll(records[1], `"`, `""`) + `"` + after
	}
	const at, notice = "2026-01-01T00:00:00+00:00 stream ", "Permissions are set correctly to allow AWS CloudWatch Logs to write into your logs.\n"
	for name, text := range map[string]string{
		"notice first":      at + notice + each(at, "\n"),
		"notice last":       each(at, "\r\n") + at + notice,
		"bare notice":       notice + each("", "\n"),
		"other messages":    at + "got {x: 1}\n  at main.js\n" + each(at, "\n") + at + "END\n",
		"coloured":          each("\x1b[32m"+at+"\x1b[0m", "\n"),
		"capitals":          "Timestamp,Message\n" + quoted("1,", "\n"),
		"spaces":            "timestamp, message\n" + quoted("1, ", "\n"),
		"semicolons":        "sep=;\r\n\"@timestamp\";\"@message\"\r\n" + quoted("1;", "\r\n"),
		"tabs":              "timestamp\tMESSAGE\n" + quoted("1\t", "\n"),
		"tabs, no quotes":   "timestamp\tmessage\n" + each("1\t", "\n"),
		"pipes":             "| @timestamp | @message |\n|---|---|\n" + each("| 1 | ", " |\n"),
		"returns":           "timestamp,message\r" + quoted("1,", "\r"),
		"notice in a table": "timestamp,message\n1," + notice + quoted("1,", "\n"),
	} {
		runs, err := Read(text)
		if err != nil || len(runs) != 1 || len(runs[0].Events) != 2 || !Recognise(text) {
			t.Errorf("%s: got %v and %v", name, runs, err)
		}
	}
	if _, err := Read(at + notice); err == nil || !strings.Contains(err.Error(), "no message of this log") {
		t.Errorf("got %v", err)
	}
}
