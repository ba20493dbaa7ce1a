package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime/triage"
	"stepback/tui/wording"
)

// mostListed bounds a list of causes, or of the runs that have one.
const mostListed = 20

// Many is a triage to write about.
type Many struct {
	*triage.Report
	Headline   string
	Unreadable []string // why each file was left out
	Redacted   bool
	// Open reads one of the runs again.
	Open func(triage.Run) (Subject, error)
}

// Triage is the report on many runs.
func Triage(m Many) (*Document, error) {
	groups, failed, worthwhile := m.Groups(), 0, 0
	for _, g := range groups {
		failed, worthwhile = failed+len(g.Runs), worthwhile+len(g.Worthwhile())
	}
	d := &Document{Title: fmt.Sprintf("%s, %s", phrase.Count(failed, "unsuccessful run"), phrase.Count(len(groups), "root cause")), Lead: m.Headline + "."}
	if failed > 0 {
		d.Status = Mark{Glyph: "↻", Word: fmt.Sprintf("%d worth a redrive", worthwhile), Class: "running"}
		d.Lead += fmt.Sprintf(" %d %s worth a redrive.", worthwhile, phrase.Agree(worthwhile, "is", "are"))
		d.section("Causes")
	}
	var sections Document
	table := &Table{Head: []string{"Cause", "Runs", "Share", "Root cause", "Redrive"}}
	for i, g := range groups[:min(len(groups), mostListed)] {
		example, err := m.Open(g.Runs[0])
		if err != nil {
			return nil, err
		}
		if m.Redacted {
			items := g.Cause.Items
			g.Cause = *cmp.Or(example.cause(), example.masked(&g.Cause, nil))
			g.Cause.Items = items
			shows := example.shownPaths()
			g.Shared = slices.DeleteFunc(g.Shared, func(t triage.Trait) bool { return t.Kind == triage.Equals || !shows(t.Path) })
		}
		table.Rows = append(table.Rows, Row{Cells: []Cell{
			{Text: strconv.Itoa(i + 1), Kind: Figure}, {Text: strconv.Itoa(len(g.Runs)), Kind: Figure},
			{Bar: &Bar{Length: 100 * float64(len(g.Runs)) / float64(failed), Class: "share " + marks[timeline.Failed].Class}},
			{Text: short(wording.RootCause(&g.Cause))}, {Text: string(g.Worth())},
		}})
		sections.section(strings.TrimSuffix(fmt.Sprintf("Cause %d: %s", i+1, g.Cause.State), ": "))
		if err := sections.group(m, g, example); err != nil {
			return nil, err
		}
	}
	d.table(table, len(groups), "causes")
	if m.Redacted {
		d.notes("Values are redacted. The runs were grouped and judged before that.")
	}
	d.add(sections.Blocks...)
	if len(m.Unreadable) > 0 {
		d.section("Not read")
		d.add(Block{Paragraph: phrase.Count(len(m.Unreadable), "file") + " could not be read, and " + phrase.Agree(len(m.Unreadable), "is", "are") + " not counted."})
		if !m.Redacted { // an error may quote its file
			d.add(Block{Code: &Code{Language: "text", Text: clipped(strings.Join(m.Unreadable, "\n"))}})
		}
	}
	return d, nil
}

func (d *Document) group(m Many, g *triage.Group, example Subject) error {
	when := moment(g.First)
	if last := moment(g.Last); last != when {
		when += " to " + last
	}
	facts := []Fact{{Name: "Runs", Value: strconv.Itoa(len(g.Runs))}, {Name: "Ended", Value: when}, {Name: "Inputs", Value: wording.SharedInputs(g)}}
	verdicts := g.Verdicts()
	for _, v := range verdicts {
		v.Error = example.errorName(v.Error)
		text := verdict(v.Prospect)
		if len(verdicts) > 1 {
			text = phrase.Count(v.Count, "run") + ", " + text
		}
		facts = append(facts, Fact{Name: "Redrive", Value: text})
	}
	d.cause(&g.Cause)
	d.facts(append(facts, Fact{Name: "Called again", Value: strings.Join(g.Repeats(), ", ")})...)
	table := &Table{Title: "The runs", Head: []string{"Execution", "Ended", "Redrive"}}
	for _, run := range g.Runs[:min(len(g.Runs), mostListed)] {
		name := cmp.Or(run.Name, run.Place)
		if m.Redacted { // a name may repeat a value
			s, err := m.Open(run)
			if err != nil {
				return err
			}
			name = cmp.Or(s.Shown.Name, "(no name)")
		}
		table.Rows = append(table.Rows, Row{Cells: []Cell{{Text: name, Kind: Name}, {Text: moment(run.Stop)}, {Text: string(run.Redrive.Worth)}}})
	}
	if len(g.Runs) > mostListed {
		table.Title = fmt.Sprintf("The first %d runs", mostListed)
	}
	d.add(Block{Table: table})
	d.logs(example.Shown, &g.Cause)
	if len(timeline.New(example.Shown).Root().Children) > 0 { // a ResultWriter's file has no states to draw
		d.part("An example: " + table.Rows[0].Cells[0].Text)
		d.graph(example.Shown, &g.Cause)
	}
	return nil
}
