package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

const (
	leastWidth, leastHeight = 30, 8
	twoPaneWidth            = 80
	roomyHeight             = 36 // from here on, the recent events have a box of their own
)

// layout is where everything goes. With a single pane, left and right are the same.
type layout struct {
	body, left, right draw.Rect
	recent            draw.Rect // under the inspector, if there is room
	single, strip     bool
	panel, message    []string
}

func (m *model) tooSmall() bool { return m.width < leastWidth || m.height < leastHeight }

func (m *model) layout() layout {
	const chrome = 3 // header, message, footer
	l := layout{body: draw.Rect{Y: 1, Width: m.width, Height: max(m.height-chrome, 0)}, single: m.zoomed || m.width < twoPaneWidth}
	if m.panel != nil {
		l.panel = m.panel.lines(m.width, l.body.Height/2)
		l.body.Height = max(l.body.Height-len(l.panel), 0)
	}
	roomy := !l.single && l.body.Height >= roomyHeight
	if l.strip = !roomy && l.panel == nil && l.body.Height >= 12; l.strip {
		l.body.Height--
	}
	// A long message takes the strip's line first, and then the panes'.
	l.message = m.messageLines(draw.Clamp(m.height/4, 1, 6))
	extra := max(len(l.message)-1, 0)
	if extra > 0 && l.strip {
		l.strip, extra = false, extra-1
	}
	l.body.Height = max(l.body.Height-extra, 0)
	l.left, l.right = l.body, l.body
	if l.single {
		return l
	}
	l.right.Width = draw.Clamp(m.width*2/5, 36, 80)
	l.left.Width = m.width - l.right.Width
	l.right.X = l.left.Width
	if roomy && (m.view != eventsView || m.scene().page != nil) {
		const height = 10
		l.right.Height -= height
		l.recent = draw.Rect{X: l.right.X, Y: l.right.Y + l.right.Height, Width: l.right.Width, Height: height}
	}
	return l
}

func (m *model) View() tea.View {
	view := tea.NewView(strings.Join(m.render(), "\n"))
	view.AltScreen, view.ReportFocus = true, true
	if m.mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

// render is the screen: as many lines as it is high, each as wide as it is.
func (m *model) render() []string {
	if m.tooSmall() {
		return draw.FitLines(draw.Wrap(fmt.Sprintf("Too small: stepback needs %dx%d. q quits.", leastWidth, leastHeight), theme.Plain, m.width), m.width, m.height)
	}
	l := m.layout()
	lines := append([]string{theme.Fit(m.header(), m.width)}, m.panes(l)...)
	lines = append(lines, draw.FitLines(l.panel, m.width, len(l.panel))...)
	if l.strip {
		lines = append(lines, theme.Fit(m.strip(), m.width))
	}
	if d := m.dialog(); d != nil {
		area := l.body
		if l.strip {
			area.Height++
		}
		for y := area.Y; y < area.Y+area.Height; y++ {
			lines[y] = theme.Faint.Paint(ansi.Strip(lines[y]))
		}
		draw.Overlay(lines, area, m.drawDialog(d, area))
	}
	lines = append(lines, draw.FitLines(l.message, m.width, m.height-1-len(lines))...)
	return append(lines, theme.Fit(m.footer(), m.width))
}

func (m *model) panes(l layout) []string {
	switch {
	case l.single && m.inspecting:
		return m.inspected().View()
	case l.single:
		return m.drawLeft(l.left)
	}
	lines, right := m.drawLeft(l.left), m.inspected().View()
	if l.recent.Height > 0 {
		f, events := m.frame(l.recent.Inside(), false), m.scene().recent
		events.Follow(f)
		right = append(right, draw.Box(l.recent, theme.Faint.Paint("Recent events"), events.View(f), false)...)
	}
	for y := range lines {
		lines[y] += right[y]
	}
	return lines
}

func (m *model) drawLeft(r draw.Rect) []string {
	var content []string
	switch s := m.scene(); {
	case m.list() != nil:
		content = m.list().View(m.listFrame())
	case s.graph != nil:
		content = s.graph.View(m.graphFrame())
	default:
		content = draw.FitLines([]string{theme.Faint.Paint(" The events name no state.")}, r.Width-2, r.Height-2)
	}
	title, _ := m.viewTabs(r.Width - 4)
	return draw.Box(r, title, content, !m.inspecting)
}

// viewTabs names the four views in as much room as there is.
func (m *model) viewTabs(width int) (line string, ends []int) {
	current := int(m.view)
	if m.scene().page != nil {
		current = -1
	}
	numbered := make([]string, len(viewNames))
	for i, name := range viewNames {
		numbered[i] = fmt.Sprintf("%d %s", i+1, name)
	}
	for _, gap := range [...]string{" ─ ", " "} {
		if line, ends = draw.Tabs(numbered, current, gap); ends[len(ends)-1] <= width {
			return line, ends
		}
	}
	return draw.Tabs(viewNames[:], current, " ")
}

func (m *model) showTab(t inspector.Tab) {
	m.inspector.Tab = t
	m.inspecting = m.inspecting || m.layout().single
}

func (m *model) toggleWhy() {
	if m.inspector.Tab == inspector.Why {
		m.showTab(inspector.Data)
	} else {
		m.showTab(inspector.Why)
	}
}

// inspected is the inspector, told of the rest of the screen as it is now.
func (m *model) inspected() *inspector.Pane {
	detail := pane.Detail{Event: -1, Child: -1}
	if scene := m.scene(); scene.page != nil {
		detail.Child, detail.MapRun = scene.row.Child, scene.page.run
	} else if m.view == eventsView {
		detail.Event = scene.row.Position
	} else if m.view == callsView {
		detail.Earlier = scene.row.Earlier
	}
	return m.inspector.In(inspector.Frame{
		Rect: m.layout().right, Detail: detail, Query: m.query, Focused: m.inspecting, Covered: len(m.dialogs) > 0,
		Roomy: m.height >= roomyHeight, Running: m.job.active() && !m.job.playing,
	})
}
