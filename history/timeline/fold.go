package timeline

import (
	"slices"
	"strings"

	"stepback/history"
)

// fold changes the tree by one event, and gives the node that has the event.
func (t *folder) fold(at int, e *history.Event) *Node {
	link, exact := t.position(e.Previous, at)
	from, kind := t.Owner(link), string(e.Type)
	t.afterGap = link >= 0 && !exact
	if t.lastIteration != nil && e.Previous != t.event(at-1).Previous {
		t.lastIteration = nil // the events of one failure share their link
	}
	if stateType, ok := strings.CutSuffix(kind, "StateEntered"); ok {
		return t.enter(at, from, stateType, e.Name)
	}
	if stateType, ok := strings.CutSuffix(kind, "StateExited"); ok {
		return t.exit(at, t.visitOf(at, from, stateType, e.Name))
	}
	if step := e.Type.CallStep(); step != "" {
		return t.call(at, from, exact, step)
	}
	switch e.Type {
	case history.MapIterationStarted, history.MapIterationSucceeded, history.MapIterationFailed:
		return t.iterate(at, from, e)
	case history.MapIterationAborted:
		return t.abortIteration(at, from, e)
	case history.MapRunStarted, history.MapRunSucceeded, history.MapRunFailed, history.MapRunRedriven, history.MapRunAborted:
		return t.mapRun(at, from, e.Type)
	case history.EvaluationFailed:
		if visit := t.named(from, e.Name); visit != nil {
			return visit
		}
		return from
	case history.ExecutionStarted:
		return t.root
	case history.ExecutionRedriven:
		t.redrives = append(t.redrives, at)
		t.resume(at, t.root)
		return t.root
	case history.ExecutionSucceeded, history.ExecutionFailed, history.ExecutionTimedOut, history.ExecutionAborted:
		t.finish(at, from, e)
		return t.root
	}
	switch stateType, step, _ := strings.Cut(kind, "State"); {
	case step == "Aborted":
		return t.abort(at, link, stateType)
	case stateType != "Map" && stateType != "Parallel":
	case step == "Started":
		return t.start(at, from, t.enclosing(at, from, stateType))
	case step == "Succeeded":
		attempt := t.attemptOf(at, t.enclosing(at, from, stateType))
		t.succeed(at, attempt)
		return attempt
	case step == "Failed" && t.failsAgain(link, e.Type):
		from.set(at, Failed, from)
		return from
	case step == "Failed":
		visit := t.enclosing(at, from, stateType)
		t.fail(at, t.failedVisitIn(from, visit), visit)
		if visit.by != visit && t.raisedItself(visit, at) != nil {
			visit.by = visit // its retry failed before it could start
		}
		return visit
	}
	return from
}

func (t *folder) enter(at int, from *Node, stateType, name string) *Node {
	scope := from
	switch {
	case from.depth >= maxDepth:
		scope = t.root
	case from.Kind == Attempt && from.Type == "Parallel" && from.status != Succeeded:
		scope = t.add(from, Branch, at)
	case !from.scope():
		scope = from.Visit().Parent
	}
	if scope.Kind == Branch && scope.Parent.open() {
		t.reopen(at, scope) // it only seemed to have ended
	}
	// A visit that is still open has ended if a gap or a redrive explains why no event says so.
	// Otherwise the two visits run side by side, in a Map or Parallel that the history lacks.
	if previous := scope.latest(); previous.open() && (t.afterGap || previous.at > previous.first) {
		t.supersede(at-1, previous)
	}
	visit := t.add(scope, Visit, at)
	visit.Type = stateType
	t.name(visit, name)
	if stateType == "Fail" {
		t.fail(at, visit, visit)
	}
	return visit
}

// enterImplied begins a visit whose …StateEntered the history lacks.
func (t *folder) enterImplied(at int, from *Node, stateType, name string) *Node {
	if from.Kind == Attempt {
		from = from.Parent
	}
	return t.enter(at, from, stateType, name)
}

func (t *folder) exit(at int, visit *Node) *Node {
	if attempt := visit.latest(); attempt.open() {
		if inner := attempt.latest(); inner != nil && inner.status.failed() {
			t.fail(at, inner.by, attempt)
		} else {
			t.succeed(at, attempt)
		}
	}
	switch {
	case visit.status.failed():
		visit.set(at, Caught, visit.by)
	case (visit.Type == "Task" || visit.container()) && t.raised(visit, at) != nil:
		by := visit
		if attempt := visit.latest(); attempt != nil && attempt.by != nil {
			by = attempt.by
		}
		visit.set(at, Caught, by)
		t.failures = append(t.failures, mark{int32(at), Caught, by})
	default:
		visit.set(at, Succeeded, nil)
		if visit.Parent.Kind == Branch {
			if ends, _ := t.endsBranch(visit); ends {
				visit.Parent.set(at, Succeeded, nil)
			}
		}
	}
	return visit
}

// call folds an event of a Task's call.
func (t *folder) call(at int, from *Node, exact bool, step string) *Node {
	visit := from.Visit()
	if visit == nil && exact {
		visit = t.search(t.root, func(v *Node) bool { return v.Type == "Task" && !v.latest().open() })
	}
	if visit == nil || visit.Type != "Task" || visit.left() {
		visit = t.enterImplied(at, from, "Task", Unnamed)
	}
	attempt := visit.latest()
	if begins := step == "Scheduled" || step == "ScheduleFailed"; begins || attempt == nil || !attempt.open() && !exact {
		if attempt.open() {
			attempt.set(at-1, Failed, visit)
		}
		attempt = t.add(visit, Attempt, at)
		t.attempts = append(t.attempts, attempt)
	}
	switch {
	case !attempt.open():
	case step == "Succeeded":
		attempt.set(at, Succeeded, nil)
	case step == "TimedOut":
		attempt.set(at, TimedOut, visit)
	case strings.HasSuffix(step, "Failed"):
		attempt.set(at, Failed, visit)
	}
	return attempt
}

