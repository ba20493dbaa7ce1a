package pane

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/runtime/triage"
	"stepback/tui/internal/theme"
)

// MapRun shows a Map Run's counts above a list of its children.
type MapRun struct {
	window[int]   // of the children that pass the filter
	m             *history.MapRun
	past          bool
	filter        history.Status   // "" for all
	causes        *triage.Children // may be nil
	grouped       []*triage.Group
	cause         *triage.Group // the one whose children are listed, if any
	child         int           // the selected child, whose row moves as others change status
	count         numbered
	briefs        briefs
	incidentCache incidentCache
}

// childStatuses are in the order of the progress bar.
var childStatuses = [...]history.Status{
	history.Succeeded, history.Failed, history.TimedOut, history.Aborted, history.Running, history.PendingRedrive, history.Pending,
}

// NewMapRun makes the page of a Map Run.
func NewMapRun(m *history.MapRun) *MapRun { return &MapRun{m: m} }

// Show replaces the Map Run with another state of it. The causes are those of its latest state, so a past one has none.
func (p *MapRun) Show(m *history.MapRun, past bool) {
	if p.m, p.past = m, past; past {
		p.cause = nil
	}
}

// Select selects a child, or the next one that passes the filter.
func (p *MapRun) Select(child int) { p.child = child }

// Filtered reports whether only the children of one status are listed.
func (p *MapRun) Filtered() bool { return p.filter != "" }

func (p *MapRun) sync() bool {
	if p.groups(); p.cause != nil {
		p.count = numbered(len(p.cause.Runs))
	} else if p.count = numbered(p.m.Len()); p.filter != "" {
		p.count = numbered(p.m.Executions.Of(p.filter))
	}
	if p.count == 0 {
		return false
	}
	if p.selected >= int(p.count) || p.childOf(p.selected) != p.child {
		p.selected = sort.Search(int(p.count)-1, func(row int) bool { return p.childOf(row) >= p.child })
	}
	return true
}

func (p *MapRun) childOf(row int) int {
	if p.cause != nil {
		return p.cause.Runs[row].Index
	}
	if p.filter == "" {
		return row
	}
	return p.m.Nth(p.filter, row)
}

func childLook(status history.Status) theme.Look {
	if like, ok := theme.ChildStatuses[status]; ok {
		return theme.Of(like)
	} else if status == history.PendingRedrive {
		return theme.Look{Glyph: "↻", Word: string(status), Style: theme.Warning}
	}
	return theme.Look{Glyph: "·", Word: "pending", Style: theme.Faint}
}

// top is all that is above the list. On a low pane the summary gives way to it.
func (p *MapRun) top(f Frame) []Line {
	if headed(f) == 0 {
		return nil
	}
	lines := summarise(p.m, f.Width-2)
	lines = lines[:min(len(lines), max(f.Height-5, 0))]
	const mostCauses, leastRows = 5, 6
	lines = append(lines, p.causeLines(min(f.Height-len(lines)-1-leastRows, mostCauses))...)
	for i, line := range lines {
		lines[i] = append(Line{blank(1)}, line...)
	}
	name := "all"
	if p.cause != nil {
		name = "cause " + strconv.Itoa(slices.Index(p.grouped, p.cause)+1)
	} else if p.filter != "" {
		name = childLook(p.filter).Word
	}
	filter := Line{{"─ children ", theme.Faint}, {"◂ " + name + " ▸", theme.Strong}, {" " + Number(int(p.count)) + " ", theme.Faint}}
	return append(lines, append(filter, rule(f.Width-filter.Width())...))
}

// View implements Pane.
func (p *MapRun) View(f Frame) []string {
	listed := p.sync()
	lines := p.top(f)
	if !listed {
		return f.screen(append(lines, Line{{" No children.", theme.Faint}}))
	}
	s := p.sight(p.count, f.Height-len(lines))
	for y, row := range s.rows {
		lines = append(lines, s.line(f, y, p.line(p.childOf(row), f.Width-1).fit(f.Width-1)))
	}
	return f.screen(lines)
}

