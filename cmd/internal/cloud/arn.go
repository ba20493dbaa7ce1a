package cloud

import (
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/phrase"
)

// IsARN reports whether a command's argument is meant as an ARN, not as a file.
func IsARN(argument string) bool { return strings.HasPrefix(argument, "arn:") }

// An execution is what an execution's ARN says.
type execution struct {
	arn, region, account string
	// machine is NAME, or NAME/LABEL for a Map Run's child.
	machine, name string
	express       bool
}

func (e execution) isChild() bool { return strings.Contains(e.machine, "/") }

// parseExecution accepts an execution of either type, and says what to do with any other ARN.
func parseExecution(text string) (execution, error) {
	parsed, _ := history.ParseARN(text)
	parts := parsed.Resource
	if parsed.Service != "states" || parsed.Region == "" || len(parts) < 2 {
		return execution{}, notAnExecution(text)
	}
	region := " --region " + phrase.ShellWord(parsed.Region)
	switch kind := parts[0]; {
	case kind == "stateMachine":
		return execution{}, fmt.Errorf("this is the ARN of a state machine, and stepback needs that of one of its executions. List those that failed with\n"+
			"  aws stepfunctions list-executions%s --state-machine-arn %s --status-filter FAILED\n"+
			"or save its definition, which stepback opens, with\n"+
			"  aws stepfunctions describe-state-machine%[1]s --state-machine-arn %[2]s > machine.json", region, phrase.ShellWord(text))
	case kind == "mapRun":
		return execution{}, fmt.Errorf("this is the ARN of a Map Run, which stepback opens from the execution that started it. Get that ARN with\n"+
			"  aws stepfunctions describe-map-run%s --map-run-arn %s --query executionArn", region, phrase.ShellWord(text))
	case kind != "execution" && kind != "express" || len(parts) < 3 || parts[2] == "":
		return execution{}, notAnExecution(text)
	}
	return execution{arn: text, region: parsed.Region, account: parsed.Account, machine: parts[1], name: strings.Join(parts[2:], ":"), express: parts[0] == "express"}, nil
}

func notAnExecution(text string) error {
	return fmt.Errorf("%q is not an execution's ARN, which looks like arn:aws:states:REGION:ACCOUNT:execution:MACHINE:NAME", text)
}
