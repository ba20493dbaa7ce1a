package runtime

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/random"
	"stepback/runtime/service"
)

func startsExecution(resource asl.Resource) bool {
	action, _, _ := strings.Cut(resource.Action, ".")
	return (resource.Service == "states" || resource.Service == "aws-sdk:sfn") && action == "startExecution" || startsExpress(resource)
}

func startsExpress(resource asl.Resource) bool {
	return resource.Service == "aws-sdk:sfn" && resource.Action == "startSyncExecution"
}

// nestedMachine is the name of the supplied machine that the call starts, or "".
// The ARN may end in a version or an alias, or be a placeholder such as ${Billing.Arn}.
func (x *Execution) nestedMachine(call *Call) string {
	if len(x.config.Machines) == 0 || !startsExecution(call.State.Resource) {
		return ""
	}
	arn := payload.StringOf(payload.Field(call.Input, "StateMachineArn"))
	name := arn
	if _, rest, ok := strings.Cut(arn, ":stateMachine:"); ok {
		name, _, _ = strings.Cut(rest, ":")
	}
	bare := strings.TrimSuffix(strings.TrimPrefix(name, "${"), "}")
	spellings := []string{arn, name, bare, strings.TrimSuffix(bare, ".Arn"), strings.TrimSuffix(bare, "Arn")}
	for _, supplied := range slices.Sorted(maps.Keys(x.config.Machines)) {
		if slices.Contains(spellings, supplied) {
			return supplied
		}
	}
	return ""
}

// startNested starts the execution that the call names, and completes its reply as far as it can.
func (v *visit) startNested(answer *reply) {
	c, parent := v.call, v.thread.process
	x, resource := parent.x, v.state.Resource
	if len(parent.hops()) >= ownMaxNesting {
		x.halt(fmt.Errorf("stopped at stepback's own limit: %q starts an execution nested more than %d deep", v.state.Name, ownMaxNesting))
		return
	}
	input := jsonIn(payload.Field(c.Input, "Input"))
	if input == nil || input == (payload.Null{}) {
		input = payload.NewObject()
	}
	workflow := history.Standard
	if startsExpress(resource) {
		workflow = history.ExpressSync
	}
	machine := x.config.Machines[answer.machine]
	name := cmp.Or(payload.StringOf(payload.Field(c.Input, "Name")), v.draw().Named("nested").UUID())
	run := service.NewRun(machine, answer.machine, name, workflow)
	names := x.namesOf(answer.machine)
	running, err := names.Claim(name, workflow, payload.Of(input), x.Now())
	if err != nil {
		answer.Failure = alreadyExists(run, resource)
		return
	}
	if running != nil && !waitsForNested(resource) {
		answer.Answer = startedAnswer(running, resource)
		return
	}
	names.Add(run)
	parent.run.Nested = append(parent.run.Nested, history.Nested{Event: c.started, Run: run})
	p := v.newNested(len(parent.run.Nested)-1, machine)
	p.start(payload.Of(input))

	answer.Answer = startedAnswer(run, resource)
	answer.receipt = payload.Of(answer.Result)
	if waitsForNested(resource) {
		answer.pending, c.nested = true, p
	}
}

// namesOf are the execution names that a nested machine has used.
func (x *Execution) namesOf(machine string) *service.Names {
	if x.names[machine] == nil {
		x.names[machine] = &service.Names{}
	}
	return x.names[machine]
}

func alreadyExists(run *history.Run, resource asl.Resource) *history.Failure {
	service := "StepFunctions"
	if resource.Service != "states" {
		service = "Sfn"
	}
	return &history.Failure{Error: service + ".ExecutionAlreadyExistsException", Cause: fmt.Sprintf("Execution Already Exists: '%s'", run.ARN)}
}

func waitsForNested(resource asl.Resource) bool {
	return resource.Sync || resource.Callback || startsExpress(resource)
}

// startedAnswer is StartExecution's response.
func startedAnswer(run *history.Run, resource asl.Resource) Answer {
	return Answer{Result: payload.ObjectOf("ExecutionArn", payload.String(run.ARN)).With("StartDate", dateOf(&run.Events[0], resource))}
}

