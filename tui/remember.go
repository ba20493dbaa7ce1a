package tui

import (
	"slices"
	"strings"

	"stepback/history/phrase"
	"stepback/tui/userstate"
)

// recall brings back the breakpoints, watches and commands of the last start.
// A breakpoint on a state that the definition now lacks is passed over, and stays in the store.
func (m *model) recall() {
	if m.options.Store == nil {
		return
	}
	kept, err := m.options.Store.Load()
	if err != nil {
		m.message.Warn("The breakpoints, watches and commands of the last start could not be read: " + err.Error())
	}
	given := m.settings() // by --break, for this start only
	for _, spec := range kept.Breakpoints {
		if b, err := m.session.Breakpoints().Set(spec); err == nil {
			b.Off = slices.Contains(kept.Off, spec) && !slices.Contains(given.Breakpoints, spec)
		}
	}
	for _, text := range kept.Watches {
		_ = m.session.Watches().Add(text) // only a file that was edited by hand has a bad one
	}
	m.prompt.SetHistory(kept.Commands)
	m.remembered = m.settings()

	var back []string
	if n := len(m.remembered.Breakpoints) - len(given.Breakpoints); n > 0 {
		back = append(back, phrase.Count(n, "breakpoint")+" (B lists them)")
	}
	if n := len(m.remembered.Watches); n > 0 {
		back = append(back, phrase.Count(n, "watch"))
	}
	if back != nil {
		m.message.Show(m.message.Style, strings.TrimSpace(m.message.Text+"\nKept from last time: "+strings.Join(back, " and ")+"."))
	}
}

// remember stores each change as it is made, so that none is lost if the terminal goes away.
func (m *model) remember() {
	if m.options.Store == nil {
		return
	}
	was, now := m.remembered, m.settings()
	if now.Equal(was) {
		return
	}
	m.remembered = now
	if err := m.options.Store.Update(func(stored userstate.Settings) userstate.Settings { return stored.Merge(was, now) }); err != nil {
		m.options.Store = nil // one warning is enough
		m.message.Warn("Breakpoints, watches and commands will not be kept for the next start: " + err.Error())
	}
}

func (m *model) settings() userstate.Settings {
	now := userstate.Settings{Watches: m.session.Watches().Texts(), Commands: m.prompt.History()}
	for _, b := range m.session.Breakpoints().All() {
		if now.Breakpoints = append(now.Breakpoints, b.String()); b.Off {
			now.Off = append(now.Off, b.String())
		}
	}
	return now
}
