package graph

import (
	"cmp"
	"slices"
	"sort"

	"stepback/history"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/tui/internal/memo"
	"stepback/tui/internal/pane"
)

// memory is what has been worked out about a timeline, so that a frame costs the same however long the run is.
type memory struct {
	timeline      *timeline.Timeline
	trails        memo.Map[*timeline.Node, *trail]
	tallies       memo.Map[*timeline.Node, *tally]
	shownChildren memo.Map[*history.MapRun, *shownChild]
	edges         memo.Map[*timeline.Node, asl.Edge] // by which a visit left; zero if that is not known
}

// trail is the way that an execution, a branch or an iteration went.
type trail struct {
	read   int // how many of its visits
	visits map[string][]*timeline.Node
	moves  map[move][]int // each time that it was made: the index of the visit that it led to
}

type move struct {
	from, to string
	caught   bool
}

// trail brings a node's trail up to its latest visit.
func (m *memory) trail(n *timeline.Node) *trail {
	t := m.trails.Get(n, func() *trail { return &trail{visits: map[string][]*timeline.Node{}, moves: map[move][]int{}} })
	for ; t.read < len(n.Children); t.read++ {
		visit := n.Children[t.read]
		t.visits[visit.Name] = append(t.visits[visit.Name], visit)
		key := move{to: visit.Name}
		if t.read > 0 {
			before := n.Children[t.read-1]
			key.from, key.caught = before.Name, before.StatusAt(visit.First()) == timeline.Caught
		}
		t.moves[key] = append(t.moves[key], t.read)
	}
	return t
}

// scene says what a frame shows of each state and link. It works out only what is asked.
type scene struct {
	Frame
	*memory
	top      *asl.Scope
	machine  *asl.Machine
	coverage *Coverage
	current  *timeline.Node // the visit that the cursor is at
	unknown  bool           // children have run here, but the frame can't tell how

	// What lies on the way to the cursor or the selection is shown in place of the latest.
	chosen      map[*timeline.Node]*timeline.Node // an attempt by its visit, and an iteration by its attempt
	chosenVisit map[string]*timeline.Node         // by its state's name

	runs     memo.Map[*asl.Scope, *timeline.Node]
	reach    memo.Map[*trunk, int]
	children memo.Map[*asl.Scope, *scene] // by a Distributed Map's processor
}

// newScene needs a memory only if the frame has a timeline.
func newScene(f Frame, machine *asl.Machine, top *asl.Scope, m *memory) *scene {
	s := &scene{Frame: f, memory: m, machine: machine, top: top, chosen: map[*timeline.Node]*timeline.Node{}, chosenVisit: map[string]*timeline.Node{}}
	if f.Timeline == nil {
		return s
	}
	if m.timeline != f.Timeline {
		*m = memory{timeline: f.Timeline}
	}
	s.current = f.Timeline.VisitAt(f.Cursor)
	for _, n := range []*timeline.Node{s.current, f.Timeline.Owner(f.Cursor), f.Visit} {
		for ; n != nil && n.Parent != nil; n = n.Parent {
			switch {
			case n.First() > f.Cursor:
			case n.Kind == timeline.Visit:
				s.chosenVisit[n.Name] = n
			default:
				s.chosen[n.Parent] = n
			}
		}
	}
	return s
}

// run is the execution, branch or iteration that is shown in a scope, or nil.
func (s *scene) run(scope *asl.Scope) *timeline.Node {
	switch {
	case s.Timeline == nil:
		return nil
	case scope == s.top:
		return s.Timeline.Root()
	case scope.Parent == nil:
		return nil
	}
	return s.runs.Get(scope, func() *timeline.Node {
		switch attempt := s.attempt(s.visit(scope.Parent)); {
		case attempt == nil:
			return nil
		case scope.Parent.Type == asl.Map:
			return s.iteration(attempt)
		default:
			return s.branch(attempt, scope)
		}
	})
}

// branch finds a scope's branch by its first state, since a history numbers branches in the order in which they appear.
func (s *scene) branch(attempt *timeline.Node, scope *asl.Scope) *timeline.Node {
	holds := func(branch *timeline.Node) bool {
		return len(branch.Children) > 0 && slices.ContainsFunc(scope.States, func(state *asl.State) bool { return state.Name == branch.Children[0].Name })
	}
	branches := attempt.Begun(s.Cursor)
	if scope.Index < len(branches) && holds(branches[scope.Index]) {
		return branches[scope.Index]
	}
	if i := slices.IndexFunc(branches, holds); i >= 0 {
		return branches[i]
	}
	return nil
}

