package server

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"stepback/cmd/internal/api"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/service"
	"stepback/runtime/teststate"
)

type testRequest struct {
	Definition    *string   `json:"definition"`
	StateName     *string   `json:"stateName"`
	Role          *string   `json:"roleArn"`
	Input         *string   `json:"input"`
	Variables     *string   `json:"variables"`
	Context       *string   `json:"context"`
	Level         string    `json:"inspectionLevel"`
	Mock          *testMock `json:"mock"`
	Configuration struct {
		Retries    *int    `json:"retrierRetryCount"`
		Failures   *int    `json:"mapIterationFailureCount"`
		CausedBy   *string `json:"errorCausedByState"`
		ReaderData *string `json:"mapItemReaderData"`
	} `json:"stateConfiguration"`
}

type testMock struct {
	Result *string `json:"result"`
	Error  *struct {
		Error *string `json:"error"`
		Cause string  `json:"cause"`
	} `json:"errorOutput"`
	Validation string `json:"fieldValidationMode"`
}

// check refuses what is wrong whatever the state is.
func (in *testRequest) check() (err error) {
	c := in.Configuration
	if in.StateName != nil {
		err = api.CheckLength("stateName", in.StateName, 1, maxName)
	}
	if in.Role != nil {
		err = cmp.Or(err, checkRole(in.Role))
	}
	err = cmp.Or(checkDefinition(in.Definition), err, checkEnum("inspectionLevel", in.Level, "INFO", "DEBUG", "TRACE"),
		checkPayload("variables", in.Variables), checkPayload("context", in.Context), checkPayload("stateConfiguration.mapItemReaderData", c.ReaderData),
		checkRange("stateConfiguration.retrierRetryCount", c.Retries, 0, math.MaxInt32), checkRange("stateConfiguration.mapIterationFailureCount", c.Failures, 0, math.MaxInt32))
	for _, member := range []struct {
		name  string
		given bool
	}{{"Context", in.Context != nil}, {"MapIterationFailureCount", c.Failures != nil}, {"ErrorCausedByState", c.CausedBy != nil}, {"MapItemReaderData", c.ReaderData != nil}} {
		if member.given && in.Mock == nil {
			err = cmp.Or(err, invalid("TestState does not support %s when a mock is not specified.", member.name))
		}
	}
	return err
}

// state finds the state under test, in the machine that was sent or in one that is made round it.
func (in *testRequest) state() (*asl.Machine, *asl.State, error) {
	text, name := *in.Definition, teststate.Name
	if in.StateName != nil {
		name = *in.StateName
	} else if state, err := payload.Parse(text); err == nil {
		if payload.Field(state, "States") != nil && payload.Field(state, "Type") == nil {
			return nil, nil, refuse("InvalidDefinition", "The definition is a whole state machine: name the state to test in stateName")
		}
		text = payload.JSON(machineAround(state))
	}
	machine, err := parse(sourceOf(text, false))
	if err != nil {
		return nil, nil, invalidDefinition(text, err)
	}
	if machine.State(name) == nil {
		return nil, nil, invalid("State not found in definition")
	}
	return machine, machine.State(name), nil
}

// machineAround gives a lone state the states that it leads to.
func machineAround(state payload.Value) payload.Value {
	states := []payload.Member{{Key: teststate.Name, Value: state}}
	targets := []payload.Value{payload.Field(state, "Next"), payload.Field(state, "Default")}
	for _, key := range []string{"Choices", "Catch"} {
		for _, way := range payload.ItemsOf(payload.Field(state, key)) {
			targets = append(targets, payload.Field(way, "Next"))
		}
	}
	known := map[string]bool{"": true, teststate.Name: true}
	for _, target := range targets {
		if name := payload.StringOf(target); !known[name] {
			known[name], states = true, append(states, payload.Member{Key: name, Value: payload.ObjectOf("Type", payload.String(asl.Succeed))})
		}
	}
	return payload.ObjectOf("StartAt", payload.String(teststate.Name)).With("States", payload.NewObject(states...))
}

func (in *testRequest) variables() (*payload.Object, error) {
	if in.Variables == nil {
		return nil, nil
	}
	value, _ := payload.Parse(*in.Variables)
	if variables, ok := value.(*payload.Object); ok {
		return variables, nil
	}
	return nil, invalid("Variables must be a JSON object")
}

