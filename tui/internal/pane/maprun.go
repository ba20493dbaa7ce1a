package pane

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/triage"
	"stepback/tui/internal/memo"
	"stepback/tui/internal/theme"
)

// MapRun shows a Map Run's counts above a list of its children.
type MapRun struct {
	window[int] // of the children that pass the filter
	m           *history.MapRun
	past        bool
	filter      filter
	causes      *triage.Children // may be nil
	grouped     []*triage.Group
	child       int // the selected child, whose row moves as others change status
	count       int // of the rows
	header      []Line

	inputs, outputs briefs
	incidents       memo.Map[childEnd, []Incident] // reading them unpacks a whole history
}

// filter says which children are listed. The zero filter lists all.
type filter struct {
	status history.Status
	cause  *triage.Group // of the failed ones, only those with this root cause
}

// childStatuses are in the order of the progress bar.
var childStatuses = [...]history.Status{
	history.Succeeded, history.Failed, history.TimedOut, history.Aborted, history.Running, history.PendingRedrive, history.Pending,
}

// NewMapRun makes the page of a Map Run. With causes, it shows why the children failed.
func NewMapRun(m *history.MapRun, causes *triage.Children) *MapRun {
	return &MapRun{m: m, causes: causes}
}

// Show replaces the Map Run with another state of it. The causes are those of its latest state, so a past one has none.
func (p *MapRun) Show(m *history.MapRun, past bool) {
	if p.m, p.past = m, past; past {
		p.filter.cause = nil
	}
}

// Select selects a child, or the next one that passes the filter.
func (p *MapRun) Select(child int) { p.child = child }

// Filtered reports whether only the children of one status are listed.
func (p *MapRun) Filtered() bool { return p.filter.status != "" }

// In implements Pane. A page that lists no child still has its counts and its filter.
func (p *MapRun) In(f Frame) List {
	groups := p.groups()
	switch {
	case p.filter.cause != nil:
		p.count = len(p.filter.cause.Runs)
	case p.filter.status != "":
		p.count = p.m.Executions.Of(p.filter.status)
	default:
		p.count = p.m.Len()
	}
	p.header = p.headerLines(f, groups)
	p.place(f, numbered(p.count), len(p.header), 0)
	if p.count > 0 && (p.selected >= p.count || p.childOf(p.selected) != p.child) {
		p.selected = sort.Search(p.count-1, func(row int) bool { return p.childOf(row) >= p.child })
	}
	return p
}

func (p *MapRun) childOf(row int) int {
	if p.filter.cause != nil {
		return p.filter.cause.Runs[row].Index
	}
	if p.filter.status == "" {
		return row
	}
	return p.m.Nth(p.filter.status, row)
}

// headerLines are all that is above the list. On a low pane the summary gives way to the list.
func (p *MapRun) headerLines(f Frame, groups []*triage.Group) []Line {
	if f.headingRows() == 0 {
		return nil
	}
	lines := summarise(p.m, f.Width-2)
	lines = lines[:min(len(lines), max(f.Height-5, 0))]
	const mostCauses, leastRows = 5, 6
	lines = append(lines, p.causeLines(groups, min(f.Height-len(lines)-1-leastRows, mostCauses))...)
	for i, line := range lines {
		lines[i] = line.indented(1)
	}
	name := "all"
	if p.filter.cause != nil {
		name = "cause " + strconv.Itoa(slices.Index(p.grouped, p.filter.cause)+1)
	} else if p.filter.status != "" {
		name = theme.OfExecution(p.filter.status).Word
	}
	bar := Line{{"─ children ", theme.Faint}, {"◂ " + name + " ▸", theme.Strong}, {" " + Number(p.count) + " ", theme.Faint}}
	return append(lines, append(bar, rule(f.Width-bar.Width())...))
}

