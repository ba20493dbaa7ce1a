package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"stepback/history"
	"stepback/tui/wording"
)

// executionLog holds its lines back for a moment: a write for each execution would cost a busy server a third of its speed.
type executionLog struct {
	mu  sync.Mutex
	out *bufio.Writer
}

func (l *executionLog) add(run *history.Run) {
	var lines bytes.Buffer
	printExecution(&lines, run)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.out.Buffered() == 0 {
		time.AfterFunc(10*time.Millisecond, l.flush)
	}
	_, _ = lines.WriteTo(l.out) // there is nowhere to report it
}

func (l *executionLog) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.out.Flush()
}

// printExecution prints what real code logged since the start or the latest redrive, and then one line.
func printExecution(w io.Writer, run *history.Run) {
	const mostCause = 400
	from := 0
	for i := range run.Events {
		if run.Events[i].Type == history.ExecutionRedriven {
			from = run.Events[i].ID
		}
	}
	for _, note := range run.Notes {
		if note.Kind == history.NoteLog && note.After >= from {
			sayLines(w, wording.Note(note))
		}
	}
	line := fmt.Sprintf("%s %-9s %s  %s", time.Now().Format(time.TimeOnly), run.Status(), run.ARN, elapsed(run.Events[0].Time, run.Last().Time))
	if n := run.Redrives(); n > 0 {
		line += fmt.Sprintf("  redrive %d", n)
	}
	if run.Setup.Stub || run.Setup.Fake != nil {
		if states := run.MadeUp(); len(states) > 0 {
			line += "  made up: " + strings.Join(states, ", ")
		}
	}
	if failure := run.Last().Failure; failure != nil && *failure != (history.Failure{}) {
		line += "  " + ansi.Truncate(failureText(failure), mostCause, "…")
	}
	say(w, "%s", line)
}
