package runtime

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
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
	arn := stringOf(payload.Field(call.Input, "StateMachineArn"))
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
	input := cmp.Or[payload.Value](payload.Field(c.Input, "Input"), payload.Null{})
	if text, ok := input.(payload.String); ok {
		input = cmp.Or(payload.Raw(string(text)).Value(), input)
	}
	if input == (payload.Null{}) {
		input = payload.NewObject()
	}
	workflow := history.Standard
	if startsExpress(resource) {
		workflow = history.ExpressSync
	}
	machine := x.config.Machines[answer.machine]
	name := cmp.Or(stringOf(payload.Field(c.Input, "Name")), v.draw().named("nested").uuid())
	run := newRun(machine, answer.machine, name, workflow)
	parent.run.Nested = append(parent.run.Nested, history.Nested{Event: c.started, Run: run})
	p := v.newNested(len(parent.run.Nested)-1, machine)
	p.start(payload.Of(input))

	answer.Answer = startedAnswer(run)
	answer.receipt = payload.Of(answer.Result)
	if waitsForNested(resource) {
		answer.pending, c.nested = true, p
	}
}

func waitsForNested(resource asl.Resource) bool {
	return resource.Sync || resource.Callback || startsExpress(resource)
}

// startedAnswer is StartExecution's response.
func startedAnswer(run *history.Run) Answer {
	return Answer{Result: object("ExecutionArn", payload.String(run.ARN)).With("StartDate", payload.Int(int(instant(run.Events[0].Time))))}
}

func (v *visit) newNested(index int, machine *asl.Machine) *process {
	parent := v.thread.process
	run := parent.run.Nested[index].Run
	p := parent.x.newProcess(run, machine, place(0).named(run.ARN))
	p.caller, p.hop = v, history.Hop{MapRun: -1, Index: index}
	return p
}

// nestedEnded answers the Task that waits for p, if one does.
func (v *visit) nestedEnded(p *process) {
	c := v.call
	if c == nil || c.nested != p {
		return
	}
	c.nested, c.ends = nil, p.x.now+transitionTime
	c.reply.Answer = nestedAnswer(p.run, v.state.Resource)
	v.awaitReply()
}

func nestedAnswer(run *history.Run, resource asl.Resource) Answer {
	first, last := &run.Events[0], run.Last()
	succeeded := run.Status() == history.Succeeded
	if resource.Callback && succeeded {
		return Answer{Result: last.Payload.Value()} // taken for what it sent with the token
	}
	member := func(text payload.Text) payload.Value {
		if strings.HasSuffix(resource.Action, ":2") && succeeded {
			return text.Value()
		}
		return optional(text.String())
	}
	var outputDetails payload.Value
	if succeeded {
		outputDetails = included
	}
	failure := cmp.Or(last.Failure, &history.Failure{})
	description := payload.NewObject([]payload.Member{
		{Key: "Cause", Value: optional(failure.Cause)},
		{Key: "Error", Value: optional(failure.Error)},
		{Key: "ExecutionArn", Value: payload.String(run.ARN)},
		{Key: "Input", Value: member(first.Payload)},
		{Key: "InputDetails", Value: included},
		{Key: "Name", Value: payload.String(run.Name)},
		{Key: "Output", Value: member(last.Payload)},
		{Key: "OutputDetails", Value: outputDetails},
		{Key: "StartDate", Value: payload.Int(int(instant(first.Time)))},
		{Key: "StateMachineArn", Value: payload.String(identityOf(run).machineARN())},
		{Key: "Status", Value: payload.String(run.Status())},
		{Key: "StopDate", Value: payload.Int(int(instant(last.Time)))},
	}...)
	if succeeded || startsExpress(resource) {
		return Answer{Result: description}
	}
	return Answer{Failure: &history.Failure{Error: errTaskFailed, Cause: payload.JSON(description)}}
}
