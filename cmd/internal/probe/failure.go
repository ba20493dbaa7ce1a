package probe

import (
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

// Unnamed is an error that stands for all those that no Retry or Catch names.
const Unnamed = "UnnamedError"

// IsLambda reports whether a Task invokes a Lambda function.
func IsLambda(task *asl.State) bool {
	return task.Resource.Kind == asl.Function || task.Resource.Service == "lambda" && strings.HasPrefix(task.Resource.Action, "invoke")
}

// Accepted is Lambda's answer to a Task that is written not to wait for its function, or else nil.
func Accepted(task *asl.State) payload.Value {
	if task.Parameters == nil {
		return nil
	}
	return integration.Accepted(task.Resource, task.Parameters.Source)
}

// Failure is an error of a Task. Its cause is JSON text where AWS's would be, and else empty.
func Failure(task *asl.State, name, message string) history.Failure {
	text := func(key, value string) payload.Member { return payload.Member{Key: key, Value: payload.String(value)} }
	failure := history.Failure{Error: name}
	switch {
	case name == errname.Timeout || name == errname.HeartbeatTimeout || strings.HasPrefix(name, "Lambda.") || Accepted(task) != nil:
	case IsLambda(task):
		failure.Cause = payload.JSON(payload.NewObject(text("errorType", name), text("errorMessage", message), payload.Member{Key: "trace", Value: payload.NewArray()}))
	case task.Resource.Sync:
		failure.Cause = payload.JSON(payload.NewObject(text("Status", "FAILED"), text("Error", name), text("Cause", message)))
	}
	return failure
}

// List is names in quotes, since a name may hold a comma.
func List(names []string) string {
	return strings.Join(lists.Map(names, strconv.Quote), ", ")
}
