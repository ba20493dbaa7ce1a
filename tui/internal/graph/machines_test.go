package graph

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
	"stepback/runtime/fault"
)

type object = map[string]any

func parse(t testing.TB, text string) *asl.Machine {
	t.Helper()
	m, err := asl.Parse(asl.Source{JSON: text})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func load(t testing.TB, name string) *asl.Machine {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".asl.json")
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

func compile(t testing.TB, definition object) *asl.Machine {
	t.Helper()
	text, err := json.Marshal(definition)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

// play runs a machine to its end with stubs. A fault with seconds= is a slow Task.
func play(t testing.TB, m *asl.Machine, faults ...string) *timeline.Timeline {
	t.Helper()
	c := runtime.Config{Machine: m, Stub: true, NoLimits: true}
	for _, spec := range faults {
		read := fault.ParseFail
		if strings.Contains(spec, "seconds=") {
			read = fault.ParseSlow
		}
		fault, err := read(spec)
		if err != nil {
			t.Fatal(err)
		}
		c.Faults = append(c.Faults, fault)
	}
	x, err := runtime.Start(c)
	if err == nil {
		err = drive.Finish(t.Context(), x, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return timeline.New(x.Run())
}

func task(next string) object {
	s := object{"Type": "Task", "Resource": "${Work}", "Next": next}
	if next == "" {
		delete(s, "Next")
		s["End"] = true
	}
	return s
}

func rule(n int, next string) object {
	return object{"Variable": "$.job.kind", "NumericEquals": n, "Next": next}
}

func catcher(name, next string) object { return object{"ErrorEquals": []string{name}, "Next": next} }

// randomScope has edges in all directions, and containers down to a depth. Every state is reachable.
func randomScope(r *rand.Rand, serial *int, depth int) object {
	words := []string{"Load", "check", "the order", "注文を確認", "AVeryLongNameWithoutSpaces", "é́", "🚚", "x"}
	names := make([]string, 1+r.IntN(4+3*depth))
	for i := range names {
		*serial++
		for range r.IntN(3) {
			names[i] += words[r.IntN(len(words))] + " "
		}
		names[i] += fmt.Sprint(*serial)
	}
	anywhere := func() string { return names[r.IntN(len(names))] }
	states := object{}
	for i, name := range names {
		onward := ""
		if i+1 < len(names) {
			onward = names[i+1]
		}
		s := task(onward)
		switch kind := r.IntN(10); {
		case kind < 3 && onward != "":
			rules := []object{rule(0, onward)}
			for n := range r.IntN(4) {
				rules = append(rules, rule(n+1, anywhere()))
			}
			states[name] = object{"Type": "Choice", "Choices": rules, "Default": anywhere()}
			continue
		case kind == 3 && depth > 0:
			delete(s, "Resource")
			s["Type"], s["ItemProcessor"] = "Map", randomScope(r, serial, depth-1)
		case kind == 4 && depth > 0:
			var branches []object
			for range 1 + r.IntN(3) {
				branches = append(branches, randomScope(r, serial, depth-1))
			}
			delete(s, "Resource")
			s["Type"], s["Branches"] = "Parallel", branches
		}
		var catchers []object
		if onward != "" && r.IntN(4) == 0 {
			catchers = append(catchers, catcher("Onward", onward))
			if s["Next"] = anywhere(); r.IntN(2) == 0 {
				delete(s, "Next")
				s["End"] = true
			}
		}
		for n := range max(r.IntN(6)-2, 0) {
			catchers = append(catchers, catcher(fmt.Sprint("Service.Error", n), anywhere()))
		}
		if len(catchers) > 0 {
			s["Catch"] = catchers
		}
		states[name] = s
	}
	return object{"StartAt": names[0], "States": states}
}

var shapes = []string{"chain", "choice", "loops", "catch", "restart", "nested loops", "parallel"}

// shaped is a machine of n states that would show a layout to be quadratic.
func shaped(t testing.TB, shape string, n int) *asl.Machine {
	name := func(i int) string { return fmt.Sprintf("Step %04d", i) }
	choice := func(back, next int) object {
		return object{"Type": "Choice", "Choices": []object{rule(1, name(back))}, "Default": name(next)}
	}
	states := object{name(n - 1): task("")}
	var parts []object
	for i := range n - 1 {
		s := task(name(i + 1))
		switch {
		case shape == "choice" && i > 0:
			s, parts = task(name(n-1)), append(parts, rule(i, name(i)))
		case shape == "parallel" && i > 0:
			parts = append(parts, object{"StartAt": name(i), "States": object{name(i): task("")}})
			continue
		case shape == "loops" && i%3 == 2:
			s = choice(i-2, i+1)
		case shape == "restart" && i > 0:
			s = choice(0, i+1)
		case shape == "nested loops" && i > n/2:
			s = choice(n-1-i, i+1)
		case shape == "catch":
			s["Catch"] = []object{catcher("States.ALL", name(n-1))}
		}
		states[name(i)] = s
	}
	switch shape {
	case "choice":
		states[name(0)] = object{"Type": "Choice", "Choices": parts}
	case "parallel":
		states[name(0)] = object{"Type": "Parallel", "Branches": parts, "Next": name(n - 1)}
	}
	return compile(t, object{"StartAt": name(0), "States": states})
}
