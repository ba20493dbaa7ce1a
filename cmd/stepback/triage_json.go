package main

import (
	"strings"

	"stepback/cmd/internal/app"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/analysis"
	"stepback/runtime/triage"
	"stepback/tui/wording"
)

func triageJSON(t *app.Triaged) payload.Value {
	return payload.ObjectOf("groups", arrayOf(t.Groups(), groupJSON)).With("others", arrayOf(t.Others, runJSON)).
		With("unreadable", arrayOf(t.Unreadable, unreadableJSON))
}

func groupJSON(g *triage.Group) payload.Value {
	verdicts := g.Verdicts()
	reason, repeats := wording.Prospect(verdicts[0].Prospect), g.Repeats()
	if len(verdicts) > 1 {
		reason = strings.Join(lists.Map(verdicts, func(v triage.Verdict) string { return wording.Verdict(v, true) }), "; ")
	}
	trait := func(t triage.Trait) payload.Value {
		object := payload.ObjectOf("path", payload.String(t.Path)).With("kind", payload.String(t.Kind))
		if t.Kind == triage.Equals {
			return object.With("value", payload.Raw(t.Value).Value())
		}
		return object.With("type", payload.OptionalString(t.Value))
	}
	return payload.ObjectOf("count", payload.Int(len(g.Runs))).With("rootCause", wording.RootCauseJSON(&g.Cause)).
		With("redrive", verdictJSON(g.Worth(), reason, repeats)).With("first", timeJSON(g.First)).With("last", timeJSON(g.Last)).
		With("sharedInput", arrayOf(g.Shared, trait)).With("successesCompared", payload.Int(g.Compared)).With("runs", arrayOf(g.Runs, runJSON))
}

func runJSON(run triage.Run) payload.Value {
	return identityJSON(run).With("status", payload.String(run.Status)).With("startDate", timeJSON(run.Start)).
		With("redrive", payload.OptionalString(string(run.Redrive.Worth)))
}

func identityJSON(run triage.Run) *payload.Object {
	return payload.ObjectOf("file", payload.String(run.Place)).With("name", payload.OptionalString(run.Name)).With("executionArn", payload.OptionalString(run.ARN))
}

func unreadableJSON(u app.Unreadable) payload.Value {
	return payload.ObjectOf("file", payload.String(u.Place)).With("error", payload.String(wording.Error(u.Err)))
}

// prospectJSON is the redrive member of every command's JSON.
func prospectJSON(p analysis.Prospect) *payload.Object {
	return verdictJSON(p.Worth, wording.Prospect(p), p.Repeats)
}

func verdictJSON(worth analysis.Worth, reason string, repeats []string) *payload.Object {
	return payload.ObjectOf("verdict", payload.String(worth)).With("reason", payload.String(reason)).With("repeats", arrayOf(repeats, textJSON))
}
