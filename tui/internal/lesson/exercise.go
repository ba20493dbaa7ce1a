package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/samples"
)

// Exercise is a definition to fix. An attempt is judged by what it does in each scenario, and never by its text.
type Exercise struct {
	File             string // the name that an attempt has in messages
	Broken, Solution string
	Hints            []string
	Scenarios        []Scenario

	base    samples.Start
	tasks   []*asl.State // those that the solution keeps as they were given
	resolve func(samples.Start) (runtime.Config, error)
}

// Scenario is a way that things may go, and what must then be true.
type Scenario struct {
	Name  string
	Place string // file:line:column

	spec    samples.Start
	earlier []payload.Value // the inputs of executions that come first
	reruns  []*Ended
	redrive bool
	claims  []Claim
}

// Attempt is how a definition fared.
type Attempt struct {
	Invalid  error     // why it could not be run at all
	Outcomes []Outcome // by scenario, unless it is invalid
}

// Outcome is how a scenario went.
type Outcome struct {
	Ended *Ended // nil if it could not be run
	Unmet error  // nil if it holds
}

// Passes reports whether every scenario holds.
func (a *Attempt) Passes() bool { return a.Invalid == nil && a.FirstUnmet() < 0 }

// FirstUnmet is the first scenario that does not hold, or -1.
func (a *Attempt) FirstUnmet() int {
	return slices.IndexFunc(a.Outcomes, func(o Outcome) bool { return o.Unmet != nil })
}

func (e *Exercise) configure(spec samples.Start, text string) (runtime.Config, error) {
	spec.File, spec.Definition = e.File, text
	return e.resolve(spec)
}

func (e *Exercise) compile(text string) (*asl.Machine, error) {
	bare := variant(e.base)
	bare.Flags["fail"], bare.Flags["slow"], bare.Flags["crash-at"] = nil, nil, []string{""}
	c, err := e.configure(bare, text)
	return c.Machine, err
}

// Try runs a definition from the start in every scenario.
func (e *Exercise) Try(text string) *Attempt {
	machine, err := e.compile(text)
	if err != nil {
		return &Attempt{Invalid: err}
	}
	a, unjudged := &Attempt{}, false
	for i := range e.Scenarios {
		outcome := e.play(&e.Scenarios[i], text)
		_, judged := errors.AsType[*Mismatch](outcome.Unmet)
		a.Outcomes, unjudged = append(a.Outcomes, outcome), unjudged || outcome.Unmet != nil && !judged
	}
	// A Task may go, if no scenario misses it. It may not call something else under its old name.
	for _, task := range e.tasks {
		if own := machine.State(task.Name); !sameCallee(own, task) && (isTask(own) || unjudged) {
			return &Attempt{Invalid: fmt.Errorf("the scenarios need a Task named %q that calls %s", task.Name, callee(task))}
		}
	}
	return a
}

func (e *Exercise) play(s *Scenario, text string) Outcome {
	c, err := e.configure(s.spec, text)
	if err != nil {
		return Outcome{Unmet: err}
	}
	var earlier []*history.Run
	for i, input := range s.earlier {
		first := c
		first.Input, first.Seed, first.Name, first.Faults, first.CrashAt = payload.Of(input), c.Seed+uint64(i)+1, "", nil, ""
		ended, err := runToEnd(first, false)
		if err != nil {
			return Outcome{Unmet: err}
		}
		earlier = append(earlier, ended.Run)
	}
	if c = withOutages(c); s.reruns == nil {
		ended, err := runToEnd(c, s.redrive)
		if err != nil {
			return Outcome{ended, err}
		}
		return s.judge([]*Ended{ended}, earlier)
	}
	var all []*Ended
	for _, recorded := range s.reruns {
		again := c
		again.Input, again.Name, again.Mocks, again.StartTime = payload.Text{}, "", nil, time.Time{}
		if again, err = again.Inherit(recorded.Run, runtime.ForRerun); err != nil {
			return Outcome{Unmet: err}
		}
		ended, err := runToEnd(again, s.redrive)
		if err != nil {
			return Outcome{ended, fmt.Errorf("%s: %w", recorded.Run.Name, err)}
		}
		all = append(all, ended)
	}
	return s.judge(all, earlier)
}

