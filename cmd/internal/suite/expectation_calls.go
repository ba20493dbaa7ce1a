package suite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// eachCall goes through the attempts of Tasks, in children and nested runs too. A Map's come in the
// order of its items, which does not depend on timing.
func eachCall(run *history.Run, f func(s probe.Scope, call *timeline.Node)) {
	probe.Top(run).WalkNested(func(s probe.Scope, visit *timeline.Node) {
		if visit.Type == string(asl.Task) {
			for _, call := range visit.Children {
				f(s, call)
			}
		}
	})
}

// observeCalls fills in what each Task was sent, and where.
func (e *Expectation) observeCalls(run *history.Run) {
	e.Sent, e.Resources = map[string][]payload.Value{}, map[string]string{}
	eachCall(run, func(s probe.Scope, call *timeline.Node) {
		// A recording may lack a call's input.
		e.Sent[call.Name] = append(e.Sent[call.Name], cmp.Or[payload.Value](s.Input(call).Value(), payload.String(anyValue.text)))
		if details := s.Run().Events[call.First()].Details; details != nil && details.ResourceType != "" {
			e.Resources[call.Name] = details.ResourceType + ":" + details.Resource
		} else if details != nil {
			e.Resources[call.Name] = details.Resource
		}
	})
}

func (e Expectation) compareCalls(got Expectation) []string {
	var lines []string
	for _, task := range slices.Sorted(maps.Keys(e.Resources)) {
		if resource, called := got.Resources[task]; called && resource != e.Resources[task] {
			lines = append(lines, fmt.Sprintf("resource of %s: expected %s, got %s", task, e.Resources[task], resource))
		}
	}
	for _, task := range slices.Sorted(maps.Keys(e.Sent)) {
		want, sent := e.Sent[task], got.Sent[task]
		if count, counted := e.Calls[task]; len(want) != len(sent) && (!counted || count == got.Calls[task]) {
			lines = append(lines, fmt.Sprintf("sent to %s: expected %s, got %d", task, phrase.Count(len(want), "call"), len(sent)))
		}
		var differing []string
		for i := range min(len(want), len(sent)) {
			what := "sent to " + task
			if len(want) > 1 {
				what += fmt.Sprintf(" (call %d of %d)", i+1, len(want))
			}
			differing = append(differing, compareValues(what, want[i], sent[i])...)
		}
		lines = append(lines, shorten("sent to "+task, differing)...)
	}
	return lines
}

// compareValues has a line for each field that is not as expected.
func compareValues(what string, want, got payload.Value) (lines []string) {
	brief := func(v payload.Value) string { return cmp.Or(payload.Brief(v, 300), "none") }
	for _, field := range timeline.Fields(want, got) {
		if !fits(field.A, field.B) {
			lines = append(lines, fmt.Sprintf("%s at %s: expected %s, got %s", what, field.Path, brief(field.A), brief(field.B)))
		}
	}
	return lines
}

func shorten(what string, lines []string) []string {
	const most = 20
	if len(lines) > most {
		return append(lines[:most], what+": and "+phrase.Count(len(lines)-most, "more field"))
	}
	return lines
}