// test checks the mock, the context and the configuration against the state.
func (in *testRequest) test(machine *asl.Machine, state *asl.State) (test teststate.Test, err error) {
	c, resource := in.Configuration, state.Resource
	test = teststate.Test{Retries: *cmp.Or(c.Retries, new(0)), Failures: *cmp.Or(c.Failures, new(0)), ReaderData: c.ReaderData}
	hasBranches := len(state.Branches) > 0
	switch {
	case in.Mock == nil && hasBranches:
		return test, refuse("InvalidDefinition", "TestState API does not support Map or Parallel states. Supported state types include: [Task, Wait, Pass, Succeed, Fail, Choice]")
	case in.Mock == nil && (resource.Sync || resource.Callback || resource.Kind == asl.Activity):
		return test, refuse("InvalidDefinition", "TestState API supports activities, .sync and .waitForTaskToken only when a mock is specified")
	case in.Mock == nil:
		return test, nil
	case state.Type != asl.Task && !hasBranches:
		return test, invalid("State type '%s' is not supported when a mock is specified", state.Type)
	case state.Type != asl.Map && (c.Failures != nil || c.ReaderData != nil):
		return test, invalid("MapIterationFailureCount and MapItemReaderData are only supported for a Map state")
	case hasBranches && in.Mock.Error != nil && in.Mock.Result == nil && c.CausedBy == nil:
		return test, invalid("ErrorCausedByState must be specified when an error is mocked for a Map or Parallel state")
	case c.CausedBy != nil && !contains(state, machine.State(*c.CausedBy)):
		return test, invalid("ErrorCausedByState must name a state inside the Map or Parallel state under test")
	}
	if test.Answer, err = in.Mock.answer(state); err == nil && in.Context != nil {
		if test.Context, err = readContext(*in.Context, resource); err != nil {
			err = invalid("Invalid Context object provided: %s", err)
		}
	}
	return test, err
}

// contains reports whether a state, which may be nil, is in the branches of another at any depth.
func contains(outer, inner *asl.State) bool {
	return inner != nil && (inner.Scope.Parent == outer || contains(outer, inner.Scope.Parent))
}

func (m *testMock) answer(state *asl.State) (*runtime.Answer, error) {
	if err := cmp.Or(checkEnum("mock.fieldValidationMode", m.Validation, "STRICT", "PRESENT", "NONE"), checkPayload("mock.result", m.Result)); err != nil {
		return nil, err
	}
	if (m.Result == nil) == (m.Error == nil) {
		return nil, invalid("A test mock should have only one of the following fields: [result, errorOutput].")
	}
	if m.Error != nil {
		err := cmp.Or(api.CheckLength("mock.errorOutput.error", m.Error.Error, 1, service.MaxErrorLength), api.CheckLength("mock.errorOutput.cause", &m.Error.Cause, 0, service.MaxCauseLength))
		if err != nil {
			return nil, err
		}
		return &runtime.Answer{Failure: &history.Failure{Error: *m.Error.Error, Cause: m.Error.Cause}}, nil
	}
	result, err := payload.Parse(*m.Result)
	items, isArray := result.(*payload.Array)
	switch exports := state.Map != nil && state.Map.WritesToS3(); {
	case err != nil:
		return nil, invalid("Mocked result must be valid JSON")
	case exports && payload.Kind(result) != "object":
		return nil, invalid("Mocked result must be a JSON object.")
	case !exports && state.Type != asl.Task && !isArray:
		return nil, invalid("Mocked result must be an array.")
	case state.Type == asl.Parallel && items.Len() != len(state.Branches):
		return nil, invalid("Mocked result must contain the same number of items as number of Parallel branches.")
	}
	return &runtime.Answer{Result: result}, nil
}

func readContext(text string, resource asl.Resource) (*payload.Object, error) {
	// The fields that a mocked context object may have, with their kinds. "" is any.
	contextKinds := map[string]map[string]string{
		"Execution":    {"Id": "string", "Input": "", "Name": "string", "RoleArn": "string", "StartTime": "string", "RedriveCount": "number", "RedriveTime": "string"},
		"State":        {"EnteredTime": "string", "Name": "string", "RetryCount": "number"},
		"StateMachine": {"Id": "string", "Name": "string"},
		"Task":         {"Token": "string"},
	}
	value, _ := payload.Parse(text)
	context, ok := value.(*payload.Object)
	if !ok {
		return nil, errors.New("it must be a JSON object")
	}
	for _, part := range context.Members() {
		fields, isObject := part.Value.(*payload.Object)
		switch {
		case contextKinds[part.Key] == nil:
			return nil, fmt.Errorf("the field '%s' is not allowed", part.Key)
		case !isObject:
			return nil, fmt.Errorf("the field '%s' must be an object", part.Key)
		case part.Key == "Task" && !resource.Sync && !resource.Callback:
			return nil, fmt.Errorf("it contains '%s', and the state is not a Task with '.sync' or '.waitForTaskToken'", part.Key)
		}
		for _, field := range fields.Members() {
			if kind, allowed := contextKinds[part.Key][field.Key]; !allowed {
				return nil, fmt.Errorf("the field '%s' is not allowed", field.Key)
			} else if kind != "" && payload.Kind(field.Value) != kind {
				return nil, fmt.Errorf("the field '%s' must be a %s", field.Key, kind)
			}
		}
	}
	return context, nil
}
