package pane

import (
	"stepback/history"
	"stepback/history/timeline"
)

// StatusOf is the status to show for a node. A visit counts as failed from the event at which it raises an error,
// though it only ends, or tries again, at a later one.
func StatusOf(t *timeline.Timeline, n *timeline.Node, cursor int) timeline.Status {
	status := n.StatusAt(cursor)
	if status != timeline.Running || n.Kind != timeline.Visit {
		return status
	}
	if n.Type == "Fail" {
		return timeline.Failed
	}
	since := t.Find(t.Root(), cursor, timeline.Is(history.ExecutionRedriven))
	if attempt := n.ChildAt(cursor); attempt != nil {
		if ended := attempt.StatusAt(cursor); (ended == timeline.Failed || ended == timeline.TimedOut) && attempt.EndAt(cursor) > since {
			return ended
		}
		since = max(since, attempt.First())
		if t.Find(attempt, cursor, timeline.Is(history.MapRunFailed)) > since {
			return timeline.Failed
		}
	}
	if t.Find(n, cursor, timeline.Is(history.EvaluationFailed)) > since {
		return timeline.Failed
	}
	return status
}
