package answer

import (
	"cmp"
	"slices"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/lists"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/tui/internal/dialog"
)

// ThrowForm asks for the error that a state throws. name is the state's, with its iteration if that matters.
func ThrowForm(state *asl.State, name string, answer func(runtime.Answer) error) *dialog.Form {
	return &dialog.Form{
		Heading: name + " throws", Verb: "throw", Fields: FailureFields(state),
		Submit: func(values map[string]string) error { return answer(failureIn(values)) },
	}
}

// FailureFields ask for an error, which they suggest, and for its cause.
func FailureFields(state *asl.State) []*dialog.Field {
	names := ErrorNames(state)
	return []*dialog.Field{dialog.NewField("error", names[0], errname.TaskFailed, names...), dialog.NewField("cause", "", "none given")}
}

// failureIn reads the values of FailureFields.
func failureIn(values map[string]string) runtime.Answer {
	return runtime.Answer{Failure: &history.Failure{Error: cmp.Or(values["error"], errname.TaskFailed), Cause: values["cause"]}}
}

// ErrorNames are those that the state's Retry and Catch name, then those of the states around it, then the usual.
func ErrorNames(state *asl.State) []string {
	names := lists.Union(nil, append(state.NamedErrors(), errname.TaskFailed, errname.Timeout)...)
	return slices.DeleteFunc(names, func(name string) bool { return name == errname.All })
}
