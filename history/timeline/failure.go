package timeline

import (
	"cmp"
	"slices"
	"sort"

	"stepback/history"
	"stepback/history/payload"
)

// Failure is the error of a node as of the cursor. For a Map, a Parallel or the execution, that may be the error
// of a state inside it. For a visit that is still running, it is the error that it has just raised.
// It is nil if there is none, or if the history does not record it.
func (t *Timeline) Failure(n *Node, cursor int) *history.Failure {
	m := n.markAt(cursor)
	switch {
	case m.status == NotReached || m.status == Succeeded:
		return nil
	case n.Kind == Execution || n.Kind == Attempt && !n.container():
		if m.status != Running && t.owners[m.at] == n {
			return t.event(int(m.at)).Failure
		}
	case m.status == Running && n.Kind == Visit:
		return known(t.raised(n, cursor))
	}
	if m.by == nil {
		return nil
	}
	if n.Kind == Visit && n != m.by {
		if failure := known(t.raised(n, int(m.at))); failure != nil {
			return failure
		}
	}
	return t.errorOf(m.by, int(m.at))
}

// errorOf finds the error with which a visit failed at a position. If the visit has no event with the error,
// it is taken from what came next: the output of a catcher, or the end of the execution.
func (t *Timeline) errorOf(visit *Node, at int) *history.Failure {
	if failure := known(t.raised(visit, at)); failure != nil {
		return failure
	}
	// Look no further than the next redrive, after which it may fail otherwise.
	until := len(t.owners) - 1
	if i := sort.SearchInts(t.redrives, at+1); i < len(t.redrives) {
		until = t.redrives[i] - 1
	}
	if failure := known(t.raisedBetween(visit, at, until)); failure != nil {
		return failure
	}
	for n := visit; n != nil; n = n.Parent {
		m := n.markAt(until)
		switch {
		case m.by != visit:
			return nil
		case m.status == Caught:
			return errorOutput(t.Output(n, until).Value(), 3)
		case n == t.root:
			return t.event(int(m.at)).Failure
		}
	}
	return nil
}

// unknownFailure stands for a failure whose error and cause no event records.
var unknownFailure = &history.Failure{}

func known(failure *history.Failure) *history.Failure {
	if failure == unknownFailure {
		return nil
	}
	return failure
}

// raised is the error that a visit has raised in its latest try as of the cursor, or nil.
func (t *Timeline) raised(visit *Node, cursor int) *history.Failure {
	if failure := t.raisedItself(visit, cursor); failure != nil {
		return failure
	}
	attempt := visit.ChildAt(cursor)
	if attempt == nil {
		return nil
	}
	switch m := attempt.markAt(cursor); {
	case !m.status.failed() || int(m.at) < t.redrivenAt(cursor):
		return nil
	case m.by != nil && m.by != visit:
		return cmp.Or(t.errorOf(m.by, int(m.at)), unknownFailure)
	case t.Owner(int(m.at)) == attempt:
		return cmp.Or(t.event(int(m.at)).Failure, unknownFailure)
	}
	return unknownFailure
}

// raisedItself is the error that the state itself has raised since its latest attempt began, such as in
// a ResultPath. The attempt's own error does not count.
func (t *Timeline) raisedItself(visit *Node, cursor int) *history.Failure {
	since := max(visit.First(), t.redrivenAt(cursor))
	if attempt := visit.ChildAt(cursor); attempt != nil {
		since = max(since, attempt.First())
	}
	return t.raisedBetween(visit, since, cursor)
}

// redrivenAt is the position of the latest redrive as of the cursor, or 0.
func (t *Timeline) redrivenAt(cursor int) int {
	return last(t.redrives[:sort.SearchInts(t.redrives, cursor+1)])
}

// raisedBetween is the latest error in a visit's own events or notes between two positions.
func (t *Timeline) raisedBetween(visit *Node, from, to int) *history.Failure {
	to = min(to, len(t.run.Events)-1)
	if from > to || len(visit.Events) == 0 {
		return nil
	}
	var failure *history.Failure
	for _, at := range slices.Backward(visit.Events[:sort.SearchInts(visit.Events, to+1)]) {
		if at < from {
			break
		}
		if e := t.event(at); e.Type == history.EvaluationFailed {
			failure, from = cmp.Or(e.Failure, unknownFailure), at
			break
		}
	}
	for _, i := range slices.Backward(t.notes[t.event(visit.Events[0]).ID]) {
		note := &t.run.Notes[i]
		after := max(note.After, note.Event)
		if after < t.event(from).ID {
			break
		}
		if after <= t.event(to).ID && (note.Kind == history.NoteError || note.Kind == history.NoteInjected) {
			return cmp.Or(note.Failure, unknownFailure)
		}
	}
	return failure
}

// errorOutput finds what a catcher put into its state's output, a few levels deep at most.
func errorOutput(output payload.Value, depth int) *history.Failure {
	object, ok := output.(*payload.Object)
	if !ok || depth == 0 {
		return nil
	}
	if object.Len() == 2 && object.Get("Error") != nil && object.Get("Cause") != nil {
		return &history.Failure{Error: payload.StringOf(object.Get("Error")), Cause: payload.StringOf(object.Get("Cause"))}
	}
	for _, member := range slices.Backward(object.Members()) {
		if failure := errorOutput(member.Value, depth-1); failure != nil {
			return failure
		}
	}
	return nil
}
