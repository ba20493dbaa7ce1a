package pane

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// summarise shows what DescribeMapRun returns, with the most useful rows first.
func summarise(m *history.MapRun, width int) []Line {
	look, items := theme.OfExecution(m.Status), m.Items
	status := Span{"  " + payload.Printable(string(m.Status)), look.Style}
	if m.Status == history.Pending { // the cursor is before its start, for which AWS has no status
		status.Text = "  not started"
	}
	title := Line{{look.Glyph + " ", look.Style}, {draw.Middle(payload.Printable(m.State), width-2-draw.Cells(status.Text)), theme.Strong}, status}
	done := items.Succeeded + items.Failed + items.TimedOut + items.Aborted
	tail := fmt.Sprintf(" %s/%s", Number(done), Count(items.Total, "item"))
	bar := append(progress(items, width-len(tail)), Span{Text: tail})
	return slices.Concat([]Line{title, bar}, flow(tallies(items), width), flow(settings(m), width))
}

// MapRunCounts is a Map Run's status and its items' counts, for a Document.
func MapRunCounts(m *history.MapRun) []Section {
	sections := []Section{Text(theme.OfExecution(m.Status).Style, string(m.Status)).Then(theme.Faint, ", "+Count(m.Items.Total, "item"))}
	for _, line := range tallies(m.Items) {
		sections = append(sections, Section{Line: line})
	}
	return sections
}

func tallies(items history.Counts) (counts []Line) {
	for _, status := range childStatuses {
		if n := items.Of(status); n > 0 || status == history.Succeeded || status == history.Failed {
			look := theme.OfExecution(status)
			counts = append(counts, Line{{look.Glyph + " ", look.Style}, {Text: Number(n) + " " + look.Word}})
		}
	}
	if n := items.FailuresNotRedrivable; n > 0 {
		counts = append(counts, Line{{Number(n) + " not redrivable", theme.Bad}})
	}
	return counts
}

func settings(m *history.MapRun) []Line {
	faint := func(text string) Line { return Line{{text, theme.Faint}} }
	var limits []string
	if m.ToleratedCount > 0 {
		limits = append(limits, Count(m.ToleratedCount, "failure"))
	}
	if m.ToleratedPercentage > 0 {
		limits = append(limits, strconv.FormatFloat(m.ToleratedPercentage, 'f', -1, 64)+"% failing")
	}
	if limits == nil {
		limits = []string{"no failure"}
	}
	facts := []Line{faint("tolerates " + strings.Join(limits, ", "))}
	if m.RedriveCount > 0 {
		facts = append(facts, Line{{"redriven " + Count(m.RedriveCount, "time"), theme.Warning}})
	}
	kind := " "
	if m.Workflow.IsExpress() {
		kind = " Express "
	} else if m.Workflow != "" {
		kind = " Standard "
	}
	facts = append(facts, faint(strings.Replace(Count(m.Executions.Total, "child"), " ", kind, 1)))
	if m.MaxConcurrency > 0 {
		const mostChildren = 10_000 // AWS runs no more at once, though it says 2147483647 for no MaxConcurrency
		facts = append(facts, faint(Number(min(m.MaxConcurrency, mostChildren))+" at once"))
	}
	if m.Items.ResultsWritten > 0 {
		facts = append(facts, faint(Count(m.Items.ResultsWritten, "result")+" written"))
	}
	if !m.Stop.IsZero() && m.RedriveCount == 0 {
		facts = append(facts, faint("took "+Duration(m.Stop.Sub(m.Start))))
	}
	return facts
}

// flow sets phrases side by side, on as many rows as they need.
func flow(phrases []Line, width int) []Line {
	const between = 3
	var rows []Line
	for _, phrase := range phrases {
		if n := len(rows) - 1; n >= 0 && rows[n].Width()+between+phrase.Width() <= width {
			rows[n] = append(append(rows[n], blank(between)), phrase...)
		} else {
			rows = append(rows, phrase)
		}
	}
	return rows
}

// progressStrokes go with childStatuses, and tell them apart without colour.
var progressStrokes = [len(childStatuses)]string{"█", "▚", "▚", "▞", "▒", "░", "░"}

// progress is a bar in which every status that any item has takes at least a cell.
func progress(counts history.Counts, width int) Line {
	var shares [len(childStatuses)]int
	largest, used := len(shares)-1, 0
	for i, status := range childStatuses {
		if n := counts.Of(status); n > 0 {
			shares[i] = max(n*width/max(counts.Total, 1), 1)
		}
		if used += shares[i]; counts.Of(status) > counts.Of(childStatuses[largest]) {
			largest = i
		}
	}
	shares[largest] += width - used
	var line Line
	for i, status := range childStatuses {
		line = append(line, Span{strings.Repeat(progressStrokes[i], max(shares[i], 0)), theme.OfExecution(status).Style})
	}
	return line.fit(width)
}
