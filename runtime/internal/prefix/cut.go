// Package prefix works on the part of a run that a fork keeps: it cuts a history
// at an event, and tells whether one history is the start of another.
package prefix

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/timeline"
)

// cut takes a run, and all that it started, back to an instant.
type cut struct {
	at      time.Time
	cursor  int // in the execution that the fork is in
	mocked  bool
	refunds map[string]int // mocked answers that are taken back, by state
}

// Cut is a copy of a run as it stood at an event of the execution that hops lead to.
func Cut(run *history.Run, hops []history.Hop, cursor int) *history.Run {
	k := &cut{at: run.At(hops...).Events[cursor].Time, cursor: cursor, refunds: map[string]int{}, mocked: run.Setup != nil && len(run.Setup.Used) > 0}
	kept := k.onPath(run, hops)
	for state, calls := range k.refunds {
		kept.Setup.Used[state] = max(kept.Setup.Used[state]-calls, 0)
	}
	if kept.Setup != nil {
		kept.Setup.Interruptions = slices.DeleteFunc(kept.Setup.Interruptions, func(i history.Interruption) bool { return !i.Time.Before(k.at) })
	}
	return kept
}

// IsConsequence reports whether an event only follows from those before it.
// A fork drops such events from its end, and the interpreter writes them anew.
func IsConsequence(kind history.Type) bool {
	switch kind {
	case history.EvaluationFailed, history.MapIterationSucceeded, history.MapIterationFailed, history.MapIterationAborted,
		history.MapRunSucceeded, history.MapRunFailed, history.MapRunAborted:
		return true
	}
	_, step, _ := strings.Cut(string(kind), "State")
	return kind.Outcome() != history.Running || step == "Started" || step == "Succeeded" || step == "Failed" || step == "Aborted"
}

func withoutConsequences(events []history.Event, keep int) int {
	for keep > 1 && IsConsequence(events[keep-1].Type) {
		keep--
	}
	return keep
}

// onPath cuts the execution that the fork is in, or one of those that started it.
func (k *cut) onPath(run *history.Run, hops []history.Hop) *history.Run {
	keep := k.cursor + 1
	if len(hops) > 0 {
		keep = sort.Search(len(run.Events), func(i int) bool { return run.Events[i].Time.After(k.at) })
	}
	return k.truncate(run, withoutConsequences(run.Events, keep), hops)
}

// offPath cuts any other execution. It is nil if that had not started.
func (k *cut) offPath(run *history.Run) *history.Run {
	keep := sort.Search(len(run.Events), func(i int) bool { return !run.Events[i].Time.Before(k.at) })
	if keep == len(run.Events) && run.Status() != history.Running {
		return run
	}
	kept := k.truncate(run, keep, nil)
	if earlier := len(run.Earlier) - 1; keep == 0 && earlier >= 0 {
		attempt := *run.Earlier[earlier]
		attempt.Earlier = run.Earlier[:earlier]
		return k.offPath(&attempt)
	}
	if keep == 0 {
		return nil
	}
	return kept
}

func (k *cut) truncate(run *history.Run, keep int, hops []history.Hop) *history.Run {
	kept := Copy(run)
	kept.Events, kept.MapRuns, kept.Nested = kept.Events[:keep], nil, nil
	lastID := 0
	if keep > 0 {
		lastID = kept.Last().ID
	}
	kept.Notes = slices.DeleteFunc(kept.Notes, func(n history.Note) bool { return n.After > lastID || n.After == lastID && !k.precedes(n) })
	var line *timeline.Timeline
	if k.mocked || len(run.MapRuns) > 0 {
		line = timeline.New(run)
		k.refund(line, keep)
	}
	for i, record := range run.MapRuns {
		if record = k.mapRun(line, keep, record, i, hops); record.Event <= lastID {
			kept.MapRuns = append(kept.MapRuns, record)
		}
	}
	for i, nested := range run.Nested {
		if len(hops) > 0 && hops[0] == history.NestedHop(i) {
			nested.Run = k.onPath(nested.Run, hops[1:])
		} else if nested.Event > lastID {
			continue
		} else if begun := k.offPath(nested.Run); begun != nil {
			nested.Run = begun
		} else { // it started in this very instant, with its Task
			nested.Run = k.truncate(nested.Run, 1, nil)
		}
		kept.Nested = append(kept.Nested, nested)
	}
	return kept
}

// precedes reports whether what was noted after the last event that is kept had happened by the cut.
func (k *cut) precedes(n history.Note) bool {
	return n.Kind == history.NoteEdit || n.Kind == history.NoteCrash || n.Failure != nil && n.Time.Before(k.at)
}

