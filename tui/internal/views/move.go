package views

import (
	"cmp"
	"errors"
	"fmt"

	"stepback/history"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
	"stepback/runtime/triage"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/pane"
)

// selectRow selects, in the session, what the list's row stands for.
func (p *Pane) selectRow() {
	if !p.OnPage() {
		p.session.Selector().Select(p.list().Row().Node)
	}
}

func (p *Pane) selectState(name string) {
	if name != "" {
		p.session.Selector().SelectState(name, p.scene().graph.VisitOf(p.graphFrame(), name))
	}
}

// Move moves the selection, pans or folds.
func (p *Pane) Move(motion pane.Motion) error {
	if !p.onGraph() {
		p.list().Move(motion)
		p.selectRow()
		return nil
	}
	g, f := p.scene().graph, p.graphFrame()
	if g == nil {
		return nil
	}
	switch motion {
	case pane.HalfPageUp:
		g.Pan(0, -f.Height/2)
	case pane.HalfPageDown:
		g.Pan(0, f.Height/2)
	case pane.Toggle:
		container := g.ToggleFold(f.Selected)
		if p.selectState(container); container == "" {
			return errors.New("only a Map or a Parallel folds")
		}
	default:
		p.selectState(g.Neighbour(f, motion))
	}
	return nil
}

// Click chooses the view, the row or the state at a cell of the screen.
func (p *Pane) Click(x, y int) {
	inside := p.Rect.Inside()
	switch _, ends := p.tabs(p.Rect.Width - 4); {
	case y == p.Rect.Y && draw.TabAt(ends, x-2) >= 0:
		p.Show(View(draw.TabAt(ends, x-2)))
	case !inside.Has(x, y):
	case !p.onGraph():
		p.list().Click(x-inside.X, y-inside.Y)
		p.selectRow()
	case p.Graph() != nil:
		p.selectState(p.Graph().StateAt(x-inside.X, y-inside.Y))
	}
}

// OnScrollbar reports whether a cell of the screen is on the graph's scrollbar.
func (p *Pane) OnScrollbar(x, y int) bool {
	inside := p.Rect.Inside()
	return p.Graph() != nil && x == inside.X+inside.Width && inside.Has(x-1, y)
}

// ScrollTo shows the part of the graph that the scrollbar has at a row of the screen.
func (p *Pane) ScrollTo(y int) {
	if g := p.Graph(); g != nil {
		g.ScrollTo(y - p.Rect.Inside().Y)
	}
}

// RecentAt is the position of the event at a cell of the screen, in the box of recent events.
func (p *Pane) RecentAt(r draw.Rect, x, y int) int {
	events := p.scene().recent.In(p.frame(r))
	events.Click(x-r.Inside().X, y-r.Inside().Y)
	return events.Row().Position
}

// Request is what Enter asks of the rest of the screen.
type Request uint8

// The requests.
const (
	Nothing Request = iota
	SeekSelection
	FocusInspector
)

// Openable reports whether Enter would open a Map Run or a child.
func (p *Pane) Openable() bool {
	_, started := p.session.Children().Started()
	return p.OnPage() || started && p.Current != Events
}

// Enter opens the selected Map Run or child. On anything else, it makes a request.
func (p *Pane) Enter() (Request, error) {
	row, page := pane.Row{MapRun: -1}, p.scene().page
	if !p.onGraph() {
		row = p.list().Row()
	}
	hop, started := p.session.Children().Started()
	switch {
	case page != nil && row.Child < 0:
		return Nothing, errors.New("no child is selected")
	case page != nil:
		return Nothing, p.EnterChild(history.ChildHop(page.index, row.Child))
	case row.Earlier.Timeline != nil && len(p.session.Children().Trail()) == 0:
		return Nothing, errors.New("this is from before the restart: F opens the earlier attempt")
	case row.Earlier.Timeline != nil:
		return Nothing, errors.New("this is from before the restart, so it has no place among these events")
	case p.Current == Events:
		return SeekSelection, nil
	case row.MapRun >= 0:
		p.openMapRun(row.MapRun)
	case started && hop.Kind == history.ToChild:
		p.openMapRun(hop.MapRun)
	case started:
		return Nothing, p.EnterChild(hop)
	case p.Current == Graph:
		return FocusInspector, nil
	default:
		return SeekSelection, nil
	}
	return Nothing, nil
}

// SelectedPosition is the position of the selected row, or of the event that entered the selected state.
func (p *Pane) SelectedPosition() (int, error) {
	if !p.onGraph() && p.list().Row().Position >= 0 {
		return p.list().Row().Position, nil
	}
	selection := p.session.Selection()
	if selection.Visit != nil {
		return selection.Visit.First(), nil
	}
	for _, visit := range p.session.Timeline().Visits(selection.State) {
		if visit.First() > p.session.Cursor() {
			return visit.First(), nil
		}
	}
	return 0, cmp.Or(p.session.NeedsVisits(), fmt.Errorf("%s has not been reached: b and c run to it", selection.State))
}

func (p *Pane) openMapRun(index int) {
	run, _ := p.session.Scrubber().MapRunAt(index)
	ref := p.session.VisitRef()
	list := pane.NewMapRun(run, triage.NewChildren(ref.Root, ref.Hops, index))
	if child, ok := debug.FirstFailed(run); ok {
		list.Select(child)
	}
	p.scene().page = &mapRunPage{index, list}
	p.Follow()
}

// ShowMapRun opens the page of the selected state's Map Run, or else of the latest.
func (p *Pane) ShowMapRun() {
	if hop, ok := p.session.Children().Started(); ok && hop.Kind == history.ToChild {
		p.openMapRun(hop.MapRun)
	} else {
		p.openMapRun(len(p.session.Run().MapRuns) - 1)
	}
}

// EnterChild shows a child of the execution in view.
func (p *Pane) EnterChild(hop history.Hop) error {
	err := p.session.Children().EnterAtCursor(hop)
	p.Follow()
	return err
}

// Back closes the Map Run's page, or else goes to the parent. It reports whether it did either.
func (p *Pane) Back() bool {
	if p.OnPage() {
		p.scene().page = nil
	} else if hop, left := p.session.Children().Leave(); !left {
		return false
	} else if page := p.scene().page; page != nil && hop.IsInto(page.index) {
		page.list.Select(hop.Index)
	}
	p.Follow()
	return true
}

// GoToState selects a state by its name.
func (p *Pane) GoToState(name string) error {
	machine, scope := p.session.Machine()
	if err := (fault.Fault{State: name}).Check(machine); err != nil {
		return err
	}
	if !within(machine.State(name), scope) {
		return errors.New("that state is outside this child: esc goes back")
	}
	p.selectState(name)
	p.Follow()
	return nil
}

// within reports whether a state is in a scope, at any depth. A nil scope is the whole machine.
func within(state *asl.State, scope *asl.Scope) bool {
	for ; state != nil && scope != nil; state = state.Scope.Parent {
		if state.Scope == scope {
			return true
		}
	}
	return scope == nil
}
