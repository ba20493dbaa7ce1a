package integration

import (
	"maps"
	"slices"
	"strings"

	"stepback/history"
	"stepback/runtime/asl"
)

// MachineName is the name in a state machine's ARN, without its version or alias. Any other text is returned as it is.
func MachineName(arn string) string {
	name, isARN := history.AfterKind(arn, "stateMachine")
	if isARN {
		name, _, _ = strings.Cut(name, ":")
	}
	return name
}

// MachineAt is the name of the one of the machines that an ARN stands for, or "".
// The ARN may end in a version or an alias, or be a placeholder such as ${Billing.Arn}.
func MachineAt(arn string, machines map[string]*asl.Machine) string {
	name := MachineName(arn)
	bare := strings.TrimSuffix(strings.TrimPrefix(name, "${"), "}")
	spellings := []string{arn, name, bare, strings.TrimSuffix(bare, ".Arn"), strings.TrimSuffix(bare, "Arn")}
	for _, supplied := range slices.Sorted(maps.Keys(machines)) {
		if slices.Contains(spellings, supplied) {
			return supplied
		}
	}
	return ""
}
