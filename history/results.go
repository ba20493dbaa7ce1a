package history

import (
	"cmp"
	"strings"
	"time"

	"stepback/history/payload"
)

// outcomeOnly is what a child lacks that was read from a ResultWriter's file.
const outcomeOnly = "A ResultWriter keeps only a child's input and outcome, not its events."

var endings = map[Status]Type{Succeeded: ExecutionSucceeded, Failed: ExecutionFailed, TimedOut: ExecutionTimedOut, Aborted: ExecutionAborted}

// Failures is how many children failed or timed out.
func (m *MapRun) Failures() int { return m.Executions.Failed + m.Executions.TimedOut }

// AddResult appends the child that an entry of a ResultWriter's file describes. It is false if the entry describes none.
// A child that started gets a run with its first and last events.
func (m *MapRun) AddResult(entry payload.Value) bool {
	text := func(key string) string { return payload.StringOf(payload.Field(entry, key)) }
	status, input := Status(text("Status")), optionalText(text("Input"))
	if status == Pending && !input.IsZero() {
		m.Add(input, 1)
		return true
	}
	arn, ok := ParseARN(text("ExecutionArn"))
	if !ok || endings[status] == "" {
		return false
	}
	date := func(key string) time.Time {
		at, _ := time.Parse(time.RFC3339, text(key)) // zero for a child that was stopped before it began
		return at
	}
	end := Event{ID: 2, Previous: 1, Type: endings[status], Time: date("StopDate")}
	if status != Succeeded {
		end.Failure = &Failure{text("Error"), text("Cause")}
	} else {
		end.Payload = optionalText(text("Output"))
	}
	run := &Run{ARN: arn.String(), Name: cmp.Or(text("Name"), arn.Execution()), Machine: arn.Name(), Workflow: Standard,
		Events: []Event{{ID: 1, Type: ExecutionStarted, Time: date("StartDate"), Payload: input}, end}}
	if arn.Kind() == "express" {
		run.Workflow = Express
	}
	run.Missing.Add(LacksEvents, outcomeOnly)
	_, label, _ := strings.Cut(run.Machine, "/")
	m.State, m.Workflow = cmp.Or(m.State, label), run.Workflow
	m.AddRemote(run.ARN, Child{Status: status, Items: 1, Input: input})
	m.Attach(m.Len()-1, run)
	return true
}
