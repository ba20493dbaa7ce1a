package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/cmd/internal/probe"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
)

// Text is the report for people: the table, in so many columns, then the notes, and last the findings.
func (r *Report) Text(width int) string {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString(payload.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	line("With no failure injected: %s", r.Baseline.Outcome)
	if len(r.Trials) > 0 {
		line("")
		for _, row := range table(r.Trials, width) {
			line("%s", row)
		}
		line("")
		if slices.ContainsFunc(r.Trials, func(t Trial) bool { return strings.HasPrefix(t.Injected, probe.Unnamed) }) {
			line("%s stands for any error that no Retry or Catch names.", probe.Unnamed)
		}
		if slices.ContainsFunc(r.Trials, func(t Trial) bool { return t.Redrive != nil }) {
			line("Each redrive comes after the failure is over.")
		}
	}
	section := func(title string, entries int) {
		if entries > 0 {
			line("")
			line("%s", title)
		}
	}
	finding := func(bullet string, f Finding) {
		line("  %s %s", bullet, f.Message)
		for _, more := range []string{f.Detail, f.Command} {
			if more != "" {
				line("  %*s %s", len(bullet), "", more)
			}
		}
	}
	section("The search was cut short", len(r.Bounds))
	for _, bound := range r.Bounds {
		line("  - %s", bound)
	}
	section("Notes", len(r.Notes))
	for _, f := range r.Notes {
		finding("-", f)
	}
	section("Findings", len(r.Findings))
	for i, f := range r.Findings {
		finding(fmt.Sprintf("%d.", i+1), f)
	}
	line("")
	if len(r.Borrowed) > 0 {
		line("These results rest on borrowed answers for %s.", probe.List(r.Borrowed))
	}
	if len(r.MadeUp) > 0 {
		line("These results rest on made-up answers for %s.", probe.List(r.MadeUp))
	}
	line("%s tried: %s, %s%s.", phrase.Count(len(r.Trials), "failure"), phrase.Count(len(r.Findings), "finding"), phrase.Count(len(r.Notes), "note"), r.unended())
	return text.String()
}

// unended keeps the last line from reading as a clean result where a run had none.
func (r *Report) unended() string {
	runs := slices.DeleteFunc(append([]Trial{r.Baseline}, r.Trials...), func(t Trial) bool { return !t.unended })
	if len(runs) == 0 {
		return ""
	}
	return ", but " + phrase.Count(len(runs), "run") + " did not come to an end"
}

// table has a heading for each state. Under it, the trials of one error share a row where they end alike.
func table(trials []Trial, width int) []string {
	rows := [][]string{{"FAILURE", "OUTCOME", "A LATER REDRIVE WOULD"}}
	for i := 0; i < len(trials); {
		first := trials[i]
		if i == 0 || trials[i-1].State != first.State {
			heading := first.State
			if first.After != "" {
				heading += " (after " + first.After + ")"
			}
			rows = append(rows, []string{heading})
		}
		var struckOnce, everyTry []Trial
		for ; i < len(trials) && trials[i].State == first.State && trials[i].Injected == first.Injected; i++ {
			if trials[i].Once {
				struckOnce = append(struckOnce, trials[i])
			} else {
				everyTry = append(everyTry, trials[i])
			}
		}
		once, always := rowsOf(struckOnce), rowsOf(everyTry)
		if slices.EqualFunc(once, always, slices.Equal) {
			rows = append(rows, labelled(once, first.Injected+", once or every try")...)
		} else {
			rows = append(append(rows, labelled(once, first.Injected+", once")...), labelled(always, first.Injected+", every try")...)
		}
	}
	if lines := align(rows); !slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > width }) {
		return lines
	}
	return stack(rows[1:], width)
}

// stack is for rows that are too wide for columns. It gives a redrive its own line, and wraps what is still too long.
func stack(rows [][]string, width int) (lines []string) {
	hang := func(indent, text string) {
		const more = "      "
		for i, line := range strings.Split(ansi.Wrap(payload.Printable(text), max(width-len(indent+more), 20), ""), "\n") {
			lines = append(lines, indent+more[:min(i, 1)*len(more)]+line)
		}
	}
	for _, row := range rows {
		if len(row) == 1 {
			hang("", row[0])
			continue
		}
		if hang("  ", strings.TrimSpace(row[0])+": "+row[1]); row[2] != "" {
			hang("    ", "a later redrive: "+row[2])
		}
	}
	return lines
}

// rowsOf gives items, outcome and redrive.
func rowsOf(trials []Trial) [][]string {
	var rows [][]string
	for _, t := range trials {
		redrive := cmp.Or(t.Redrive, &Redrive{}).Summary
		if last := len(rows) - 1; last >= 0 && rows[last][1] == t.Outcome && rows[last][2] == redrive {
			rows[last][0] += " #" + t.Item
		} else if t.Item != "" {
			rows = append(rows, []string{", #" + t.Item, t.Outcome, redrive})
		} else {
			rows = append(rows, []string{"", t.Outcome, redrive})
		}
	}
	return rows
}

func labelled(rows [][]string, label string) [][]string {
	for _, row := range rows {
		row[0] = "  " + label + row[0]
	}
	return rows
}

// align pads the cells into columns. A row of one cell spans them.
func align(rows [][]string) []string {
	var widths [2]int
	for _, row := range rows {
		for i := range len(row) - 1 {
			widths[i] = max(widths[i], ansi.StringWidth(payload.Printable(row[i])))
		}
	}
	lines := make([]string, len(rows))
	for at, row := range rows {
		cells := lists.Map(row, payload.Printable)
		for i := range len(cells) - 1 {
			cells[i] += strings.Repeat(" ", widths[i]-ansi.StringWidth(cells[i]))
		}
		lines[at] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return lines
}
