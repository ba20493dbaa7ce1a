// Package history holds an execution's events in AWS's shape, and reads and writes them.
package history

import (
	"time"

	"stepback/history/payload"
)

// Event is one entry of GetExecutionHistory, with its details member flattened.
// An event never changes once it is in a Run.
type Event struct {
	ID, Previous int
	Time         time.Time
	Type         Type
	// Name is the state's name: on …StateEntered, …StateExited, MapIteration… and EvaluationFailed.
	Name string
	// Number is the index of a MapIteration…, the length of MapStateStarted, or the count of a …Redriven.
	Number int
	// Payload is the event's input, output or parameters.
	Payload payload.Text
	// Failure is the error and cause, on the events that can have them.
	Failure *Failure
	// Details holds the rarer members. It is nil if there are none, and may be shared between events.
	Details *Details
	// Truncated is set when AWS cut the payload short.
	Truncated bool
	// Source says who answered, on a Task's …Started event. It is saved beside the events, not in them.
	Source Source
}

// Failure is an error's name and cause. An empty string is an absent member.
type Failure struct {
	Error, Cause string
}

// Details are the members that only some events have. A zero value is an absent member.
type Details struct {
	Resource, ResourceType, Region string
	Timeout, Heartbeat             int    // in seconds
	RoleARN                        string // of the execution, or of a Task's credentials
	MapRunARN                      string
	Location                       string // the field whose evaluation failed
	Assigned                       []Variable
	Unknown                        Unknown

	assignedTruncated bool
}

// Unknown is what an event from a file has that stepback does not know. It is kept to be written again.
type Unknown struct {
	key          string          // of the details member, if its type does not imply it
	Inner, Outer *payload.Object // members of the details, and of the event itself
}

// Variable is a value assigned to a name.
type Variable struct {
	Name  string
	Value payload.Text
}

// Source says where a Task's answer came from.
type Source uint8

// The sources of an answer.
const (
	FromAWS Source = iota
	FromMock
	FromStub
	FromFault // an injected failure
	FromUser
	FromWorker // real code
	FromRecording
	FromLender // another run, or another iteration
	FromNested // a nested machine
)

var sourceNames = [...]string{"aws", "mock", "stub", "injected", "user", "worker", "recording", "borrowed", "nested"}

func (s Source) String() string { return sourceNames[s] }
