package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/cmd/internal/probe"
	"stepback/history/payload"
	"stepback/history/phrase"
)

// String is the report for people: the table, the notes, and last the findings.
func (r *Report) String() string {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString(payload.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	line("With no failure injected: %s", r.Baseline.Outcome)
	if len(r.Trials) > 0 {
		line("")
		for _, row := range table(r.Trials) {
			line("%s", row)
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
	if len(r.MadeUp) > 0 {
		line("These results rest on made-up answers for %s.", probe.List(r.MadeUp))
	}
	line("%s tried: %s, %s.", phrase.Count(len(r.Trials), "failure"), phrase.Count(len(r.Findings), "finding"), phrase.Count(len(r.Notes), "note"))
	return text.String()
}

// table has a heading for each state. Under it, the trials of one error share a row where they end alike.
func table(trials []Trial) []string {
	rows := [][]string{{"FAILURE", "OUTCOME", "A REDRIVE WOULD"}}
	for i := 0; i < len(trials); {
		first := trials[i]
		if i == 0 || trials[i-1].State != first.State {
			heading := first.State
			if first.After != "" {
				heading += " (after " + first.After + ")"
			}
			rows = append(rows, []string{heading})
		}
		var struckOnce, forGood []Trial
		for ; i < len(trials) && trials[i].State == first.State && trials[i].Injected == first.Injected; i++ {
			if trials[i].Once {
				struckOnce = append(struckOnce, trials[i])
			} else {
				forGood = append(forGood, trials[i])
			}
		}
		once, always := rowsOf(struckOnce), rowsOf(forGood)
		if slices.EqualFunc(once, always, slices.Equal) {
			rows = append(rows, labelled(once, first.Injected+", once or for good")...)
		} else {
			rows = append(append(rows, labelled(once, first.Injected+", once")...), labelled(always, first.Injected+", for good")...)
		}
	}
	return align(rows)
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
	const widest = 64 // a longer cell pushes only its own row out
	var widths [2]int
	for _, row := range rows {
		for i := range row {
			if row[i] = payload.Printable(row[i]); i < len(row)-1 {
				widths[i] = min(max(widths[i], ansi.StringWidth(row[i])), widest)
			}
		}
	}
	lines := make([]string, len(rows))
	for at, row := range rows {
		for i := range len(row) - 1 {
			row[i] += strings.Repeat(" ", max(widths[i]-ansi.StringWidth(row[i]), 0))
		}
		lines[at] = strings.TrimRight(strings.Join(row, "  "), " ")
	}
	return lines
}
