package suite

import (
	"cmp"
	"slices"
	"strings"

	"stepback/cmd/internal/probe"
	"stepback/cmd/internal/shape"
	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
)

// sketch works out an input and answers with which a run takes a route and finds every field that it reads.
type sketch struct {
	route
	happy   map[*asl.State][]asl.Edge // shared between sketches
	input   *shape.Shape
	results map[*asl.State]*shape.Shape
	causes  map[*asl.State]*shape.Shape // by the state that catches
	seen    map[*asl.State]bool
	aside   []func() // the ways not taken, which only add to what the route needs
}

func newSketch(c runtime.Config, r route, happy map[*asl.State][]asl.Edge) *sketch {
	s := &sketch{route: r, happy: happy, input: shape.Open(true), causes: map[*asl.State]*shape.Shape{}, results: map[*asl.State]*shape.Shape{}, seen: map[*asl.State]bool{}}
	s.follow(cmp.Or(c.Machine.State(c.StartAt), c.Machine.Root.Start), shape.Begin(s.input, c.Variables), true)
	for i := 0; i < len(s.aside); i++ {
		s.aside[i]()
	}
	return s
}

// Input is an example of what a machine reads from its input, on its way to success.
func Input(c runtime.Config) payload.Value {
	return newSketch(c, newRoute(), map[*asl.State][]asl.Edge{}).input.Example(payload.NewObject())
}

// follow goes to the end of a scope, and gives its output.
func (s *sketch) follow(state *asl.State, frame shape.Frame, onRoute bool) *shape.Shape {
	var ways []way // those not taken so far
	for state != nil {
		if s.seen[state] {
			// A loop has closed: leave it by the latest Choice that has another way.
			at := slices.IndexFunc(ways, func(w way) bool { return w.edge.Kind != asl.CatchEdge && !s.seen[w.edge.To] })
			if at < 0 || !onRoute {
				return shape.Open(true)
			}
			state, frame = ways[at].edge.To, ways[at].frame()
			continue
		}
		s.seen[state] = true
		taken, others := s.visit(state, frame, onRoute)
		for _, w := range others {
			s.aside = append(s.aside, func() { s.follow(w.edge.To, w.frame(), false) })
		}
		if ways = append(others, ways...); len(ways) > mostWays {
			ways = ways[:mostWays]
		}
		state, frame = taken.edge.To, taken.frame()
	}
	return frame.Data
}

const mostWays = 32

type way struct {
	edge  asl.Edge
	frame func() shape.Frame
}

func (s *sketch) visit(state *asl.State, frame shape.Frame, onRoute bool) (taken way, others []way) {
	v := shape.Enter(state, frame, shape.Open(true))
	edges := state.Edges()
	var result *shape.Shape
	switch state.Type {
	case asl.Task:
		result = shape.Open(true)
		s.results[state] = result
	case asl.Map:
		result = shape.ArrayOf(s.follow(state.Branches[0].Start, v.Inner, onRoute))
	case asl.Parallel:
		var outputs []*shape.Shape
		for _, branch := range state.Branches {
			outputs = append(outputs, s.follow(branch.Start, v.Inner, onRoute))
		}
		result = shape.Array(outputs...)
	case asl.Choice:
		if s.happy[state] == nil {
			s.happy[state] = happyWays(state)
		}
		edges = s.happy[state]
	}
	if state.Type != asl.Choice && state.Next == nil {
		edges = slices.Insert(edges, 0, asl.Edge{}) // the end
	}
	index := max(slices.IndexFunc(edges, func(e asl.Edge) bool { return !s.seen[e.To] && e.Kind != asl.CatchEdge }), 0)
	if edge, ok := s.via[state]; ok {
		index = slices.Index(edges, edge)
	}
	for i, edge := range edges {
		w := way{edge, func() shape.Frame { return s.leave(v, state, edge, result) }}
		if i == index {
			taken = w
		} else {
			others = append(others, w)
		}
	}
	if state.Type == asl.Choice {
		v.Steer(edgePart(state, taken.edge.Kind, taken.edge.Index).index, !onRoute)
		v.ReadRules()
	}
	if taken.frame == nil {
		taken.frame = func() shape.Frame { return frame }
	}
	return taken, others
}

func (s *sketch) leave(v *shape.Visit, state *asl.State, edge asl.Edge, result *shape.Shape) shape.Frame {
	switch edge.Kind {
	case asl.ChoiceEdge:
		return v.Choose(state.Choices[edge.Index])
	case asl.DefaultEdge:
		return v.Choose(nil)
	case asl.CatchEdge:
		s.causes[state] = cmp.Or(s.causes[state], shape.Open(true))
		return v.Catch(&state.Catch[edge.Index], s.causes[state])
	}
	return v.Leave(result)
}

func (s *sketch) result(task *asl.State) payload.Value {
	return cmp.Or(probe.Accepted(task), cmp.Or(s.results[task], shape.Open(true)).Example(usualResult(task)))
}

func (s *sketch) failure(task *asl.State) history.Failure {
	const message = "Mocked failure"
	failure := probe.Failure(task, s.throws[task], message)
	if failure.Error == errname.Timeout || failure.Error == errname.HeartbeatTimeout {
		return failure // AWS gives these no cause
	}
	usual := payload.String(cmp.Or(failure.Cause, message))
	catching := task
	for s.via[catching].Kind != asl.CatchEdge && catching.Scope.Parent != nil {
		catching = catching.Scope.Parent
	}
	failure.Cause = cmp.Or(text(cmp.Or(s.causes[catching], shape.Open(true)).Example(usual)), string(usual))
	return failure
}

// usualResult is a Task's result in its integration's envelope, with the members that the service always returns.
func usualResult(task *asl.State) payload.Value {
	const execution = `"ExecutionArn": "arn:aws:states:us-east-1:123456789012:execution:example:example"`
	usual := "{}"
	switch call := strings.TrimPrefix(task.Resource.Service, "aws-sdk:") + ":" + task.Resource.Action; call {
	case "sns:publish", "sqs:sendMessage":
		usual = `{"MessageId": "example"}`
	case "events:putEvents", "eventbridge:putEvents":
		usual = `{"Entries": [{"EventId": "example"}], "FailedEntryCount": 0}`
	case "dynamodb:getItem":
		usual = `{"Item": {}}`
	case "dynamodb:query", "dynamodb:scan":
		usual = `{"Count": 0, "Items": []}`
	case "http:invoke", "apigateway:invoke":
		usual = `{"Headers": {}, "ResponseBody": {}, "StatusCode": 200, "StatusText": "OK"}`
	case "bedrock:invokeModel":
		usual = `{"Body": {}, "ContentType": "application/json"}`
	case "states:startExecution", "sfn:startExecution":
		usual = "{" + execution + "}"
	case "states:startExecution.sync", "sfn:startSyncExecution":
		usual = "{" + execution + `, "Output": "{}", "Status": "SUCCEEDED"}`
	case "states:startExecution.sync:2":
		usual = "{" + execution + `, "Output": {}, "Status": "SUCCEEDED"}`
	}
	result, _ := payload.Parse(usual) // each is JSON
	return integration.Envelope(task, result)
}
