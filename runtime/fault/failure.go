package fault

import (
	"cmp"

	"stepback/history"
	"stepback/history/errname"
	"stepback/runtime/asl"
)

const injected = " (injected by stepback)"

// ManifestUnwritten is the reason for the usual failure at StageWriterCheck.
const ManifestUnwritten = "Failed to write a test manifest into the specified output bucket." + injected

// MayNotStart is the usual failure at StageStart, for a role that lacks a permission.
func MayNotStart(permission string) history.Failure {
	return history.Failure{Error: errname.Runtime, Cause: "Error contacting AWS Service. | Message from Service: The state machine's role is not authorized to perform: " + permission + injected}
}

// Usual is the failure at any other stage, or of a whole state.
func (f Fault) Usual(stage string) history.Failure {
	switch {
	case stage == StageReader:
		return history.Failure{Error: errname.ItemReaderFailed, Cause: "Access Denied" + injected}
	case stage == StageWriter:
		return history.Failure{Error: errname.ResultWriterFailed, Cause: "Access Denied" + injected}
	case f.Failure.Error == errname.Timeout || f.Failure.Error == errname.HeartbeatTimeout:
		return history.Failure{Error: f.Failure.Error}
	}
	return history.Failure{Error: errname.TaskFailed, Cause: "Injected by stepback"}
}

// FailureOr is the fault's failure, with the usual error and cause where it gives none.
func (f Fault) FailureOr(usual history.Failure) *history.Failure {
	return &history.Failure{Error: cmp.Or(f.Failure.Error, usual.Error), Cause: cmp.Or(f.Failure.Cause, usual.Cause)}
}

// CheckAny is Check for a machine and its nested ones. It is enough that the fault fits one.
func (f Fault) CheckAny(root *asl.Machine, nested map[string]*asl.Machine) error {
	for _, machine := range nested {
		if f.Check(machine) == nil {
			return nil
		}
	}
	return f.Check(root)
}
