package timeline

import (
	"slices"

	"stepback/history"
)

// abort folds a …StateAborted, which names no state and links to the failure. The first such event
// belongs to the Task that failed, and each later one to the next state that is still open.
func (t *folder) abort(at, link int, stateType string) *Node {
	from := t.Owner(link)
	if visit := from.Visit(); visit != nil && visit.Type == "Task" && stateType == "Task" &&
		(t.lastIteration == nil || visit.Within(t.lastIteration)) && t.raised(visit, at) != nil {
		own := last(visit.Events)
		if own < max(link, last(t.redrives)) || t.event(own).Type != t.event(at).Type {
			t.fail(at, visit, visit)
			return visit
		}
	}
	visit := t.stopped(from, func(v *Node) bool { return v.Type == stateType })
	if visit == nil {
		return from
	}
	visit.set(at, Aborted, nil)
	if attempt := visit.latest(); attempt.open() {
		attempt.set(at, Aborted, nil)
	}
	if visit.Parent.Kind == Branch && visit.Parent.open() {
		visit.Parent.set(at, Aborted, nil)
	}
	return visit
}

func (t *folder) abortIteration(at int, from *Node, e *history.Event) *Node {
	has := func(v *Node) bool {
		return v.Name == e.Name && v.latest() != nil && v.latest().Iteration(e.Number).open()
	}
	visit := from.Visit()
	for visit != nil && visit.Name != e.Name {
		visit = visit.Parent.Visit()
	}
	if visit == nil || !visit.open() {
		if visit = t.nearFailure(from, has); visit == nil {
			return from
		}
	}
	t.lastIteration = t.iterationOf(at, t.attemptOf(at, visit), e.Number)
	if t.lastIteration.open() {
		t.lastIteration.set(at, Aborted, nil)
	}
	return t.lastIteration
}

// stopped finds the open visit that an abort event is about. It prefers one that does not contain the failure.
func (t *folder) stopped(from *Node, fits func(*Node) bool) *Node {
	if visit := t.nearFailure(from, func(v *Node) bool { return v.open() && fits(v) && !from.Within(v) }); visit != nil {
		return visit
	}
	return t.nearFailure(from, func(v *Node) bool { return v.open() && fits(v) })
}

// nearFailure searches outwards from the iteration last named, or else from the failure.
func (t *folder) nearFailure(from *Node, fits func(*Node) bool) *Node {
	if t.lastIteration != nil {
		from = t.lastIteration
	}
	for n := from; n != nil; n = n.Parent {
		if found := t.find(n, fits); found != nil {
			return found
		}
	}
	return nil
}

// search is the first open visit in a node that fits, innermost first.
func (t *folder) search(n *Node, fits func(*Node) bool) *Node {
	return t.find(n, func(v *Node) bool { return v.open() && fits(v) })
}

// All searches together may look at searchAllowance nodes, plus searchPerEvent for each event. Real histories need
// far fewer. The limit keeps a damaged history, in which every search fails, from taking quadratic time.
const (
	searchAllowance = 20_000_000
	searchPerEvent  = 200
)

func (t *folder) find(n *Node, fits func(*Node) bool) *Node {
	children := n.mayBeOpen()
	if n.Kind == Attempt && len(children) > 0 {
		r := n.more()
		for r.settled < len(children) && !busy(children[r.settled]) {
			r.settled++
		}
		children = children[r.settled:]
	}
	for _, child := range children {
		if t.searched >= searchAllowance+searchPerEvent*len(t.owners) {
			break
		}
		if t.searched++; child.status == Succeeded {
			continue
		}
		if found := t.find(child, fits); found != nil {
			return found
		}
	}
	if n.Kind == Visit && fits(n) {
		return n
	}
	return nil
}

// busy reports whether a node is open or holds one that is.
func busy(n *Node) bool {
	if n.status <= Succeeded {
		return n.open()
	}
	return slices.ContainsFunc(n.mayBeOpen(), busy)
}
