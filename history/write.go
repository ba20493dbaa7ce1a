package history

import (
	"io"
	"maps"
	"slices"
	"strconv"
)

// version is that of the file format.
const version = 1

// Write streams the run to w in stepback's file format. The same run always gives the same bytes.
func (r *Run) Write(w io.Writer) error {
	e := encoder{w: w}
	e.run(r, version)
	e.raw("\n")
	e.flush()
	return e.err
}

// run writes a run. One that lies inside another has no version of its own.
func (e *encoder) run(r *Run, version int) {
	e.raw(`{"events":[`)
	for i := 0; i < len(r.Events) && e.err == nil; i++ {
		e.line()
		e.event(&r.Events[i])
	}
	e.raw("]")
	e.line()
	e.raw(`"stepback":{`)
	e.number("version", version)
	e.annex(r)
	e.raw("}}")
}

// annex writes the members that hold all of a run but AWS's events.
// The bulky ones come last, so that a file that is cut short loses least.
func (e *encoder) annex(r *Run) {
	e.text("type", string(r.Workflow))
	e.text("name", r.Name)
	e.text("executionArn", r.ARN)
	e.text("machine", r.Machine)
	e.list("missing", len(r.Missing), func(i int) { e.quote(r.Missing[i]) })
	if r.Definition != nil {
		e.line()
		e.value("definition", r.Definition)
	}
	if r.Setup != nil {
		e.line()
		e.setup(r.Setup)
	}
	e.sources(r.Events)
	e.list("notes", len(r.Notes), func(i int) { e.note(&r.Notes[i]) })
	e.list("earlier", len(r.Earlier), func(i int) { e.run(r.Earlier[i], 0) })
	e.list("nested", len(r.Nested), func(i int) {
		e.raw("{")
		e.count("event", r.Nested[i].Event)
		e.key("run")
		e.run(r.Nested[i].Run, 0)
		e.raw("}")
	})
	e.list("mapRuns", len(r.MapRuns), func(i int) { e.mapRun(r.MapRuns[i], r.ARN) })
}

// maxExact is the largest whole number that survives being read as a double.
const maxExact = 1<<53 - 1

func (e *encoder) setup(s *Setup) {
	if seed := strconv.FormatUint(s.Seed, 10); s.Seed > maxExact {
		e.text("seed", seed)
	} else {
		e.key("seed")
		e.raw(seed)
	}
	e.flag("stub", s.Stub)
	e.flag("noLimits", s.NoLimits)
	e.text("s3", s.S3)
	e.text("startAt", s.StartAt)
	e.object("variables", s.Variables)
	e.value("mocks", s.Mocks)
	if len(s.Used) > 0 {
		e.key("mocksUsed")
		e.raw("{")
		for _, state := range slices.Sorted(maps.Keys(s.Used)) {
			e.anyKey(state)
			e.integer(int64(s.Used[state]))
		}
		e.raw("}")
	}
	e.object("machines", s.Machines)
}

// sources lists the ids of the events that each source other than AWS answered.
func (e *encoder) sources(events []Event) {
	var ids [len(sourceNames)][]int
	found := false
	for i := range events {
		if ev := &events[i]; ev.Source != FromAWS {
			ids[ev.Source], found = append(ids[ev.Source], ev.ID), true
		}
	}
	if !found {
		return
	}
	e.line()
	e.raw(`"sources":{`)
	for source, list := range ids {
		if len(list) == 0 {
			continue
		}
		e.key(sourceNames[source])
		e.raw("[")
		for _, id := range list {
			e.comma()
			e.integer(int64(id))
		}
		e.raw("]")
	}
	e.raw("}")
}

func (e *encoder) note(n *Note) {
	e.raw("{")
	e.text("kind", string(n.Kind))
	e.count("event", n.Event)
	e.count("after", n.After)
	e.time("time", n.Time)
	e.text("text", n.Text)
	if n.Failure != nil {
		e.key("failure")
		e.raw("{")
		e.failure(n.Failure)
		e.raw("}")
	}
	e.raw("}")
}
