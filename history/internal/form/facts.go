package form

import (
	"cmp"
	"strings"

	"stepback/history/internal/jsonio"
)

// facts are what the JSON around a list of events says about its execution.
type facts struct {
	arn, name, machineARN string
	workflow              string
	definition            string // as JSON text
	extras                int    // what Decoder.Extras gave for the "stepback" member, or 0
	ownARN                string // the ARN in that member
	paged                 bool

	// These explain a file that has no events.
	looksLike           NoEvents
	emptyList, messages bool
}

// fill takes from other what f lacks.
func (f *facts) fill(other *facts) {
	f.arn, f.name = cmp.Or(f.arn, other.arn), cmp.Or(f.name, other.name)
	f.machineARN, f.workflow = cmp.Or(f.machineARN, other.machineARN), cmp.Or(f.workflow, other.workflow)
	if f.definition = cmp.Or(f.definition, other.definition); f.extras == 0 {
		f.extras, f.ownARN = other.extras, other.ownARN
	}
	f.looksLike, f.messages = cmp.Or(f.looksLike, other.looksLike), f.messages || other.messages
}

// describe adds facts, unless they are about another execution.
func (f *facts) describe(other *facts) {
	if f.arn == "" || other.arn == "" || f.arn == other.arn {
		f.fill(other)
	}
}

// factsOf reads the members of an object that is no event.
func (r *finder[E]) factsOf(c *candidate, start int, at place) *facts {
	f := &facts{}
	if w := strings.ToLower(jsonio.Unquote(c.typ)); w == "standard" || w == "express" {
		f.workflow = w
	}
	var name, column, value string
	var hasStates, hasEvents bool
	for _, m := range r.outer[c.outer:] {
		switch m.Key {
		case "executionArn":
			f.arn = stringOf(m.Raw)
		case "executionName":
			f.name = stringOf(m.Raw)
		case "stateMachineArn":
			f.machineARN = stringOf(m.Raw)
		case "name":
			name = stringOf(m.Raw)
		case "nextToken":
			f.paged = m.Raw != `""`
		case "definition", "stateMachineDefinition", "definitionString", "asl":
			f.definition = stringOf(m.Raw)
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
	if f.arn != "" || hasEvents && f.machineARN == "" {
		f.name = cmp.Or(f.name, name)
	}
	if raw := r.Since(start); hasStates && jsonio.Member(raw, "startAt") != "null" {
		f.definition = raw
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
