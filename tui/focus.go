package tui

import (
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/scrub"
	"stepback/tui/internal/views"
)

// This file has the keys and clicks whose meaning depends on which pane has the focus.

func (m *model) move(motion pane.Motion) error {
	if !m.inspecting {
		return m.views.Move(motion)
	}
	m.inspected().Move(motion)
	return nil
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

func (m *model) openable() bool { return !m.inspecting && m.views.Openable() }

func (m *model) enter() error {
	if m.inspecting {
		return m.move(pane.Toggle)
	}
	request, err := m.views.Enter()
	if m.inspecting = request == views.FocusInspector; request == views.SeekSelection {
		return m.control.SeekSelection()
	}
	return err
}

// back undoes the latest opening. It never quits.
func (m *model) back() {
	switch {
	case m.jobs.Active():
		m.control.Pause()
	case m.query != "":
		m.query = ""
	case m.inspecting:
		m.inspecting = false
	case m.views.Back():
	case m.zoomed:
		m.zoomed = false
	case m.fromList:
		m.leaving = true
		m.control.Quit()
	}
}

// find goes to the next match in the pane that has the keys. What the graph lacks is looked for in the events.
func (m *model) find(backwards bool) error {
	m.jobs.Announce("Searching…")
	switch {
	case m.query == "":
		return errors.New("there is no search: press /")
	case m.inspecting && m.inspected().Find(backwards), !m.inspecting && m.views.Find(m.query, backwards):
		return nil
	case m.inspecting || !m.views.SearchesEvents():
		return m.notFound()
	}
	if err := m.control.MakeWay(); err != nil {
		return err
	}
	if !m.views.FindEvent(m.query, backwards) {
		return m.notFound()
	}
	m.inspector.Tab = inspector.Data
	m.inspected().Find(false)
	return nil
}

// keepsSearch reports whether a key only looks around a match. Any other ends the search, and gives n back to stepping over.
func (m *model) keepsSearch(key string) bool {
	if _, moves := pane.Motions[key]; moves {
		return m.inspecting || m.views.Graph() == nil
	}
	return slices.Contains([]string{"n", "N", "/", "esc", "tab", "x", "y", "Y", "z", "?"}, key)
}

func (m *model) notFound() error {
	query := m.query
	if m.query = ""; m.jobs.Activity.Unwanted.Load() {
		return errors.New("the search was cancelled")
	}
	if !m.inspecting && m.views.Filtered() {
		return fmt.Errorf("no match for %q among these children: ← and → change the filter", query)
	}
	return fmt.Errorf("no match for %q here", query)
}

func (m *model) copyValue() error {
	selection := m.views.Selection
	if m.inspecting {
		selection = m.inspected().Selection
	}
	selected := selection()
	if text, ok := selected.Value.(payload.String); ok {
		selected.Text = string(text)
	}
	return m.control.Copy(selected.Text)
}

func (m *model) copyPath() error {
	if path := m.inspected().Selection().Path; m.inspecting && path != "" {
		return m.control.Copy(path)
	}
	return errors.New("only a value in the inspector has a path: press tab, and select one")
}

func (m *model) overInspector(l layout, at tea.Mouse) bool {
	return l.right.Has(at.X, at.Y) && (!l.single || m.inspecting)
}

// handle is something that the mouse can drag.
type handle int

const (
	noHandle handle = iota
	timelineHandle
	scrollbarHandle
)

func (m *model) click(at tea.Mouse) {
	if at.Button != tea.MouseLeft || m.tooSmall() || m.prompt.IsOpen() || len(m.dialogs) > 0 {
		return
	}
	l := m.layout() // as it was drawn, with the message
	m.message.Say("")
	switch m.held = noHandle; {
	case l.timeline.Y == at.Y:
		if scrub.New(m.session, l.timeline.Width).Holds(at.X - l.timeline.X) {
			m.held = timelineHandle
		}
	case m.overInspector(l, at):
		m.inspecting = true
		m.inspected().Click(at.X, at.Y)
	case m.views.OnScrollbar(at.X, at.Y):
		m.inspecting, m.held = false, scrollbarHandle
	case l.left.Has(at.X, at.Y):
		m.inspecting = false
		m.views.Click(at.X, at.Y)
	case l.recent.Inside().Has(at.X, at.Y) && m.control.MakeWay() == nil:
		m.control.Seek(m.views.RecentAt(l.recent, at.X, at.Y))
	}
	m.drag(at)
}

// drag moves the cursor along the timeline, or the graph by its scrollbar, for as long as the button that went down on it is held.
func (m *model) drag(at tea.Mouse) {
	if m.held == noHandle || m.tooSmall() || m.prompt.IsOpen() || len(m.dialogs) > 0 {
		return
	}
	if m.held == scrollbarHandle {
		m.views.ScrollTo(at.Y)
		return
	}
	err := m.control.MakeWay()
	if err == nil {
		r := m.layout().timeline
		scrub.New(m.session, r.Width).Seek(at.X - r.X)
		m.query = ""
	}
	m.control.Report(m.followed(err))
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
	overInspector := m.overInspector(m.layout(), at)
	for range rows {
		switch {
		case m.tooSmall():
		case len(m.dialogs) == 0 && !overInspector && m.views.Graph() != nil:
			m.views.Graph().Pan(2*dx, dy)
		case dy == 0:
		case len(m.dialogs) > 0:
			m.toDialog(tea.KeyPressMsg{Code: key})
		case overInspector:
			m.inspected().Move(motion)
		default:
			m.control.Report(m.views.Move(motion))
		}
	}
}
