package tui

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"stepback/runtime/debug"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/inspector"
	"stepback/tui/internal/keymap"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/views"
)

var just = dialog.Just

// keyTable says what each key does.
func (m *model) keyTable() keymap.Table {
	return keymap.Table{
		{Title: "Through time", Bindings: m.timeKeys()}, {Title: "Change the run", Bindings: m.actionKeys()},
		{Title: "Look around", Bindings: m.lookKeys()}, {Title: "Find and copy", Bindings: m.otherKeys()},
	}
}

// followed is err, after the left pane has gone to where an action put the cursor or the selection.
func (m *model) followed(err error) error {
	m.views.Follow()
	return err
}

func (m *model) timeKeys() []*keymap.Binding {
	s, c := m.session, m.control
	moving := func(move debug.Move, b keymap.Binding) *keymap.Binding {
		b.Pauses, b.Do, b.Refuse = true, func() error { return c.Begin(move) }, func() error { return s.Refusal(move) }
		return &b
	}
	nudge := func(backwards bool) func() error {
		return func() error { return m.followed(s.Scrubber().Nudge(backwards)) }
	}
	searching := func() bool { return m.query != "" }
	iterating := func() bool { return s.Selector().Iteration() != nil }
	return []*keymap.Binding{
		moving(debug.Watch, keymap.Binding{Keys: "s", While: m.views.OnPage, Label: "step", Rank: 20}),
		moving(debug.WatchBack, keymap.Binding{Keys: "S backspace", While: m.views.OnPage, Label: "back", Rank: 30}),
		moving(debug.Step, keymap.Binding{Keys: "s", Help: "Step to the next state or failed attempt", Label: "step", Rank: 20}),
		moving(debug.Back, keymap.Binding{Keys: "S backspace", Help: "Step back", Label: "back", Rank: 30}),
		{Keys: "n", While: searching, Do: func() error { return m.find(false) }, Label: "next", Rank: 1},
		moving(debug.Over, keymap.Binding{Keys: "n", Help: "Step over a Map, a Parallel or a Task's retries", Label: "over", Rank: 24, Offered: s.AtContainer}),
		moving(debug.Out, keymap.Binding{Keys: "o", Help: "Step out of a Map, a Parallel or a child", Label: "out", Rank: 70}),
		moving(debug.Continue, keymap.Binding{Keys: "c", Help: "Continue to a breakpoint or the end", Label: "continue", Rank: 25}),
		moving(debug.Rewind, keymap.Binding{Keys: "C", Help: "Continue backwards", Label: "rewind", Rank: 85}),
		{Keys: "space", While: s.RunsFree, Do: c.Play, Label: "hold", Rank: 10},
		{Keys: "space", Help: "Play at a watchable pace, or pause", Do: c.Play, Label: "play", Rank: 72, Offered: func() bool { return s.Refusal(debug.Play) == nil }},
		{Keys: "<", Name: "< >", Help: "One event back or on, or one change among a Map Run's children", Pauses: true, Do: nudge(true)},
		moving(debug.Watch, keymap.Binding{Keys: ">", While: s.Scrubber().ChildrenAtWork}),
		{Keys: ">", Pauses: true, Do: nudge(false)},
		{Keys: "(", Name: "( )", Help: "Previous or next mark on the timeline, and then its end", Pauses: true, Do: func() error { return m.followed(s.Scrubber().SeekMark(true)) }, Label: "marks", Rank: 41, Offered: func() bool { return s.InPast() || s.Ended() }},
		{Keys: ")", Pauses: true, Do: func() error { return m.followed(s.Scrubber().SeekMark(false)) }},
		{Keys: ".", Help: "Move the cursor to what is selected", Do: c.SeekSelection},
		{Keys: "!", Help: "Go to the root cause; again, into a child or to the end", Pauses: true, Do: func() error { return m.followed(s.Selector().GoToFailure()) }, Label: "failure", Rank: 35, Offered: s.AwayFromFailure},
		{Keys: "[", Name: "[ ]", Help: "Previous or next iteration, or child of a Map Run", Do: func() error { return m.followed(s.Selector().ShiftIteration(-1)) }, Label: "item", Rank: 45, Offered: iterating},
		{Keys: "]", Do: func() error { return m.followed(s.Selector().ShiftIteration(1)) }},
		{Keys: "{", Name: "{ }", Help: "Previous or next visit of the selected state", Pauses: true, Refuse: s.NeedsVisits, Do: func() error { return m.followed(s.Selector().ShiftVisit(-1)) }},
		{Keys: "}", Pauses: true, Refuse: s.NeedsVisits, Do: func() error { return m.followed(s.Selector().ShiftVisit(1)) }},
	}
}

