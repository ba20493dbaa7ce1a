// Package fake makes up what a run lacks: its input, its Tasks' answers, its ItemReaders' items and its placeholders.
//
// A sketch follows the shapes of the data along one route through the machine, and gives values with which a run should
// take that route. The interpreter then tries them. If the run does not succeed, other routes are tried.
package fake

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// Data is all that was made up for one route. A Task has the same answer each time that it is called.
type Data struct {
	Input    payload.Value                  // nil if the Config has one
	Results  map[*asl.State]payload.Value   // of every Task; and for a Map, the items of its ItemReader
	Failures map[*asl.State]history.Failure // of the Tasks that have to fail
	Succeeds bool                           // a run with it was seen to

	machines map[string]*asl.Machine
}

// ReadsInput reports whether c's machine needs more than {} on its way to success.
func ReadsInput(c runtime.Config) bool {
	c.Input = payload.Text{}
	s := newSketch(c, newRoute(), ways{}, nil)
	return !payload.Equal(s.Example(s.input), payload.NewObject())
}

// Saved is the data as the interpreter takes it, and as a history keeps it.
func (d *Data) Saved() *history.Fake {
	fake := &history.Fake{Answers: payload.NewObject()}
	if !payload.Equal(cmp.Or[payload.Value](d.Input, payload.NewObject()), payload.NewObject()) {
		fake.Input = d.Input
	}
	for _, name := range slices.Sorted(maps.Keys(d.machines)) {
		var responses []payload.Member
		for _, state := range d.machines[name].States {
			if failure, fails := d.Failures[state]; fails {
				thrown := payload.ObjectOf("Error", payload.String(failure.Error)).With("Cause", payload.String(failure.Cause))
				responses = append(responses, payload.Member{Key: state.Name, Value: payload.ObjectOf("Throw", thrown)})
			} else if result := d.Results[state]; result != nil {
				responses = append(responses, payload.Member{Key: state.Name, Value: payload.ObjectOf("Return", result)})
			}
		}
		fake.Answers = fake.Answers.With(name, payload.NewObject(responses...))
	}
	return fake
}

// mostCauses bounds the ways to one catcher.
const mostCauses = 12

// Catching yields data with which a run may come to a state's catcher, the likeliest first.
func Catching(c runtime.Config, state *asl.State, catcher int) iter.Seq[*Data] {
	return func(yield func(*Data) bool) {
		causes, known := causesOf(state, catcher), ways{}
		for _, cause := range causes[:min(len(causes), mostCauses)] {
			r := newRoute()
			r.via[state] = state.Edges()[len(state.Edges())-len(state.Catch)+catcher]
			if r.provoke(cause); !yield(newSketch(c, r, known, nil).data()) {
				return
			}
		}
	}
}

func (s *sketch) data() *Data {
	d := &Data{Results: map[*asl.State]payload.Value{}, Failures: map[*asl.State]history.Failure{}, machines: map[string]*asl.Machine{"": s.config.Machine}}
	if s.config.Input.IsZero() {
		d.Input = s.Example(s.input)
	}
	maps.Copy(d.machines, s.config.Machines)
	for _, machine := range d.machines {
		for _, state := range machine.States {
			switch {
			case s.results[state] != nil:
				d.Results[state] = s.Example(s.results[state])
			case state.Type == asl.Task:
				d.Results[state] = s.Example(resultOf(state))
			case state.Map != nil && state.Map.Reader != nil:
				d.Results[state] = s.Example(readerItems(state))
			}
		}
	}
	for task := range s.throws {
		d.Failures[task] = s.failure(task)
	}
	return d
}

const failureMessage = "Mocked failure"

// catcherOf is the state whose catcher takes a Task's error on the route.
func (s *sketch) catcherOf(task *asl.State) *asl.State {
	for s.via[task].Kind != asl.CatchEdge && task.Scope.Parent != nil {
		task = task.Scope.Parent
	}
	return task
}

// usualCause is that of the error which a state catches on the route, if the machine asks nothing of it.
func (s *sketch) usualCause(catching *asl.State) payload.Value {
	for _, task := range append([]*asl.State{catching}, probe.Inside(catching)...) {
		if name, fails := s.throws[task]; fails && s.catcherOf(task) == catching {
			return payload.String(cmp.Or(probe.Failure(task, name, failureMessage).Cause, failureMessage))
		}
	}
	return payload.String(failureMessage)
}

func (s *sketch) failure(task *asl.State) history.Failure {
	failure := probe.Failure(task, s.throws[task], failureMessage)
	if failure.Error == errname.Timeout || failure.Error == errname.HeartbeatTimeout {
		return failure // AWS gives these no cause
	}
	failure.Cause = cmp.Or(failure.Cause, failureMessage)
	if cause := s.causes[s.catcherOf(task)]; cause != nil {
		failure.Cause = cmp.Or(payload.StringOf(s.Example(cause)), failure.Cause)
	}
	return failure
}
