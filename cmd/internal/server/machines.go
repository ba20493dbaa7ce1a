package server

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"stepback/cmd/internal/api"
	"stepback/history"
)

type machine struct {
	name, arn string
	express   bool
	created   time.Time
	current   *revision
	tags      []tag
	deleting  atomic.Bool // it goes when its last execution has ended

	createdAs   Publishing
	versions    map[string]*version // by number
	lastVersion int64
	aliases     map[string]*alias

	executions map[string]*Execution // the Standard ones, by name
	running    int
}

// revision is what an update replaces, and a version keeps. It never changes.
type revision struct {
	id string // "" for the first
	*definition
	role     string
	settings Settings
	updated  time.Time
}

func (c *catalog) newMachine(name string, express bool, first *revision) *machine {
	return &machine{
		name: name, arn: c.home.With("stateMachine", name).String(), express: express, created: first.updated, current: first,
		versions: map[string]*version{}, aliases: map[string]*alias{}, executions: map[string]*Execution{},
	}
}

func (m *machine) kind() string {
	if m.express {
		return "EXPRESS"
	}
	return "STANDARD"
}

func (m *machine) checkActive() error {
	if m.deleting.Load() {
		return refuse("StateMachineDeleting", "State Machine is being deleted: '%s'", m.arn)
	}
	return nil
}

type machineRequest struct {
	ARN        *string `json:"stateMachineArn"`
	Name       *string `json:"name"`
	Definition *string `json:"definition"`
	Role       *string `json:"roleArn"`
	Type       string  `json:"type"`
	Tags       []tag   `json:"tags"`
	Settings
	Publishing
	Included
}

type createdMachine struct {
	ARN     string  `json:"stateMachineArn"`
	Created float64 `json:"creationDate"`
	Version string  `json:"stateMachineVersionArn,omitzero"`
}