func (m *model) actionKeys() []*keymap.Binding {
	s, c := m.session, m.control
	return []*keymap.Binding{
		{Keys: "b", Help: "Set or remove a breakpoint on the selected state", Do: c.ToggleBreakpoint, Label: "break", Rank: 52, Offered: func() bool { return !s.Ended() }},
		{Keys: "B", Help: "List the breakpoints, to switch them off", Do: c.ListBreakpoints},
		{Keys: "f", Help: "Inject a failure", Pauses: true, Refuse: s.NeedsDefinition, Do: c.WithChildren(c.OpenFailForm), Label: "fail", Rank: 40},
		{Keys: "a", Help: "Answer a waiting task token", Pauses: true, Refuse: c.Asker.NeedsToken, Do: just(c.AnswerToken), Label: "answer", Rank: 15, Offered: func() bool { return c.Asker.NeedsToken() == nil }},
		{Keys: "R", Help: "Redrive: shows the plan, and enter confirms", Pauses: true, Do: c.OfferRedrive, Label: "redrive", Rank: 10, Offered: s.Redrivable},
		{Keys: "e", Help: "Edit an input, an answer or the definition, and fork", Pauses: true, Refuse: s.NeedsDefinition, Do: c.WithChildren(c.OpenEditMenu), Label: "edit", Rank: 60},
		{Keys: "r", Help: "Restart", Pauses: true, Refuse: s.NeedsDefinition, Do: c.WithChildren(c.OfferRestart), Label: "restart", Rank: 50, Offered: s.Ended},
		{Keys: "M", Help: "Restart, with made-up data for all that is missing", Pauses: true, Refuse: s.NeedsDefinition, Do: c.WithChildren(c.RestartFaked), Label: "make up", Rank: 15, Offered: c.MayLackData},
		{Keys: "F", Help: "List the forks, to switch or compare", Pauses: true, Do: c.ListForks, Label: "forks", Rank: 55, Offered: func() bool { return s.ForkCount() > 1 }},
		{Keys: "ctrl+r", Help: "Reload the definition, the mocks and the input", Pauses: true, Do: c.WithChildren(c.OfferReload), Label: "reload", Rank: 5, Offered: func() bool { return c.Watched.Changed() != "" }},
	}
}

