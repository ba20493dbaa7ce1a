package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"stepback/tui/internal/pane"
)

func (m *model) overInspector(l layout, at tea.Mouse) bool {
	return l.right.has(at.X, at.Y) && (!l.single || m.inspecting)
}

func (m *model) click(at tea.Mouse) {
	if at.Button != tea.MouseLeft || m.tooSmall() || m.prompt != nil || len(m.dialogs) > 0 {
		return
	}
	m.message = message{}
	switch l := m.layout(); {
	case m.overInspector(l, at):
		m.inspecting = true
		m.clickInspector(l.right.inside(), at)
	case l.left.has(at.X, at.Y):
		m.inspecting = false
		m.clickLeft(l.left, at)
	case l.recent.inside().has(at.X, at.Y) && m.settleJob() == nil:
		r, events := l.recent.inside(), m.scene().recent
		events.Click(m.frame(r, false), at.X-r.x, at.Y-r.y)
		m.session.Seek(events.Row(m.frame(r, false)).Position)
		m.follow()
	}
}

func tabAt(ends []int, x int) int {
	return slices.IndexFunc(ends, func(end int) bool { return x <= end })
}

func (m *model) clickInspector(r rect, at tea.Mouse) {
	if _, ends := m.inspectorTabs(r.width); at.Y == r.y && tabAt(ends, at.X-r.x-1) >= 0 {
		m.showTab(tab(tabAt(ends, at.X-r.x-1)))
	} else if r.has(at.X, at.Y) {
		m.document().Click(m.documentFrame(), at.X-r.x, at.Y-r.y-1)
	}
}

func (m *model) clickLeft(r rect, at tea.Mouse) {
	inside := r.inside()
	switch _, ends := m.viewTabs(r.width - 4); {
	case at.Y == r.y && tabAt(ends, at.X-2) >= 0:
		m.showView(view(tabAt(ends, at.X-2)))
	case !inside.has(at.X, at.Y):
	case m.list() != nil:
		m.list().Click(m.listFrame(), at.X-inside.x, at.Y-inside.y)
		m.adopt()
	case m.scene().graph != nil:
		m.selectState(m.scene().graph.StateAt(at.X-inside.x, at.Y-inside.y))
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
		switch inspector := m.overInspector(l, at); {
		case m.tooSmall():
		case len(m.dialogs) == 0 && !inspector && m.needsGraph() == nil:
			m.scene().graph.Pan(2*dx, dy)
		case dy == 0:
		case len(m.dialogs) > 0:
			m.dialog().update(m, tea.KeyPressMsg{Code: key})
		case inspector:
			m.document().Move(m.documentFrame(), motion)
		default:
			m.moveLeft(motion)
		}
	}
}
