package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/pane"
)

// find goes to the next match in the pane that has the keys. What the graph lacks is looked for in the events.
func (m *model) find(backwards bool) error {
	m.announce("Searching…")
	switch s := m.scene(); {
	case m.query == "":
		return errors.New("there is no search: press /")
	case m.inspecting:
		if m.inspected().Find(backwards) {
			return nil
		}
	case s.page == nil && m.view == graphView && m.findState(backwards):
		return nil
	case s.page == nil && (m.view == graphView || m.view == eventsView):
		from := m.session.Cursor()
		if m.view == eventsView {
			from = s.row.Position
		}
		err := m.settleJob()
		if err == nil {
			m.findEvent(s.timeline, from, s.timeline.Len(), backwards)
		}
		return err
	case m.list().Find(m.listFrame(), m.query, backwards):
		m.adopt()
		return nil
	}
	return m.notFound()
}

func (m *model) notFound() error {
	query := m.query
	if m.query = ""; m.activity.unwanted.Load() {
		return errors.New("the search was cancelled")
	}
	if page := m.scene().page; page != nil && !m.inspecting && page.list.Filtered() {
		return fmt.Errorf("no match for %q among these children: ← and → change the filter", query)
	}
	return fmt.Errorf("no match for %q here", query)
}

// findEvent looks at so many events after a position, in slices, since their payloads may be vast.
func (m *model) findEvent(t *timeline.Timeline, position, left int, backwards bool) {
	if t != m.session.Timeline() {
		m.endJob()
		return
	}
	step, query := 1, strings.ToLower(m.query)
	if backwards {
		step = t.Len() - 1
	}
	for began := time.Now(); left > 0; left-- {
		if time.Since(began) > slice {
			m.later(fmt.Sprintf("Searching… %d%%", 100-100*left/t.Len()), func() { m.findEvent(t, position, left, backwards) })
			return
		}
		if position = (position + step) % t.Len(); eventHolds(t, position, query) {
			m.endJob()
			m.showEvent(position)
			return
		}
	}
	m.endJob()
	m.report(m.notFound())
}

func eventHolds(t *timeline.Timeline, position int, query string) bool {
	e, owner := &t.Run().Events[position], t.Owner(position)
	texts := []string{string(e.Type), owner.Name, e.Payload.String()}
	if e.Failure != nil {
		texts = append(texts, e.Failure.Error, e.Failure.Cause)
	}
	for _, note := range facts.NotesOn(t, position) {
		texts = append(texts, note.Text)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), query) })
}

// showEvent selects an event, and the match in its details, without moving the cursor.
func (m *model) showEvent(position int) {
	m.showView(eventsView)
	f := m.listFrame()
	f.Cursor = position
	m.list().Follow(f)
	m.adopt()
	m.inspector.Tab = inspector.Data
	m.inspected().Find(false)
}

// selected is what y copies: the row of the pane that has the keys.
func (m *model) selected() pane.Selection {
	switch {
	case m.inspecting:
		return m.inspected().Selection()
	case m.list() != nil:
		return m.list().Selection(m.listFrame())
	}
	return pane.Selection{Text: m.session.Selection().State}
}

func (m *model) copyValue() error {
	selected := m.selected()
	if text, ok := selected.Value.(payload.String); ok {
		selected.Text = string(text)
	}
	return m.copy(selected.Text)
}

func (m *model) copyPath() error {
	if path := m.selected().Path; path != "" {
		return m.copy(path)
	}
	return errors.New("only a value in the inspector has a path: press tab, and select one")
}

func (m *model) copy(text string) error {
	if text == "" {
		return errors.New("there is nothing to copy here")
	}
	m.send(tea.SetClipboard(text))
	if len(text) > 50 || strings.Contains(text, "\n") {
		text = phrase.Count(len(text), "byte")
	}
	m.say("Copied " + text + " to the terminal's clipboard.")
	return nil
}
