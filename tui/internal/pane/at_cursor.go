package pane

import (
	"slices"
	"sort"
	"time"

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
		if attempt.HasFailed(cursor) && attempt.EndAt(cursor) > since {
			return attempt.StatusAt(cursor)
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

func eventAt(t *timeline.Timeline, position int) *history.Event { return &t.Run().Events[position] }

// stamp is a time since the start of the run. After a redrive it is since that redrive, as in "↻3.30s",
// because the days before a redrive would hide the seconds.
func stamp(t *timeline.Timeline, position int, when time.Time) string {
	own := t.Root().Events
	for _, at := range slices.Backward(own[:sort.SearchInts(own, position)]) {
		if e := eventAt(t, at); e.Type == history.ExecutionRedriven {
			return "↻" + Duration(when.Sub(e.Time))
		} else if e.Type.Outcome() == history.Running {
			break
		}
	}
	return Duration(when.Sub(eventAt(t, 0).Time))
}

// abandoned is the note that a call's worker went on after the call was stopped, as of the cursor.
func abandoned(t *timeline.Timeline, call *timeline.Node, cursor int) (history.Note, bool) {
	if call.StatusAt(cursor) > timeline.Succeeded {
		for _, note := range t.Notes(call) {
			if note.Kind == history.NoteAbandoned {
				return note, true
			}
		}
	}
	return history.Note{}, false
}

// clock is the time at the cursor. Once the run has ended, whatever outlived it has ended too.
func clock(t *timeline.Timeline, cursor int) (now time.Time, over bool) {
	return eventAt(t, cursor).Time, cursor == t.Len()-1 && t.Root().StatusAt(cursor) != timeline.Running
}

// times are when a node began, and when it ended or else the time at the cursor.
func times(t *timeline.Timeline, n *timeline.Node, cursor int) (began, ended time.Time) {
	end := n.EndAt(cursor)
	if end < 0 {
		end = cursor
	}
	return eventAt(t, n.First()).Time, eventAt(t, end).Time
}
