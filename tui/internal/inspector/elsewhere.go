package inspector

import (
	"stepback/history/timeline"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// describeElsewhere says where on AWS the rest of a call's story is. The attempt may be nil.
func (in *Pane) describeElsewhere(p *sections, attempt *timeline.Node) {
	t, cursor := in.session.Timeline(), in.session.Cursor()
	if arn := t.MissingNested(attempt, cursor); arn != "" {
		p.part(pane.Text(theme.Warning, wording.MissingNested(arn)))
	}
	if invocation, ok := t.Invocation(attempt, cursor); ok {
		p.part(pane.Section{Title: "Lambda", Note: "its logs"})
		p.fact("request", invocation.RequestID)
		p.add(pane.Text(theme.Plain, wording.LogCommand(invocation)))
	}
}
