package form

import (
	"cmp"
	"strings"

	"stepback/history/internal/jsonio"
)

// facts are what the JSON around a list of events says about its execution.
type facts struct {
	ARN, Name, MachineARN string
	Workflow              string
	Definition            string // as JSON text
	Paged                 bool   // the events are one page of a longer listing
	Extras                int    // what Decoder.Extras gave for the "stepback" member, or 0
	ownARN                string // the ARN in that member

	// These explain a file that has no events.
	looksLike           NoEvents
	emptyList, messages bool
}

// fill takes from other what f lacks.
func (f *facts) fill(other *facts) {
	f.ARN, f.Name = cmp.Or(f.ARN, other.ARN), cmp.Or(f.Name, other.Name)
	f.MachineARN, f.Workflow = cmp.Or(f.MachineARN, other.MachineARN), cmp.Or(f.Workflow, other.Workflow)
	if f.Definition = cmp.Or(f.Definition, other.Definition); f.Extras == 0 {
		f.Extras, f.ownARN = other.Extras, other.ownARN
	}
	f.looksLike, f.messages = cmp.Or(f.looksLike, other.looksLike), f.messages || other.messages
}

// describe adds facts, unless they are about another execution.
func (f *facts) describe(other *facts) {
	if f.ARN == "" || other.ARN == "" || f.ARN == other.ARN {
		f.fill(other)
	}
}

// factsOf reads the members of an object that is no event.
func (r *finder[E]) factsOf(c *candidate, start int, at place) *facts {
	f := &facts{}
	if w := strings.ToLower(jsonio.Unquote(c.typ)); w == "standard" || w == "express" {
		f.Workflow = w
	}
	var name, column, value string
	var hasStates, hasEvents bool
	for _, m := range r.outer[c.outer:] {
		switch m.Key {
		case "executionArn":
			f.ARN = stringOf(m.Raw)
		case "executionName":
			f.Name = stringOf(m.Raw)
		case "stateMachineArn":
			f.MachineARN = stringOf(m.Raw)
		case "name":
			name = stringOf(m.Raw)
		case "nextToken":
			f.Paged = m.Raw != `""`
		case "definition", "stateMachineDefinition", "definitionString", "asl":
			f.Definition = stringOf(m.Raw)
		case "states":
			hasStates = true
		case "events", "history":
			hasEvents = true
			f.emptyList = at.depth == 0 && m.Raw[0] == '[' && strings.TrimSpace(m.Raw[1:]) == "]"
		case "message", "@message":
			value, column = m.Raw, "@message"
		case "field":
			column = stringOf(m.Raw)
		case "value":
			value = m.Raw
		case "mockedResponses":
			f.looksLike = MockFile
		case "resources":
			f.looksLike = Template
		case "awslogs":
			f.looksLike = PackedLog
		case "executions":
			f.looksLike = ExecutionList
		}
	}
	if f.ARN != "" || hasEvents && f.MachineARN == "" {
		f.Name = cmp.Or(f.Name, name)
	}
	if raw := r.Since(start); hasStates && jsonio.Member(raw, "startAt") != "null" {
		f.Definition = raw
	}
	if column == "@message" && strings.HasPrefix(value, `"`) {
		f.fill(r.message(value, at))
	}
	return f
}

func stringOf(raw string) string {
	if raw[0] != '"' {
		return ""
	}
	return jsonio.Unquote(raw)
}