func (s *Server) createMachine(_ context.Context, in machineRequest) (out createdMachine, err error) {
	tags, badTags := withTags(nil, in.Tags)
	if err := cmp.Or(checkName(in.Name), checkDefinition(in.Definition), checkRole(in.Role), checkType(in.Type), in.Settings.check(), in.Publishing.check(), badTags); err != nil {
		return out, err
	}
	first := &revision{role: *in.Role, settings: in.Settings, updated: time.Now()}
	if first.definition, err = s.compile(*in.Name, *in.Definition, in.Type == "EXPRESS"); err != nil {
		return out, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.catalog.machines[*in.Name]
	switch {
	case m == nil && len(s.catalog.machines) >= maxMachines:
		return out, refuse("StateMachineLimitExceeded", "stepback keeps at most %d state machines.", maxMachines)
	case m == nil:
		m = s.catalog.newMachine(*in.Name, in.Type == "EXPRESS", first)
		s.catalog.machines[m.name], m.tags, m.createdAs = m, tags, in.Publishing
	case m.deleting.Load():
		return out, m.checkActive()
	case m.current.text != first.text || m.kind() != cmp.Or(in.Type, "STANDARD") || !m.current.settings.equal(in.Settings) || m.createdAs.Publish != in.Publish:
		return out, refuse("StateMachineAlreadyExists", "State Machine Already Exists: '%s'", m.arn)
	case m.createdAs != in.Publishing:
		return out, refuse("ConflictException", "The state machine '%s' was published with another version description.", m.arn)
	}
	out = createdMachine{ARN: m.arn, Created: history.EpochSeconds(m.created)}
	out.Version, err = m.publishIf(in.Publishing)
	return out, err
}

type updatedMachine struct {
	Updated  float64 `json:"updateDate"`
	Revision string  `json:"revisionId,omitzero"`
	Version  string  `json:"stateMachineVersionArn,omitzero"`
}

func (s *Server) updateMachine(_ context.Context, in machineRequest) (out updatedMachine, err error) {
	s.mu.Lock()
	m, err := s.catalog.unqualified(in.ARN)
	s.mu.Unlock()
	if err = cmp.Or(err, in.Settings.check(), in.Publishing.check()); err != nil {
		return out, err
	}
	if in.Definition == nil && in.Role == nil && in.Settings == (Settings{}) {
		return out, refuse("MissingRequiredParameter", "Either the definition, the role ARN, the LoggingConfiguration, or the TracingConfiguration must be specified")
	}
	var compiled *definition
	if in.Role != nil {
		err = checkRole(in.Role)
	}
	if in.Definition != nil && err == nil {
		if err = checkDefinition(in.Definition); err == nil {
			compiled, err = s.compile(m.name, *in.Definition, m.express)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err = cmp.Or(err, m.checkActive()); err != nil {
		return out, err
	}
	old := m.current
	next := &revision{uuid.NewString(), cmp.Or(compiled, old.definition), *cmp.Or(in.Role, &old.role), in.over(old.settings), time.Now()}
	if next.text != old.text || next.role != old.role || !next.settings.equal(old.settings) {
		m.current = next
	}
	out = updatedMachine{Updated: history.EpochSeconds(m.current.updated), Revision: m.current.id}
	out.Version, err = m.publishIf(in.Publishing)
	return out, err
}

func (c *catalog) deleteMachine(in machineRequest) (empty, error) {
	m, qualifier, err := c.qualified(in.ARN)
	switch refusal, _ := errors.AsType[*api.Error](err); {
	case refusal != nil && refusal.Code == "StateMachineDoesNotExist":
		return empty{}, nil
	case qualifier != "":
		return empty{}, invalid("A version or an alias can't be deleted with DeleteStateMachine")
	case err == nil:
		m.deleting.Store(true)
		c.reap(m)
	}
	return empty{}, err
}

type machineDescription struct {
	ARN         string              `json:"stateMachineArn"`
	Name        string              `json:"name"`
	Definition  string              `json:"definition"`
	Role        string              `json:"roleArn"`
	Revision    string              `json:"revisionId,omitzero"`
	Variables   map[string][]string `json:"variableReferences,omitempty"`
	Label       string              `json:"label,omitzero"`
	Status      string              `json:"status,omitzero"`
	Type        string              `json:"type,omitzero"`
	Description string              `json:"description,omitzero"`
	Created     float64             `json:"creationDate,omitzero"`
	Updated     float64             `json:"updateDate,omitzero"`
	MapRun      string              `json:"mapRunArn,omitzero"`
	Settings
}

func (c *catalog) describeMachine(in machineRequest) (out machineDescription, err error) {
	arn, err := parseARN("stateMachineArn", in.ARN, "stateMachine")
	if err = cmp.Or(err, in.Included.check()); err != nil {
		return out, err
	}
	m := c.machineOf(arn)
	if m == nil {
		return out, noMachine(*in.ARN)
	}
	shown := &version{revision: m.current, created: m.created}
	if len(arn.Resource) > 2 {
		shown = m.versions[arn.Resource[2]]
	}
	found := shown != nil
	if found {
		out, found = m.describe(shown.revision, arn, in.Included)
	}
	if !found {
		return out, noMachine(*in.ARN)
	}
	out.ARN, out.Status, out.Type, out.Description, out.Created = *in.ARN, "ACTIVE", m.kind(), shown.description, history.EpochSeconds(shown.created)
	if m.deleting.Load() {
		out.Status = "DELETING"
	}
	return out, nil
}

type listedMachine struct {
	ARN     string  `json:"stateMachineArn"`
	Name    string  `json:"name"`
	Type    string  `json:"type"`
	Created float64 `json:"creationDate"`
}

func (m *machine) listed() listedMachine {
	return listedMachine{m.arn, m.name, m.kind(), history.EpochSeconds(m.created)}
}

func (c *catalog) listMachines(in Paging) (listing[listedMachine], error) {
	return page("stateMachines", in, maps.Values(c.machines), func(m *machine) string { return m.name }, (*machine).listed)
}
