package recording

import (
	"cmp"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/service"
)

// ChangeOfCall says how a call differs from the recorded one, or is "".
func (f Filler) ChangeOfCall(recorded, now *history.Details, sent, sends payload.Value) string {
	name := func(d *history.Details) string { return strings.TrimPrefix(d.ResourceType+":"+d.Resource, ":") }
	if recorded.ResourceType != now.ResourceType || recorded.Resource != now.Resource {
		if was, is := name(recorded), name(now); was != "" && !f.Accepts(was, is, true) {
			return fmt.Sprintf("with another Resource: it was %s and is %s", was, is)
		}
	}
	if change := f.ChangeOf(sent, sends); change != "" {
		return "with other parameters: " + change
	}
	if was, is := recorded.RoleARN, now.RoleARN; was != "" && !f.Accepts(was, is, false) {
		return fmt.Sprintf("with other Credentials: the role was %s and is %s", was, cmp.Or(is, "the execution's own"))
	}
	return ""
}

// ChangeOf describes how a call's input differs from the recorded one. A new task token, Map Run or child is no change.
func (f Filler) ChangeOf(recorded, now payload.Value) string {
	if recorded == nil || payload.Equal(recorded, now) {
		return ""
	}
	var changes []string
	for _, c := range timeline.Fields(recorded, f.from(recorded, now)) {
		if !differsByToken(c) && !f.renamed(c) {
			brief := func(v payload.Value) string { return cmp.Or(payload.Brief(v, 100), "absent") }
			changes = append(changes, fmt.Sprintf("%s was %s and is %s", c.Path, brief(c.A), brief(c.B)))
		}
	}
	const shown = 3
	if len(changes) > shown {
		changes = append(changes[:shown], fmt.Sprintf("and %d more", len(changes)-shown))
	}
	return strings.Join(changes, "; ")
}

// differsByToken reports whether two texts are the same but for their task tokens.
func differsByToken(f timeline.Field) bool {
	was, _ := f.A.(payload.String)
	is, _ := f.B.(payload.String)
	pieces := strings.Split(string(is), service.TokenPrefix)
	for i := 1; i < len(pieces); i++ {
		pieces[i] = pieces[i][min(service.TokenLength-len(service.TokenPrefix), len(pieces[i])):]
	}
	return len(pieces) > 1 && was != "" && CouldFill(string(was), strings.Join(pieces, "${token}"))
}
