package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/keymap"
	"stepback/tui/internal/scrub"
	"stepback/tui/internal/status"
	"stepback/tui/internal/theme"
	"stepback/tui/internal/views"
)

const (
	leastWidth, leastHeight = 30, 8
	leastPaneHeight         = 14 // a message of more than two lines leaves the panes this much
	leastBoxHeight          = 3  // a line and its borders
	twoPaneWidth            = 80
	roomyHeight             = 36 // from here on, the recent events have a box of their own
)

// layout is where everything goes. With a single pane, left and right are the same.
type layout struct {
	body, left, right draw.Rect
	recent            draw.Rect // under the inspector, if there is room
	timeline          draw.Rect // a row under the panes, which no dialog covers
	single            bool
	panel, message    []string
}

func (m *model) tooSmall() bool { return m.width < leastWidth || m.height < leastHeight }

// layout divides the screen, and tells the left pane its place.
func (m *model) layout() layout {
	const chrome = 4 // header, timeline, message, footer
	l := layout{single: m.zoomed || m.width < twoPaneWidth}
	height := max(m.height-chrome, 0)
	if m.tutor != nil {
		l.panel = m.tutor.View(m.width, min((height+1)/2, height-leastBoxHeight))
		height = max(height-len(l.panel), 0)
	}
	roomy := !l.single && height+1 >= roomyHeight // with the timeline's row
	// A long message takes a few rows from the panes: one even from low panes, unless they are tiny.
	l.message = m.messageLines(1 + draw.Clamp(height-leastPaneHeight, min(1, height/7), 5))
	l.body = draw.Rect{Y: 1, Width: m.width, Height: max(height-max(len(l.message)-1, 0), 0)}
	l.timeline = draw.Rect{X: 1, Y: l.body.Y + l.body.Height, Width: m.width - 2, Height: 1}
	l.left, l.right, m.views.Rect = l.body, l.body, l.body
	if l.single {
		return l
	}
	l.left.Width = m.leftWidth()
	l.right.Width = m.width - l.left.Width
	l.right.X, m.views.Rect = l.left.Width, l.left
	if roomy && (m.views.Current != views.Events || m.views.OnPage()) {
		const height = 10
		l.right.Height -= height
		l.recent = draw.Rect{X: l.right.X, Y: l.right.Y + l.right.Height, Width: l.right.Width, Height: height}
	}
	return l
}

// frame is one picture of the screen, in the parts that the guard replaces while the model is busy.
type frame struct {
	width        int
	header       *status.Header // nil if the terminal is too small
	body, bottom []string       // bottom is the message and the footer
	mouse        bool
}

func (f frame) lines() (lines []string) {
	if f.header != nil {
		lines = []string{theme.Fit(f.header.View(f.width), f.width)}
	}
	return slices.Concat(lines, f.body, f.bottom)
}

func (f frame) view() tea.View {
	view := tea.NewView(strings.Join(f.lines(), "\n"))
	view.AltScreen, view.ReportFocus = true, true
	if f.mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (m *model) View() tea.View { return m.frame().view() }

func (m *model) frame() frame {
	f := frame{width: m.width, mouse: m.mouse}
	if m.tooSmall() {
		f.body = draw.FitLines(draw.Wrap(fmt.Sprintf("Too small: stepback needs %dx%d. q quits.", leastWidth, leastHeight), theme.Plain, m.width), m.width, m.height)
		return f
	}
	l := m.layout()
	f.header, f.body = status.NewHeader(m.session, m.jobs.Moving), m.panes(l)
	if len(m.dialogs) > 0 {
		draw.Overlay(f.body, m.width, m.dialogs.View(m.width, len(f.body)))
	}
	f.body = append(f.body, " "+scrub.New(m.session, l.timeline.Width).View()+" ")
	f.body = append(f.body, draw.FitLines(l.panel, m.width, len(l.panel))...)
	f.bottom = append(draw.FitLines(l.message, m.width, m.height-2-len(f.body)), theme.Fit(" "+m.footer(), m.width))
	return f
}

func (m *model) panes(l layout) []string {
	if l.single && m.inspecting {
		return m.inspected().View()
	}
	lines := m.views.View(!m.inspecting, len(m.dialogs) > 0, m.query)
	if l.single {
		return lines
	}
	right := m.inspected().View()
	if l.recent.Height > 0 {
		right = append(right, m.views.ViewRecent(l.recent, m.query)...)
	}
	for y := range lines {
		lines[y] += right[y]
	}
	return lines
}

// inspected is the inspector, told of the rest of the screen as it is now.
func (m *model) inspected() *inspector.Pane {
	return m.inspector.In(inspector.Frame{
		Rect: m.layout().right, Detail: m.views.Detail(), Query: m.query, Focused: m.inspecting, Covered: len(m.dialogs) > 0,
		Roomy: m.height >= roomyHeight, Running: m.jobs.Active() && !m.jobs.Playing,
	})
}

// messageLines are the prompt, the answer to the last key, or else the idle line.
func (m *model) messageLines(most int) []string {
	switch {
	case m.prompt.IsOpen():
		return []string{m.prompt.View(m.width)}
	case m.message.Text != "":
		return m.message.Lines(m.width, most)
	}
	screen := status.Screen{Doing: m.jobs.Doing, ChangedFile: m.control.Watched.Changed(), Query: m.query, MapRunIsAhead: m.views.MapRunIsAhead()}
	return []string{" " + status.Idle(m.session, screen, m.width)}
}

// footer lists the keys of whatever has them now.
func (m *model) footer() string {
	var pairs []string
	switch {
	case m.prompt.IsOpen():
		return m.prompt.Hint(m.width)
	case len(m.dialogs) > 0:
		return draw.Hints(m.withoutLessonsKeys(m.dialogs.Top().Keys())...)
	case m.jobs.IsAway():
		pairs = []string{"esc", "cancel"}
	case m.jobs.Active():
		pairs = []string{"space", "pause"}
	default:
		pairs = m.keymap.Offers()
	}
	return keymap.Footer(m.withoutLessonsKeys(pairs), m.width)
}
