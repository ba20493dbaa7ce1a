package timeline

import (
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
)

// mayBeOpen returns the children that can still be running: all of an attempt, and else only the latest.
func (n *Node) mayBeOpen() []*Node {
	if n.Kind == Attempt {
		return n.Children
	}
	return n.Children[max(len(n.Children)-1, 0):]
}

// succeed ends a node and all that is open in it.
func (t *folder) succeed(at int, n *Node) {
	for _, child := range n.mayBeOpen() {
		if child.open() {
			t.succeed(at, child)
		}
	}
	if visit := n.latest(); n.Kind == Branch && visit != nil {
		at = int(visit.at)
	}
	n.set(at, Succeeded, nil)
}

// supersede ends an open node that the run has moved past without an event that ends it. If a redrive had
// reopened the node, it gets its old status back. Otherwise its last event is missing from the history.
func (t *folder) supersede(at int, n *Node) {
	if n.rare == nil || len(n.rare.marks) == 0 {
		if attempt := n.latest(); n.Kind == Visit && attempt != nil && attempt.status.failed() {
			n.set(at, Caught, attempt.by)
		} else {
			t.succeed(at, n)
		}
		return
	}
	for _, child := range n.mayBeOpen() {
		if child.open() {
			t.supersede(at, child)
		}
	}
	before := last(n.rare.marks)
	n.set(at, before.status, before.by)
}

// stop aborts a node and all that is open in it.
func (t *folder) stop(at int, n *Node) {
	for _, child := range n.mayBeOpen() {
		if !child.left() {
			t.stop(at, child)
		}
	}
	if !n.open() {
		return
	}
	if visit := n.latest(); n.Kind == Branch && visit != nil && visit.status == Succeeded {
		if ends, known := t.endsBranch(visit); ends || !known {
			n.set(int(visit.at), Succeeded, nil)
			return
		}
	}
	n.set(at, Aborted, nil)
}

// fail ends a visit and the nodes above it as far as top, and aborts all else that is open in top.
func (t *folder) fail(at int, visit, top *Node) {
	if visit == nil {
		visit = top.Visit()
	}
	by, status := visit, Failed
	if visit.status.failed() {
		by = visit.by
	} else if attempt := visit.latest(); attempt != nil {
		if attempt.open() && (attempt.Within(top) || top.Kind == Execution) {
			attempt.set(at, Failed, visit)
		}
		if attempt.status.failed() && attempt.at >= visit.at && attempt.by != nil {
			by, status = attempt.by, attempt.status
		}
	}
	n := visit
	if !visit.Within(top) {
		n = top
		if attempt := visit.latest(); visit.open() && visit.Type == "Task" && attempt != nil && attempt.status.failed() {
			visit.set(at, status, by) // the history lacks the events that would have put it inside top
		}
	}
	for ; n != top.Parent; n, status = n.Parent, Failed {
		if !n.open() {
			continue
		}
		n.set(at, status, by)
		if n.Kind == Visit {
			t.failures = append(t.failures, mark{int32(len(t.owners)), status, by})
		}
	}
	t.stop(at, top)
}

// failedVisitIn finds the visit that failed, starting from the node that a failure event links to.
// It returns the container if no visit inside it failed.
func (t *folder) failedVisitIn(from, container *Node) *Node {
	n := from
	if n.Kind == Attempt {
		n = n.Parent
	}
	for ; n != nil && n != container; n = n.Parent {
		if n.Kind != Attempt {
			visit := n
			if n.scope() {
				visit = n.latest()
			}
			if visit != nil && (visit.open() || visit.status.failed()) {
				return visit
			}
		}
	}
	return container
}

// finish ends the execution.
func (t *folder) finish(at int, from *Node, e *history.Event) {
	t.root.set(at, Running, nil) // a history may end twice with a gap between
	switch e.Type {
	case history.ExecutionSucceeded:
		t.succeed(at, t.root)
	case history.ExecutionFailed:
		if visit := t.failedExecution(at, from, e.Failure); visit != nil {
			t.fail(at, visit, t.root)
		} else {
			t.root.set(at, Failed, nil)
		}
	case history.ExecutionTimedOut:
		t.root.set(at, TimedOut, nil)
	default:
		t.root.set(at, Aborted, nil)
	}
	t.stop(at, t.root)
	for _, n := range t.opened {
		if n.open() {
			t.stop(at, n)
		}
	}
	t.opened = t.opened[:0]
}

// failedExecution finds the visit that failed the execution. It tries the event id that the cause quotes,
// then the visit that failed before a redrive, and then the link of the event.
func (t *folder) failedExecution(at int, from *Node, failure *history.Failure) *Node {
	if failure != nil && failure.Error == errname.Runtime {
		_, rest, _ := strings.Cut(failure.Cause, "(entered at the event id #")
		digits, _, _ := strings.Cut(rest, ")")
		if id, err := strconv.Atoi(digits); err == nil {
			if entered, exact := t.position(id, at); exact && t.owners[entered].Kind == Visit && t.owners[entered].open() {
				return t.owners[entered]
			}
		}
	}
	if from == t.root {
		if by := t.root.markAt(int(t.root.at) - 1).by; by.open() {
			return by
		}
	}
	return t.failedVisitIn(from, nil)
}

// lastActive is the latest position at which anything happened in a node.
func lastActive(n *Node) int {
	at := max(int(n.at), last(n.Events))
	for _, child := range n.mayBeOpen() {
		at = max(at, lastActive(child))
	}
	return at
}

// resume reopens what a redrive continues: every state that was entered and not left, in the latest
// attempt of each Map and Parallel. The failed call of a Task stays failed, since the redrive makes a new one.
func (t *folder) resume(at int, n *Node) {
	t.reopen(at, n)
	if n.rare != nil {
		n.rare.settled = 0
	}
	if n.Kind == Visit && !n.container() {
		return
	}
	for _, child := range n.mayBeOpen() {
		if !child.left() {
			t.resume(at, child)
		}
	}
}

// endsBranch reports whether a visit that succeeded was its branch's last. No event
// says so; the definition does, if the run has one.
func (t *folder) endsBranch(visit *Node) (ends, known bool) {
	if visit.Type == "Succeed" || visit.Type == "Choice" {
		return visit.Type == "Succeed", true
	}
	if t.ends == nil {
		t.ends = map[string]bool{}
		t.readEnds(t.run.Definition)
	}
	ends, known = t.ends[visit.Name]
	return ends, known
}

func (t *folder) readEnds(machine payload.Value) {
	for _, state := range payload.MembersOf(payload.Field(machine, "States")) {
		t.ends[state.Key] = payload.Field(state.Value, "Next") == nil
		t.readEnds(payload.Field(state.Value, "ItemProcessor"))
		t.readEnds(payload.Field(state.Value, "Iterator"))
		for _, branch := range payload.ItemsOf(payload.Field(state.Value, "Branches")) {
			t.readEnds(branch)
		}
	}
}
