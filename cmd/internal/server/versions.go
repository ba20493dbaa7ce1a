package server

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"stepback/cmd/internal/api"
	"stepback/history"
	"stepback/history/lists"
)

const maxDescription = 256

type version struct {
	*revision
	number      int64
	arn         string
	description string
	created     time.Time
}

// Publishing is the members with which a create or an update publishes a version.
type Publishing struct {
	Publish     bool   `json:"publish"`
	Description string `json:"versionDescription"`
}

func (p Publishing) check() error {
	if p.Description != "" && !p.Publish {
		return invalid("Version description can only be set when publish is true")
	}
	return api.CheckLength("versionDescription", &p.Description, 0, maxDescription)
}

// publishIf gives the version's ARN, or "" if none is asked for.
func (m *machine) publishIf(p Publishing) (string, error) {
	if !p.Publish {
		return "", nil
	}
	v, err := m.publish(p.Description)
	return v.arn, err
}

// publish gives the current revision's version, which may exist already.
func (m *machine) publish(description string) (version, error) {
	if last := m.versions[strconv.FormatInt(m.lastVersion, 10)]; last != nil && last.revision == m.current {
		return *last, nil
	}
	if len(m.versions) >= maxVersions {
		return version{}, refuse("ServiceQuotaExceededException", "A state machine has at most %d versions.", maxVersions)
	}
	m.lastVersion++
	number := strconv.FormatInt(m.lastVersion, 10)
	v := version{m.current, m.lastVersion, m.arn + ":" + number, description, time.Now()}
	m.versions[number] = &v
	return v, nil
}

func isVersion(qualifier string) bool {
	return qualifier != "" && strings.Trim(qualifier, "0123456789") == ""
}

type versionRequest struct {
	MachineARN  *string `json:"stateMachineArn"`
	ARN         *string `json:"stateMachineVersionArn"`
	Revision    string  `json:"revisionId"`
	Description string  `json:"description"`
	Paging
}

type listedVersion struct {
	ARN     string  `json:"stateMachineVersionArn"`
	Created float64 `json:"creationDate"`
}

func (v *version) listed() listedVersion {
	return listedVersion{v.arn, history.EpochSeconds(v.created)}
}

func (c *catalog) publishVersion(in versionRequest) (out listedVersion, err error) {
	m, err := c.unqualified(in.MachineARN)
	if err != nil {
		return out, err
	}
	if err := cmp.Or(m.checkActive(), api.CheckLength("description", &in.Description, 0, maxDescription)); err != nil {
		return out, err
	}
	if current := cmp.Or(m.current.id, "INITIAL"); in.Revision != "" && in.Revision != current {
		return out, refuse("ConflictException", "Failed to publish the State Machine version for revision %s. The current State Machine revision is %s.", in.Revision, current)
	}
	v, err := m.publish(in.Description)
	return v.listed(), err
}

func (c *catalog) deleteVersion(in versionRequest) (none empty, err error) {
	arn, err := parseARN("stateMachineVersionArn", in.ARN, "stateMachine")
	if err != nil {
		return none, err
	}
	if !isVersion(arn.Execution()) {
		return none, invalid("'%s' is not the ARN of a state machine version", *in.ARN)
	}
	m := c.machineOf(arn)
	if m == nil {
		return none, nil
	}
	if users := m.aliasesOf(*in.ARN); len(users) > 0 {
		names := lists.Map(users, func(a *alias) string { return a.Name })
		slices.Sort(names)
		return none, refuse("ConflictException", "Version to be deleted must not be referenced by an alias. Current list of aliases referencing this version: [%s]", strings.Join(names, ", "))
	}
	delete(m.versions, arn.Execution())
	return none, nil
}

func (c *catalog) listVersions(in versionRequest) (out listing[listedVersion], err error) {
	m, err := c.unqualified(in.MachineARN)
	if err != nil {
		return out, err
	}
	return page("stateMachineVersions", in.Paging, maps.Values(m.versions), func(v *version) string { return descending(v.number) }, (*version).listed)
}
