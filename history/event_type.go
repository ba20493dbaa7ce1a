package history

import "strings"

// Type is an event's type. A history may hold types that have no constant here.
type Type string

// The event types whose names are not built from a state's type or a Task's kind.
const (
	ExecutionStarted      Type = "ExecutionStarted"
	ExecutionSucceeded    Type = "ExecutionSucceeded"
	ExecutionFailed       Type = "ExecutionFailed"
	ExecutionTimedOut     Type = "ExecutionTimedOut"
	ExecutionAborted      Type = "ExecutionAborted"
	ExecutionRedriven     Type = "ExecutionRedriven"
	EvaluationFailed      Type = "EvaluationFailed"
	TaskSubmitted         Type = "TaskSubmitted"
	ParallelStateStarted  Type = "ParallelStateStarted"
	MapStateStarted       Type = "MapStateStarted"
	MapIterationStarted   Type = "MapIterationStarted"
	MapIterationSucceeded Type = "MapIterationSucceeded"
	MapIterationFailed    Type = "MapIterationFailed"
	MapIterationAborted   Type = "MapIterationAborted"
	MapRunStarted         Type = "MapRunStarted"
	MapRunSucceeded       Type = "MapRunSucceeded"
	MapRunFailed          Type = "MapRunFailed"
	MapRunAborted         Type = "MapRunAborted"
	MapRunRedriven        Type = "MapRunRedriven"
)

// Entered reports whether t is a …StateEntered.
func (t Type) Entered() bool { return strings.HasSuffix(string(t), "StateEntered") }

// Exited reports whether t is a …StateExited.
func (t Type) Exited() bool { return strings.HasSuffix(string(t), "StateExited") }

// CallStep is what follows "Task", "LambdaFunction" or "Activity" in the events
// of a call, such as "Scheduled", "Started" or "TimedOut". It is "" for other events.
func (t Type) CallStep() string {
	for _, kind := range [...]string{"Task", "LambdaFunction", "Activity"} {
		if step, ok := strings.CutPrefix(string(t), kind); ok && !strings.HasPrefix(step, "State") {
			return step
		}
	}
	return ""
}

// Outcome is the status that an event of this type ends its execution with, or Running.
func (t Type) Outcome() Status {
	switch t {
	case ExecutionSucceeded:
		return Succeeded
	case ExecutionFailed:
		return Failed
	case ExecutionTimedOut:
		return TimedOut
	case ExecutionAborted:
		return Aborted
	}
	return Running
}

// Status is AWS's word for the state of an execution, a Map Run or a child.
type Status string

// The statuses. Only a Map Run's children can be pending.
const (
	Pending        Status = "PENDING"
	PendingRedrive Status = "PENDING_REDRIVE"
	Running        Status = "RUNNING"
	Succeeded      Status = "SUCCEEDED"
	Failed         Status = "FAILED"
	TimedOut       Status = "TIMED_OUT"
	Aborted        Status = "ABORTED"
)

// Workflow is a state machine's type, spelled as on the command line.
type Workflow string

// The workflow types.
const (
	Standard    Workflow = "standard"
	Express     Workflow = "express"
	ExpressSync Workflow = "express-sync"
)

// IsExpress reports whether w is either kind of Express.
func (w Workflow) IsExpress() bool { return w == Express || w == ExpressSync }
