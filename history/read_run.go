package history

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history/internal/form"
	"stepback/history/internal/jsonio"
	"stepback/history/payload"
	"stepback/history/phrase"
)

func (r *reader) assemble(x *form.Execution[Event]) (*Run, error) {
	events := slices.Clip(x.Lists[0])
	if len(x.Lists) > 1 {
		events = slices.Concat(x.Lists...)
	}
	events, err := ordered(events)
	if err != nil {
		return nil, err
	}
	run := &Run{Events: events}
	if x.Extras > 0 {
		run = r.extras[x.Extras-1].withEvents(events)
	} else {
		identify(run, x)
	}
	r.noteFileLacks(x, run)
	noteEventLacks(events, &run.Missing)
	if n := borrowTimes(events); n > 0 && r.badTime == "" {
		run.Missing.Add(LacksTimes, "Some times are missing: %s no timestamp.", phrase.Count(n, "event")+" "+phrase.Agree(n, "has", "have"))
	}
	return run, nil
}

// borrowTimes gives each event that has no time that of its neighbour, so that durations make sense. It counts them.
func borrowTimes(events []Event) (timeless int) {
	first := slices.IndexFunc(events, func(ev Event) bool { return !ev.Time.IsZero() })
	if first < 0 {
		return 0
	}
	known := events[first].Time
	for i := range events {
		if events[i].Time.IsZero() {
			events[i].Time = known
			timeless++
		}
		known = events[i].Time
	}
	return timeless
}

// identify names a run from the JSON around its events.
func identify(run *Run, x *form.Execution[Event]) {
	arn, _ := ParseARN(x.ARN)
	machine, _ := ParseARN(x.MachineARN)
	run.ARN, run.Name = x.ARN, cmp.Or(x.Name, arn.Execution())
	run.Machine = cmp.Or(arn.Name(), machine.Name())
	if run.Workflow = cmp.Or(Workflow(x.Workflow), Standard); arn.Kind() == "express" {
		run.Workflow = Express
	}
	if x.Definition == "" {
		return
	}
	if v, _ := payload.Parse(x.Definition); payload.Field(v, "States") != nil {
		run.Definition = v
	} else {
		run.Missing.Add(LacksDefinition, "The definition in the file is not a state machine in JSON, and is left out.")
	}
}

// ordered sorts events by id, in place, and drops those that came twice.
func ordered(events []Event) ([]Event, error) {
	if len(events) > 1 && events[0].ID > events[len(events)-1].ID {
		slices.Reverse(events)
	}
	rising := 1
	for rising < len(events) && events[rising-1].ID < events[rising].ID {
		rising++
	}
	if rising >= len(events) {
		return events, nil
	}
	slices.SortFunc(events, func(a, b Event) int { return cmp.Compare(a.ID, b.ID) })
	kept := events[:1]
	for i := 1; i < len(events); i++ {
		last, ev := &kept[len(kept)-1], &events[i]
		if ev.ID != last.ID {
			kept = append(kept, *ev)
		} else if !bytes.Equal(ev.Wire(true), last.Wire(true)) {
			return nil, &RepeatedIDError{ev.ID, last.Type, ev.Type}
		}
	}
	return slices.Clip(kept), nil
}

func (r *reader) noteFileLacks(x *form.Execution[Event], run *Run) {
	switch {
	case r.Fault != nil && x.Extras > 0 && r.extras[x.Extras-1].cut:
		run.Missing.Add(LacksExtras, "The file is cut off after its events: some of what stepback saves beside them (definition, mocks, Map Runs) is missing.")
	case r.Fault != nil && x.Extras == 0:
		run.Missing.Add(LacksEvents, "The file is cut off midway: whatever followed is missing.")
	}
	if x.Paged {
		run.Missing.Add(LacksEvents, "The file is one page of a longer listing (it has a next token): the other pages are missing.")
	}
	if x.Logged && run.Status() == Running {
		run.Missing.Add(LacksEvents, "The end is missing: the execution was still running, or its last records are not in the log.")
	}
	if x.Logged && run.Last().ID > len(run.Events) && !slices.ContainsFunc(run.Events, func(ev Event) bool { return ev.Type.Entered() }) {
		run.Missing.Add(LacksEvents, "The states are missing: only the log level ALL records them.")
	}
	if x.Unreadable > 0 {
		run.Missing.Add(LacksEvents, "%s in the file could not be read as an event.", phrase.Count(x.Unreadable, "entry"))
	}
	if r.badTime != "" {
		run.Missing.Add(LacksTimes, "Some times are missing: the timestamp %s is in no known form.", jsonio.Brief(r.badTime))
	}
}

// noteEventLacks adds what the events themselves show to be missing.
func noteEventLacks(events []Event, missing *Lacks) {
	var gaps []string
	var absent, truncated, entries, withData int
	for i := range events {
		ev := &events[i]
		if i > 0 && ev.ID > events[i-1].ID+1 {
			if absent += ev.ID - events[i-1].ID - 1; len(gaps) < 4 {
				gaps = append(gaps, span(events[i-1].ID+1, ev.ID-1))
			} else if len(gaps) == 4 {
				gaps = append(gaps, "…")
			}
		}
		if ev.Truncated || ev.Details != nil && ev.Details.assignedTruncated {
			truncated++
		}
		if !ev.Payload.IsZero() && ev.Type != "TaskScheduled" || ev.Truncated {
			withData++
		} else if withData == 0 && (ev.Type == ExecutionStarted || ev.Type.Entered()) {
			entries++
		}
	}
	if first := events[0].ID; first > 1 {
		missing.Add(LacksEvents, "The start is missing: the events begin at id %d.", first)
	}
	if absent > 0 {
		missing.Add(LacksEvents, "The ids have gaps: %s missing (%s). What follows a gap may be shown under the wrong state or iteration.", phrase.Count(absent, "event")+" "+phrase.Agree(absent, "is", "are"), strings.Join(gaps, ", "))
	}
	if entries > 0 && withData == 0 {
		missing.Add(LacksData, "Inputs and outputs are missing: it was recorded without execution data.")
	}
	if truncated > 0 {
		missing.Add(LacksData, "AWS truncated the data of %s.", phrase.Count(truncated, "event"))
	}
}

func span(from, to int) string {
	if from == to {
		return fmt.Sprint(from)
	}
	return fmt.Sprintf("%d-%d", from, to)
}