// refund counts the mocked answers that the cut takes back.
func (k *cut) refund(line *timeline.Timeline, keep int) {
	for _, call := range line.Calls() {
		source, started := line.Source(call.Node, line.Len()-1)
		_, startedBefore := line.Source(call.Node, keep-1)
		// A call in flight keeps its answer, unless no event has that answer.
		unrecorded := call.Node.StatusAt(keep-1) == timeline.Running && !answered(line.Run(), call.Node)
		if k.mocked && started && source == history.FromMock && (!startedBefore || unrecorded) {
			k.refunds[call.Node.Name]++
		}
	}
}

func answered(run *history.Run, call *timeline.Node) bool {
	step := run.Events[call.Events[len(call.Events)-1]].Type.CallStep()
	return step != "Scheduled" && step != "Started" && step != "Submitted"
}

func (k *cut) mapRun(line *timeline.Timeline, keep int, record *history.MapRun, index int, hops []history.Hop) *history.MapRun {
	run := line.Run()
	started, _ := run.Index(record.Event)
	own := line.Owner(started).Events
	// Express children outlive an aborted Map Run. Nothing that the fork does can reach them, so they stay as they ended.
	over := !record.Stop.After(k.at) || slices.ContainsFunc(own, func(at int) bool { return run.Events[at].Type == history.MapRunAborted })
	if record.Status != history.Running && len(own) > 0 && EndOfRound(run, own[len(own)-1]) < keep && over && (len(hops) == 0 || !hops[0].IsInto(index)) {
		return record
	}
	record = record.Clone()
	record.Status, record.Stop, record.Redriven, record.RedriveCount = history.Running, time.Time{}, time.Time{}, 0
	record.Items.ResultsWritten, record.Executions.ResultsWritten = 0, 0
	for _, at := range own {
		if at >= keep {
			break
		}
		switch e := &run.Events[at]; e.Type {
		case history.MapRunRedriven:
			record.Status, record.Stop, record.Redriven, record.RedriveCount = history.Running, time.Time{}, e.Time, e.Number
		case history.MapRunSucceeded, history.MapRunFailed, history.MapRunAborted:
			record.Status, record.Stop = history.Status(strings.ToUpper(strings.TrimPrefix(string(e.Type), "MapRun"))), e.Time
		}
	}
	forked := -1
	if len(hops) > 0 && hops[0].IsInto(index) {
		forked = hops[0].Index
	}
	for i := range record.Len() {
		switch child := record.Child(i); {
		case i == forked:
			setChild(record, i, k.onPath(record.Open(i), hops[1:]))
		case i < forked && child.Events > 0 && child.Start.Equal(k.at): // children start in order, so this one had
			setChild(record, i, k.truncate(record.Open(i), 1, nil))
		case child.Events > 0 && (child.Stop.IsZero() || !child.Stop.Before(k.at)):
			setChild(record, i, k.offPath(record.Open(i)))
		}
	}
	return record
}

func setChild(record *history.MapRun, i int, run *history.Run) {
	record.Attach(i, run)
	switch {
	case run == nil:
		record.SetStatus(i, history.Pending)
	case run.Status() != history.Running && run.Status() != history.Succeeded && run.Last().Time.Before(record.Redriven):
		record.SetStatus(i, history.PendingRedrive)
	default:
		record.SetStatus(i, run.Status())
	}
}

// EndOfRound is the position of the event that ended a round of a Map Run, given that of the round's last own event.
// A round that has no end of its own was ended with the execution: by a stop, or by the failure of the writer's check.
func EndOfRound(run *history.Run, last int) int {
	if kind := run.Events[last].Type; kind != history.MapRunStarted && kind != history.MapRunRedriven {
		return last
	}
	return last + max(slices.IndexFunc(run.Events[last:], func(e history.Event) bool { return e.Type.Outcome() != history.Running }), 0)
}

// Copy is a copy of a run that can grow while the original stays as it is.
func Copy(run *history.Run) *history.Run {
	next := *run
	next.Events, next.Notes = slices.Clone(run.Events), slices.Clone(run.Notes)
	next.MapRuns, next.Nested = slices.Clone(run.MapRuns), slices.Clone(run.Nested)
	if run.Setup != nil {
		setup := *run.Setup
		setup.Used, setup.Interruptions = maps.Clone(setup.Used), slices.Clone(setup.Interruptions)
		next.Setup = &setup
	}
	return &next
}
