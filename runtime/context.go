package runtime

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// localARN has the account and the region of a simulated execution.
var localARN = history.ARN{Partition: "aws", Service: "states", Region: "us-east-1", Account: localAccount}

const localAccount = "123456789012"

var startDetails = &history.Details{RoleARN: "arn:aws:iam::" + localAccount + ":role/stepback"}

func newRun(machine *asl.Machine, machineName, name string, workflow history.Workflow) *history.Run {
	arn := localARN.With("execution", machineName, name)
	if workflow.IsExpress() {
		arn = localARN.With("express", machineName, name, place(0).named(name).uuid())
	}
	return &history.Run{Name: name, ARN: arn.String(), Machine: machineName, Definition: machine.Source, Workflow: workflow}
}

// identity is the ARN of an execution. A bare history has none, so it gets a stand-in.
type identity struct{ history.ARN }

func (p *process) identity() identity {
	run := p.run
	if p.mapRun != nil && run.ARN == "" {
		run = &history.Run{ARN: p.mapRun.record.ChildARN(p.hop.Index)}
	}
	return identityOf(run)
}

func identityOf(run *history.Run) identity {
	if arn, _ := history.ParseARN(run.ARN); len(arn.Resource) >= 3 {
		return identity{arn}
	}
	return identity{localARN.With("execution", cmp.Or(run.Machine, "StateMachine"), cmp.Or(run.Name, "execution"))}
}

func (id identity) machineARN() string { return id.With("stateMachine", id.Name()).String() }

// unlabelled is the machine's name, without the label that it has for a Map Run's child.
func (id identity) unlabelled() string {
	name, _, _ := strings.Cut(id.Name(), "/")
	return name
}

func (id identity) isChild() bool { return id.Name() != id.unlabelled() }

func (p *process) region() string {
	for p.caller != nil {
		p = p.caller.thread.process
	}
	arn, _ := history.ParseARN(p.run.ARN)
	return cmp.Or(arn.Region, localARN.Region)
}

// context is the context object, $$.
func (e *env) context() payload.Value {
	v := e.visit
	p := v.thread.process
	id := p.identity()
	var redrives, redriven, retries, task, mapItem payload.Value
	if p.run.Workflow != history.ExpressSync {
		redrives = payload.Int(p.redrives + p.run.Restarts())
	}
	if p.redrives > 0 {
		redriven = payload.String(p.redriven.iso())
	}
	if hasHandlers(v.state) {
		retries = payload.Int(v.retryCount())
	}
	if hasToken(v.state.Resource) {
		task = object("Token", payload.String(cmp.Or(e.token, v.token())))
	}
	if e.item != nil {
		mapItem = object("Item", e.item)
	}
	role := cmp.Or(p.run.Events[0].Details, startDetails).RoleARN
	return payload.NewObject([]payload.Member{
		{Key: "Execution", Value: payload.NewObject([]payload.Member{
			{Key: "Id", Value: payload.String(id.String())},
			{Key: "Input", Value: p.input()},
			{Key: "StartTime", Value: payload.String(p.began.iso())},
			{Key: "Name", Value: payload.String(id.Execution())},
			{Key: "RoleArn", Value: payload.String(role)},
			{Key: "RedriveCount", Value: redrives},
			{Key: "RedriveTime", Value: redriven},
		}...)},
		{Key: "StateMachine", Value: object("Id", payload.String(id.machineARN())).With("Name", payload.String(id.unlabelled()))},
		{Key: "State", Value: payload.NewObject([]payload.Member{
			{Key: "Name", Value: payload.String(v.state.Name)},
			{Key: "EnteredTime", Value: payload.String(v.enteredAt.iso())},
			{Key: "RetryCount", Value: retries},
		}...)},
		{Key: "Task", Value: task},
		{Key: "Map", Value: mapItem},
	}...)
}

// hasToken reports whether a Task has $$.Task.Token. A resource that ends in a placeholder may be a callback.
func hasToken(resource asl.Resource) bool {
	return resource.Callback || resource.Sync || resource.Kind == asl.Activity || strings.HasSuffix(resource.ARN, "}")
}

const (
	tokenPrefix = "AQCEAAAAKgAAAAMAAAAAAAAA"
	tokenLength = len(tokenPrefix) + 64
)

// token is the task token of this try.
func (v *visit) token() string {
	at := v.draw().named("token")
	return tokenPrefix + base64.RawStdEncoding.EncodeToString(fmt.Appendf(nil, "%016x%016x%016x", at, at.then(0), at.then(1)))
}
