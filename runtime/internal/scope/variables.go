// Package scope holds the variables that Assign sets.
package scope

import (
	"stepback/history"
	"stepback/history/payload"
)

// Variables are a thread's own, over those of the scopes around it. The outer ones
// are read in place: their thread waits, and so assigns nothing, while an inner one runs.
type Variables struct {
	Own   map[string]payload.Value
	outer *Variables
	Bytes int // of the names and values in scope, as members of one JSON object
}

// Of makes a variable of each member of an object.
func Of(given *payload.Object) Variables {
	var vs Variables
	for _, m := range given.Members() {
		vs.Set(m.Key, m.Value)
	}
	return vs
}

// Inner is what a branch or an iteration starts with.
func (vs *Variables) Inner() Variables { return Variables{outer: vs, Bytes: vs.Bytes} }

// Get is the value of a variable, or nil.
func (vs *Variables) Get(name string) payload.Value {
	for ; vs != nil; vs = vs.outer {
		if value := vs.Own[name]; value != nil {
			return value
		}
	}
	return nil
}

// Set assigns a variable in this scope.
func (vs *Variables) Set(name string, value payload.Value) {
	if vs.Own == nil {
		vs.Own = map[string]payload.Value{}
	}
	vs.Bytes += vs.Growth(name, value)
	vs.Own[name] = value
}

// Growth is how many bytes setting a variable would add.
func (vs *Variables) Growth(name string, value payload.Value) int {
	if old := vs.Get(name); old != nil {
		return value.Size() - old.Size()
	}
	return payload.String(name).Size() + len(":,") + value.Size()
}

// Apply sets what an Assign gave.
func (vs *Variables) Apply(assigned []history.Variable) {
	for _, variable := range assigned {
		vs.Set(variable.Name, variable.Value.Value())
	}
}
