// Package snapshot copies and measures a run that is still going on.
package snapshot

import (
	"stepback/history"
	"stepback/runtime/internal/footprint"
	"stepback/runtime/internal/prefix"
)

// Take is a copy of a run that stays as it is while the run goes on. Another goroutine may read it.
func Take(run *history.Run) *history.Run {
	still := prefix.Copy(run)
	for i, record := range still.MapRuns {
		record = record.Clone()
		record.ReplaceAttached(Take)
		still.MapRuns[i] = record
	}
	for i, nested := range still.Nested {
		still.Nested[i].Run = Take(nested.Run)
	}
	return still
}

// Footprint is roughly the bytes of memory that a run holds. It is quick for a small run, and exact but slow for any other.
func Footprint(run *history.Run) int64 {
	const perEvent, small = 200, 1 << 20
	size := cap(run.Events) * perEvent
	for i := range run.Events {
		e := &run.Events[i]
		if size += e.Payload.Size(); e.Failure != nil {
			size += len(e.Failure.Cause)
		}
		if e.Details != nil {
			for _, v := range e.Details.Assigned {
				size += v.Value.Size()
			}
		}
	}
	if size < small && len(run.MapRuns)+len(run.Nested)+len(run.Notes) == 0 {
		return int64(size)
	}
	return footprint.Of(run, run.Definition)
}
