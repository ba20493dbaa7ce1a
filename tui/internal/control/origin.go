package control

import (
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/analysis"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// ShowOrigin lists the hops from a value back to where it came from. show is called after one has been chosen.
func (c *Controller) ShowOrigin(origin *analysis.Origin, show func(analysis.Place)) {
	list := &dialog.Trail{Heading: "Where this came from"}
	var add func(o *analysis.Origin, depth int)
	add = func(o *analysis.Origin, depth int) {
		title, style := theme.Strong.Paint(payload.Printable(wording.Place(o.Place)))+" "+payload.Printable(wording.OriginSpot(o)), theme.Faint
		if o.Value != nil {
			title += " = " + theme.Accent.Paint(payload.Printable(payload.Brief(o.Value, 120)))
		}
		if len(o.From) == 0 {
			style = theme.Good
		}
		list.Stops = append(list.Stops, dialog.Stop{Depth: depth, Title: title, Detail: style.Paint(payload.Printable(wording.OriginHow(o))), Do: c.visit(o.Place, show)})
		if len(o.From) > 1 {
			depth++
		}
		for _, from := range o.From {
			add(from, depth)
		}
	}
	add(origin, 0)
	if slices.ContainsFunc(origin.All(), func(o *analysis.Origin) bool { return o.Inferred }) {
		list.Intro = warnings(wording.Inferred)
	}
	c.Dialogs.Open(list)
}

// ShowRootCause lists the links from the failure back to its cause.
func (c *Controller) ShowRootCause(cause *analysis.RootCause, show func(analysis.Place)) {
	list := &dialog.Trail{Heading: "From the failure to its root cause", At: len(cause.Chain) - 1, Intro: func(width int) []string {
		return append(draw.Wrap(wording.RootCause(cause), theme.Bad, width), warnings(wording.Caveats(cause)...)(width)...)
	}}
	for _, link := range cause.Chain {
		list.Stops = append(list.Stops, dialog.Stop{Title: theme.Strong.Paint(payload.Printable(wording.Place(link.Place))), Detail: payload.Printable(wording.Why(link)), Do: c.visit(link.Place, show)})
	}
	c.Dialogs.Open(list)
}

func warnings(lines ...string) func(width int) []string {
	return func(width int) []string {
		if len(lines) == 0 {
			return nil
		}
		return draw.Wrap(strings.Join(lines, " "), theme.Warning, width)
	}
}

func (c *Controller) visit(place analysis.Place, show func(analysis.Place)) dialog.Action {
	return func() error {
		err := c.Session.Selector().GoTo(place)
		c.Views.Follow()
		show(place)
		return err
	}
}