func (p *MapRun) line(i, width int) Line {
	child := p.m.Child(i)
	look := childLook(child.Status)
	line := append(Line{{look.Glyph + " ", look.Style}}, Line{{"#" + strconv.Itoa(i), theme.Accent}}.fit(len(strconv.Itoa(p.m.Len()-1))+1)...)
	if width >= 70 {
		line = append(line, Line{{" " + look.Word, look.Style}}.fit(1+len(history.PendingRedrive))...)
	}
	took := ""
	if !child.Stop.IsZero() && !child.Start.IsZero() {
		took = Duration(child.Stop.Sub(child.Start))
	}
	line = append(line, right(took, 7, theme.Faint), blank(1))
	if p.m.RedriveCount > 0 {
		redrives := ""
		if child.Redrives > 0 {
			redrives = "↻" + strconv.Itoa(child.Redrives)
		}
		line = append(line, Line{{redrives, theme.Warning}}.fit(len(strconv.Itoa(p.m.RedriveCount))+2)...)
	}
	line = append(line, p.incidentCache.of(p.m, i, child.Stop).marks(width >= 90)...)
	input, outcome := Span{Text: p.briefs.of(i, child.Input)}, Span{failureWords(child.Failure, width), look.Style}
	room := width - line.Width()
	switch {
	case width >= 70:
		if child.Status == history.Succeeded {
			outcome = Span{p.briefs.of(-1-i, child.Output), theme.Faint}
		}
		if line = append(line, Line{input}.fit(room/2-1)...); outcome.Text != "" {
			line = append(line, Span{" → ", theme.Faint}, outcome)
		}
		return line
	case outcome.Text != "":
		return append(line, outcome)
	}
	return append(line, input)
}

func (p *MapRun) height(f Frame) int { return f.Height - len(p.top(f)) }

// turn goes to the next or previous filter that lists something. After the failures come their causes, if there are several.
func (p *MapRun) turn(by int) {
	type filter struct {
		status history.Status
		cause  *triage.Group
	}
	groups := p.groups()
	now, filters := filter{p.filter, p.cause}, []filter{{}}
	for _, status := range append(childStatuses[1:len(childStatuses):len(childStatuses)], history.Succeeded) {
		if status == p.filter || p.m.Executions.Of(status) > 0 {
			filters = append(filters, filter{status: status})
		}
		for i := 0; status == history.Failed && len(groups) > 1 && i < len(groups); i++ {
			filters = append(filters, filter{status, groups[i]})
		}
	}
	next := filters[(slices.Index(filters, now)+by+len(filters))%len(filters)]
	p.filter, p.cause = next.status, next.cause
}

// Move implements Pane.
func (p *MapRun) Move(f Frame, m Motion) {
	switch {
	case m == Left:
		p.turn(-1)
	case m == Right:
		p.turn(1)
	case p.sync():
		p.move(p.count, p.height(f), m)
		p.child = p.childOf(p.selected)
	}
}

// Click implements Pane. A click on the filter changes it.
func (p *MapRun) Click(f Frame, _, y int) {
	listed := p.sync()
	if top := len(p.top(f)); y == top-1 {
		p.turn(1)
	} else if listed && p.click(p.count, f.Height-top, y-top) {
		p.child = p.childOf(p.selected)
	}
}

// Follow implements Pane. The selected child stays as time moves.
func (p *MapRun) Follow(Frame) {}

// Find implements Pane. "#12" is that child; other text is looked for in inputs, outputs and errors.
func (p *MapRun) Find(f Frame, query string, backwards bool) bool {
	if i, err := strconv.Atoi(strings.TrimPrefix(query, "#")); err == nil && query[0] == '#' && i >= 0 && i < p.m.Len() {
		if p.child, p.y = i, f.Height/3; p.m.StatusOf(i) != p.filter || p.cause != nil {
			p.filter, p.cause = "", nil
		}
		return true
	}
	found := p.sync() && p.find(f, p.count, p.height(f), backwards, func(row int) bool {
		child := p.m.Child(p.childOf(row))
		return failureHolds(query, child.Failure) || holds(query, child.Input.String(), child.Output.String())
	})
	if found {
		p.child = p.childOf(p.selected)
	}
	return found
}

// Row implements Pane.
func (p *MapRun) Row(Frame) Selection {
	s := nothing()
	if p.sync() {
		s.Child = p.childOf(p.selected)
	}
	return s
}

// Selection implements Pane. The payload is the child's input.
func (p *MapRun) Selection(f Frame) Selection {
	s := p.Row(f)
	if s.Child < 0 {
		return s
	}
	s.Text = p.m.ChildARN(s.Child)
	return s.holding(p.m.Child(s.Child).Input)
}
