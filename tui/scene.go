package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/graph"
	"stepback/tui/internal/pane"
)

// view is what the left pane shows.
type view uint8

const (
	graphView view = iota
	tableView
	eventsView
	callsView
)

var viewNames = [...]string{"Graph", "Table", "Events", "Calls"}

// scene is the state of the left pane for one execution.
type scene struct {
	timeline *timeline.Timeline
	machine  *asl.Machine
	graph    *graph.Graph
	lists    [len(viewNames)]pane.Pane // nil for the graph
	recent   *pane.Events
	page     *mapRunPage    // covers the view while it is open
	row      pane.Selection // of the list that is shown
}

type mapRunPage struct {
	index int
	run   *history.MapRun
	list  *pane.MapRun
}

// scene is that of the execution in view.
func (m *model) scene() *scene {
	depth, t := len(m.session.Trail()), m.session.Timeline()
	for len(m.scenes) <= depth {
		m.scenes = append(m.scenes, &scene{})
	}
	s := m.scenes[depth]
	if s.timeline != t {
		s.timeline, s.page, s.recent = t, nil, pane.NewEvents()
		s.lists = [...]pane.Pane{nil, pane.NewTable(), pane.NewEvents(), pane.NewCalls()}
	}
	if machine, _ := m.session.Machine(); machine != s.machine {
		s.machine, s.graph = machine, nil
		if machine.Root != nil && machine.Root.Start != nil {
			s.graph = graph.New(machine)
		}
	}
	return s
}

// list is the list in the left pane, or nil for the graph.
func (m *model) list() pane.Pane {
	s := m.scene()
	if s.page != nil {
		return s.page.list
	}
	return s.lists[m.view]
}

func (m *model) frame(r draw.Rect, focused bool) pane.Frame {
	return pane.Frame{
		Timeline: m.session.Timeline(), Cursor: m.session.Cursor(), Version: m.session.Version(), Selected: m.session.Selection().Visit,
		Width: r.Width, Height: r.Height, Focused: focused && len(m.dialogs) == 0, Query: m.query, Searching: m.activity.search,
	}
}

func (m *model) listFrame() pane.Frame { return m.frame(m.layout().left.Inside(), !m.inspecting) }

func (m *model) graphFrame() graph.Frame {
	selection, r := m.session.Selection(), m.layout().left.Inside()
	_, scope := m.session.Machine()
	f := graph.Frame{
		Timeline: m.session.Timeline(), Cursor: m.session.Cursor(), Selected: selection.State, Visit: selection.Within,
		Scope: scope, Breakpoints: map[string]bool{}, Faults: map[string]bool{}, Width: r.Width, Height: r.Height,
	}
	for _, b := range m.session.Breakpoints() {
		f.Breakpoints[b.State] = f.Breakpoints[b.State] || !b.Off
	}
	for _, fault := range m.session.Faults() {
		f.Faults[fault.State] = true
	}
	return f
}

// follow brings the left pane to the cursor and the selection.
func (m *model) follow() {
	s := m.scene()
	if s.graph != nil && !m.job.active() { // a long run leaves the user free to pan
		s.graph.Follow()
	}
	if list := m.list(); list != nil {
		list.Follow(m.listFrame())
		s.row = list.Row(m.listFrame())
	}
}

// adopt selects what the list's row stands for.
func (m *model) adopt() {
	s := m.scene()
	if s.row = m.list().Row(m.listFrame()); s.page == nil {
		m.session.Select(s.row.Node)
	}
}

func (m *model) showView(v view) {
	m.view, m.inspecting, m.scene().page = v, false, nil
	m.follow()
}

func (m *model) selectState(name string) {
	if name != "" {
		m.session.SelectState(name, m.scene().graph.VisitOf(m.graphFrame(), name))
	}
}

// move takes a motion to the pane that has the keys.
func (m *model) move(motion pane.Motion) {
	if m.inspecting {
		m.inspected().Move(motion)
	} else {
		m.moveLeft(motion)
	}
}

func (m *model) moveLeft(motion pane.Motion) {
	if list := m.list(); list != nil {
		list.Move(m.listFrame(), motion)
		m.adopt()
		return
	}
	g, f := m.scene().graph, m.graphFrame()
	if g == nil {
		return
	}
	directions := map[pane.Motion]graph.Direction{pane.Up: graph.Up, pane.Down: graph.Down, pane.Left: graph.Left, pane.Right: graph.Right}
	switch motion {
	case pane.Top:
		m.selectState(g.First(f))
	case pane.Bottom:
		m.selectState(g.Last(f))
	case pane.HalfPageUp:
		g.Pan(0, -f.Height/2)
	case pane.HalfPageDown:
		g.Pan(0, f.Height/2)
	case pane.Toggle:
		container := g.ToggleFold(f.Selected)
		if m.selectState(container); container == "" {
			m.report(errors.New("only a Map or a Parallel folds"))
		}
	default:
		m.selectState(g.Neighbour(f, directions[motion]))
	}
}