func (m *model) lookKeys() []*keymap.Binding {
	s := m.session
	motion := func(motion pane.Motion) func() error { return func() error { return m.move(motion) } }
	needsGraph := func() error {
		if m.views.Graph() == nil {
			return errors.New("this is for the graph: press 1")
		}
		return nil
	}
	onLeft := func(show func()) func() error {
		return just(func() {
			m.inspecting = false
			show()
		})
	}
	showView := func(v views.View) func() error { return onLeft(func() { m.views.Show(v) }) }
	showTab := func(t inspector.Tab) func() error { return just(func() { m.showTab(t) }) }
	nextTab := func(by inspector.Tab) func() error {
		return just(func() { m.showTab((m.inspector.Tab + by) % inspector.Tab(len(inspector.TabNames))) })
	}
	pan := func(dx, dy int, keys string) *keymap.Binding {
		return &keymap.Binding{Keys: keys, Refuse: needsGraph, Do: just(func() { m.views.Graph().Pan(dx, dy) })}
	}
	panLeft := pan(-8, 0, "H shift+left")
	panLeft.Name, panLeft.Help = "H J K L", "Pan the graph (also shift and an arrow)"
	return []*keymap.Binding{
		{Keys: "1", Name: "1 2 3 4", Help: "Graph, Table, Events, Calls", Do: showView(views.Graph)},
		{Keys: "2", Do: showView(views.Table)},
		{Keys: "3", Do: showView(views.Events)},
		{Keys: "4", Do: showView(views.Calls)},
		{Keys: "5", Name: "5 6 7 8 9", Help: "Inspector: Data, Why, Variables, Definition, Run", Do: showTab(inspector.Data)},
		{Keys: "6", Do: showTab(inspector.Why)},
		{Keys: "7", Do: showTab(inspector.Variables)},
		{Keys: "8", Do: showTab(inspector.Definition)},
		{Keys: "9", Do: showTab(inspector.Run)},
		{Keys: "t", Name: "t T", Help: "Next or previous tab of the inspector", Do: nextTab(1), Label: "tabs", Rank: 62},
		{Keys: "T", Do: nextTab(inspector.Tab(len(inspector.TabNames) - 1))},
		{Keys: "w", Help: "Why, and back to Data", Do: just(m.toggleWhy), Label: "why", Rank: 32, Offered: func() bool { return m.inspector.Tab != inspector.Why }},
		{Keys: "tab shift+tab", Name: "tab", Help: "The other pane", Do: just(func() { m.inspecting = !m.inspecting }), Label: "pane", Rank: 65},
		{Keys: "up k", Name: "↑↓←→ hjkl", Help: "Move; left and right fold, or filter a Map Run", Do: motion(pane.Up)},
		{Keys: "down j", Do: motion(pane.Down)},
		{Keys: "left h", Do: motion(pane.Left)},
		{Keys: "right l", Do: motion(pane.Right)},
		{Keys: "g home", Name: "g G", Help: "Top or bottom", Do: motion(pane.Top)},
		{Keys: "G end", Do: motion(pane.Bottom)},
		{Keys: "ctrl+u pgup", Name: "ctrl+u ctrl+d", Help: "Half a page up or down", Do: motion(pane.HalfPageUp)},
		{Keys: "ctrl+d pgdown", Do: motion(pane.HalfPageDown)},
		{Keys: "enter", Help: "Open a Map Run, a child or a fold; go to a row's event", Do: m.enter, Label: "open", Rank: 15, Offered: m.openable},
		{Keys: "esc", Help: "Go back; pause; cancel a call", Do: just(m.back), Label: "back", Rank: 16, Offered: func() bool { return m.query != "" || m.views.OnPage() || len(s.Children().Trail()) > 0 || m.fromList }},
		{Keys: "m", Help: "The Map Run's page", Refuse: s.NeedsMapRun, Do: onLeft(m.views.ShowMapRun)},
		{Keys: "x", Help: "Fold or unfold", Do: motion(pane.Toggle)},
		panLeft, pan(8, 0, "L shift+right"), pan(0, -4, "K shift+up"), pan(0, 4, "J shift+down"),
		{Keys: "v", Help: "The graph's compact form, and back", Refuse: needsGraph, Do: just(func() { m.views.Graph().ToggleCompact() })},
		{Keys: "V", Help: "The graph's outline, a line for each state, and back", Refuse: needsGraph, Do: just(func() { m.views.Graph().ToggleOutline() }), Label: "outline", Rank: 44, Offered: func() bool {
			g := m.views.Graph()
			return g != nil && (g.Overflows() || g.Outlined())
		}},
		{Keys: "+", Name: "+ _", Help: "Give the pane more room, or less", Do: func() error { return m.resize(true) }},
		{Keys: "_", Do: func() error { return m.resize(false) }},
		{Keys: "z", Help: "Give the pane the whole screen, and back", Do: just(func() { m.zoomed = !m.zoomed }), Label: "zoom", Rank: 80},
	}
}

func (m *model) otherKeys() []*keymap.Binding {
	c := m.control
	return []*keymap.Binding{
		{Keys: "/", Help: "Search the pane; n and N go from match to match, until you do something else", Do: just(func() { m.prompt.Open(prompt.ForSearch, "") }), Label: "search", Rank: 75},
		{Keys: "N", Do: func() error { return m.find(true) }, Label: "previous", Rank: 2, Offered: func() bool { return m.query != "" }},
		{Keys: "O", Help: "Where the selected value came from; with none, the failure", Pauses: true, Do: m.followOrigin, Label: "origin", Rank: 18, Offered: func() bool { return m.inspecting }},
		{Keys: "y", Help: "Copy the selected value", Do: m.copyValue, Label: "copy", Rank: 17, Offered: func() bool { return m.inspecting }},
		{Keys: "Y", Help: "Copy its path", Do: m.copyPath},
		{Keys: ":", Help: "Type a command, or the name of any action; tab completes", Do: just(func() { m.prompt.Open(prompt.ForCommand, "") }), Label: "command", Rank: 42},
		{Keys: "?", Help: "Help; / searches it", Do: func() error { return m.showHelp("") }},
		{Keys: "ctrl+z", Help: "Suspend", Do: just(func() { m.jobs.Send(tea.Suspend) })},
		{Keys: "ctrl+c", While: m.jobs.Active, Do: just(c.Pause)},
		{Keys: "q ctrl+c", Help: "Quit; ctrl+c first pauses what is running", Do: just(c.Quit)},
	}
}
