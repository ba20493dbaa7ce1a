package integration

import (
	"maps"
	"slices"
	"strings"

	"stepback/runtime/asl"
)

// MachineAt is the name of the one of the machines that an ARN stands for, or "".
// The ARN may end in a version or an alias, or be a placeholder such as ${Billing.Arn}.
func MachineAt(arn string, machines map[string]*asl.Machine) string {
	name := arn
	if _, rest, ok := strings.Cut(arn, ":stateMachine:"); ok {
		name, _, _ = strings.Cut(rest, ":")
	}
	bare := strings.TrimSuffix(strings.TrimPrefix(name, "${"), "}")
	spellings := []string{arn, name, bare, strings.TrimSuffix(bare, ".Arn"), strings.TrimSuffix(bare, "Arn")}
	for _, supplied := range slices.Sorted(maps.Keys(machines)) {
		if slices.Contains(spellings, supplied) {
			return supplied
		}
	}
	return ""
}
