package service

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/clock"
)

// Names are the execution names that a state machine has used. The zero value has none.
type Names struct {
	runs map[string]*history.Run
}

// Add records a run under its name.
func (n *Names) Add(run *history.Run) {
	if n.runs == nil {
		n.runs = map[string]*history.Run{}
	}
	n.runs[run.Name] = run
}

// Claim answers a start at the time now as StartExecution does. It returns the
// running execution that has the same name and input, or ExecutionAlreadyExists,
// or nothing if a new execution may start.
func (n *Names) Claim(name string, workflow history.Workflow, input payload.Text, now time.Time) (*history.Run, error) {
	run := n.runs[name]
	if run == nil || workflow.IsExpress() {
		return nil, nil
	}
	why := "it is running with another input"
	if run.Status() == history.Running {
		if input := input.String(); input == run.Events[0].Payload.String() || input == "" && run.Events[0].Payload.String() == "{}" {
			return run, nil
		}
	} else {
		free := clock.At(run.Last().Time) + NameRetention
		if clock.At(now) >= free {
			return nil, nil
		}
		why = "it has closed, and its name is free again 90 days later, at " + free.ISO()
	}
	return nil, fmt.Errorf("ExecutionAlreadyExists: Execution Already Exists: '%s' (%s)", IdentityOf(run).String(), why)
}

// CheckName refuses what AWS does not take as an execution's name.
func CheckName(name string) error {
	const longest = 80
	forbidden := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF || r == unicode.MaxRune || strings.ContainsRune("`|?*<>{}[]:;,\\^~$#%&\"/", r)
	}
	if at := strings.IndexFunc(name, forbidden); at >= 0 {
		r, _ := utf8.DecodeRuneInString(name[at:])
		return fmt.Errorf("InvalidName: the execution name %q may not contain %q", name, r)
	}
	if utf8.RuneCountInString(name) > longest {
		return fmt.Errorf("InvalidName: the execution name %q is longer than %d characters", name, longest)
	}
	return nil
}
