package probe

import (
	"strings"

	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/integration"
)

// StartedMachine is the name by which --machine supplies the machine that a call starts, or "" if it starts none.
func StartedMachine(call *runtime.Call) string {
	resource := call.State.Resource
	if resource.Service != "states" && resource.Service != "aws-sdk:sfn" || !strings.HasPrefix(resource.Action, "start") {
		return ""
	}
	name := integration.MachineName(payload.StringOf(payload.Field(call.Input, "StateMachineArn")))
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, "${"), "}"), ".Arn")
}
