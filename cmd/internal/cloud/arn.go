package cloud

import (
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/phrase"
)

// IsARN reports whether a command's argument is meant as an ARN, not as a file.
func IsARN(argument string) bool { return strings.HasPrefix(argument, "arn:") }

// An execution is an ARN of that kind. Its Name is the machine's, or NAME/LABEL for a Map Run's child.
type execution struct{ history.ARN }

func (e execution) isExpress() bool { return e.Kind() == "express" }

func (e execution) isChild() bool { return strings.Contains(e.Name(), "/") }

// parseExecution accepts an execution of either type, and says what to do with any other ARN.
func parseExecution(text string) (execution, error) {
	parsed, _ := history.ParseARN(text)
	if parsed.Service != "states" || parsed.Region == "" || len(parsed.Resource) < 2 {
		return execution{}, notAnExecution(text)
	}
	region := " --region " + phrase.ShellWord(parsed.Region)
	switch kind := parsed.Kind(); {
	case kind == "stateMachine":
		return execution{}, fmt.Errorf("this is the ARN of a state machine, and stepback needs that of one of its executions. List those that failed with\n"+
			"  aws stepfunctions list-executions%s --state-machine-arn %s --status-filter FAILED\n"+
			"or save its definition, which stepback opens, with\n"+
			"  aws stepfunctions describe-state-machine%[1]s --state-machine-arn %[2]s > machine.json", region, phrase.ShellWord(text))
	case kind == "mapRun":
		return execution{}, fmt.Errorf("this is the ARN of a Map Run, which stepback opens from the execution that started it. Get that ARN with\n"+
			"  aws stepfunctions describe-map-run%s --map-run-arn %s --query executionArn", region, phrase.ShellWord(text))
	case kind != "execution" && kind != "express" || parsed.Execution() == "":
		return execution{}, notAnExecution(text)
	}
	return execution{parsed}, nil
}

func notAnExecution(text string) error {
	return fmt.Errorf("%q is not an execution's ARN, which looks like arn:aws:states:REGION:ACCOUNT:execution:MACHINE:NAME", text)
}

// IsMachine reports whether a command's argument is a state machine's ARN.
func IsMachine(argument string) bool {
	arn, _ := history.ParseARN(argument)
	return arn.Service == "states" && arn.Region != "" && arn.Kind() == "stateMachine" && arn.Name() != ""
}

// AnExecutionOf stands for a machine where only the region and the account matter. Any other ARN stays as it is.
func AnExecutionOf(text string) string {
	if arn, _ := history.ParseARN(text); IsMachine(text) {
		return arn.With("execution", arn.Name(), "any").String()
	}
	return text
}