func (m *model) needsGraph() error {
	if m.list() != nil || m.scene().graph == nil {
		return errors.New("this is for the graph: press 1")
	}
	return nil
}

// enter opens what is selected: a Map Run, a child, a fold, or the place of a row in time.
func (m *model) enter() error {
	s := m.scene()
	hop, started := m.session.Started()
	switch {
	case m.inspecting:
		m.move(pane.Toggle)
	case s.page != nil && s.row.Child < 0:
		return errors.New("no child is selected")
	case s.page != nil:
		return m.enterChild(history.ChildHop(s.page.index, s.row.Child))
	case m.view == callsView && s.row.Earlier.Timeline != nil && len(m.session.Trail()) == 0:
		return errors.New("this is from before the restart: F opens the earlier attempt")
	case m.view == callsView && s.row.Earlier.Timeline != nil:
		return errors.New("this is from before the restart, so it has no place among these events")
	case m.view == eventsView:
		return m.seekSelection()
	case m.view != graphView && s.row.MapRun >= 0:
		m.openMapRun(s.row.MapRun)
	case started && hop.Kind == history.ToChild:
		m.openMapRun(hop.MapRun)
	case started:
		return m.enterChild(hop)
	case m.view == graphView:
		m.inspecting = true
	default:
		return m.seekSelection()
	}
	return nil
}

// seekSelection moves the cursor to the selected row, or to where the selected state was entered.
func (m *model) seekSelection() error {
	if err := m.settleJob(); err != nil {
		return err
	}
	s, selection := m.scene(), m.session.Selection()
	position := -1
	if visits := s.timeline.Visits(selection.State); selection.Visit != nil {
		position = selection.Visit.First()
	} else if i := slices.IndexFunc(visits, func(n *timeline.Node) bool { return n.First() > m.session.Cursor() }); i >= 0 {
		position = visits[i].First()
	}
	if m.view != graphView && s.page == nil && s.row.Position >= 0 {
		position = s.row.Position
	}
	if position < 0 && m.session.InChildren() {
		return facts.ErrInChildren
	}
	if position < 0 {
		return fmt.Errorf("%s has not been reached: b and c run to it", selection.State)
	}
	m.session.Seek(position)
	m.follow()
	return nil
}

func (m *model) openMapRun(index int) {
	run := m.session.Run().MapRuns[index]
	list := pane.NewMapRun()
	list.Set(run)
	if child, ok := debug.FirstFailed(run); ok {
		list.Select(child)
	}
	m.scene().page, m.inspecting = &mapRunPage{index, run, list}, false
	m.follow()
}

// showMapRun opens the page of the selected state's Map Run, or else of the latest.
func (m *model) showMapRun() error {
	if hop, ok := m.session.Started(); ok && hop.Kind == history.ToChild {
		m.openMapRun(hop.MapRun)
	} else {
		m.openMapRun(len(m.session.Run().MapRuns) - 1)
	}
	return nil
}

func (m *model) enterChild(hop history.Hop) error {
	err := m.session.Enter(hop)
	m.follow()
	return err
}

// back undoes the latest opening. It never quits.
func (m *model) back() error {
	switch s := m.scene(); {
	case m.job.active():
		m.pause()
	case m.query != "":
		m.query = ""
	case m.inspecting:
		m.inspecting = false
	case s.page != nil:
		s.page = nil
		m.follow()
	case len(m.session.Trail()) > 0:
		hop, _ := m.session.Leave()
		if page := m.scene().page; page != nil && hop.IsInto(page.index) {
			page.list.Select(hop.Index)
		}
		m.follow()
	default:
		m.zoomed = false
	}
	return nil
}

// findState selects the next state whose name holds the query.
func (m *model) findState(backwards bool) bool {
	s := m.scene()
	if s.graph == nil {
		return false
	}
	_, scope := m.session.Machine()
	states := s.machine.States
	at := slices.IndexFunc(states, func(state *asl.State) bool { return state.Name == m.session.Selection().State })
	step := 1
	if backwards {
		step = len(states) - 1
	}
	for range states {
		at = (at + step + len(states)) % len(states)
		if state := states[at]; within(state, scope) && strings.Contains(strings.ToLower(state.Name), strings.ToLower(m.query)) {
			m.selectState(state.Name)
			return true
		}
	}
	return false
}

func within(state *asl.State, scope *asl.Scope) bool {
	for ; state != nil && scope != nil; state = state.Scope.Parent {
		if state.Scope == scope {
			return true
		}
	}
	return scope == nil
}
