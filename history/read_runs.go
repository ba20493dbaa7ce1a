package history

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/history/phrase"
)

// execution is all that the file has of one run.
type execution struct {
	lists [][]Event
	facts
	logged bool
}

// runs joins the parts that belong together.
func (r *reader) runs() ([]*Run, error) {
	var all []*execution
	byName := map[string]*execution{}
	add := func(events []Event, f *facts) *execution {
		key := cmp.Or(f.arn, f.name)
		if f.annex != nil {
			key = cmp.Or(f.annex.ARN, key)
		}
		x := byName[key]
		if x == nil {
			x = &execution{facts: *f}
			byName[key], all = x, append(all, x)
		}
		x.fill(f)
		x.lists, x.paged = append(x.lists, events), x.paged && f.paged
		return x
	}
	var latest *execution
	for _, p := range r.parts {
		x := add(r.events[p.from:p.to], &p.facts)
		if n := len(x.lists); x == latest { // pages that follow one another need no copy
			before := x.lists[n-2]
			x.lists = append(x.lists[:n-2], before[:len(before)+p.to-p.from])
		}
		latest = x
	}
	for _, group := range r.logs {
		group.paged = r.moreLogs
		add(group.events, &group.facts).logged = true
	}
	runs := make([]*Run, len(all))
	for i, x := range all {
		var err error
		if runs[i], err = r.assemble(x); err != nil {
			if len(all) > 1 {
				err = fmt.Errorf("execution %s: %w", payload.Printable(cmp.Or(x.arn, x.name)), err)
			}
			return nil, err
		}
	}
	return runs, nil
}

func (r *reader) assemble(x *execution) (*Run, error) {
	events := slices.Clip(x.lists[0])
	if len(x.lists) > 1 {
		events = slices.Concat(x.lists...)
	}
	events, err := ordered(events)
	if err != nil {
		return nil, err
	}
	run := &Run{Events: events}
	if x.annex != nil {
		run = x.annex.around(events)
	} else {
		x.identify(run)
	}
	lacks := append(r.fileLacks(x, run), eventsLack(events)...)
	if n := borrowTimes(events); n > 0 && r.badTime == "" {
		lacks = append(lacks, fmt.Sprintf("Some times are missing: %s no timestamp.", phrase.Count(n, "event")+" "+phrase.Agree(n, "has", "have")))
	}
	for _, lack := range lacks {
		if !slices.Contains(run.Missing, lack) {
			run.Missing = append(run.Missing, lack)
		}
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

func (x *execution) identify(run *Run) {
	arn, _ := ParseARN(x.arn)
	machine, _ := ParseARN(x.machineARN)
	run.ARN, run.Name = x.arn, cmp.Or(x.name, arn.Execution())
	run.Machine = cmp.Or(arn.Name(), machine.Name())
	if run.Workflow = cmp.Or(x.workflow, Standard); arn.Kind() == "express" {
		run.Workflow = Express
	}
	if x.definition == "" {
		return
	}
	if v, _ := payload.Parse(x.definition); payload.Field(v, "States") != nil {
		run.Definition = v
	} else {
		run.Missing = append(run.Missing, "The definition in the file is not a state machine in JSON, and is left out.")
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
	var first, second encoder
	for i := 1; i < len(events); i++ {
		last, ev := &kept[len(kept)-1], &events[i]
		if ev.ID != last.ID {
			kept = append(kept, *ev)
			continue
		}
		first.buf, second.buf = first.buf[:0], second.buf[:0]
		first.event(last)
		if second.event(ev); !bytes.Equal(first.buf, second.buf) {
			return nil, fmt.Errorf("the id %d is repeated, by events that differ (%s and %s): the file is damaged, or mixes executions",
				ev.ID, payload.Printable(string(last.Type)), payload.Printable(string(ev.Type)))
		}
	}
	return slices.Clip(kept), nil
}

func (r *reader) fileLacks(x *execution, run *Run) []string {
	var lacks []string
	say := func(format string, args ...any) { lacks = append(lacks, fmt.Sprintf(format, args...)) }
	switch {
	case r.fault != nil && x.annex != nil && x.annex.cut:
		say("The file is cut off after its events: some of what stepback saves beside them (definition, mocks, Map Runs) is missing.")
	case r.fault != nil && x.annex == nil:
		say("The file is cut off midway: whatever followed is missing.")
	}
	if x.paged {
		say("The file is one page of a longer listing (it has a next token): the other pages are missing.")
	}
	if x.logged && run.Status() == Running {
		say("The end is missing: the execution was still running, or its last records are not in the log.")
	}
	if x.logged && run.Last().ID > len(run.Events) && !slices.ContainsFunc(run.Events, func(ev Event) bool { return ev.Type.Entered() }) {
		say("The states are missing: only the log level ALL records them.")
	}
	if r.unreadable > 0 {
		say("%s in the file could not be read as an event.", phrase.Count(r.unreadable, "entry"))
	}
	if r.badTime != "" {
		say("Some times are missing: the timestamp %s is in no known form.", brief(r.badTime))
	}
	return lacks
}

// eventsLack is what the events themselves show to be missing.
func eventsLack(events []Event) []string {
	var lacks, gaps []string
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
		lacks = append(lacks, fmt.Sprintf("The start is missing: the events begin at id %d.", first))
	}
	if absent > 0 {
		lacks = append(lacks, fmt.Sprintf("The ids have gaps: %s missing (%s). What follows a gap may be shown under the wrong state or iteration.", phrase.Count(absent, "event")+" "+phrase.Agree(absent, "is", "are"), strings.Join(gaps, ", ")))
	}
	if entries > 0 && withData == 0 {
		lacks = append(lacks, "Inputs and outputs are missing: it was recorded without execution data.")
	}
	if truncated > 0 {
		lacks = append(lacks, fmt.Sprintf("AWS truncated the data of %s.", phrase.Count(truncated, "event")))
	}
	return lacks
}

func span(from, to int) string {
	if from == to {
		return fmt.Sprint(from)
	}
	return fmt.Sprintf("%d-%d", from, to)
}
