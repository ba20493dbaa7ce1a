// Package views is the left pane: the Graph, the Table, the Events, the Calls and a Map Run's page.
// It chooses among them and keeps the session's selection in step. Packages graph and pane draw them.
package views

import (
	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/graph"
	"stepback/tui/internal/job"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

// View is what the left pane shows.
type View uint8

// The views.
const (
	Graph View = iota
	Table
	Events
	Calls
)

// Names are in the order of the views.
var Names = [...]string{"Graph", "Table", "Events", "Calls"}

// Pane is the left pane.
type Pane struct {
	Current View
	Rect    draw.Rect // the root sets it before each call

	session *facts.Session
	jobs    *job.Runner
	scenes  []*scene // one for each execution from the root to the one in view
}

// New makes the pane, on the Graph.
func New(session *facts.Session, jobs *job.Runner) *Pane { return &Pane{session: session, jobs: jobs} }

// scene is the state of the left pane for one execution.
type scene struct {
	timeline *timeline.Timeline
	machine  *asl.Machine
	graph    *graph.Graph
	lists    [len(Names)]pane.Pane // nil for the graph
	recent   *pane.Events
	page     *mapRunPage // covers the view while it is open
}

type mapRunPage struct {
	index int
	list  *pane.MapRun
}

// scene is that of the execution in view.
func (p *Pane) scene() *scene {
	depth, t := len(p.session.Children().Trail()), p.session.Timeline()
	for len(p.scenes) <= depth {
		p.scenes = append(p.scenes, &scene{})
	}
	s := p.scenes[depth]
	if s.timeline != t {
		s.timeline, s.page, s.recent = t, nil, new(pane.Events)
		s.lists = [...]pane.Pane{nil, new(pane.Table), new(pane.Events), new(pane.Calls)}
	}
	if machine, _ := p.session.Machine(); machine != s.machine {
		s.machine, s.graph = machine, nil
		if machine.Root != nil && machine.Root.Start != nil {
			s.graph = graph.New(machine)
		}
	}
	return s
}

// shown is the list that the left pane shows, or nil for the graph.
func (p *Pane) shown() pane.Pane {
	s := p.scene()
	if s.page != nil {
		m, _ := p.session.Scrubber().MapRunAt(s.page.index)
		s.page.list.Show(m, m != p.session.Run().MapRuns[s.page.index])
		return s.page.list
	}
	return s.lists[p.Current]
}

// list is the one that is shown, in its frame. Call it only if onGraph is false.
func (p *Pane) list() pane.List { return p.shown().In(p.frame(p.Rect)) }

func (p *Pane) onGraph() bool { return p.Current == Graph && !p.OnPage() }

func (p *Pane) frame(r draw.Rect) pane.Frame {
	s := p.session
	return pane.Frame{
		Timeline: s.Timeline(), Cursor: s.Cursor(), Now: s.Now(), InPast: s.InPast(), MapRunAt: s.Scrubber().MapRunAt, Version: s.Version(), Selected: s.Selection().Visit,
		Width: r.Inside().Width, Height: r.Inside().Height, Searching: p.jobs.Searching,
	}
}

func (p *Pane) graphFrame() graph.Frame {
	selection, r := p.session.Selection(), p.Rect.Inside()
	_, scope := p.session.Machine()
	f := graph.Frame{
		Timeline: p.session.Timeline(), Cursor: p.session.Cursor(), Selected: selection.State, Visit: selection.Within,
		Root: p.session.Root(), Hops: p.session.VisitRef().Hops, MapRunAt: p.session.Scrubber().MapRunAt, Scope: scope,
		Breakpoints: map[string]bool{}, Faults: map[string]bool{}, Width: r.Width, Height: r.Height,
	}
	for _, b := range p.session.Breakpoints().All() {
		f.Breakpoints[b.State] = f.Breakpoints[b.State] || !b.Off
	}
	for _, fault := range p.session.Faults() {
		f.Faults[fault.State] = true
	}
	return f
}

// Follow brings the left pane to the cursor and the selection.
func (p *Pane) Follow() {
	if g := p.scene().graph; g != nil && !p.jobs.Active() { // a long run leaves the user free to pan
		g.Follow()
	}
	if !p.onGraph() {
		p.list().Follow()
	}
}

// Show changes the view, and closes a Map Run's page.
func (p *Pane) Show(v View) {
	p.Current, p.scene().page = v, nil
	p.Follow()
}

// OnPage reports whether a Map Run's page covers the view.
func (p *Pane) OnPage() bool { return p.scene().page != nil }

// MapRunIsAhead reports whether the Map Run on the page, or else that of the selected visit, can't be shown as it was at the cursor.
func (p *Pane) MapRunIsAhead() bool {
	hop, started := p.session.Children().Started()
	if page := p.scene().page; page != nil {
		hop, started = history.ChildHop(page.index, 0), true
	}
	if !started || hop.Kind != history.ToChild {
		return false
	}
	_, exact := p.session.Scrubber().MapRunAt(hop.MapRun)
	return !exact
}

// Graph is the graph if it is what the pane shows, or nil.
func (p *Pane) Graph() *graph.Graph {
	if !p.onGraph() {
		return nil
	}
	return p.scene().graph
}

// Width is how wide the pane would like to be, from least to most. It is the same for every view, so that the panes stay still.
func (p *Pane) Width(least, most int) int {
	const borders = 2
	if g := p.scene().graph; g != nil {
		return g.Width(least-borders, most-borders) + borders
	}
	return least
}

// Detail is the selected row, for the inspector.
func (p *Pane) Detail() pane.Detail {
	detail := pane.Detail{Event: -1, Child: -1}
	if s := p.scene(); s.page != nil {
		detail.Child = p.list().Row().Child
		detail.MapRun, _ = p.session.Scrubber().MapRunAt(s.page.index)
	} else if p.Current == Events {
		detail.Event = p.list().Row().Position
	} else if p.Current == Calls {
		detail.Earlier = p.list().Row().Earlier
	}
	return detail
}

// Selection is the selected row or state, for copying.
func (p *Pane) Selection() pane.Selection {
	if p.onGraph() {
		return pane.Selection{Text: p.session.Selection().State}
	}
	return p.list().Selection()
}

// View draws the pane, with its border. covered is whether a dialog has the keys.
func (p *Pane) View(focused, covered bool, query string) []string {
	f := p.frame(p.Rect)
	f.Focused, f.Query = focused && !covered, query
	var content []string
	border := draw.Border{Focused: focused}
	switch {
	case !p.onGraph():
		content = p.shown().In(f).View()
	case p.Graph() != nil:
		content = p.Graph().View(p.graphFrame())
		border.Scrollbar, border.Caption = p.Graph().Border()
	default:
		content = draw.FitLines([]string{theme.Faint.Paint(" The events name no state.")}, f.Width, f.Height)
	}
	border.Title, _ = p.tabs(p.Rect.Width - 4)
	return border.Round(p.Rect, content)
}

// ViewRecent draws the box of recent events, which a tall screen has under the inspector.
func (p *Pane) ViewRecent(r draw.Rect, query string) []string {
	f := p.frame(r)
	f.Query = query
	events := p.scene().recent.In(f)
	events.Follow()
	return draw.Box(r, theme.Faint.Paint("Recent events"), events.View(), false)
}

// tabs names the four views in as much room as there is.
func (p *Pane) tabs(width int) (line string, ends []int) {
	current := int(p.Current)
	if p.scene().page != nil {
		current = -1
	}
	return draw.KeyedTabs(1, current, width, []string{" ─ ", " "}, Names[:])
}
