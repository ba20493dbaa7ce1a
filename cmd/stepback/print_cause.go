package main

import (
	"fmt"
	"io"
	"strings"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/runtime/analysis"
	"stepback/tui/wording"
)

// describeFailure gives the root cause of a run that did not succeed, and then how the run came to its end from there.
func describeFailure(w io.Writer, run *history.Run, cause *analysis.RootCause) {
	say(w, "Root cause: %s", wording.Link(cause.Chain[len(cause.Chain)-1]))
	sayError(w, cause.Unwrapped)
	if in, ok := analysis.InvocationAt(run, cause.Place); ok {
		if in.RequestID != "" {
			say(w, "  request: %s", in.RequestID)
		}
		say(w, "  logs: %s", wording.LogCommand(in))
	}
	for _, caveat := range wording.Caveats(cause) {
		say(w, "  %s", caveat)
	}
	end, where := analysis.EndingOf(run), ""
	if end.Visit != nil {
		where = fmt.Sprintf(" in %q%s", end.Visit.Name, end.Visit.Items().Label())
	}
	if run.Status() == history.TimedOut {
		where = " after " + elapsed(run.Events[0].Time, run.Last().Time) + ": a run ends at its TimeoutSeconds, or after five minutes as Express and a year as Standard"
	}
	say(w, "%s%s", run.Status(), where)
	if last := analysis.Unwrap(end.Failure); last.Error != cause.Error || last.Message != cause.Message {
		sayError(w, last)
	}
	for _, children := range end.Children {
		verb := map[history.Status]string{history.Failed: "failed", history.TimedOut: "timed out"}[children.Status]
		text := fmt.Sprintf("  %d of %d children %s", children.Count, children.Total, verb)
		if children.Failure != nil {
			text += fmt.Sprintf("; the first is #%d: %s", children.First, failureText(children.Failure))
		}
		say(w, "%s", text)
	}
	for i := 0; len(cause.Chain) > 1 && i < len(cause.Chain); i++ {
		say(w, "  ← %s", wording.Link(cause.Chain[i]))
	}
}

func sayError(w io.Writer, u analysis.Unwrapped) {
	const mostFrames = 12
	if u.Error != "" {
		say(w, "  error: %s", wording.ErrorName(u))
	}
	if u.Message != "" {
		sayLines(w, "  cause: "+strings.ReplaceAll(u.Message, "\n", "\n         "))
	}
	for i, frame := range u.Stack {
		if hidden := len(u.Stack) - mostFrames; i == mostFrames/2 && hidden > 0 {
			say(w, "         … %s, which --json has", phrase.Count(hidden, "more line"))
		} else if i < mostFrames/2 || i >= mostFrames/2+hidden {
			say(w, "         %s", frame)
		}
	}
}

// failureText is a failure's innermost error on one short line.
func failureText(f *history.Failure) string {
	u := analysis.Unwrap(*f)
	if u.Error == "" {
		u.Error = "(no error name)"
	}
	u.Error, u.Message = wording.ErrorName(u), shorten(u.Message)
	return wording.Failure(u)
}
