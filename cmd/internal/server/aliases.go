package server

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"stepback/cmd/internal/api"
	"stepback/history"
	"stepback/history/lazy"
)

const maxAliases = 100

// alias is stored as DescribeStateMachineAlias gives it.
type alias struct {
	ARN         string  `json:"stateMachineAliasArn"`
	Name        string  `json:"name"`
	Description string  `json:"description,omitzero"`
	Routes      []route `json:"routingConfiguration"`
	Created     float64 `json:"creationDate"`
	Updated     float64 `json:"updateDate"`
}

type route struct {
	Version string `json:"stateMachineVersionArn"`
	Weight  int    `json:"weight"`
}

// choose draws the version for one execution.
func (m *machine) choose(a *alias) *version {
	chosen := a.Routes[len(a.Routes)-1]
	if rand.IntN(100) < a.Routes[0].Weight {
		chosen = a.Routes[0]
	}
	arn, _ := history.ParseARN(chosen.Version)
	return m.versions[arn.Execution()]
}

// aliasesOf are those that route to a version, or all of them for "".
func (m *machine) aliasesOf(version string) (aliases []*alias) {
	for _, a := range m.aliases {
		if version == "" || slices.ContainsFunc(a.Routes, func(r route) bool { return r.Version == version }) {
			aliases = append(aliases, a)
		}
	}
	return aliases
}

// routed checks a routing configuration, and finds the machine whose versions it names.
func (c *catalog) routed(routes []route) (*machine, error) {
	if len(routes) < 1 || len(routes) > 2 {
		return nil, api.Violation("routingConfiguration", "have a length of 1 or 2")
	}
	var arns []history.ARN
	sum := 0
	for i, r := range routes {
		member := fmt.Sprintf("routingConfiguration.%d.member.", i+1)
		arn, err := parseARN(member+"stateMachineVersionArn", &r.Version, "stateMachine")
		if err = cmp.Or(checkRange(member+"weight", &r.Weight, 0, 100), err); err != nil {
			return nil, err
		}
		if !isVersion(arn.Execution()) {
			return nil, invalid("Routing configuration must contain state machine version ARNs. Received: [%s]", r.Version)
		}
		arns, sum = append(arns, arn), sum+r.Weight
	}
	switch {
	case len(routes) == 2 && routes[0].Version == routes[1].Version:
		return nil, invalid("Routing configuration must contain distinct state machine version ARNs. Received: [%s] twice", routes[0].Version)
	case arns[0].Name() != arns[len(arns)-1].Name():
		return nil, errMixedRoutes
	case sum != 100:
		return nil, invalid("Sum of routing configuration weights must equal 100. Received: %d", sum)
	}
	for _, arn := range arns {
		if m := c.machineOf(arn); m == nil || m.versions[arn.Execution()] == nil {
			return nil, notFound()
		}
	}
	m := c.machineOf(arns[0])
	return m, m.checkActive()
}

var errMixedRoutes = invalid("Routing configuration must contain versions of the alias's own state machine")

type aliasRequest struct {
	ARN         *string `json:"stateMachineAliasArn"`
	MachineARN  *string `json:"stateMachineArn"`
	Name        *string `json:"name"`
	Description *string `json:"description"`
	Routes      []route `json:"routingConfiguration"`
	Paging
}

type listedAlias struct {
	ARN     string  `json:"stateMachineAliasArn"`
	Created float64 `json:"creationDate"`
}

func (a *alias) listed() listedAlias { return listedAlias{a.ARN, a.Created} }

var aliasName = lazy.Regexp(`^[a-zA-Z0-9_\-.]+$`)

func (c *catalog) createAlias(in aliasRequest) (out listedAlias, err error) {
	if err := cmp.Or(api.CheckLength("name", in.Name, 1, maxName), api.CheckLength("description", in.Description, 0, maxDescription)); err != nil {
		return out, err
	}
	if !aliasName().MatchString(*in.Name) || isVersion(*in.Name) {
		return out, api.Violation("name", `satisfy regular expression pattern: ^(?=.*[a-zA-Z_\-\.])[a-zA-Z0-9_\-\.]+$`)
	}
	m, err := c.routed(in.Routes)
	if err != nil {
		return out, err
	}
	now := history.EpochSeconds(time.Now())
	a := &alias{m.arn + ":" + *in.Name, *in.Name, *cmp.Or(in.Description, new(string)), in.Routes, now, now}
	switch old := m.aliases[a.Name]; {
	case old != nil && old.Description == a.Description && slices.Equal(old.Routes, a.Routes):
		return old.listed(), nil
	case old != nil:
		return out, refuse("ConflictException", "Failed to create alias because an alias with the same name and a different routing configuration already exists.")
	case len(m.aliases) >= maxAliases:
		return out, refuse("ServiceQuotaExceededException", "A state machine has at most %d aliases.", maxAliases)
	}
	m.aliases[a.Name] = a
	return a.listed(), nil
}

// findAlias gives nil, and no error, for one that does not exist.
func (c *catalog) findAlias(text *string) (*machine, *alias, error) {
	arn, err := parseARN("stateMachineAliasArn", text, "stateMachine")
	if name := arn.Execution(); err == nil && (name == "" || isVersion(name)) {
		err = invalid("'%s' is not the ARN of a state machine alias", *text)
	}
	if m := c.machineOf(arn); m != nil && err == nil {
		return m, m.aliases[arn.Execution()], nil
	}
	return nil, nil, err
}

func (c *catalog) describeAlias(in aliasRequest) (alias, error) {
	_, a, err := c.findAlias(in.ARN)
	if a == nil {
		return alias{}, cmp.Or(err, notFound())
	}
	return *a, nil
}

func (c *catalog) updateAlias(in aliasRequest) (out updatedMachine, err error) {
	m, a, err := c.findAlias(in.ARN)
	if in.Description == nil && in.Routes == nil {
		return out, cmp.Or(err, invalid("Either the description or the routing configuration must be specified"))
	}
	if err = cmp.Or(err, api.CheckLength("description", in.Description, 0, maxDescription)); err != nil || a == nil {
		return out, cmp.Or(err, notFound())
	}
	if in.Routes != nil {
		if owner, err := c.routed(in.Routes); err != nil || owner != m {
			return out, cmp.Or(err, errMixedRoutes)
		}
		a.Routes = in.Routes
	}
	a.Description, a.Updated = *cmp.Or(in.Description, &a.Description), history.EpochSeconds(time.Now())
	return updatedMachine{Updated: a.Updated}, nil
}

func (c *catalog) deleteAlias(in aliasRequest) (empty, error) {
	m, a, err := c.findAlias(in.ARN)
	if a != nil {
		delete(m.aliases, a.Name)
	}
	return empty{}, err
}

func (c *catalog) listAliases(in aliasRequest) (out listing[listedAlias], err error) {
	m, qualifier, err := c.qualified(in.MachineARN)
	if err != nil {
		return out, err
	}
	version := ""
	if qualifier != "" {
		if version = *in.MachineARN; m.versions[qualifier] == nil {
			return out, notFound()
		}
	}
	return page("stateMachineAliases", in.Paging, slices.Values(m.aliasesOf(version)), func(a *alias) string { return a.Name }, (*alias).listed)
}