// View implements List.
func (p *MapRun) View() []string {
	if p.count == 0 {
		return p.f.screen(append(p.header, Line{{" No children.", theme.Faint}}))
	}
	width := p.f.Width - 1
	return p.f.screen(append(p.header, p.lines(width, func(row int) Line { return p.line(p.childOf(row), width) })...))
}

func (p *MapRun) line(i, width int) Line {
	child := p.m.Child(i)
	look := theme.OfExecution(child.Status)
	line := Line{{look.Glyph + " ", look.Style}}.column(len(strconv.Itoa(p.m.Len()-1))+1, Span{"#" + strconv.Itoa(i), theme.Accent})
	if width >= 70 {
		line = line.column(1+len(history.PendingRedrive), Span{" " + look.Word, look.Style})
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
		line = line.column(len(strconv.Itoa(p.m.RedriveCount))+2, Span{redrives, theme.Warning})
	}
	line = append(line, p.incidentMarks(i, child.Stop, width >= 90)...)
	input, outcome := Span{Text: p.inputs.of(i, child.Input, payload.Text.String)}, Span{failureWords(child.Failure, width), look.Style}
	room := width - line.Width()
	switch {
	case width >= 70:
		if child.Status == history.Succeeded {
			outcome = Span{p.outputs.of(i, child.Output, payload.Text.String), theme.Faint}
		}
		if line = line.column(room/2-1, input); outcome.Text != "" {
			line = append(line, Span{" → ", theme.Faint}, outcome)
		}
		return line
	case outcome.Text != "":
		return append(line, outcome)
	}
	return append(line, input)
}

// turn goes to the next or previous filter that lists something. After the failures come their causes, if there are several.
func (p *MapRun) turn(by int) {
	groups, filters := p.groups(), []filter{{}}
	for _, status := range slices.Concat(childStatuses[1:], childStatuses[:1]) { // those that succeeded come last
		if status == p.filter.status || p.m.Executions.Of(status) > 0 {
			filters = append(filters, filter{status: status})
		}
		for i := 0; status == history.Failed && len(groups) > 1 && i < len(groups); i++ {
			filters = append(filters, filter{status, groups[i]})
		}
	}
	p.filter = filters[(slices.Index(filters, p.filter)+by+len(filters))%len(filters)]
}

// Move implements List.
func (p *MapRun) Move(m Motion) {
	switch {
	case m == Left:
		p.turn(-1)
	case m == Right:
		p.turn(1)
	case p.count > 0:
		p.window.Move(m)
		p.child = p.childOf(p.selected)
	}
}

// Click implements List. A click on the filter changes it.
func (p *MapRun) Click(_, y int) {
	if y == p.top-1 {
		p.turn(1)
	} else if p.count > 0 && p.selectAt(y) {
		p.child = p.childOf(p.selected)
	}
}

// Find implements List. "#12" is that child; other text is looked for in inputs, outputs and errors.
func (p *MapRun) Find(query string, backwards bool) bool {
	if i, err := strconv.Atoi(strings.TrimPrefix(query, "#")); err == nil && query[0] == '#' && i >= 0 && i < p.m.Len() {
		if p.child, p.y = i, p.f.Height/3; p.m.StatusOf(i) != p.filter.status || p.filter.cause != nil {
			p.filter = filter{}
		}
		return true
	}
	found := p.count > 0 && p.find(backwards, func(row int) bool {
		child := p.m.Child(p.childOf(row))
		return failureHolds(query, child.Failure) || holds(query, child.Input.String(), child.Output.String())
	})
	if found {
		p.child = p.childOf(p.selected)
	}
	return found
}

// Row implements List.
func (p *MapRun) Row() Row {
	row := noRow
	if p.count > 0 {
		row.Child = p.childOf(p.selected)
	}
	return row
}

// Selection implements List. The payload is the child's input.
func (p *MapRun) Selection() Selection {
	if child := p.Row().Child; child >= 0 {
		return selectionOf(p.m.Child(child).Input, p.m.ChildARN(child))
	}
	return Selection{}
}
