package pane

import (
	"fmt"
	"strings"

	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/tui/internal/theme"
)

func rule(width int) Line { return Line{{strings.Repeat("─", max(width, 0)), theme.Faint}} }

// details tells of one call in so many rows: why it is a repeat or what became of it, then its payloads.
func (p *callRows) details(call timeline.Call, width, height int) []Line {
	n := call.Node
	if n == nil {
		return nil
	}
	var rows []Line
	for _, warning := range p.warnings(call) {
		rows = append(rows, Line{{warning, theme.Warning}}.wrap(width, 2)...)
	}
	if n.Type == "Map" {
		return append(rows, clipped(p.outcome(n, width), width, height-len(rows))...)
	}
	sent := Line{{"sent ", theme.Faint}, {Text: p.whole.of(n.First(), p.t.Input(n), payload.Text.String)}}
	if sent[1].Text == "" {
		sent[1] = Span{"not in the recording", theme.Faint}
	}
	if _, ok := abandoned(p.t, n, p.cursor); ok {
		return append(rows, clipped(sent, width, height-len(rows))...)
	}
	got := append(Line{{"got  ", theme.Faint}}, p.outcome(n, width*height)...)
	rows = append(rows, clipped(sent, width, (height-len(rows))/2)...)
	return append(rows, clipped(got, width, height-len(rows))...)
}

// clipped wraps a labelled line into so many rows at most.
func clipped(line Line, width, height int) []Line {
	const label = 5
	if height <= 0 {
		return nil
	}
	start, _, _ := line.cut((height + 1) * width)
	rows := start.wrap(width, min(label, width/2))
	if len(rows) > height {
		rows[height-1] = append(rows[height-1], Span{"…", theme.Faint})
	}
	return rows[:min(len(rows), height)]
}

func (p *callRows) warnings(call timeline.Call) []string {
	var warnings []string
	if p.interrupted {
		warnings = append(warnings, "Made before the execution started again.")
	}
	if call.Repeat != timeline.NoRepeat {
		warnings = append(warnings, "↻ "+p.why(call))
	}
	if m := p.t.MapRunOf(call.Node); m != nil && m.Workflow.IsExpress() && m.RedriveCount > 0 {
		warnings = append(warnings, "↻ Redriven Express children start from their first state, and repeat the calls that had succeeded.")
	} else if restarts := p.tally(call.Node).restarts; restarts > 0 {
		warnings = append(warnings, "↻ "+Count(restarts, "Express child")+" started again after a crash, and repeated the calls that had succeeded.")
	}
	if inside := p.repeatsInside(call.Node); len(inside) > 0 {
		warnings = append(warnings, fmt.Sprintf("↻ The %s started a new execution, which repeats %s that had succeeded.", inside[0].Repeat, Count(len(inside), "call")))
	}
	if note, ok := abandoned(p.t, call.Node, p.cursor); ok {
		if now, over := clock(p.t, p.cursor); over || !now.Before(note.Time) {
			warnings = append(warnings, fmt.Sprintf("Abandoned. Its worker ran on for %s, and %s.", Duration(note.Time.Sub(eventAt(p.t, call.Node.EndAt(p.cursor)).Time)), opening(note.Text, 200)))
		} else {
			warnings = append(warnings, "Abandoned, and still running: Step Functions cannot stop a worker.")
		}
	}
	return warnings
}

// why says what made a call a repeat.
func (p *callRows) why(call timeline.Call) string {
	if call.Repeat == timeline.ExpressRestart {
		return "It had succeeded before the Express execution started again."
	}
	if call.InPreviousRun {
		return "It had succeeded in an earlier execution, but the " + call.Repeat.String() + " in the parent started a new one."
	}
	cause := "the redrive ran it again"
	if call.Container != nil {
		name := payload.Printable(call.Container.Name)
		switch {
		case call.Repeat == timeline.Redriven && call.Container.Type != "Task":
			cause = `the redrive ran all of "` + name + `" again`
		case call.Repeat == timeline.TaskRetry:
			cause = "its result could not be used, so its Retry called again"
		case call.Repeat != timeline.Redriven:
			cause = `the Retry on "` + name + `" ran all of it again`
		}
	}
	if m := p.t.MapRunOf(call.Earlier); m != nil {
		return fmt.Sprintf("A new Map Run: %s had succeeded, but %s.", Count(m.Executions.Succeeded, "child"), cause)
	}
	return fmt.Sprintf("It had succeeded at event %d, but %s.", eventAt(p.t, max(call.Earlier.EndAt(p.cursor), 0)).ID, cause)
}
