package inspector

import (
	"cmp"
	"fmt"

	"stepback/history"
	"stepback/history/payload"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// sections are a page of the inspector, as it is put together.
type sections []pane.Section

func (p *sections) add(more ...pane.Section) { *p = append(*p, more...) }

// part begins a new part, after a blank line unless it is the first.
func (p *sections) part(more ...pane.Section) {
	if len(*p) > 0 {
		p.add(pane.Section{})
	}
	p.add(more...)
}

func (p *sections) fact(name, value string) {
	if value != "" {
		p.add(pane.Item(pane.Span{Text: fmt.Sprintf("%-7s ", name), Style: theme.Faint}, value))
	}
}

func faint(text string) pane.Section { return pane.Text(theme.Faint, text) }

func (p *sections) failure(failure *history.Failure, note string) {
	if failure == nil {
		return
	}
	if note != "" {
		note = " (" + note + ")"
	}
	p.add(pane.Spans(pane.Span{Text: cmp.Or(failure.Error, "An error with no name"), Style: theme.Bad.With(theme.Strong)}, pane.Span{Text: note, Style: theme.Faint}))
	// A Lambda function's cause is JSON, whose message is easier to read as a field.
	if cause, _ := payload.Parse(failure.Cause); payload.Kind(cause) == "object" {
		p.add(pane.JSON("Cause", cause))
	} else if failure.Cause != "" {
		p.add(pane.Text(theme.Plain, failure.Cause))
	}
}

func (p *sections) payload(title string, text payload.Text, note string) {
	if !text.IsZero() {
		p.part(pane.Section{Title: title, Payload: text, Note: note})
	}
}