// withOutages has a lasting fault strike every Task that calls the same function, so that a copy of the Task is no way round it.
func withOutages(c runtime.Config) runtime.Config {
	for _, f := range slices.Clone(c.Faults) {
		for _, state := range c.Machine.States {
			if f.Times == 0 && f.Items == nil && state.Name != f.State && sameCallee(state, c.Machine.State(f.State)) {
				twin := f
				twin.State = state.Name
				c.Faults = append(slices.Clip(c.Faults), twin)
			}
		}
	}
	return c
}

// judge checks each claim on each of the scenario's runs. Effects are those of all of them together.
func (s *Scenario) judge(runs []*Ended, earlier []*history.Run) Outcome {
	for _, claim := range s.claims {
		for i, ended := range runs {
			scene := Scene{Session: ended.Open(), others: slices.Clone(earlier)}
			for _, other := range slices.Concat(runs[:i], runs[i+1:]) {
				scene.others = append(scene.others, other.Run)
			}
			err := claim.Check(scene)
			if err == nil {
				continue
			}
			if mismatch, ok := errors.AsType[*Mismatch](err); ok && len(runs) > 1 && !strings.HasPrefix(claim.Fact, "effects ") {
				mismatch.Run = ended.Run.Name
			}
			return Outcome{ended, err}
		}
	}
	return Outcome{Ended: runs[0]}
}

// exercise reads a step's fix. The Start that it returns runs the solution.
func (r *reader) exercise(n *yaml.Node, from *Start) (*Exercise, *Start) {
	e := &Exercise{File: filepath.Base(from.spec.File), Broken: from.spec.Definition, base: from.spec, resolve: r.Resolve}
	if from.spec.File == "" && from.spec.Sample != nil {
		e.File = "machine.asl.json"
		e.Broken, _ = readText(from.spec.Sample.Files, e.File) // every sample has one
	}
	solved, before := &Start{folder: r.Folder, spec: variant(from.spec)}, len(r.mistakes)
	var solution *yaml.Node
	r.fields(n, "a fix", fields{
		"solution":  func(n *yaml.Node) { solution = n },
		"hints":     r.each(func(n *yaml.Node) { e.Hints = append(e.Hints, r.text(n)) }),
		"scenarios": r.each(func(n *yaml.Node) { e.Scenarios = append(e.Scenarios, r.scenario(n, from)) }),
	})
	if len(r.mistakes) > before || !r.require(solution != nil && e.Scenarios != nil, n, "a fix needs scenarios and a solution") {
		return e, solved
	}
	r.machine(&solved.spec, solution)
	if solved.spec.MachineName, e.Solution = from.spec.MachineName, solved.spec.Definition; len(r.mistakes) == before {
		r.resolve(solution, solved)
	}
	if len(r.mistakes) > before {
		return e, solved
	}
	given, invalid := e.compile(e.Broken)
	for _, state := range solved.config.Machine.States {
		if isTask(state) && (invalid != nil || sameCallee(given.State(state.Name), state)) {
			e.tasks = append(e.tasks, state)
		}
	}
	for _, s := range e.Scenarios {
		if _, err := e.configure(s.spec, e.Solution); err != nil {
			r.mistakes = append(r.mistakes, fmt.Errorf("%s: %w", s.Place, err))
		}
	}
	return e, solved
}

func (r *reader) scenario(n *yaml.Node, from *Start) Scenario {
	s, before := Scenario{Place: r.place(n), spec: variant(from.spec)}, len(r.mistakes)
	r.fields(n, "a scenario", r.settings(&s.spec, fields{
		"when":    r.into(&s.Name),
		"check":   func(n *yaml.Node) { s.claims = r.claims(n) },
		"redrive": func(n *yaml.Node) { s.redrive = r.boolean(n) },
		"earlier": r.each(func(n *yaml.Node) { s.earlier = append(s.earlier, r.value(n)) }),
		"rerun": r.each(func(n *yaml.Node) {
			ended := cmp.Or(from.Night, &Night{}).find(r.text(n))
			r.require(ended != nil, n, fmt.Sprintf("%q is not among the start's runs", n.Value))
			s.reruns = append(s.reruns, ended)
		}),
	}))
	r.require(len(r.mistakes) > before || s.Name != "" && s.claims != nil, n, "a scenario needs when and check")
	return s
}
