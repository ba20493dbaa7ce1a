package wording

import (
	"fmt"
	"time"

	"stepback/history/phrase"
	"stepback/history/timeline"
)

// LogCommand is the command of the AWS CLI that gets an invocation's logs, from the function's default log group.
// With no request id, it gets all that the function logged at the time.
func LogCommand(in timeline.Invocation) string {
	const slack = 5 * time.Second // two services' clocks
	command := "aws logs filter-log-events"
	if in.Region != "" {
		command += " --region " + phrase.ShellWord(in.Region)
	}
	command += " --log-group-name " + phrase.ShellWord("/aws/lambda/"+in.Function)
	if in.Start.Add(-slack).Unix() < 0 { // the history has no times, or has them blanked
		in.End = time.Time{}
	} else {
		command += fmt.Sprintf(" --start-time %d", in.Start.Add(-slack).UnixMilli())
	}
	if in.RequestID != "" {
		const longestInvocation = 15 * time.Minute // a function may outlive its Task
		command += " --filter-pattern " + phrase.ShellWord(`"`+in.RequestID+`"`)
		if !in.End.IsZero() {
			in.End = in.End.Add(longestInvocation)
		}
	}
	if !in.End.IsZero() {
		command += fmt.Sprintf(" --end-time %d", in.End.Add(slack).UnixMilli())
	}
	return command
}

// MissingNested says that a history lacks an execution which one of its Tasks started.
func MissingNested(arn string) string {
	return "The nested execution is missing from this history: stepback replay " + phrase.ShellWord(arn)
}
