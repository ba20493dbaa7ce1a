// Package picker is the screen on which the user chooses a sample, a file or a lesson.
package picker

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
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
	shown         []int // indexes of the entries that pass the filter
	at, top       int   // the selection among shown; the first line in view
	width, height int
}

const chrome = 4 // title, filter, a gap, footer

// New makes a picker with nothing chosen.
func New(title string, entries []Entry) *Model {
	p := &Model{title: title, entries: entries, filter: draw.NewInput("/ ", ""), Chosen: -1}
	p.filter.Placeholder = "type to filter"
	p.refilter()
	return p
}

func (p *Model) refilter() {
	words := strings.Fields(strings.ToLower(p.filter.Value()))
	p.shown, p.at, p.top = p.shown[:0], 0, 0
entries:
	for i, e := range p.entries {
		text := strings.ToLower(e.Group + " " + e.Name + " " + e.Detail)
		for _, word := range words {
			if !strings.Contains(text, word) {
				continue entries
			}
		}
		p.shown = append(p.shown, i)
	}
}

// Init implements tea.Model.
func (p *Model) Init() tea.Cmd { return nil }

// Update implements tea.Model.
func (p *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.width, p.height = msg.Width, msg.Height
		p.filter.SetWidth(max(p.width-5, 1))
	case tea.PasteMsg:
		p.edit(msg)
	case tea.KeyPressMsg:
		return p, p.press(msg)
	}
	return p, nil
}

func (p *Model) press(msg tea.KeyPressMsg) tea.Cmd {
	page, unfiltered := max(p.height-chrome, 1), p.filter.Value() == ""
	moves := map[string]int{"up": -1, "ctrl+p": -1, "shift+tab": -1, "down": 1, "ctrl+n": 1, "tab": 1, "pgup": -page, "pgdown": page}
	switch key := msg.String(); {
	case moves[key] != 0:
		p.at = draw.Clamp(p.at+moves[key], 0, len(p.shown)-1)
	case key == "ctrl+c", unfiltered && (key == "esc" || key == "q"):
		return tea.Quit
	case key == "esc":
		p.filter.Reset()
		p.refilter()
	case key == "enter" && len(p.shown) > 0:
		p.Chosen = p.shown[p.at]
		return tea.Quit
	case key != "/" || !unfiltered:
		p.edit(msg)
	}
	return nil
}

func (p *Model) edit(msg tea.Msg) {
	before := p.filter.Value()
	if p.filter, _ = p.filter.Update(msg); p.filter.Value() != before {
		p.refilter()
	}
}

// rows are the lines of the list, and the one that is selected.
func (p *Model) rows() (rows []string, selected int) {
	nameWidth := 0
	for _, i := range p.shown {
		nameWidth = max(nameWidth, ansi.StringWidth(payload.Printable(p.entries[i].Name)))
	}
	nameWidth = min(nameWidth, p.width/2)
	group := ""
	for at, i := range p.shown {
		e := p.entries[i]
		if e.Group != group {
			if group = e.Group; at > 0 {
				rows = append(rows, "")
			}
			rows = append(rows, " "+theme.Accent.With(theme.Strong).Paint(payload.Printable(group)))
		}
		name, detail := payload.Printable(e.Name), payload.Printable(e.Detail)
		if detail != "" {
			name = draw.Middle(name, nameWidth)
		}
		detail = wholeParts(detail, p.width-nameWidth-5)
		name += strings.Repeat(" ", max(nameWidth-ansi.StringWidth(name), 0))
		if at == p.at {
			selected = len(rows)
			rows = append(rows, " ▶ "+theme.Selected.Paint(name)+"  "+detail)
		} else {
			rows = append(rows, "   "+name+"  "+theme.Faint.Paint(detail))
		}
	}
	return rows, selected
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
	rows, selected := p.rows()
	if len(rows) == 0 {
		rows = []string{theme.Faint.Paint("   Nothing matches.")}
	}
	height := max(p.height-chrome, 1)
	p.top = draw.Clamp(p.top, selected-height+1, max(selected-min(1, height-1), 0))
	count := theme.Faint.Paint(fmt.Sprintf("%d of %d", len(p.shown), len(p.entries)))
	lines := []string{" " + theme.Strong.Paint(payload.Printable(p.title)) + "  " + count, " " + p.filter.View(), ""}
	lines = append(lines, draw.FitLines(rows[min(p.top, len(rows)):], p.width, height)...)
	footer := draw.Hints("↑↓", "move", "enter", "open", "q", "quit")
	if p.filter.Value() != "" {
		footer = draw.Hints("↑↓", "move", "enter", "open", "esc", "clear")
	}
	return draw.FullScreen(append(lines, " "+footer), p.width, p.height)
}