// start begins an attempt of a Map or Parallel. No event ends the previous attempt,
// so it is ended at the last event that happened in it.
func (t *folder) start(at int, from, visit *Node) *Node {
	switch previous := visit.latest(); {
	case !previous.open():
	case from == visit && previous.at > previous.first && lastActive(previous) == int(previous.at):
		t.supersede(at-1, previous)
	default:
		t.fail(lastActive(previous), t.failedVisitIn(from, visit), previous)
	}
	return t.add(visit, Attempt, at)
}

func (t *folder) attemptOf(at int, visit *Node) *Node {
	if attempt := visit.latest(); attempt != nil {
		return attempt
	}
	return t.add(visit, Attempt, at)
}

func (t *folder) iterate(at int, from *Node, e *history.Event) *Node {
	iteration := t.iterationOf(at, t.attemptOf(at, t.visitOf(at, from, "Map", e.Name)), e.Number)
	switch e.Type {
	case history.MapIterationSucceeded:
		t.succeed(at, iteration)
	case history.MapIterationFailed:
		t.fail(at, t.failedVisitIn(iteration, iteration.Visit()), iteration)
		iteration.set(at, Failed, iteration.by)
		t.lastIteration = iteration
	}
	return iteration
}

func (t *folder) iterationOf(at int, attempt *Node, index int) *Node {
	iteration := attempt.Iteration(index)
	if iteration != nil {
		return iteration
	}
	iteration = t.add(attempt, Iteration, at)
	if iteration.Index != index {
		iteration.Index = index
		if attempt.more().iterations == nil {
			attempt.rare.iterations = map[int]*Node{}
		}
		attempt.rare.iterations[index] = iteration
	}
	return iteration
}

func (t *folder) mapRun(at int, from *Node, kind history.Type) *Node {
	var visit *Node
	if kind == history.MapRunAborted || from == t.root {
		visit = t.stopped(from, func(v *Node) bool {
			attempt := v.latest()
			return v.Type == "Map" && attempt.open() && slices.ContainsFunc(attempt.Events, func(at int) bool {
				return t.event(at).Type == history.MapRunStarted
			})
		})
	}
	if visit == nil {
		if visit = from.Visit(); visit == nil || visit.Type != "Map" {
			visit = t.enclosing(at, from, "Map")
		}
	}
	attempt := t.attemptOf(at, visit)
	switch {
	case kind == history.MapRunStarted:
		t.mapRuns = append(t.mapRuns, attempt)
	case kind == history.MapRunRedriven && visit.open():
		t.reopen(at, attempt)
	case kind == history.MapRunFailed:
		attempt.set(at, Failed, visit)
	case kind == history.MapRunAborted && attempt.open():
		attempt.set(at, Aborted, nil)
	}
	return attempt
}

// failsAgain reports whether a …StateFailed repeats an earlier one, as it does after a catcher's own expression has failed.
func (t *folder) failsAgain(link int, kind history.Type) bool {
	if link < 0 || t.event(link).Type != history.EvaluationFailed {
		return false
	}
	first, exact := t.position(t.event(link).Previous, link)
	return exact && t.event(first).Type == kind && t.Owner(first) == t.Owner(link)
}

// enclosing is the nearest open Map or Parallel at or above a node.
func (t *folder) enclosing(at int, from *Node, stateType string) *Node {
	for visit := from.Visit(); visit != nil; visit = visit.Parent.Visit() {
		if visit.Type == stateType && visit.open() {
			return visit
		}
	}
	if visit := t.search(t.root, func(v *Node) bool { return v.Type == stateType }); visit != nil {
		return visit
	}
	return t.enterImplied(at, from, stateType, Unnamed)
}

// visitOf is the visit that an event names, which is made up if the history lacks it.
func (t *folder) visitOf(at int, from *Node, stateType, name string) *Node {
	nameless := func(v *Node) bool { return v != nil && v.Name == Unnamed && v.Type == stateType }
	visit := from.Visit()
	if !nameless(visit) {
		if found := t.named(from, name); found != nil && found.Type == stateType {
			return found
		}
		if visit == nil || !nameless(visit.Parent.latest()) {
			return t.enterImplied(at, from, stateType, name)
		}
		visit = visit.Parent.latest()
	}
	unnamed := t.states[Unnamed]
	for i, other := range slices.Backward(unnamed.visits) {
		if other == visit {
			unnamed.visits = slices.Delete(unnamed.visits, i, i+1)
			break
		}
	}
	t.name(visit, name)
	for _, attempt := range visit.Children {
		attempt.Name = name
	}
	return visit
}

// named finds the unfinished visit of a state that is nearest to a node. It also looks at the latest visit
// of each enclosing scope, because an EvaluationFailed may link to the state before its own.
func (t *folder) named(from *Node, name string) *Node {
	is := func(v *Node) bool { return v != nil && v.Name == name && !v.left() }
	for n := from; n != nil; n = n.Parent {
		if n.Kind == Visit && is(n) {
			return n
		}
		if n.scope() && is(n.latest()) {
			return n.latest()
		}
	}
	visits := t.Visits(name)
	visits = visits[max(len(visits)-64, 0):]
	var found *Node
	for _, visit := range visits {
		if is(visit) && visit.open() && (found == nil || visit.Within(from) || !found.Within(from)) {
			found = visit
		}
	}
	return found
}
