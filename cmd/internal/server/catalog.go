package server

import (
	"strings"

	"stepback/history"
)

// catalog holds the machines and activities of one account and region. Server.mu guards it.
// Its operations are in the file of each resource, and touch no execution.
type catalog struct {
	home       history.ARN         // never changes
	machines   map[string]*machine // by name
	activities map[string]*activity
}

func noMachine(arn string) error {
	return refuse("StateMachineDoesNotExist", "State Machine Does Not Exist: '%s'", arn)
}

// machineOf is the machine that an ARN belongs to, or nil. The ARN may be of a version, an execution or a Map Run.
func (c *catalog) machineOf(arn history.ARN) *machine {
	if name, _, _ := strings.Cut(arn.Name(), "/"); arn.Account == c.home.Account && arn.Region == c.home.Region {
		return c.machines[name]
	}
	return nil
}

// qualified finds a machine by an ARN that may end in a version or an alias.
func (c *catalog) qualified(text *string) (m *machine, qualifier string, err error) {
	arn, err := parseARN("stateMachineArn", text, "stateMachine")
	if err != nil {
		return nil, "", err
	}
	if strings.Contains(arn.Name(), "/") {
		return nil, "", invalid("The ARN of a Distributed Map state is not supported for this API")
	}
	if m = c.machineOf(arn); m == nil {
		return nil, "", noMachine(*text)
	}
	return m, strings.Join(arn.Resource[2:], ":"), nil
}

// unqualified finds a machine by its own ARN.
func (c *catalog) unqualified(text *string) (*machine, error) {
	m, qualifier, err := c.qualified(text)
	if qualifier != "" {
		return nil, noMachine(*text)
	}
	return m, err
}

// reap forgets a deleted machine, once none of its executions runs.
func (c *catalog) reap(m *machine) {
	if m.deleting.Load() && m.running == 0 && c.machines[m.name] == m {
		delete(c.machines, m.name)
	}
}
