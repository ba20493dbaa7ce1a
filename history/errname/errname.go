// Package errname lists the errors that Step Functions itself raises, or matches in Retry and Catch.
package errname

// The names, as they stand in a history.
const (
	All                       = "States.ALL"
	TaskFailed                = "States.TaskFailed"
	Timeout                   = "States.Timeout"
	HeartbeatTimeout          = "States.HeartbeatTimeout"
	Permissions               = "States.Permissions"
	Runtime                   = "States.Runtime"
	DataLimitExceeded         = "States.DataLimitExceeded"
	QueryEvaluation           = "States.QueryEvaluationError"
	ReferencePathConflict     = "States.ReferencePathConflict"
	ToleratedFailureThreshold = "States.ExceedToleratedFailureThreshold"
	ItemReaderFailed          = "States.ItemReaderFailed"
	ResultWriterFailed        = "States.ResultWriterFailed"
	NoChoiceMatched           = "States.NoChoiceMatched"
	IntrinsicFailure          = "States.IntrinsicFailure"
	HTTPSocket                = "States.Http.Socket"
)

// Predefined are the names that AWS documents or is known to raise, apart from those that begin with "States.Http.".
var Predefined = []string{
	All, TaskFailed, Timeout, HeartbeatTimeout, Permissions, Runtime, DataLimitExceeded, QueryEvaluation, ReferencePathConflict,
	ToleratedFailureThreshold, ItemReaderFailed, ResultWriterFailed,
	"States.BranchFailed", IntrinsicFailure, NoChoiceMatched, "States.ParameterPathFailure", "States.ResultPathMatchFailure",
}
