package history

import (
	"slices"
	"strings"
	"sync/atomic"

	"stepback/history/internal/jsonio"
	"stepback/history/payload"
	"stepback/history/remedy"
)

// extras is the "stepback" member of a file: a run without its events.
type extras struct {
	Run
	sources [len(sourceNames)][]int
	cut     bool
}

// maxRunDepth is how deep runs may lie inside one another.
const (
	maxRunDepth = 200
	tooDeep     = "runs are nested more than 200 deep"
)

// withEvents is the run with its events.
func (x *extras) withEvents(events []Event) *Run {
	run := x.Run
	run.Events = events
	for source, ids := range x.sources {
		for _, id := range ids {
			if at, ok := run.Index(id); ok {
				events[at].Source = Source(source)
			}
		}
	}
	return &run
}

func (r *reader) readExtras() *extras {
	x := &extras{}
	var setup Setup
	var kinds []LackKind
	for key := range r.members("stepback") {
		switch key {
		case "version":
			if n := r.integer(key); n > version {
				r.newer = n
			}
		case "type":
			x.Workflow = r.workflow()
		case "name":
			x.Name = r.string(key)
		case "executionArn":
			x.ARN = r.string(key)
		case "machine":
			x.Machine = r.string(key)
		case "missing":
			for range r.elements(key) {
				if lack := r.string(key); r.Fault == nil {
					x.Missing = append(x.Missing, Lack{Text: lack})
				}
			}
		case "missingKinds":
			for range r.elements(key) {
				kinds = append(kinds, LackKind(r.string(key)))
			}
		case "definition":
			x.Definition = definitionIn(r.Skip())
		case "sources":
			r.sources(x)
		case "notes":
			for range r.elements(key) {
				if note := r.note(); r.Fault == nil {
					x.Notes = append(x.Notes, note)
				}
			}
		case "earlier":
			for range r.elements(key) {
				if earlier := r.innerRun(); earlier != nil {
					x.Earlier = append(x.Earlier, earlier)
				}
			}
		case "nested":
			for range r.elements(key) {
				if nested := r.nested(); nested.Run != nil {
					x.Nested = append(x.Nested, nested)
				}
			}
		case "mapRuns":
			for range r.elements(key) {
				if m := r.mapRun(); r.Fault == nil || m.Len() > 0 {
					x.MapRuns = append(x.MapRuns, m)
				}
			}
		default:
			if r.setupMember(&setup, key) {
				x.Setup = &setup
			}
		}
	}
	for i := range min(len(kinds), len(x.Missing)) {
		x.Missing[i].Kind = kinds[i]
	}
	x.cut = r.Fault != nil
	return x
}

func (r *reader) nested() (n Nested) {
	for key := range r.members("nested") {
		switch key {
		case "event":
			n.Event = r.integer(key)
		case "run":
			n.Run = r.innerRun()
		}
	}
	return n
}

func (r *reader) sources(x *extras) {
	for name := range r.members("sources") {
		if source := slices.Index(sourceNames[:], name); source >= 0 {
			for range r.elements(name) {
				x.sources[source] = append(x.sources[source], r.integer("sources"))
			}
		}
	}
}

func (r *reader) note() Note {
	var n Note
	for key := range r.members("notes") {
		switch key {
		case "kind":
			n.Kind = NoteKind(r.string(key))
		case "event":
			n.Event = r.integer(key)
		case "after":
			n.After = r.integer(key)
		case "time":
			n.Time = r.time(key)
		case "text":
			n.Text = r.string(key)
		case "remedy":
			n.Remedy = remedy.Kind(r.string(key))
		case "failure":
			raw := r.Skip()
			n.Failure = &Failure{jsonio.Unquote(jsonio.Member(raw, "error")), jsonio.Unquote(jsonio.Member(raw, "cause"))}
		}
	}
	return n
}

// innerRun reads a run that lies inside another. It is nil if it has no events.
func (r *reader) innerRun() *Run {
	start, x := r.Pos, &extras{}
	if r.runDepth >= maxRunDepth {
		r.Fail(start, tooDeep)
	}
	r.runDepth++
	var events []Event
	for key := range r.members("run") {
		switch key {
		case "events":
			for range r.elements(key) {
				events = r.innerEvent(events)
			}
		case "stepback":
			x = r.readExtras()
		}
	}
	r.runDepth--
	events, err := ordered(events)
	if err != nil {
		r.Refuse(start, err.Error())
	}
	if len(events) == 0 {
		return nil
	}
	return x.withEvents(events)
}

func (r *reader) innerEvent(events []Event) []Event {
	record := r.Record(r.members("events"))
	if record.Type == "" || record.ID == "" {
		r.Refuse(record.At, "an event needs an id and a type")
	} else if r.Fault == nil {
		events = append(events, Event{})
		r.Event(&events[len(events)-1], record)
	}
	return events
}

// latestDefinition spares parsing the same definition for each of many histories.
var latestDefinition atomic.Pointer[parsedText]

type parsedText struct {
	text  string
	value payload.Value
}

func definitionIn(text string) payload.Value {
	known := latestDefinition.Load()
	if text == "null" {
		return nil
	} else if known == nil || known.text != text {
		known = &parsedText{text: strings.Clone(text)} // so that it does not keep its file in memory
		known.value, _ = payload.Parse(known.text)     // it was scanned
		latestDefinition.Store(known)
	}
	return known.value
}
