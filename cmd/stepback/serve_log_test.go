package main

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"stepback/history"
)

func TestTheServersLogComesOutUnasked(t *testing.T) {
	read, written := io.Pipe()
	log := &executionLog{out: bufio.NewWriter(written)}
	lines := bufio.NewScanner(read)
	for _, arn := range []string{"first", "second"} {
		log.add(&history.Run{ARN: arn, Setup: &history.Setup{}, Events: []history.Event{{Type: history.ExecutionStarted}, {Type: history.ExecutionSucceeded}}})
		if lines.Scan(); !strings.Contains(lines.Text(), "SUCCEEDED "+arn) {
			t.Errorf("want a line on %s, got %q", arn, lines.Text())
		}
	}
}
