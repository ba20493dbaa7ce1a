package service

import (
	"cmp"
	"strings"

	"stepback/history"
	"stepback/runtime/asl"
	"stepback/runtime/internal/random"
)

// LocalARN has the account and the region of a simulated execution.
var LocalARN = history.ARN{Partition: "aws", Service: "states", Region: "us-east-1", Account: LocalAccount}

// LocalAccount is the account that AWS's documentation uses.
const LocalAccount = "123456789012"

// NewRun is an empty history, with the ARN that a simulated execution gets.
func NewRun(machine *asl.Machine, machineName, name string, workflow history.Workflow) *history.Run {
	arn := LocalARN.With("execution", machineName, name)
	if workflow.IsExpress() {
		arn = LocalARN.With("express", machineName, name, random.Place(0).Named(name).UUID())
	}
	return &history.Run{Name: name, ARN: arn.String(), Machine: machineName, Definition: machine.Source, Workflow: workflow}
}

// Identity is the ARN of an execution. A bare history has none, so it gets a stand-in.
type Identity struct{ history.ARN }

// IdentityOf reads the names out of a run's ARN.
func IdentityOf(run *history.Run) Identity {
	if arn, _ := history.ParseARN(run.ARN); len(arn.Resource) >= 3 {
		return Identity{arn}
	}
	return Identity{LocalARN.With("execution", cmp.Or(run.Machine, "StateMachine"), cmp.Or(run.Name, "execution"))}
}

// MachineARN is the ARN of the execution's state machine.
func (id Identity) MachineARN() string { return id.With("stateMachine", id.Name()).String() }

// Unlabelled is the machine's name, without the label that it has for a Map Run's child.
func (id Identity) Unlabelled() string {
	name, _, _ := strings.Cut(id.Name(), "/")
	return name
}

// IsChild reports whether a Map Run started the execution.
func (id Identity) IsChild() bool { return id.Name() != id.Unlabelled() }

// The form of a simulated task token.
const (
	TokenPrefix = "AQCEAAAAKgAAAAMAAAAAAAAA"
	TokenLength = len(TokenPrefix) + 64
)
