package app

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"stepback/cmd/internal/worker"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
)

// DefaultCallbackWait is how long real code may be silent before the simulated clock runs on without it.
const DefaultCallbackWait = "10s"

// serveCallbacks opens the endpoint for task tokens, if it is wanted and a machine has a Task that waits for one.
func (s *Setup) serveCallbacks(wanted bool) error {
	patience, err := clock.ParseDuration(cmp.Or(s.Spec.CallbackWait, DefaultCallbackWait))
	if err != nil {
		return &BadValue{"callback-wait", s.Spec.CallbackWait, err}
	}
	port := s.Spec.CallbackPort
	if port < 0 || port > math.MaxUint16 {
		return &BadValue{"callback-port", strconv.FormatInt(port, 10), errors.New("a port is from 1 to 65535")}
	}
	if !wanted || s.Spec.Answers == NoAnswers || !slices.ContainsFunc(s.machines(), hasCallback) {
		return nil
	}
	mailbox, url, err := worker.ServeCallbacks(uint16(port))
	if err != nil {
		return &BadValue{"callback-port", strconv.FormatInt(port, 10), err}
	}
	s.Config.Callbacks = runtime.Callbacks{Mailbox: mailbox, Patience: patience, Untimed: s.Spec.DebugHandler != ""}
	if s.Handlers != nil {
		s.Handlers.Options.CallbackEndpoint = url
	}
	return nil
}

// callbackWarnings name the callback Tasks that an endpoint leaves aside, and that no other real code takes.
func (s *Setup) callbackWarnings() (warnings []Warning) {
	if s.Spec.CallbackPort != 0 || s.Spec.Answers == NoAnswers {
		return nil
	}
	for _, machine := range s.machines() {
		for _, state := range machine.States {
			setting := "lambda-endpoint"
			if !state.Resource.Callback || s.hasCommand(state) {
				continue
			} else if worker.CallsService(state.Resource) && s.Spec.ServiceEndpoint != "" {
				setting = "service-endpoint"
			} else if !worker.CallsLambda(state.Resource) || s.Spec.LambdaEndpoint == "" || s.Spec.Handlers {
				continue
			}
			warnings = append(warnings, Warning{NoCallbackPort, state.Name, setting})
		}
	}
	return warnings
}

func hasCallback(machine *asl.Machine) bool {
	return slices.ContainsFunc(machine.States, func(s *asl.State) bool { return s.Resource.Callback })
}
