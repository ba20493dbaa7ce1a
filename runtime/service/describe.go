package service

import (
	"stepback/history"
	"stepback/history/payload"
)

// DescribedFailure is the error and the cause that DescribeExecution gives, or nil. It gives none for a timeout.
func DescribedFailure(run *history.Run) *history.Failure {
	if run.Status() == history.TimedOut && !run.Workflow.IsExpress() {
		return nil
	}
	return run.Last().Failure
}

// Included is the InputDetails or OutputDetails of a description that has its data.
var Included = payload.ObjectOf("Included", payload.Bool(true))
