package history

import (
	"io"
	"slices"

	"stepback/history/internal/jsonio"
)

// version is that of the file format.
const version = 1

// encoder writes runs, events and Map Runs.
type encoder struct{ jsonio.Encoder }

// Write streams the run to w in stepback's file format. The same run always gives the same bytes.
func (r *Run) Write(w io.Writer) error {
	e := encoder{jsonio.Encoder{W: w}}
	e.run(r, version)
	e.Raw("\n")
	e.Flush()
	return e.Err
}

// run writes a run. One that lies inside another has no version of its own.
func (e *encoder) run(r *Run, version int) {
	e.Raw(`{"events":[`)
	for i := 0; i < len(r.Events) && e.Err == nil; i++ {
		e.Line()
		e.event(&r.Events[i])
	}
	e.Raw("]")
	e.Line()
	e.Raw(`"stepback":{`)
	e.Number("version", version)
	e.extras(r)
	e.Raw("}}")
}

// extras writes the members that hold all of a run but AWS's events.
// The bulky ones come last, so that a file that is cut short loses least.
func (e *encoder) extras(r *Run) {
	e.Text("type", string(r.Workflow))
	e.Text("name", r.Name)
	e.Text("executionArn", r.ARN)
	e.Text("machine", r.Machine)
	e.List("missing", len(r.Missing), func(i int) { e.Quote(r.Missing[i].Text) })
	if slices.ContainsFunc(r.Missing, func(l Lack) bool { return l.Kind != "" }) {
		e.List("missingKinds", len(r.Missing), func(i int) { e.Quote(string(r.Missing[i].Kind)) })
	}
	if r.Definition != nil {
		e.Line()
		e.Value("definition", r.Definition)
	}
	if r.Setup != nil {
		e.Line()
		e.setup(r.Setup)
	}
	e.sources(r.Events)
	e.List("notes", len(r.Notes), func(i int) { e.note(&r.Notes[i]) })
	e.List("earlier", len(r.Earlier), func(i int) { e.run(r.Earlier[i], 0) })
	e.List("nested", len(r.Nested), func(i int) {
		e.Raw("{")
		e.Count("event", r.Nested[i].Event)
		e.Key("run")
		e.run(r.Nested[i].Run, 0)
		e.Raw("}")
	})
	e.List("mapRuns", len(r.MapRuns), func(i int) { e.mapRun(r.MapRuns[i], r.ARN) })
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
	e.Line()
	e.Raw(`"sources":{`)
	for source, list := range ids {
		if len(list) == 0 {
			continue
		}
		e.Key(sourceNames[source])
		e.Raw("[")
		for _, id := range list {
			e.Comma()
			e.Integer(int64(id))
		}
		e.Raw("]")
	}
	e.Raw("}")
}

func (e *encoder) note(n *Note) {
	e.Raw("{")
	e.Text("kind", string(n.Kind))
	e.Count("event", n.Event)
	e.Count("after", n.After)
	e.Time("time", n.Time)
	e.Text("text", n.Text)
	e.Text("remedy", string(n.Remedy))
	if n.Failure != nil {
		e.Key("failure")
		e.Raw("{")
		e.failure(n.Failure)
		e.Raw("}")
	}
	e.Raw("}")
}
