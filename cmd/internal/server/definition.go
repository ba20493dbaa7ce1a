package server

import (
	"cmp"

	"stepback/cmd/internal/api"
	"stepback/cmd/internal/app"
	"stepback/cmd/internal/live"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

func checkDefinition(text *string) error { return api.CheckLength("definition", text, 1, 1<<20) }

func checkType(kind string) error { return checkEnum("type", kind, "STANDARD", "EXPRESS") }

func sourceOf(text string, express bool) asl.Source {
	source := asl.Source{JSON: text, Workflow: history.Standard, SizeQuota: true}
	if express {
		source.Workflow = history.Express
	}
	return source
}

// parse reads a definition as AWS does: it is JSON and no template, so it can name no file, and a ${…} is only text.
func parse(source asl.Source) (*asl.Machine, error) {
	machine, err := asl.Parse(source)
	if err == nil && len(machine.Placeholders) > 0 {
		source.Verbatim = machine.Placeholders
		return asl.Parse(source)
	}
	return machine, err
}

// definition is a machine's text, and what is made of it.
type definition struct {
	text      string
	setup     *app.Setup
	variables map[string][]string // those that each state reads
}

func newDefinition(text string, setup *app.Setup) *definition {
	return &definition{text, setup, asl.VariableReferences(sourceOf(text, false))}
}

// compile reads a definition that a client has sent.
func (s *Server) compile(name, text string, express bool) (*definition, error) {
	if live.Crowded() {
		return nil, refuse("StateMachineLimitExceeded", "stepback holds more than %d MiB of memory, and takes no further definition.", live.MaxHeap>>20)
	}
	source := sourceOf(text, express)
	machine, err := parse(source)
	if err != nil {
		return nil, invalidDefinition(text, err)
	}
	setup, err := s.adopt(machine, name, source.Workflow)
	return newDefinition(text, setup), err
}

// adopt gives a client's machine the server's settings. It can fail since it reads their files, which the user may have broken.
func (s *Server) adopt(machine *asl.Machine, name string, kind history.Workflow) (*app.Setup, error) {
	setup, err := s.options.Served.Adopt(&app.Definition{Machine: machine, Name: name, Type: kind})
	if err != nil {
		return nil, invalid("%s", explain(err))
	}
	return setup, nil
}

// describe gives what DescribeStateMachine and DescribeStateMachineForExecution share.
// For an ARN with a label it describes that Distributed Map's processor, and reports whether there is one.
func (m *machine) describe(r *revision, arn history.ARN, included Included) (machineDescription, bool) {
	out := machineDescription{ARN: m.arn, Name: m.name, Definition: r.text, Role: r.role, Revision: r.id, Variables: r.variables, Settings: r.settings.over(Settings{})}
	if arn.Name() != m.name {
		out.Label, out.Definition, out.Variables = arn.Name()[len(m.name+"/"):], "", nil
		out.ARN = m.arn + "/" + out.Label
		for _, state := range r.setup.Definition.States {
			if state.Map != nil && state.Map.Distributed && runtime.MapLabel(state) == out.Label {
				processor := cmp.Or(payload.Field(state.Source, "ItemProcessor"), payload.Field(state.Source, "Iterator"))
				out.Definition = payload.JSON(payload.ObjectOf("StartAt", payload.Field(processor, "StartAt")).With("States", payload.Field(processor, "States")))
			}
		}
	}
	found := out.Definition != ""
	if !included.withData() {
		out.Definition, out.Variables = "{}", nil
	}
	return out, found
}
