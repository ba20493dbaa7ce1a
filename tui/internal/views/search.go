package views

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/job"
)

// Find selects the next state or row that holds the query, and reports whether there is one. It does not search events.
func (p *Pane) Find(query string, backwards bool) bool {
	if p.SearchesEvents() {
		return p.Current == Graph && p.findState(query, backwards)
	}
	found := p.list().Find(p.frame(p.Rect), query, backwards)
	if found {
		p.adopt()
	}
	return found
}

// SearchesEvents reports whether a search that Find does not satisfy goes on with FindEvent.
func (p *Pane) SearchesEvents() bool {
	return !p.OnPage() && (p.Current == Graph || p.Current == Events)
}

// Filtered reports whether a Map Run's page hides some of its children.
func (p *Pane) Filtered() bool { return p.OnPage() && p.scene().page.list.Filtered() }

// findState selects the next state whose name holds the query.
func (p *Pane) findState(query string, backwards bool) bool {
	s := p.scene()
	if s.graph == nil {
		return false
	}
	_, scope := p.session.Machine()
	states := s.machine.States
	at := slices.IndexFunc(states, func(state *asl.State) bool { return state.Name == p.session.Selection().State })
	step := 1
	if backwards {
		step = len(states) - 1
	}
	for range states {
		at = (at + step + len(states)) % len(states)
		if state := states[at]; within(state, scope) && strings.Contains(strings.ToLower(state.Name), strings.ToLower(query)) {
			p.selectState(state.Name)
			return true
		}
	}
	return false
}

// FindEvent selects the next event that holds the query, without moving the cursor, and then calls done.
// It works as a job, because payloads may be vast.
func (p *Pane) FindEvent(query string, backwards bool, done func(found bool)) {
	t, query := p.session.Timeline(), strings.ToLower(query)
	position, step, left := p.session.Cursor(), 1, t.Len()
	if p.Current == Events {
		position = p.scene().row.Position
	}
	if backwards {
		step = t.Len() - 1
	}
	var search func()
	search = func() {
		if p.jobs.End(); t != p.session.Timeline() {
			return
		}
		for began := time.Now(); left > 0; left-- {
			if time.Since(began) > job.Slice {
				p.jobs.After(0, fmt.Sprintf("Searching… %d%%", 100-100*left/t.Len()), search)
				return
			}
			if position = (position + step) % t.Len(); eventHolds(t, position, query) {
				p.Show(Events)
				f := p.frame(p.Rect)
				f.Cursor = position
				p.list().Follow(f)
				p.adopt()
				break
			}
		}
		done(left > 0)
	}
	search()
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