// dateOf is an event's time as the integration spells it.
func dateOf(e *history.Event, resource asl.Resource) payload.Value {
	if resource.Service == "states" {
		return payload.Int(int(clock.At(e.Time)))
	}
	return payload.String(clock.At(e.Time).ISO())
}

func (v *visit) newNested(index int, machine *asl.Machine) *process {
	parent := v.thread.process
	run := parent.run.Nested[index].Run
	p := parent.x.newProcess(run, machine, random.Place(0).Named(run.ARN))
	p.recording = parent.recording.Nested(index)
	p.caller, p.hop = v, history.NestedHop(index)
	return p
}

// nestedEnded answers the Task that waits for p, if one does.
func (v *visit) nestedEnded(p *process) {
	c := v.call
	if c == nil || c.nested != p {
		return
	}
	c.nested, c.ends = nil, p.x.now+clock.TransitionTime
	c.reply.Answer = nestedAnswer(p.run, v.state.Resource)
	v.awaitReply()
}

// sentBack is what an execution's last SendTaskSuccess or SendTaskFailure Task sent.
func sentBack(run *history.Run) (Answer, bool) {
	for _, e := range slices.Backward(run.Events) {
		if e.Type.CallStep() != "Scheduled" || e.Details == nil || e.Details.ResourceType != "aws-sdk:sfn" {
			continue
		}
		switch sent := e.Payload.Value(); e.Details.Resource {
		case "sendTaskSuccess":
			return Answer{Result: jsonIn(payload.Field(sent, "Output"))}, true
		case "sendTaskFailure":
			return Answer{Failure: &history.Failure{Error: payload.StringOf(payload.Field(sent, "Error")), Cause: payload.StringOf(payload.Field(sent, "Cause"))}}, true
		}
	}
	return Answer{}, false
}

// jsonIn reads a parameter that may be JSON or its text.
func jsonIn(parameter payload.Value) payload.Value {
	if text, ok := parameter.(payload.String); ok {
		return cmp.Or(payload.Raw(string(text)).Value(), parameter)
	}
	return parameter
}

func nestedAnswer(run *history.Run, resource asl.Resource) Answer {
	first, last := &run.Events[0], run.Last()
	succeeded := run.Status() == history.Succeeded
	if sent, ok := sentBack(run); ok && resource.Callback {
		return sent
	}
	if resource.Callback && succeeded {
		return Answer{Result: last.Payload.Value()} // its own code sent the token, for all that we can tell
	}
	member := func(text payload.Text) payload.Value {
		if strings.HasSuffix(resource.Action, ":2") && succeeded {
			return text.Value()
		}
		return payload.OptionalString(text.String())
	}
	var outputDetails payload.Value
	if succeeded {
		outputDetails = service.Included
	}
	var redrives payload.Value
	var redriveStatus, redriveReason string
	if !startsExpress(resource) {
		redrives = payload.Int(run.Redrives())
		redriveStatus, redriveReason = service.Redrivable(run, 0)
	}
	failure := cmp.Or(service.DescribedFailure(run), &history.Failure{})
	description := payload.NewObject([]payload.Member{
		{Key: "Cause", Value: payload.OptionalString(failure.Cause)},
		{Key: "Error", Value: payload.OptionalString(failure.Error)},
		{Key: "ExecutionArn", Value: payload.String(run.ARN)},
		{Key: "Input", Value: member(first.Payload)},
		{Key: "InputDetails", Value: service.Included},
		{Key: "Name", Value: payload.String(run.Name)},
		{Key: "Output", Value: member(last.Payload)},
		{Key: "OutputDetails", Value: outputDetails},
		{Key: "RedriveCount", Value: redrives},
		{Key: "RedriveStatus", Value: payload.OptionalString(redriveStatus)},
		{Key: "RedriveStatusReason", Value: payload.OptionalString(redriveReason)},
		{Key: "StartDate", Value: dateOf(first, resource)},
		{Key: "StateMachineArn", Value: payload.String(service.IdentityOf(run).MachineARN())},
		{Key: "Status", Value: payload.String(run.Status())},
		{Key: "StopDate", Value: dateOf(last, resource)},
	}...)
	if succeeded || startsExpress(resource) {
		return Answer{Result: description}
	}
	return Answer{Failure: &history.Failure{Error: errname.TaskFailed, Cause: payload.JSON(description)}}
}
