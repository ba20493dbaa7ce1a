package analysis

import (
	"stepback/history"
	"stepback/history/timeline"
)

// ChildCauses is RootCauseOf for many children of one Map Run, which is of the run to which hops lead. It reads their parent only once.
func ChildCauses(root *history.Run, hops []history.Hop, mapRun int) func(child int) *RootCause {
	top := topLevel(root, nil)
	return func(child int) *RootCause {
		if parent := top.at(hops); parent != nil {
			return parent.causeOfChild(mapRun, child)
		}
		return nil
	}
}

// InvocationAt is the call of a Lambda function on AWS that the Task at a place had last made by then.
func InvocationAt(root *history.Run, p Place) (timeline.Invocation, bool) {
	run := root.At(p.Hops...)
	if run == nil {
		return timeline.Invocation{}, false
	}
	t := timeline.New(run)
	at, _ := run.Index(p.Event)
	visit := t.Owner(at).Visit()
	if visit == nil {
		return timeline.Invocation{}, false
	}
	return t.Invocation(visit.ChildAt(at), t.Len()-1)
}
