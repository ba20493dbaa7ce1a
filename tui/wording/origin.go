package wording

import (
	"cmp"
	"strings"

	"stepback/history"
	"stepback/runtime/analysis"
)

// OriginSpot says which part of which payload a hop is: "output $.order.id".
func OriginSpot(o *analysis.Origin) string {
	path := o.Path.String()
	switch o.Part {
	case analysis.InVariables:
		return "variable $" + strings.TrimPrefix(path, "$.")
	case analysis.InDefinition:
		return cmp.Or(o.Field, "definition")
	case analysis.InContext:
		return "context $" + path
	}
	return string(o.Part) + " " + path
}

var answerers = map[history.Source]string{
	history.FromMock: ", from the mock file", history.FromStub: ", made up", history.FromFault: ", injected", history.FromUser: ", given in the debugger",
	history.FromWorker: ", from real code", history.FromRecording: ", from the recording",
}

var hows = map[analysis.How]string{
	analysis.Copied: "copied", analysis.Computed: "computed", analysis.Assembled: "put together",
	analysis.Given: "given at the start", analysis.Written: "written in the definition", analysis.FromContext: "from the context, the clock or chance",
	analysis.Answered: "its answer", analysis.Raised: "its error", analysis.Unmatched: "first seen here: a literal, or computed",
	analysis.Unrecorded: "the history lacks the way further back", analysis.NotFollowed: "not followed further here",
}

// OriginHow says how a hop got its value.
func OriginHow(o *analysis.Origin) string {
	text := hows[o.How] + answerers[o.Source]
	switch {
	case o.How == analysis.Given && o.MadeUp():
		text += ", made up"
	case o.How == analysis.Copied && o.Field == "" && o.From[0].Part == analysis.InOutput:
		text = "handed on"
	case o.Part != analysis.InDefinition:
		text += ifAny(" by ", o.Field) + ifAny(": ", strings.Join(strings.Fields(o.Expression), " "))
	}
	return text
}
