package runlist

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"charm.land/bubbles/v2/list"
	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/runtime/analysis"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

const chrome = 4 // the title, the filters, the search, the footer

const (
	columns    = 45 // the width of a run's row without its name and its input
	leastInput = 15 // less of an input tells nothing
)

// detailHeight is that of the box below the list, for which a small screen has no room.
func (m *Model) detailHeight() int {
	if m.height < 16 {
		return 0
	}
	return min(m.height/3, 11)
}

// painter is the list's delegate.
type painter struct{ *Model }

func (painter) Height() int                         { return 1 }
func (painter) Spacing() int                        { return 0 }
func (painter) Update(tea.Msg, *list.Model) tea.Cmd { return nil }

var worthStyles = map[analysis.Worth]theme.Style{analysis.Useful: theme.Good, analysis.Partly: theme.Warning}

func (p painter) Render(w io.Writer, l list.Model, index int, item list.Item) {
	r, marker, chosen := item.(row), "  ", theme.Plain
	if index == l.Index() {
		marker, chosen = "▶ ", theme.Selected
	}
	var line string
	switch {
	case r.rest:
		line = "    " + chosen.With(theme.Faint).Paint(fmt.Sprintf("… %d more", r.count))
	case r.run == nil:
		arrow := "▾"
		if p.folds[r.group.Title] == closed {
			arrow = "▸"
		}
		line = fmt.Sprintf("%s %s  %s", theme.Faint.Paint(arrow), theme.Accent.With(theme.Strong).Paint(fmt.Sprint(r.count)), chosen.With(theme.Strong).Paint(payload.Printable(r.group.Title)))
	default:
		look, width, when := theme.OfExecution(r.run.Status), min(p.nameWidth, max(p.width-columns-leastInput, 12)), ""
		status := string(r.run.Status)
		if r.run.held {
			status, look.Style = "HELD", theme.Warning
		}
		if !r.run.Start.IsZero() {
			when = r.run.Start.UTC().Format("Jan _2 15:04:05Z")
		}
		input := payload.Printable(r.run.Input)
		if p.width-columns-width < leastInput {
			input = ""
		}
		line = fmt.Sprintf("  %s %s  %s %s  %s  %s", look.Style.Paint(look.Glyph), chosen.Paint(theme.Fit(draw.Middle(payload.Printable(r.run.label), width), width)),
			look.Style.Paint(theme.Fit(status, 9)), theme.Fit(when, 16), worthStyles[r.run.Redrive.Worth].Paint(theme.Fit(string(r.run.Redrive.Worth), 7)), theme.Faint.Paint(input))
	}
	fmt.Fprint(w, theme.Fit(marker+line, p.width))
}

// View implements tea.Model.
func (m *Model) View() tea.View {
	var tabs []string
	for i, f := range filters {
		if tab := fmt.Sprintf("%s %d", f.name, m.counts[i]); i == m.filter {
			tabs = append(tabs, theme.Tab.Paint(tab))
		} else if i == 0 || m.counts[i] > 0 {
			tabs = append(tabs, tab)
		}
	}
	search := ""
	switch {
	case m.prompting():
		search = strings.TrimPrefix(m.live.prompt.View(m.width-1), " ")
	case m.Message != "":
		search = theme.Bad.Paint(payload.Printable(m.Message))
	case m.searching:
		search = m.search.View()
	case m.search.Value() != "":
		search = "/" + payload.Printable(m.search.Value())
	case m.live != nil:
		search = m.live.trapLine()
	}
	page := ""
	if pages := m.list.Paginator; pages.TotalPages > 1 && len(m.list.Items()) > 0 {
		page = theme.Faint.Paint(fmt.Sprintf("  page %d of %d", pages.Page+1, pages.TotalPages))
	}
	top := []string{" " + theme.Strong.Paint(draw.Middle(payload.Printable(m.title), m.width-20)) + page, " " + strings.Join(tabs, "   "), " " + search}
	return draw.FullScreen(slices.Concat(top, m.body(), []string{" " + m.hints()}), m.width, m.height)
}

// ViewBody draws only the rows and the box below them, at a size.
func (m *Model) ViewBody(width, height int) []string {
	m.Update(tea.WindowSizeMsg{Width: width, Height: height + chrome})
	return m.body()
}

func (m *Model) body() []string {
	rows := strings.Split(m.list.View(), "\n")
	if m.live != nil && m.counts[0] == 0 && m.search.Value() == "" {
		rows = []string{theme.Faint.Paint("   Waiting for a client to start an execution.")}
	} else if len(m.list.Items()) == 0 {
		rows = []string{theme.Faint.Paint("   No runs to show.")}
	}
	return append(draw.FitLines(rows, m.width, m.list.Height()), m.detail()...)
}

// detail is the box that says all that is known of the selection.
func (m *Model) detail() []string {
	r, box, title := m.selected(), draw.Rect{Width: m.width, Height: m.detailHeight()}, "Group"
	var lines []string
	add := func(text string, style theme.Style) {
		for _, line := range draw.Wrap(text, style, box.Width-4) {
			lines = append(lines, " "+line)
		}
	}
	if r.group != nil {
		add(r.group.Title, theme.Strong)
		lines = lines[:min(len(lines), max(box.Height/3, 1))]
		add(strings.Join(r.group.Notes, "\n"), theme.Plain)
	}
	if r.run != nil {
		title = draw.Middle(payload.Printable(cmp.Or(r.run.Place, r.run.label)), box.Width-6)
		if r.run.Input != "" {
			lines = append(lines, theme.Faint.Paint(" input: "+payload.Printable(r.run.Input)))
		}
	}
	return draw.Box(box, title, draw.FitLines(lines, box.Width-2, box.Height-2), false)
}

func (m *Model) prompting() bool { return m.live != nil && m.live.prompt.IsOpen() }

func (m *Model) hints() string {
	if m.prompting() {
		return m.live.prompt.Hint(m.width)
	}
	if m.searching {
		return draw.Hints("enter", "keep the search", "↑↓", "move", "esc", "clear")
	}
	hints := []string{"↑↓", "move", "enter", "open", "←→", "fold", "f", "filter", "/", "search"}
	if run := m.selected().run; run != nil && run.held {
		hints = []string{"enter", "open", "c", "continue", "f", "filter", "/", "search", ":", "command"}
	} else if m.live != nil {
		hints = append(hints[2:], ":", "command")
	}
	if m.search.Value() != "" || m.filter != 0 {
		hints = append(hints, "esc", "clear")
	}
	return draw.Hints(append(hints, "q", "quit")...)
}
