package runtime

import (
	"cmp"
	"fmt"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/integration"
	"stepback/runtime/internal/ceiling"
	"stepback/runtime/internal/random"
	"stepback/runtime/service"
)

// nestedMachine is the name of the supplied machine that the call starts, or "".
func (x *Execution) nestedMachine(call *Call) string {
	if len(x.config.Machines) == 0 || !integration.StartsExecution(call.State.Resource) {
		return ""
	}
	return integration.MachineAt(payload.StringOf(payload.Field(call.Input, "StateMachineArn")), x.config.Machines)
}

// startNested starts the execution that the call names, and completes its reply as far as it can.
func (v *visit) startNested(answer *reply) {
	c, parent := v.call, v.thread.process
	x, resource := parent.x, v.state.Resource
	if len(parent.hops()) >= ceiling.Nesting {
		x.halt(fmt.Errorf("stopped at stepback's own limit: %q starts an execution nested more than %d deep", v.state.Name, ceiling.Nesting))
		return
	}
	input := integration.JSONIn(payload.Field(c.Input, "Input"))
	if input == nil || input == (payload.Null{}) {
		input = payload.NewObject()
	}
	workflow := history.Standard
	if integration.StartsExpress(resource) {
		workflow = history.ExpressSync
	}
	machine := x.config.Machines[answer.machine]
	name := cmp.Or(payload.StringOf(payload.Field(c.Input, "Name")), v.draw().Named("nested").UUID())
	run := service.NewRun(machine, answer.machine, name, workflow)
	names := x.namesOf(answer.machine)
	running, err := names.Claim(name, workflow, payload.Of(input), x.Now())
	if err != nil {
		answer.Failure = integration.AlreadyExists(run, resource)
		return
	}
	if running != nil && !integration.WaitsForNested(resource) {
		answer.Result = integration.Started(running, resource)
		return
	}
	names.Add(run)
	parent.run.Nested = append(parent.run.Nested, history.Nested{Event: c.started, Run: run})
	p := v.newNested(len(parent.run.Nested)-1, machine)
	p.start(payload.Of(input))

	answer.Result = integration.Started(run, resource)
	answer.receipt = payload.Of(answer.Result)
	if integration.WaitsForNested(resource) {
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
	c.reply.Result, c.reply.Failure = integration.Ended(p.run, v.state.Resource)
	if c.Completion != nil {
		c.reply.Answer = *c.Completion
	}
	v.awaitReply()
}

// callersByToken are the .waitForTaskToken calls that wait for p, or for an execution that p is part of.
func (p *process) callersByToken() map[string]*attempt {
	calls := map[string]*attempt{}
	for ; p.caller != nil; p = p.caller.thread.process {
		if v := p.caller; v.call != nil && v.call.nested == p && v.state.Resource.Callback {
			calls[cmp.Or(v.call.Token, v.token())] = v.call
		}
	}
	return calls
}
