package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

type diagnostic struct {
	Severity string   `json:"severity"`
	Code     asl.Code `json:"code"`
	Message  string   `json:"message"`
	Location string   `json:"location,omitzero"`
}

// diagnose has one diagnostic for each place and code, as AWS does.
func diagnose(text string, err error) (diagnostics []diagnostic) {
	problems, ok := errors.AsType[asl.Problems](err)
	if !ok {
		return []diagnostic{{"ERROR", "TOO_DEEPLY_NESTED", err.Error(), ""}}
	}
	for _, p := range problems {
		d := diagnosticOf(p, "ERROR")
		if last := len(diagnostics) - 1; last >= 0 && diagnostics[last].Code == d.Code && diagnostics[last].Location == d.Location {
			diagnostics[last].Message += ". " + d.Message
		} else {
			diagnostics = append(diagnostics, d)
		}
	}
	// Parse takes a broken transition for the cause of a missing end. AWS reports both.
	has := func(code asl.Code) bool {
		return slices.ContainsFunc(problems, func(p asl.Problem) bool { return p.Code == code })
	}
	if has(asl.MissingTarget) && !has(asl.MissingEnd) && !hasEnd(text) {
		diagnostics = append(diagnostics, diagnostic{"ERROR", asl.MissingEnd, "Workflow has no terminal state", ""})
	}
	return diagnostics
}

func hasEnd(text string) bool {
	states, _ := payload.Field(payload.Raw(text).Value(), "States").(*payload.Object)
	return states == nil || slices.ContainsFunc(states.Members(), func(state payload.Member) bool {
		kind := asl.Type(payload.StringOf(payload.Field(state.Value, "Type")))
		return kind == asl.Succeed || kind == asl.Fail || payload.Field(state.Value, "End") == payload.Bool(true)
	})
}

func diagnosticOf(p asl.Problem, severity string) diagnostic {
	d := diagnostic{severity, p.Code, p.Message, p.Pointer}
	if p.Suggestion != "" {
		d.Message += " (" + p.Suggestion + ")"
	}
	switch {
	case p.Code == asl.BadJSON:
		d.Location = fmt.Sprintf("line %d, column %d", p.Line, p.Column)
	case p.Code == asl.MissingEnd && p.Pointer == "/States":
		d.Location = ""
	case strings.HasPrefix(p.Pointer, "/States/"): // AWS blames the state for a language that it may not use
		d.Location = strings.TrimSuffix(p.Pointer, "/QueryLanguage")
	}
	return d
}

const mostDiagnostics = 100

func invalidDefinition(definition string, err error) error {
	var texts []string
	diagnostics := diagnose(definition, err)
	for _, d := range diagnostics[:min(len(diagnostics), mostDiagnostics)] {
		text := string(d.Code) + ": " + d.Message
		if d.Location != "" {
			text += " at " + d.Location
		}
		texts = append(texts, text)
	}
	return refuse("InvalidDefinition", "Invalid State Machine Definition: '%s'", strings.Join(texts, ", "))
}

type validationRequest struct {
	Definition *string `json:"definition"`
	Type       string  `json:"type"`
	Severity   string  `json:"severity"`
	MaxResults int     `json:"maxResults"`
}

type validation struct {
	Result      string       `json:"result"`
	Diagnostics []diagnostic `json:"diagnostics"`
	Truncated   bool         `json:"truncated"`
}

func validateDefinition(_ context.Context, in validationRequest) (out validation, err error) {
	err = cmp.Or(checkDefinition(in.Definition), checkType(in.Type), checkEnum("severity", in.Severity, "ERROR", "WARNING"), checkRange("maxResults", &in.MaxResults, 0, mostDiagnostics))
	if err != nil {
		return out, err
	}
	source := sourceOf(*in.Definition, in.Type == "EXPRESS")
	out.Result = "OK"
	if _, err := parse(source); err != nil {
		out.Result, out.Diagnostics = "FAIL", diagnose(source.JSON, err)
	}
	if in.Severity == "WARNING" {
		for _, p := range asl.Warnings(source) {
			out.Diagnostics = append(out.Diagnostics, diagnosticOf(p, "WARNING"))
		}
	}
	if most := cmp.Or(in.MaxResults, mostDiagnostics); len(out.Diagnostics) > most {
		out.Diagnostics, out.Truncated = out.Diagnostics[:most], true
	}
	return out, nil
}