func (s *scene) iteration(attempt *timeline.Node) *timeline.Node {
	if n := s.chosen[attempt]; n != nil {
		return n
	}
	return s.tally(attempt, s.Cursor).notable(attempt)
}

func (s *scene) attempt(visit *timeline.Node) *timeline.Node {
	if visit == nil {
		return nil
	}
	return cmp.Or(s.chosen[visit], visit.ChildAt(s.Cursor))
}

// visit is the visit that is shown for a state, or nil.
func (s *scene) visit(state *asl.State) *timeline.Node {
	run := s.run(state.Scope)
	if run == nil {
		return nil
	}
	if n := s.chosenVisit[state.Name]; n != nil && n.Parent == run && isContainer(state) {
		return n
	}
	visits := s.trail(run).visits[state.Name]
	if i := sort.Search(len(visits), func(i int) bool { return visits[i].First() > s.Cursor }); i > 0 {
		return visits[i-1]
	}
	return nil
}

// status is how a state is drawn.
func (s *scene) status(state *asl.State) timeline.Status {
	if visit := s.visit(state); visit != nil {
		return pane.StatusOf(s.Timeline, visit, s.Cursor)
	}
	return timeline.NotReached
}

// marked says whether there is a path to mark at all.
func (s *scene) marked() bool { return s.Timeline != nil || s.coverage != nil }

// carries says whether any of what a line stands for was taken.
func (s *scene) carries(w *wire) bool {
	switch {
	case w.link != nil:
		return s.took(w.link)
	case w.trunk != nil:
		return s.marked() && s.reachOf(w.trunk) <= w.stage
	case s.coverage != nil:
		return s.coverage.State(w.scope.Start)
	}
	return s.made(w.scope, move{to: w.scope.Start.Name})
}

func (s *scene) took(l *link) bool {
	from := l.from.state
	if s.coverage != nil {
		return slices.ContainsFunc(l.edges, func(e asl.Edge) bool { return s.coverage.Edge(from, e.Kind, e.Index) })
	}
	return s.made(from.Scope, move{from.Name, l.to.state.Name, l.dashed})
}

func (s *scene) made(scope *asl.Scope, m move) bool {
	s = s.of(scope)
	run := s.run(scope)
	if run == nil {
		return false
	}
	times := s.trail(run).moves[m]
	return len(times) > 0 && run.Children[times[0]].First() <= s.Cursor
}

// winner is which of a link's rules or catchers was taken the latest time that the link was, or -1 if that is not known.
func (s *scene) winner(l *link) int {
	from := l.from.state
	s = s.of(from.Scope)
	run := s.run(from.Scope)
	times := s.trail(run).moves[move{from.Name, l.to.state.Name, l.dashed}]
	made := sort.Search(len(times), func(i int) bool { return run.Children[times[i]].First() > s.Cursor })
	visit := run.Children[times[made-1]-1]
	edge := s.edges.Get(visit, func() asl.Edge {
		edge, _ := analysis.EdgeTaken(runtime.VisitRef{Machine: s.machine, Root: s.Root, Hops: s.Hops, Timeline: s.Timeline, Visit: visit, Cursor: s.Cursor})
		return edge
	})
	return slices.Index(l.edges, edge)
}

// reachOf is the least stage of a trunk's links that were taken.
func (s *scene) reachOf(t *trunk) int {
	return s.reach.Get(t, func() int {
		stage, hub := unbounded, t.hub.state
		if s.coverage == nil && s.of(hub.Scope).visit(hub) == nil {
			return stage
		}
		for i, l := range t.links {
			if t.stages[i] < stage && s.took(l) {
				stage = t.stages[i]
			}
		}
		return stage
	})
}

// abandoned says whether a worker of the visit is still running though its Task was stopped.
func (s *scene) abandoned(visit *timeline.Node) bool {
	const recent = 4
	run := s.Timeline.Run()
	if len(run.Notes) == 0 || s.Cursor < 0 || s.Cursor >= len(run.Events) {
		return false
	}
	now, attempts := &run.Events[s.Cursor], visit.Begun(s.Cursor)
	for _, attempt := range attempts[max(len(attempts)-recent, 0):] {
		for _, note := range s.Timeline.Notes(attempt) {
			if note.Kind == history.NoteAbandoned && note.After <= now.ID && attempt.EndAt(s.Cursor) >= 0 && note.Time.After(now.Time) {
				return true
			}
		}
	}
	return false
}
