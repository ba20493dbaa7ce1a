package runtime

import "stepback/history/payload"

// variables are a thread's own, over those of the scopes around it. The outer ones
// are read in place: their thread waits, and so assigns nothing, while an inner one runs.
type variables struct {
	own   map[string]payload.Value
	outer *variables
	bytes int // of the names and values in scope, as members of one JSON object
}

func variablesOf(given *payload.Object) variables {
	var vs variables
	for _, m := range given.Members() {
		vs.set(m.Key, m.Value)
	}
	return vs
}

// inner is what a branch or an iteration starts with.
func (vs *variables) inner() variables { return variables{outer: vs, bytes: vs.bytes} }

// get is the value of a variable, or nil.
func (vs *variables) get(name string) payload.Value {
	for ; vs != nil; vs = vs.outer {
		if value := vs.own[name]; value != nil {
			return value
		}
	}
	return nil
}

func (vs *variables) set(name string, value payload.Value) {
	if vs.own == nil {
		vs.own = map[string]payload.Value{}
	}
	vs.bytes += vs.growth(name, value)
	vs.own[name] = value
}

func (vs *variables) apply(assigned *assignment) {
	for _, variable := range assigned.changed {
		vs.set(variable.Name, variable.Value.Value())
	}
}

// growth is how many bytes setting a variable would add.
func (vs *variables) growth(name string, value payload.Value) int {
	if old := vs.get(name); old != nil {
		return value.Size() - old.Size()
	}
	return payload.String(name).Size() + len(":,") + value.Size()
}
