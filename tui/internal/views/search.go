package views

import (
	"slices"
	"strings"

	"stepback/runtime/asl"
)

// Find selects the next state or row that holds the query, and reports whether there is one.
// It finds nothing in the events: FindEvent searches those.
func (p *Pane) Find(query string, backwards bool) bool {
	if p.SearchesEvents() {
		return p.Current == Graph && p.findState(query, backwards)
	}
	found := p.list().Find(query, backwards)
	if found {
		p.selectRow()
	}
	return found
}

// FindEvent shows the next event or note that holds the query, without moving the cursor. From the Graph, it starts at the cursor.
func (p *Pane) FindEvent(query string, backwards bool) bool {
	events := p.scene().lists[Events].In(p.frame(p.Rect))
	if p.Current == Graph {
		events.Follow()
	}
	found := events.Find(query, backwards)
	if found {
		p.Current = Events
		p.selectRow()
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
