package history

import (
	"slices"
	"strconv"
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
func (a *extras) withEvents(events []Event) *Run {
	run := a.Run
	run.Events = events
	for source, ids := range a.sources {
		for _, id := range ids {
			if at, ok := run.Index(id); ok {
				events[at].Source = Source(source)
			}
		}
	}
	return &run
}

func (r *reader) readExtras() *extras {
	a := &extras{}
	var setup Setup
	var kinds []LackKind
	for key := range r.members("stepback") {
		switch key {
		case "version":
			if n := r.integer(key); n > version {
				r.newer = n
			}
		case "type":
			a.Workflow = r.workflow()
		case "name":
			a.Name = r.string(key)
		case "executionArn":
			a.ARN = r.string(key)
		case "machine":
			a.Machine = r.string(key)
		case "missing":
			for range r.elements(key) {
				if lack := r.string(key); r.Fault == nil {
					a.Missing = append(a.Missing, Lack{Text: lack})
				}
			}
		case "missingKinds":
			for range r.elements(key) {
				kinds = append(kinds, LackKind(r.string(key)))
			}
		case "definition":
			a.Definition = definitionIn(r.Skip())
		case "sources":
			r.sources(a)
		case "notes", "earlier", "nested", "mapRuns":
			for range r.elements(key) {
				r.extrasElement(&a.Run, key)
			}
		default:
			if r.setupMember(&setup, key) {
				a.Setup = &setup
			}
		}
	}
	for i := range min(len(kinds), len(a.Missing)) {
		a.Missing[i].Kind = kinds[i]
	}
	a.cut = r.Fault != nil
	return a
}

func (r *reader) extrasElement(run *Run, list string) {
	switch list {
	case "notes":
		if note := r.note(); r.Fault == nil {
			run.Notes = append(run.Notes, note)
		}
	case "earlier":
		if earlier := r.innerRun(); earlier != nil {
			run.Earlier = append(run.Earlier, earlier)
		}
	case "mapRuns":
		if m := r.mapRun(); r.Fault == nil || m.Len() > 0 {
			run.MapRuns = append(run.MapRuns, m)
		}
	case "nested":
		var nested Nested
		for key := range r.members(list) {
			switch key {
			case "event":
				nested.Event = r.integer(key)
			case "run":
				nested.Run = r.innerRun()
			}
		}
		if nested.Run != nil {
			run.Nested = append(run.Nested, nested)
		}
	}
}

// setupMember reports whether the key is one of Setup's.
func (r *reader) setupMember(s *Setup, key string) bool {
	switch key {
	case "seed":
		s.Seed = r.seed()
	case "stub":
		s.Stub = r.Skip() == "true"
	case "noLimits":
		s.NoLimits = r.Skip() == "true"
	case "s3":
		s.S3 = r.string(key)
	case "startAt":
		s.StartAt = r.string(key)
	case "mocks":
		s.Mocks = r.parsed()
	case "variables":
		s.Variables, _ = r.parsed().(*payload.Object)
	case "machines":
		s.Machines, _ = r.parsed().(*payload.Object)
	case "fake":
		s.Fake = fakeOf(r.parsed())
	case "interruptions":
		for _, v := range payload.ItemsOf(r.parsed()) {
			s.Interruptions = append(s.Interruptions, interruptionOf(v))
		}
	case "mocksUsed":
		for state := range r.members(key) {
			if n := r.integer(key); r.Fault == nil {
				put(&s.Used, state, n)
			}
		}
	default:
		return false
	}
	return true
}

// seed is a string where it is too large for a JSON number.
func (r *reader) seed() uint64 {
	at := r.Pos
	if seed, err := strconv.ParseUint(jsonio.Unquote(r.Skip()), 10, 64); err == nil || r.Fault != nil {
		return seed
	}
	r.Pos = at
	return uint64(r.integer("seed"))
}

func (r *reader) sources(a *extras) {
	for name := range r.members("sources") {
		if source := slices.Index(sourceNames[:], name); source >= 0 {
			for range r.elements(name) {
				a.sources[source] = append(a.sources[source], r.integer("sources"))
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
	start, a := r.Pos, &extras{}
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
			a = r.readExtras()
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
	return a.withEvents(events)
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
