// Package suite writes mock files, and checks their test cases against expectations.
package suite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/spell"
)

// Expectation is a case's input and how it should end. What is nil is not checked.
type Expectation struct {
	Input     payload.Value
	Flags     []string // those of stepback test that the case needs, as --name or --name=value
	Partial   bool     // objects in Output and Sent may have more members than these
	Status    *string
	Output    payload.Value
	Error     *string
	Cause     *string
	Path      []string                   // the states that the top level enters
	Calls     map[string]int             // by Task
	Sent      map[string][]payload.Value // by Task, the input of each call
	Resources map[string]string          // by Task
}

// Checks reports whether anything is expected.
func (e Expectation) Checks() bool {
	return e.Status != nil || e.Output != nil || e.Error != nil || e.Cause != nil || e.Path != nil || e.Calls != nil || e.Sent != nil || e.Resources != nil
}

// Observe is the expectation that a run meets. With a machine, its Tasks that were not called count as 0.
func Observe(run *history.Run, machine *asl.Machine) Expectation {
	e := Expectation{Status: new(string(run.Status())), Calls: map[string]int{}}
	if run.Status() == history.Succeeded {
		e.Output = run.Last().Payload.Value()
	} else if failure := run.Last().Failure; failure != nil {
		e.Error = &failure.Error
	}
	e.Path = lists.Map(timeline.New(run).Root().Children, func(visit *timeline.Node) string { return visit.Name })
	if machine != nil {
		for _, state := range machine.States {
			if state.Type == asl.Task {
				e.Calls[state.Name] = 0
			}
		}
	}
	maps.Copy(e.Calls, run.Tally().Calls)
	e.observeCalls(run)
	return e
}

// admits reports whether the expectation says that the machine breaks with an error: it names that error,
// or it pins the ending that follows from it.
func (e Expectation) admits(broken *history.Failure) bool {
	return e.Error != nil && *e.Error == broken.Error || e.Output != nil || e.Path != nil && (e.Error != nil || e.Calls != nil)
}

// Equal reports whether two expectations would be saved alike.
func (e Expectation) Equal(other Expectation) bool { return payload.Equal(e.value(), other.value()) }

// Compare lists where a run's observed ending differs from what is expected.
func (e Expectation) Compare(got Expectation) []string {
	got = got.cutTo(e)
	var lines []string
	differ := func(what, want, got string) {
		if want != got {
			lines = append(lines, fmt.Sprintf("%s: expected %s, got %s", what, cmp.Or(want, "none"), cmp.Or(got, "none")))
		}
	}
	text := func(what string, want, got *string) {
		if want != nil {
			differ(what, *want, *cmp.Or(got, new("")))
		}
	}
	text("status", e.Status, got.Status)
	text("error", e.Error, got.Error)
	text("cause", e.Cause, got.Cause)
	if e.Output != nil {
		lines = append(lines, shorten("output", compareValues("output", e.Output, got.Output))...)
	}
	if e.Path != nil && !slices.Equal(e.Path, got.Path) {
		same := 0
		for same < min(len(e.Path), len(got.Path)) && e.Path[same] == got.Path[same] {
			same++
		}
		what := "path"
		if same > 0 {
			what += " after " + e.Path[same-1]
		}
		lines = append(lines, fmt.Sprintf("%s: expected %s, got %s", what, arrows(e.Path[same:]), arrows(got.Path[same:])))
	}
	for _, task := range slices.Sorted(maps.Keys(e.Calls)) {
		differ("calls of "+task, fmt.Sprint(e.Calls[task]), fmt.Sprint(got.Calls[task]))
	}
	return append(lines, e.compareCalls(got)...)
}

// unknownNames lists the states that the expectation names and the machine lacks. Such a check could
// never pass or, if it expects 0 calls, never fail.
func (e Expectation) unknownNames(c runtime.Config) []string {
	var tasks, lines []string
	top := lists.Map(c.Machine.Root.States, func(state *asl.State) string { return state.Name })
	for _, machine := range append([]*asl.Machine{c.Machine}, slices.Collect(maps.Values(c.Machines))...) {
		for _, state := range machine.States {
			if state.Type == asl.Task {
				tasks = append(tasks, state.Name)
			}
		}
	}
	check := func(field, kind string, names, known []string) {
		slices.Sort(known)
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if _, found := slices.BinarySearch(known, name); found {
				continue
			}
			line := fmt.Sprintf(`%s: there is no %s "%s"`, field, kind, name)
			if near := spell.Nearest(name, known); near != "" {
				line += fmt.Sprintf(`; did you mean "%s"?`, near)
			}
			lines = append(lines, line)
		}
	}
	check("path", "top-level state", e.Path, top)
	check("calls", "Task", slices.Collect(maps.Keys(e.Calls)), tasks)
	check("sent", "Task", slices.Collect(maps.Keys(e.Sent)), tasks)
	check("resources", "Task", slices.Collect(maps.Keys(e.Resources)), tasks)
	return lines
}

func arrows(path []string) string {
	const most = 6
	if len(path) > most {
		path = append(slices.Clone(path[:most]), "…")
	}
	return cmp.Or(strings.Join(path, " → "), "the end")
}
