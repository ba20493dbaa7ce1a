package main

import (
	"errors"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/tui/wording"
)

func (v *validation) addMachine(file, name string, valid bool) {
	v.machines = append(v.machines, payload.ObjectOf("file", payload.String(file)).With("name", payload.String(name)).With("valid", payload.Bool(valid)))
}

// findings has an object for each mistake of an error. One that has no place in a file has only the file and the message.
func findings(file string, err error) (all []payload.Value) {
	problems, ok := errors.AsType[asl.Problems](err)
	if !ok {
		return []payload.Value{finding(file, wording.Error(err))}
	}
	for _, p := range problems {
		found := finding(p.File, p.Message).With("line", payload.Int(p.Line)).With("column", payload.Int(p.Column))
		all = append(all, found.With("suggestion", payload.OptionalString(p.Suggestion)))
	}
	return all
}

func finding(file, message string) *payload.Object {
	return payload.ObjectOf("file", payload.OptionalString(file)).With("message", payload.String(message))
}

func (v *validation) value() payload.Value {
	return payload.ObjectOf("valid", payload.Bool(len(v.errors) == 0)).With("machines", payload.NewArray(v.machines...)).
		With("errors", payload.NewArray(v.errors...)).With("warnings", payload.NewArray(v.warnings...))
}

func (v *validation) warn(file string, warnings []string) {
	warn(warnings...)
	for _, text := range warnings {
		v.warnings = append(v.warnings, finding(file, text))
	}
}
