package tui

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"stepback/history"
	"stepback/runtime/debug"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/pane"
)

// binding is a key's meaning. The table of them drives the keys, the footer, the help and the manual.
type binding struct {
	keys []string
	name string // the keys as they are shown, if not simply listed
	help string // "" for a key that the line before it describes
	do   func(*model) error

	acts   bool               // it needs the run to stand still
	while  func(*model) bool  // the key has this meaning only at such times
	refuse func(*model) error // why it can't be done now

	label   string            // in the footer
	rank    int               // the lower, the further left in the footer
	offered func(*model) bool // when the footer has it, if it is not refused
}

type keyGroup struct {
	title    string
	bindings []binding
}

func keys(names ...string) []string { return names }

func (b *binding) shown() string { return cmp.Or(b.name, strings.Join(b.keys, " ")) }

var keyTable func() []keyGroup

func init() { // the help reads the table that names it, which a plain initialiser can't express
	keyTable = sync.OnceValue(func() []keyGroup {
		return []keyGroup{{"Through time", timeKeys()}, {"Change the run", actionKeys()}, {"Look around", lookKeys()}, {"Find and copy", otherKeys()}}
	})
}

func moving(move debug.Move, b binding) binding {
	b.acts = true
	b.do = func(m *model) error { return m.begin(move) }
	b.refuse = func(m *model) error { return m.session.Refusal(move) }
	return b
}

// then makes an action of something that moves the cursor or the selection.
func then(do func(*debug.Session) error) func(*model) error {
	return func(m *model) error {
		defer m.follow()
		return do(m.session.Session)
	}
}

func just(do func(*model)) func(*model) error {
	return func(m *model) error {
		do(m)
		return nil
	}
}

func motion(motion pane.Motion) func(*model) error { return just(func(m *model) { m.move(motion) }) }

func seek(by int) func(*model) error {
	return then(func(s *debug.Session) error {
		s.Seek(s.Cursor() + by)
		return nil
	})
}

func timeKeys() []binding {
	searching := func(m *model) bool { return m.query != "" }
	iterating := func(m *model) bool { return m.session.Iteration() != nil }
	return []binding{
		moving(debug.Step, binding{keys: keys("s"), help: "Step to the next state or failed attempt", label: "step", rank: 20}),
		moving(debug.Back, binding{keys: keys("S", "backspace"), help: "Step back", label: "back", rank: 30}),
		{keys: keys("n"), while: searching, do: func(m *model) error { return m.find(false) }, label: "next", rank: 1},
		moving(debug.Over, binding{keys: keys("n"), help: "Step over a Map, a Parallel or a Task's retries", label: "over", rank: 24, offered: (*model).atContainer}),
		moving(debug.Out, binding{keys: keys("o"), help: "Step out of a Map, a Parallel or a child", label: "out", rank: 70}),
		moving(debug.Continue, binding{keys: keys("c"), help: "Continue to a breakpoint or the end", label: "continue", rank: 25}),
		moving(debug.Rewind, binding{keys: keys("C"), help: "Continue backwards", label: "rewind", rank: 85}),
		{keys: keys("space"), help: "Play at a watchable pace, or pause", do: (*model).play, label: "play", rank: 72, offered: func(m *model) bool { return m.session.Refusal(debug.Play) == nil }},
		{keys: keys("<"), name: "< >", help: "One event back or on, among those that have happened", acts: true, do: seek(-1)},
		{keys: keys(">"), acts: true, do: seek(1)},
		{keys: keys("."), help: "Move the cursor to what is selected", do: (*model).seekSelection},
		{keys: keys("!"), help: "Go to the failure; again, into the child that failed", acts: true, do: then((*debug.Session).GoToFailure), label: "failure", rank: 35, offered: (*model).awayFromFailure},
		{keys: keys("["), name: "[ ]", help: "Previous or next iteration, or child of a Map Run", do: then(func(s *debug.Session) error { return s.ShiftIteration(-1) }), label: "item", rank: 45, offered: iterating},
		{keys: keys("]"), do: then(func(s *debug.Session) error { return s.ShiftIteration(1) })},
		{keys: keys("{"), name: "{ }", help: "Previous or next visit of the selected state", acts: true, refuse: (*model).needsVisits, do: then(func(s *debug.Session) error { return s.ShiftVisit(-1) })},
		{keys: keys("}"), acts: true, refuse: (*model).needsVisits, do: then(func(s *debug.Session) error { return s.ShiftVisit(1) })},
	}
}

