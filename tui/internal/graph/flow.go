package graph

import (
	"slices"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// flow is a scope as a graph: what does not depend on the width.
type flow struct {
	scope *asl.Scope
	start *node   // nil in an inferred scope that has no states
	nodes []*node // every link but a back link points to a later node
	plan  *plan
}

// node is a state.
type node struct {
	state  *asl.State
	name   string
	traits traits
	out    []*link // from left to right, as first tried
	inner  []*flow // of an unfolded container
	folded bool
	size   extent
	depth  int // how many states lie on the longest way from here, and far more if that way ends well
	spine  int // nodes that follow each other down main links share one
	mark   searchMark

	// The rest belongs to the latest plan.
	rank              int
	item              *item
	into, loop, outOf *trunk
}

type searchMark uint8

const (
	unseen searchMark = iota
	open
	weighed
	sorted
)

// link is what is drawn for all the rules, or all the catchers, that lead from one state to another.
type link struct {
	from, to *node
	edges    []asl.Edge
	text     []string
	listed   bool   // each line of the text begins with a mark
	size     extent // of the text
	dashed   bool
	back     bool // it closes a loop
	main     bool // the way on that is drawn straight down
	first    bool // the way by which its target is first reached

	// The rest belongs to the latest plan.
	at       int   // the layer of its label
	label    *item // nil once the link leaves by the side and joins a trunk there
	side     *item // the point that it reaches from the side of its box, if it does
	sideText []string
	join     int  // the layer at which it is part of its target's trunk
	jump     bool // it ends at a label that names its target
}

func isContainer(s *asl.State) bool { return s.Type == asl.Map || s.Type == asl.Parallel }

func (f *form) newFlow(scope *asl.Scope) *flow {
	nodes := make([]node, len(scope.States))
	byState := make(map[*asl.State]*node, len(nodes))
	for i, s := range scope.States {
		n := &nodes[i]
		n.state, n.name, n.traits, n.folded = s, payload.Printable(s.Name), traitsOf(s), f.folded[s.Name]
		if !n.folded {
			for _, branch := range s.Branches {
				n.inner = append(n.inner, f.newFlow(branch))
			}
		}
		n.size = f.measure(n)
		byState[s] = n
	}
	fl := &flow{scope: scope, start: byState[scope.Start], nodes: make([]*node, 0, len(nodes))}
	var roots []*node // the start, and then all nodes, since an inferred scope may not be in one piece
	if fl.start != nil {
		roots = append(roots, fl.start)
	}
	for i := range nodes {
		f.connect(&nodes[i], byState)
		roots = append(roots, &nodes[i])
	}
	for _, n := range roots {
		n.weigh()
	}
	for _, n := range roots {
		fl.sort(n, len(fl.nodes))
	}
	slices.Reverse(fl.nodes)
	fl.plan = f.newPlan(fl, unbounded)
	return fl
}

// connect makes a node's links.
func (f *form) connect(n *node, byState map[*asl.State]*node) {
	type key struct {
		to     *node
		dashed bool
	}
	known := map[key]*link{}
	for _, e := range n.state.Edges() {
		k := key{byState[e.To], e.Kind == asl.CatchEdge}
		if k.to == nil {
			continue
		}
		l := known[k]
		if l == nil {
			l = &link{from: n, to: k.to, dashed: k.dashed}
			known[k], n.out = l, append(n.out, l)
		}
		l.edges = append(l.edges, e)
	}
	for _, l := range n.out {
		f.caption(l)
		l.size = measureLabel(l.text)
	}
}

// weigh finds the links that close loops, and picks as main the longest way to a good end.
func (n *node) weigh() {
	const goodEnd = 1 << 24
	if n.mark != unseen {
		return
	}
	n.mark = open
	var onward, loops, catches []*link
	for _, l := range n.out {
		l.back = l.to.mark == open
		l.to.weigh()
		switch {
		case l.back:
			loops = append(loops, l)
		case l.dashed:
			catches = append(catches, l)
		default:
			onward = append(onward, l)
			n.depth = max(n.depth, l.to.depth)
		}
	}
	if len(onward) > 0 {
		middle, best := (len(onward)-1)/2, -1
		for i, l := range onward {
			if l.to.depth == n.depth && (best < 0 || abs(i-middle) < abs(best-middle)) {
				best = i
			}
		}
		main := onward[best]
		main.main = true
		onward = slices.Insert(slices.Delete(onward, best, best+1), middle, main)
	} else if ends(n.state) && n.state.Type != asl.Fail {
		n.depth = goodEnd
	}
	n.depth += 1 + len(n.inner)
	n.out, n.mark = slices.Concat(loops, onward, catches), weighed
}

// ends says whether the scope is known to be over after a state. A placeholder in the state may stand for its Next.
func ends(s *asl.State) bool {
	if s.Unfilled != "" && s.Type != asl.Succeed && s.Type != asl.Fail {
		return payload.Field(s.Source, "End") == payload.Bool(true)
	}
	return s.Next == nil && s.Type != asl.Choice
}

// sort lists the nodes after all that they lead to, the main way first.
func (fl *flow) sort(n *node, spine int) {
	if n.mark == sorted {
		return
	}
	n.mark, n.spine = sorted, spine
	for _, l := range n.out {
		if l.main {
			l.first = l.to.mark != sorted
			fl.sort(l.to, spine)
		}
	}
	for _, l := range slices.Backward(n.out) {
		if !l.main && !l.back {
			l.first = l.to.mark != sorted
			fl.sort(l.to, len(fl.nodes)+1)
		}
	}
	fl.nodes = append(fl.nodes, n)
}

func abs(n int) int { return max(n, -n) }
