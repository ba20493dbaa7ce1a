package main

import (
	"errors"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/tui/wording"
)

// validation is what validate found, for --json.
type validation struct{ machines, errors, warnings []payload.Value }

func (v *validation) addMachine(file, name string, valid bool) {
	v.machines = append(v.machines, payload.NewObject().With("file", payload.String(file)).With("name", payload.String(name)).With("valid", payload.Bool(valid)))
}

// findings has an object for each mistake of an error. One that has no place in a file has only the file and the message.
func findings(file string, err error) (all []payload.Value) {
	problems, ok := errors.AsType[asl.Problems](err)
	if !ok {
		return []payload.Value{finding(file, wording.Error(err))}
	}
	for _, p := range problems {
		found := finding(p.File, p.Message).With("line", payload.Int(p.Line)).With("column", payload.Int(p.Column))
		if p.Suggestion != "" {
			found = found.With("suggestion", payload.String(p.Suggestion))
		}
		all = append(all, found)
	}
	return all
}

func finding(file, message string) (found *payload.Object) {
	if file != "" {
		found = found.With("file", payload.String(file))
	}
	return found.With("message", payload.String(message))
}

func (v *validation) value() payload.Value {
	return payload.NewObject().With("valid", payload.Bool(len(v.errors) == 0)).With("machines", payload.NewArray(v.machines...)).
		With("errors", payload.NewArray(v.errors...)).With("warnings", payload.NewArray(v.warnings...))
}

func (v *validation) warn(file string, warnings []string) {
	warn(warnings...)
	for _, text := range warnings {
		v.warnings = append(v.warnings, finding(file, text))
	}
}
