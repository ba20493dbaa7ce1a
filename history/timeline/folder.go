package timeline

// folder builds a Timeline's tree, one event at a time. It holds what only the building needs.
type folder struct {
	*Timeline

	opened        []*Node // all nodes that are open, and some that have ended since
	lastIteration *Node   // the iteration named by the latest MapIterationFailed or MapIterationAborted
	afterGap      bool    // the event being folded links to one that is missing
	searched      int     // how many nodes searches have looked at
	savedCounts   map[stateIn]int
	ends          map[string]bool // by state, whether it ends its branch
	nodes         slab[Node]
	children      slab[*Node]
	positions     slab[int]
}

// add begins a node, which is of its parent's state unless it is a visit.
func (t *folder) add(parent *Node, kind Kind, at int) *Node {
	n := &t.nodes.take(1)[:1][0]
	n.Kind, n.Name, n.Type, n.Parent = kind, parent.Name, parent.Type, parent
	n.Index, n.Redrive, n.depth = len(parent.Children), len(t.redrives), parent.depth+1
	n.first, n.at, n.status = int32(at), int32(at), Running
	room := 2
	if kind == Attempt {
		room = 1
	}
	parent.Children = t.children.push(parent.Children, n, room)
	t.track(n)
	return n
}

// track remembers an open node, so that the end of the run closes it even in a damaged history.
func (t *folder) track(n *Node) {
	for len(t.opened) > 0 && !last(t.opened).open() {
		t.opened = t.opened[:len(t.opened)-1]
	}
	t.opened = append(t.opened, n)
}

// reopen makes a node that had ended run again.
func (t *folder) reopen(at int, n *Node) {
	if !n.open() {
		n.set(at, Running, nil)
		t.track(n)
	}
}

// name gives a visit its state, and its index among that state's visits in its scope.
func (t *folder) name(visit *Node, name string) {
	s := t.states[name]
	if s == nil {
		s = &state{}
		t.states[name] = s
	}
	visit.Name, visit.Index = name, 0
	if previous := last(s.visits); previous != nil {
		visit.Index = t.earlierVisits(visit, previous, s)
	}
	s.visits = append(s.visits, visit)
}

// earlierVisits counts the visits of the same state in the same scope. A short scope is searched.
// For a long one, the count is saved whenever the state is entered in another scope.
func (t *folder) earlierVisits(visit, previous *Node, s *state) int {
	const short = 16
	if previous.Parent == visit.Parent {
		return previous.Index + 1
	}
	if len(previous.Parent.Children) > short {
		if t.savedCounts == nil {
			t.savedCounts = map[stateIn]int{}
		}
		t.savedCounts[stateIn{s, previous.Parent}] = previous.Index + 1
	}
	siblings := visit.Parent.Children
	if len(siblings) > short {
		if count, ok := t.savedCounts[stateIn{s, visit.Parent}]; ok {
			return count
		}
		siblings = siblings[:short]
	}
	count := 0
	for _, sibling := range siblings {
		if sibling != visit && sibling.Name == visit.Name {
			count++
		}
	}
	return count
}
