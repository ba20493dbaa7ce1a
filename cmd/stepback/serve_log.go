package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"stepback/cmd/internal/app"
	"stepback/history"
	"stepback/history/lists"
	"stepback/runtime/debug"
	"stepback/tui/wording"
)

// distinctWarnings has each warning of the machines loaded once. A placeholder is idle only if it is so in all of them.
func distinctWarnings(warnings []app.Warning, machines int) (texts []string) {
	idle := map[string]int{}
	for _, w := range warnings {
		if w.Kind == app.IdlePlaceholder {
			if idle[w.Subject]++; idle[w.Subject] < machines || strings.HasPrefix(w.Subject, "AWS::") {
				continue
			}
		}
		texts = lists.Union(texts, inWords(w)...)
	}
	return texts
}

// strayFlags names the commands, faults and breakpoints that fit none of the machines that were loaded.
func strayFlags(spec app.Spec, served *app.Served) (warnings []string) {
	stray := func(what string, fits func(*app.Setup) bool) {
		if len(served.Loaded) > 0 && !slices.ContainsFunc(served.Loaded, fits) {
			warnings = append(warnings, what+" fits no state of the machines loaded, so it can only apply to one that a client creates")
		}
	}
	for _, exec := range spec.Exec {
		stray(fmt.Sprintf("--exec %q", exec), func(s *app.Setup) bool { return app.HasTaskFor(s.Config.Machine, exec) })
	}
	for _, f := range served.Faults {
		stray(fmt.Sprintf("the fault for %q", f.State), func(s *app.Setup) bool { return f.Check(s.Config.Machine) == nil })
	}
	for _, b := range spec.Break {
		stray(fmt.Sprintf("--break %q", b), func(s *app.Setup) bool { return debug.CheckBreakpoint(b, s.Config) == nil })
	}
	return warnings
}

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
