package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stepback/tui/internal/theme"
)

const (
	leastWidth, leastHeight = 30, 8
	twoPaneWidth            = 80
	roomyHeight             = 36 // from here on, the recent events have a box of their own
)

type rect struct{ x, y, width, height int }

func (r rect) inside() rect { return rect{r.x + 1, r.y + 1, max(r.width-2, 0), max(r.height-2, 0)} }

func (r rect) has(x, y int) bool {
	return x >= r.x && x < r.x+r.width && y >= r.y && y < r.y+r.height
}

// layout is where everything goes. With a single pane, left and right are the same.
type layout struct {
	body, left, right rect
	recent            rect // under the inspector, if there is room
	single, strip     bool
	panel, message    []string
}

func (m *model) tooSmall() bool { return m.width < leastWidth || m.height < leastHeight }

func (m *model) layout() layout {
	const chrome = 3 // header, message, footer
	l := layout{body: rect{0, 1, m.width, max(m.height-chrome, 0)}, single: m.zoomed || m.width < twoPaneWidth}
	if m.panel != nil {
		l.panel = m.panel.lines(m.width, l.body.height/2)
		l.body.height = max(l.body.height-len(l.panel), 0)
	}
	roomy := !l.single && l.body.height >= roomyHeight
	if l.strip = !roomy && l.panel == nil && l.body.height >= 12; l.strip {
		l.body.height--
	}
	// A long message takes the strip's line first, and then the panes'.
	l.message = m.messageLines(clamp(m.height/4, 1, 6))
	extra := max(len(l.message)-1, 0)
	if extra > 0 && l.strip {
		l.strip, extra = false, extra-1
	}
	l.body.height = max(l.body.height-extra, 0)
	l.left, l.right = l.body, l.body
	if l.single {
		return l
	}
	l.right.width = clamp(m.width*2/5, 36, 80)
	l.left.width = m.width - l.right.width
	l.right.x = l.left.width
	if roomy && (m.view != eventsView || m.scene().page != nil) {
		const height = 10
		l.right.height -= height
		l.recent = rect{l.right.x, l.right.y + l.right.height, l.right.width, height}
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
		return fitLines(wrap(fmt.Sprintf("Too small: stepback needs %dx%d. q quits.", leastWidth, leastHeight), theme.Plain, m.width), m.width, m.height)
	}
	l := m.layout()
	lines := append([]string{theme.Fit(m.header(), m.width)}, m.panes(l)...)
	lines = append(lines, fitLines(l.panel, m.width, len(l.panel))...)
	if l.strip {
		lines = append(lines, theme.Fit(m.strip(), m.width))
	}
	if d := m.dialog(); d != nil {
		area := l.body
		if l.strip {
			area.height++
		}
		for y := area.y; y < area.y+area.height; y++ {
			lines[y] = theme.Faint.Paint(ansi.Strip(lines[y]))
		}
		overlay(lines, area, m.drawDialog(d, area))
	}
	lines = append(lines, fitLines(l.message, m.width, m.height-1-len(lines))...)
	return append(lines, theme.Fit(m.footer(), m.width))
}

func (m *model) panes(l layout) []string {
	switch {
	case l.single && m.inspecting:
		return m.drawInspector(l.right)
	case l.single:
		return m.drawLeft(l.left)
	}
	lines, right := m.drawLeft(l.left), m.drawInspector(l.right)
	if l.recent.height > 0 {
		f, events := m.frame(l.recent.inside(), false), m.scene().recent
		events.Follow(f)
		right = append(right, box(l.recent, theme.Faint.Paint("Recent events"), events.View(f), false)...)
	}
	for y := range lines {
		lines[y] += right[y]
	}
	return lines
}

func (m *model) drawLeft(r rect) []string {
	var content []string
	switch s := m.scene(); {
	case m.list() != nil:
		content = m.list().View(m.listFrame())
	case s.graph != nil:
		content = s.graph.View(m.graphFrame())
	default:
		content = fitLines([]string{theme.Faint.Paint(" The events name no state.")}, r.width-2, r.height-2)
	}
	title, _ := m.viewTabs(r.width - 4)
	return box(r, title, content, !m.inspecting)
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
		if line, ends = tabs(numbered, current, gap); ends[len(ends)-1] <= width {
			return line, ends
		}
	}
	return tabs(viewNames[:], current, " ")
}

// tabs is a row of names with one marked, and the column at which each ends.
func tabs(names []string, current int, gap string) (line string, ends []int) {
	x := 0
	for i, name := range names {
		if i > 0 {
			line, x = line+theme.Faint.Paint(gap), x+ansi.StringWidth(gap)
		}
		style := theme.Plain
		if i == current {
			style = theme.Tab
		}
		line, x = line+style.Paint(name), x+len(name)
		ends = append(ends, x)
	}
	return line, ends
}

// box draws a border round lines that already have the inside's size.
func box(r rect, title string, content []string, focused bool) []string {
	if r.height < 2 || r.width < 4 {
		return fitLines(nil, r.width, r.height)
	}
	style := theme.Faint
	if focused {
		style = theme.Accent
	}
	title = " " + ansi.Truncate(title, r.width-4, "…") + " "
	lines := make([]string, 0, r.height)
	lines = append(lines, style.Paint("╭")+title+style.Paint(strings.Repeat("─", max(r.width-2-ansi.StringWidth(title), 0))+"╮"))
	side := style.Paint("│")
	for _, line := range content {
		lines = append(lines, side+line+side)
	}
	return append(lines, style.Paint("╰"+strings.Repeat("─", r.width-2)+"╯"))
}

// overlay puts a box in the middle of an area of the screen.
func overlay(screen []string, area rect, box []string) {
	if len(box) == 0 {
		return
	}
	const reset = "\x1b[m"
	width := ansi.StringWidth(box[0])
	x, top := (area.width-width)/2, area.y+(area.height-len(box))/2
	for i, line := range box {
		under := screen[top+i]
		right := area.width - x - width
		after := ansi.TruncateLeft(under, x+width, "")
		if ansi.StringWidth(after) > right { // the box's edge cuts a wide character
			after = " " + ansi.TruncateLeft(under, x+width+1, "")
		}
		screen[top+i] = theme.Fit(ansi.Truncate(under, x, "")+reset, x) + line + theme.Fit(after, right)
	}
}
