package tui

import (
	tea "charm.land/bubbletea/v2"

	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
)

func (m *model) overInspector(l layout, at tea.Mouse) bool {
	return l.right.Has(at.X, at.Y) && (!l.single || m.inspecting)
}

func (m *model) click(at tea.Mouse) {
	if at.Button != tea.MouseLeft || m.tooSmall() || m.prompt != nil || len(m.dialogs) > 0 {
		return
	}
	m.message = message{}
	switch l := m.layout(); {
	case m.overInspector(l, at):
		m.inspecting = true
		m.inspected().Click(at.X, at.Y)
	case l.left.Has(at.X, at.Y):
		m.inspecting = false
		m.clickLeft(l.left, at)
	case l.recent.Inside().Has(at.X, at.Y) && m.settleJob() == nil:
		r, events := l.recent.Inside(), m.scene().recent
		events.Click(m.frame(r, false), at.X-r.X, at.Y-r.Y)
		m.session.Seek(events.Row(m.frame(r, false)).Position)
		m.follow()
	}
}

func (m *model) clickLeft(r draw.Rect, at tea.Mouse) {
	inside := r.Inside()
	switch _, ends := m.viewTabs(r.Width - 4); {
	case at.Y == r.Y && draw.TabAt(ends, at.X-2) >= 0:
		m.showView(view(draw.TabAt(ends, at.X-2)))
	case !inside.Has(at.X, at.Y):
	case m.list() != nil:
		m.list().Click(m.listFrame(), at.X-inside.X, at.Y-inside.Y)
		m.adopt()
	case m.scene().graph != nil:
		m.selectState(m.scene().graph.StateAt(at.X-inside.X, at.Y-inside.Y))
	}
}

func (m *model) wheel(at tea.Mouse) {
	const rows = 3
	turns := map[tea.MouseButton][2]int{tea.MouseWheelUp: {0, -1}, tea.MouseWheelDown: {0, 1}, tea.MouseWheelLeft: {-1, 0}, tea.MouseWheelRight: {1, 0}}
	dx, dy := turns[at.Button][0], turns[at.Button][1]
	if at.Mod&tea.ModShift != 0 {
		dx, dy = dy, dx
	}
	motion, key := pane.Down, tea.KeyDown
	if dy < 0 {
		motion, key = pane.Up, tea.KeyUp
	}
	l := m.layout()
	for range rows {
		switch over := m.overInspector(l, at); {
		case m.tooSmall():
		case len(m.dialogs) == 0 && !over && m.needsGraph() == nil:
			m.scene().graph.Pan(2*dx, dy)
		case dy == 0:
		case len(m.dialogs) > 0:
			m.dialog().update(m, tea.KeyPressMsg{Code: key})
		case over:
			m.inspected().Move(motion)
		default:
			m.moveLeft(motion)
		}
	}
}
