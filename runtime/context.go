package runtime

import (
	"cmp"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/service"
)

var startDetails = &history.Details{RoleARN: "arn:aws:iam::" + service.LocalAccount + ":role/stepback"}

func (p *process) identity() service.Identity {
	run := p.run
	if p.mapRun != nil && run.ARN == "" {
		run = &history.Run{ARN: p.mapRun.record.ChildARN(p.hop.Index)}
	}
	return service.IdentityOf(run)
}

func (p *process) region() string {
	for p.caller != nil {
		p = p.caller.thread.process
	}
	arn, _ := history.ParseARN(p.run.ARN)
	return cmp.Or(arn.Region, service.LocalARN.Region)
}

// context is the context object, $$.
func (e *env) context() *payload.Object {
	v := e.visit
	p := v.thread.process
	id := p.identity()
	var redrives, redriven, retries, task, mapItem payload.Value
	if p.run.Workflow != history.ExpressSync {
		redrives = payload.Int(p.redrives + p.run.Restarts())
	}
	if p.redrives > 0 {
		redriven = payload.String(p.redriven.ISO())
	}
	if hasHandlers(v.state) {
		retries = payload.Int(v.retries.Total())
	}
	if hasToken(v.state.Resource) {
		task = payload.ObjectOf("Token", payload.String(cmp.Or(e.token, v.token())))
	}
	if e.item != nil {
		mapItem = payload.ObjectOf("Item", e.item)
	}
	if p.given != nil {
		return p.given.With("Map", cmp.Or(mapItem, p.given.Get("Map")))
	}
	role := cmp.Or(p.run.Events[0].Details, startDetails).RoleARN
	return payload.NewObject([]payload.Member{
		{Key: "Execution", Value: payload.NewObject([]payload.Member{
			{Key: "Id", Value: payload.String(id.String())},
			{Key: "Input", Value: p.input()},
			{Key: "StartTime", Value: payload.String(p.began.ISO())},
			{Key: "Name", Value: payload.String(id.Execution())},
			{Key: "RoleArn", Value: payload.String(role)},
			{Key: "RedriveCount", Value: redrives},
			{Key: "RedriveTime", Value: redriven},
		}...)},
		{Key: "StateMachine", Value: payload.ObjectOf("Id", payload.String(id.MachineARN())).With("Name", payload.String(id.Unlabelled()))},
		{Key: "State", Value: payload.NewObject([]payload.Member{
			{Key: "Name", Value: payload.String(v.state.Name)},
			{Key: "EnteredTime", Value: payload.String(v.enteredAt.ISO())},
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

// token is the task token of this try.
func (v *visit) token() string {
	at := v.draw().Named("token")
	drawn := fmt.Appendf(nil, "%016x%016x%016x", at, at.Then(0), at.Then(1))
	if mailbox := v.thread.process.x.config.Callbacks.Mailbox; mailbox != nil {
		sum := sha512.Sum384(append(drawn, mailbox.Secret...))
		drawn = sum[:]
	}
	return service.TokenPrefix + base64.RawStdEncoding.EncodeToString(drawn)
}
