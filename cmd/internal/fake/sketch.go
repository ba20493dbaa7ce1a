package fake

import (
	"cmp"
	"slices"

	"stepback/cmd/internal/shape"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

// Bounds of a sketch.
const (
	mostRounds = 3    // of a loop, before it is left whatever the data says
	mostSteps  = 5000 // from state to state
)

// sketch works out an input and answers with which a run takes a route and finds every field that it reads.
type sketch struct {
	route
	*shape.Study
	config runtime.Config
	ways   ways

	input   *shape.Shape
	results map[*asl.State]*shape.Shape // of Tasks, and the items of ItemReaders
	causes  map[*asl.State]*shape.Shape // by the state that catches
	choices []decision                  // those on the route, in order
	visits  map[*asl.State]int
	steps   int
	nested  map[*asl.Machine]bool // those being followed
	aside   []func()              // the ways not taken, which only add to what the route needs
}

// decision is the way by which a Choice was left.
type decision struct {
	choice *asl.State
	edge   asl.Edge
}

func newSketch(c runtime.Config, r route, known ways, placeholders map[string]*shape.Shape) *sketch {
	s := &sketch{
		route: r, Study: shape.NewStudy(c.Seed, c.StartTime), config: c, ways: known,
		results: map[*asl.State]*shape.Shape{}, causes: map[*asl.State]*shape.Shape{}, visits: map[*asl.State]int{}, nested: map[*asl.Machine]bool{},
	}
	s.Arrays, s.Items, s.Known, s.Placeholders = r.arrays, r.items, r.lessons, placeholders
	if !c.Input.IsZero() {
		s.input = shape.Constant(c.Input.Value())
	} else {
		s.input = shape.Like("", payload.NewObject())
	}
	s.follow(cmp.Or(c.Machine.State(c.StartAt), c.Machine.Root.Start), s.Begin(s.input, c.Variables))
	s.Settle()
	s.Aside = true
	for i := 0; i < len(s.aside); i++ {
		s.aside[i]()
	}
	s.Settle()
	return s
}

// follow goes to the end of a scope, and gives its output.
func (s *sketch) follow(state *asl.State, frame shape.Frame) *shape.Shape {
	taken := map[*asl.State][]asl.Edge{}
	for state != nil {
		if s.steps++; len(taken[state]) > 4*mostRounds || s.visits[state] > 0 && s.isSpent() {
			return shape.Open(true)
		}
		s.visits[state]++
		var edge asl.Edge
		edge, frame = s.visit(state, frame, taken[state])
		taken[state] = append(taken[state], edge)
		state = edge.To
	}
	return frame.Data
}

// isSpent reports whether the sketch has grown so costly that no state is to be followed a second time.
func (s *sketch) isSpent() bool { return s.steps > mostSteps || s.Aside && s.Work > shape.MostWork/4 }

// visit takes a frame through a state, which has been left by some edges before.
func (s *sketch) visit(state *asl.State, frame shape.Frame, before []asl.Edge) (asl.Edge, shape.Frame) {
	var item, result *shape.Shape
	if state.Map != nil && state.Map.Reader != nil {
		s.results[state] = cmp.Or(s.results[state], readerItems(state))
		item = s.results[state].Element()
		s.Lengthen(state, s.results[state])
	}
	v, isFirst := shape.Enter(state, frame, item), s.visits[state] == 1
	var taken asl.Edge // the end
	if state.Next != nil {
		taken = asl.Edge{To: state.Next}
	}
	switch state.Type {
	case asl.Task:
		result = s.call(state, v)
	case asl.Map:
		result = shape.ArrayOf(s.follow(state.Branches[0].Start, v.Inner))
	case asl.Parallel:
		outputs := lists.Map(state.Branches, func(branch *asl.Scope) *shape.Shape { return s.follow(branch.Start, v.Inner) })
		result = shape.Array(outputs...)
	case asl.Choice:
		if taken = s.choose(state, v, before); !s.Aside {
			s.choices = append(s.choices, decision{state, taken})
		}
	}
	others := state.Edges()
	if edge, ok := s.via[state]; ok && edge.Kind == asl.CatchEdge && before == nil {
		others = append(slices.DeleteFunc(others, func(e asl.Edge) bool { return e.Kind == asl.NextEdge }), taken)
		taken = edge
	}
	for _, edge := range others {
		if isFirst && edge != taken {
			s.aside = append(s.aside, func() { s.follow(edge.To, s.leave(v, state, edge, result)) })
		}
	}
	return taken, s.leave(v, state, taken, result)
}

// choose steers the data so that a Choice takes the route's way, or else the happiest that it can.
func (s *sketch) choose(choice *asl.State, v *shape.Visit, before []asl.Edge) asl.Edge {
	v.ReadRules()
	if edge, ok := s.via[choice]; ok && before == nil {
		v.Steer(way{Edge: edge}.rule(choice))
		return edge
	}
	all := s.ways.of(choice)
	var fresh, again []way
	for _, w := range all {
		switch {
		case w.isHopeless():
		case slices.Contains(before, w.Edge) && !w.succeeds:
			again = append(again, w)
		case !slices.Contains(before, w.Edge) || len(before) < 2*mostRounds:
			fresh = append(fresh, w)
		}
	}
	if len(before) >= mostRounds {
		again = nil
	}
	for _, w := range slices.Concat(fresh, again) {
		if v.Steer(w.rule(choice)) != shape.No {
			return w.Edge
		}
	}
	return slices.Concat(fresh, all)[0].Edge
}

func (s *sketch) leave(v *shape.Visit, state *asl.State, edge asl.Edge, result *shape.Shape) shape.Frame {
	switch edge.Kind {
	case asl.ChoiceEdge:
		return v.Choose(state.Choices[edge.Index])
	case asl.DefaultEdge:
		return v.Choose(nil)
	case asl.CatchEdge:
		s.causes[state] = cmp.Or(s.causes[state], shape.Like(state.Name+"/Cause", s.usualCause(state)))
		return v.Catch(&state.Catch[edge.Index], s.causes[state])
	}
	return v.Leave(result)
}

// call is a Task's result: what its mock returns, what the machine that it starts gives, or else one to make up.
func (s *sketch) call(task *asl.State, v *shape.Visit) *shape.Shape {
	s.results[task] = cmp.Or(s.results[task], resultOf(task))
	if responses, ok := s.config.Mocks.Of(task.Name); ok {
		if answer, ok := responses.At(s.visits[task] - 1); ok && answer.Result != nil {
			return shape.Constant(answer.Result)
		}
	}
	if !integration.StartsExecution(task.Resource) {
		return s.results[task]
	}
	arn := cmp.Or(v.Argument("StateMachineArn"), shape.Constant(nil))
	machine := s.config.Machines[integration.MachineAt(v.Text(arn), s.config.Machines)]
	if machine == nil || s.nested[machine] {
		return s.results[task]
	}
	s.nested[machine] = true
	output := s.follow(machine.Root.Start, s.Begin(v.AsJSON(cmp.Or(v.Argument("Input"), shape.Constant(payload.NewObject()))), nil))
	s.nested[machine] = false
	switch {
	case task.Resource.Callback:
		return output
	case task.Resource.Action == "startExecution.sync:2":
		return s.results[task].With("Output", output)
	case integration.WaitsForNested(task.Resource):
		return s.results[task].With("Output", v.AsText(output))
	}
	return s.results[task]
}