func actionKeys() []binding {
	return []binding{
		{keys: keys("b"), help: "Set or remove a breakpoint on the selected state", do: (*model).toggleBreakpoint, label: "break", rank: 52, offered: func(m *model) bool { return !m.session.Ended() }},
		{keys: keys("B"), help: "List the breakpoints, to switch them off", do: (*model).listBreakpoints},
		{keys: keys("f"), help: "Inject a failure", acts: true, refuse: func(m *model) error { return m.session.NeedsDefinition() }, do: withChildren((*model).openFailForm), label: "fail", rank: 40},
		{keys: keys("R"), help: "Redrive: shows the plan, and enter confirms", acts: true, do: (*model).offerRedrive, label: "redrive", rank: 10, offered: func(m *model) bool { return m.session.Redrivable() }},
		{keys: keys("e"), help: "Edit an input, an answer or the definition, and fork", acts: true, refuse: func(m *model) error { return m.session.NeedsDefinition() }, do: withChildren((*model).openEditMenu), label: "edit", rank: 60},
		{keys: keys("r"), help: "Restart", acts: true, refuse: func(m *model) error { return m.session.NeedsDefinition() }, do: withChildren((*model).offerRestart), label: "restart", rank: 50, offered: func(m *model) bool { return m.session.Ended() }},
		{keys: keys("F"), help: "List the forks, to switch or compare", acts: true, do: (*model).listForks, label: "forks", rank: 55, offered: (*model).forked},
		{keys: keys("ctrl+r"), help: "Reload the definition from its file", acts: true, do: withChildren((*model).offerReload), label: "reload", rank: 5, offered: func(m *model) bool { return m.file.changed }},
	}
}

func lookKeys() []binding {
	showView := func(v view) func(*model) error { return just(func(m *model) { m.showView(v) }) }
	showTab := func(t inspector.Tab) func(*model) error { return just(func(m *model) { m.showTab(t) }) }
	nextTab := func(by inspector.Tab) func(*model) error {
		return just(func(m *model) { m.showTab((m.inspector.Tab + by) % inspector.Tab(len(inspector.TabNames))) })
	}
	pan := func(dx, dy int, names ...string) binding {
		return binding{keys: names, refuse: (*model).needsGraph, do: just(func(m *model) { m.scene().graph.Pan(dx, dy) })}
	}
	panLeft := pan(-8, 0, "H", "shift+left")
	panLeft.name, panLeft.help = "H J K L", "Pan the graph (also shift and an arrow)"
	return []binding{
		{keys: keys("1"), name: "1 2 3 4", help: "Graph, Table, Events, Calls", do: showView(graphView)},
		{keys: keys("2"), do: showView(tableView)},
		{keys: keys("3"), do: showView(eventsView)},
		{keys: keys("4"), do: showView(callsView)},
		{keys: keys("5"), name: "5 6 7 8 9", help: "Inspector: Data, Why, Variables, Definition, Run", do: showTab(inspector.Data)},
		{keys: keys("6"), do: showTab(inspector.Why)},
		{keys: keys("7"), do: showTab(inspector.Variables)},
		{keys: keys("8"), do: showTab(inspector.Definition)},
		{keys: keys("9"), do: showTab(inspector.Run)},
		{keys: keys("t"), name: "t T", help: "Next or previous tab of the inspector", do: nextTab(1), label: "tabs", rank: 62},
		{keys: keys("T"), do: nextTab(inspector.Tab(len(inspector.TabNames) - 1))},
		{keys: keys("w"), help: "Why, and back to Data", do: just((*model).toggleWhy), label: "why", rank: 32, offered: func(m *model) bool { return m.inspector.Tab != inspector.Why }},
		{keys: keys("tab", "shift+tab"), name: "tab", help: "The other pane", do: just(func(m *model) { m.inspecting = !m.inspecting }), label: "pane", rank: 65},
		{keys: keys("up", "k"), name: "↑↓←→ hjkl", help: "Move; left and right fold, or filter a Map Run", do: motion(pane.Up)},
		{keys: keys("down", "j"), do: motion(pane.Down)},
		{keys: keys("left", "h"), do: motion(pane.Left)},
		{keys: keys("right", "l"), do: motion(pane.Right)},
		{keys: keys("g", "home"), name: "g G", help: "Top or bottom", do: motion(pane.Top)},
		{keys: keys("G", "end"), do: motion(pane.Bottom)},
		{keys: keys("ctrl+u", "pgup"), name: "ctrl+u ctrl+d", help: "Half a page up or down", do: motion(pane.HalfPageUp)},
		{keys: keys("ctrl+d", "pgdown"), do: motion(pane.HalfPageDown)},
		{keys: keys("enter"), help: "Open a Map Run, a child or a fold; go to a row's event", do: (*model).enter, label: "open", rank: 15, offered: (*model).openable},
		{keys: keys("esc"), help: "Go back; pause; cancel a call", do: (*model).back, label: "back", rank: 16, offered: (*model).inside},
		{keys: keys("m"), help: "The Map Run's page", refuse: (*model).needsMapRun, do: (*model).showMapRun},
		{keys: keys("x"), help: "Fold or unfold", do: motion(pane.Toggle)},
		panLeft, pan(8, 0, "L", "shift+right"), pan(0, -4, "K", "shift+up"), pan(0, 4, "J", "shift+down"),
		{keys: keys("v"), help: "The graph's compact form, and back", refuse: (*model).needsGraph, do: just(func(m *model) { m.scene().graph.ToggleCompact() })},
		{keys: keys("z"), help: "Give the pane the whole screen, and back", do: just(func(m *model) { m.zoomed = !m.zoomed }), label: "zoom", rank: 80},
	}
}

