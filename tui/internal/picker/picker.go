// Package picker is the screen on which the user chooses a sample, a file or a lesson.
package picker

import (
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"

	"charm.land/bubbles/v2/list"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// Entry is a line of the picker. Entries of one Group stand together, under its name.
type Entry struct {
	Group, Name, Detail string
}

// Model is a list in groups, which typing filters.
type Model struct {
	Chosen int // the index of the entry, or -1

	title         string
	entries       []Entry
	filter        textinput.Model
	list          list.Model
	shown         int              // how many entries pass the filter
	nameWidths    map[string][]int // of those, by group, in order
	width, height int
}

// row is the index of an entry. With -1 it is a group's heading, or the gap above one.
type row struct {
	entry   int
	heading string
}

// FilterValue is unused. The list's own filter needs a key to start it, and would drop the headings.
func (row) FilterValue() string { return "" }

// rowPainter is the list's delegate.
type rowPainter struct{ *Model }

func (rowPainter) Height() int                         { return 1 }
func (rowPainter) Spacing() int                        { return 0 }
func (rowPainter) Update(tea.Msg, *list.Model) tea.Cmd { return nil }

func (p rowPainter) Render(w io.Writer, l list.Model, index int, item list.Item) {
	r := item.(row)
	if r.entry < 0 {
		fmt.Fprint(w, " ", theme.Accent.With(theme.Strong).Paint(payload.Printable(r.heading)))
		return
	}
	e := p.entries[r.entry]
	name, detail, width := payload.Printable(e.Name), payload.Printable(e.Detail), p.nameColumn(e.Group)
	if detail != "" { // a name that is wider than its column takes room from its own detail only
		name = draw.Middle(name, max(p.width/2, p.width-5-draw.Cells(detail)))
	}
	detail = wholeParts(detail, p.width-max(width, draw.Cells(name))-5)
	if name = theme.Fit(name, max(width, draw.Cells(name))); index == l.Index() {
		fmt.Fprint(w, theme.Fit(" ▶ "+theme.Selected.Paint(name)+"  "+detail, p.width))
	} else {
		fmt.Fprint(w, theme.Fit("   "+name+"  "+theme.Faint.Paint(detail), p.width))
	}
}

// nameColumn is the width of a group's names: that of the longest which is not far longer than most.
func (p *Model) nameColumn(group string) int {
	widths := p.nameWidths[group]
	usual := min(widths[(len(widths)-1)/2]+12, p.width/2)
	if fit := sort.SearchInts(widths, usual+1); fit > 0 {
		return widths[fit-1]
	}
	return usual
}

const chrome = 4 // title, filter, a gap, footer

// New makes a picker with nothing chosen.
func New(title string, entries []Entry) *Model {
	p := &Model{title: title, entries: entries, filter: draw.NewInput("/ ", ""), Chosen: -1}
	p.filter.Placeholder = "type to filter"
	p.list = draw.NewList(rowPainter{p})
	p.refilter()
	return p
}

func (p *Model) refilter() {
	words, group := strings.Fields(strings.ToLower(p.filter.Value())), ""
	var rows []list.Item
	p.shown, p.nameWidths = 0, map[string][]int{}
	for i, e := range p.entries {
		if !phrase.HasWords(e.Group+" "+e.Name+" "+e.Detail, words) {
			continue
		}
		if e.Group != group {
			if group = e.Group; p.shown > 0 {
				rows = append(rows, row{entry: -1})
			}
			rows = append(rows, row{-1, group})
		}
		rows, p.shown = append(rows, row{entry: i}), p.shown+1
		p.nameWidths[e.Group] = append(p.nameWidths[e.Group], draw.Cells(payload.Printable(e.Name)))
	}
	for _, widths := range p.nameWidths {
		slices.Sort(widths)
	}
	p.list.SetItems(rows)
	p.list.Select(0)
	p.move(0)
}

// move goes so many rows up or down, and then past any heading. From the first heading, it goes down.
func (p *Model) move(by int) {
	rows := p.list.Items()
	for at := draw.Clamp(p.list.Index()+by, 0, len(rows)-1); at < len(rows); at += draw.Clamp(by, -1, 1) {
		if rows[at].(row).entry >= 0 {
			p.list.Select(at)
			return
		} else if at == 0 {
			by = 1
		}
	}
}

// Init implements tea.Model.
func (p *Model) Init() tea.Cmd { return nil }

// Update implements tea.Model.
func (p *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	page, before := p.list.Height(), p.filter.Value()
	moves := map[string]int{"up": -1, "ctrl+p": -1, "shift+tab": -1, "down": 1, "ctrl+n": 1, "tab": 1, "pgup": -page, "pgdown": page}
	size, resized := msg.(tea.WindowSizeMsg)
	switch key := draw.KeyName(msg); {
	case resized:
		p.width, p.height = size.Width, size.Height
		p.filter.SetWidth(max(p.width-5, 1))
		p.list.SetSize(p.width, max(p.height-chrome, 1))
	case moves[key] != 0:
		p.move(moves[key])
	case key == "ctrl+c", before == "" && (key == "esc" || key == "q"):
		return p, tea.Quit
	case key == "esc":
		p.filter.Reset()
	case key == "enter" && p.shown > 0:
		p.Chosen = p.list.SelectedItem().(row).entry
		return p, tea.Quit
	case key != "/" || before != "":
		p.filter, _ = p.filter.Update(msg)
	}
	if p.filter.Value() != before {
		p.refilter()
	}
	return p, nil
}

// wholeParts shortens a list with commas by its last parts, so that none is cut midway.
func wholeParts(text string, width int) string {
	for ansi.StringWidth(text) > width && strings.Contains(text, ", ") {
		text = text[:strings.LastIndex(text, ", ")] + "…"
	}
	return text
}

// View implements tea.Model.
func (p *Model) View() tea.View {
	rows := strings.Split(p.list.View(), "\n")
	if p.shown == 0 {
		rows = []string{theme.Faint.Paint("   Nothing matches.")}
	}
	count := theme.Faint.Paint(fmt.Sprintf("%d of %d", p.shown, len(p.entries)))
	lines := []string{" " + theme.Strong.Paint(payload.Printable(p.title)) + "  " + count, " " + p.filter.View(), ""}
	lines = append(lines, draw.FitLines(rows, p.width, p.list.Height())...)
	footer := draw.Hints("↑↓", "move", "enter", "open", "q", "quit")
	if p.filter.Value() != "" {
		footer = draw.Hints("↑↓", "move", "enter", "open", "esc", "clear")
	}
	return draw.FullScreen(append(lines, " "+footer), p.width, p.height)
}
