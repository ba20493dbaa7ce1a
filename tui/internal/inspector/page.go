package inspector

import (
	"cmp"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/analysis"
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

func (p *sections) warn(text string) { p.add(pane.Text(theme.Warning, text)) }

func faint(text string) pane.Section { return pane.Text(theme.Faint, text) }

func (p *sections) failure(failure *history.Failure, note string) {
	if failure == nil {
		return
	}
	if note != "" {
		note = " (" + note + ")"
	}
	p.add(pane.Text(theme.Bad.With(theme.Strong), cmp.Or(failure.Error, "An error with no name")).Then(theme.Faint, note))
	cause, _ := payload.Parse(failure.Cause)
	if payload.Kind(cause) != "object" {
		if failure.Cause != "" {
			p.add(pane.Text(theme.Plain, failure.Cause))
		}
		return
	}
	// A cause that is JSON gives its innermost error first, and stays at hand.
	inner := analysis.Unwrap(*failure)
	known := inner.Message != "" && !strings.HasPrefix(inner.Message, "{")
	if inner.Error != failure.Error {
		p.add(pane.Text(theme.Bad, inner.Error))
	}
	if known {
		p.add(pane.Text(theme.Plain, inner.Message))
	}
	for _, frame := range inner.Stack[:min(len(inner.Stack), 12)] {
		p.add(faint("  " + frame))
	}
	p.add(pane.Section{Title: "Cause", Value: cause, Folded: known})
}

func (p *sections) payload(title string, text payload.Text, note string) {
	if !text.IsZero() {
		p.part(pane.Section{Title: title, Payload: text, Note: note})
	}
}