func otherKeys() []binding {
	return []binding{
		{keys: keys("/"), help: "Search the pane; n and N go from match to match", do: just(func(m *model) { m.openPrompt(searchPrompt) }), label: "search", rank: 75},
		{keys: keys("N"), do: func(m *model) error { return m.find(true) }, label: "previous", rank: 2, offered: func(m *model) bool { return m.query != "" }},
		{keys: keys("y"), help: "Copy the selected value", do: (*model).copyValue, label: "copy", rank: 17, offered: func(m *model) bool { return m.inspecting }},
		{keys: keys("Y"), help: "Copy its path", do: (*model).copyPath},
		{keys: keys(":"), help: "Type a command; tab completes", do: just(func(m *model) { m.openPrompt(commandPrompt) }), label: "command", rank: 42},
		{keys: keys("?"), help: "Help", do: just(func(m *model) { m.open(helpDialog()) })},
		{keys: keys("ctrl+z"), help: "Suspend", do: just(func(m *model) { m.send(tea.Suspend) })},
		{keys: keys("ctrl+c"), while: func(m *model) bool { return m.job.active() }, do: just((*model).pause)},
		{keys: keys("q", "ctrl+c"), help: "Quit; ctrl+c first pauses what is running", do: just((*model).quit)},
	}
}

// bound is what a key means now, or nil.
func (m *model) bound(key string) *binding {
	for _, group := range keyTable() {
		for i := range group.bindings {
			if b := &group.bindings[i]; slices.Contains(b.keys, key) && (b.while == nil || b.while(m)) {
				return b
			}
		}
	}
	return nil
}

func (m *model) dispatch(key string) {
	b := m.bound(key)
	if b == nil {
		return
	}
	var err error
	if b.acts {
		err = m.settleJob()
	}
	if err == nil && b.refuse != nil {
		err = b.refuse(m)
	}
	if err == nil {
		err = b.do(m)
	}
	m.report(err)
}

// offers are the bindings for the footer, the most useful first.
func (m *model) offers() (offers []*binding) {
	for _, group := range keyTable() {
		for i := range group.bindings {
			b := &group.bindings[i]
			if b.label != "" && (b.offered == nil || b.offered(m)) && (b.refuse == nil || b.refuse(m) == nil) && m.bound(b.keys[0]) == b &&
				(m.panel == nil || !m.panel.takes(b.keys[0])) {
				offers = append(offers, b)
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b *binding) int { return a.rank - b.rank })
	return offers
}

func (m *model) forked() bool {
	forks, _ := m.session.Forks()
	return len(forks) > 1
}

func (m *model) atContainer() bool {
	visit := m.session.Selection().Visit
	return visit != nil && (visit.Type == "Map" || visit.Type == "Parallel")
}

func (m *model) awayFromFailure() bool {
	t, status := m.session.Timeline(), m.session.Run().Status()
	return (status == history.Failed || status == history.TimedOut) && t.FailedVisit(t.Len()-1) != m.session.Selection().Visit
}

func (m *model) openable() bool {
	_, started := m.session.Started()
	return !m.inspecting && (m.scene().page != nil || started && m.view != eventsView)
}

func (m *model) inside() bool {
	return m.query != "" || m.scene().page != nil || len(m.session.Trail()) > 0
}

func (m *model) needsMapRun() error {
	if len(m.session.Run().MapRuns) == 0 {
		return cmp.Or(m.session.MissingChildren(), errors.New("this execution has no Map Run"))
	}
	return nil
}

func (m *model) needsVisits() error {
	if m.session.InChildren() {
		return facts.ErrInChildren
	}
	return nil
}
